# A line "// TEST: PREFIX KERNEL BLOCK CPU" in a .cu or .ptx file compiles that kernel, and gives FileCheck its machine
# code and its mode, to match against the lines that start with PREFIX.
add_executable(compile-kernel EXCLUDE_FROM_ALL compile_kernel.cpp)
target_link_libraries(compile-kernel PRIVATE anywarp_compile)
add_dependencies(anywarp_tests compile-kernel)

file(GLOB sources CONFIGURE_DEPENDS *.cu *.ptx)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  set(ptx ${source})
  if(source MATCHES "\\.cu$")
    set(ptx ${CMAKE_CURRENT_BINARY_DIR}/passes_${stem}.ptx)
    anywarp_cuda_program(passes_${stem}.ptx ${source} FLAGS -ptx -lineinfo)
    add_dependencies(anywarp_tests build_passes_${stem}.ptx)
  endif()
  file(STRINGS ${source} tests REGEX "^// TEST: ")
  foreach(test IN LISTS tests)
    string(REPLACE " " ";" words ${test})
    list(GET words 2 prefix)
    list(SUBLIST words 3 3 arguments)
    string(TOLOWER ${prefix} name)
    anywarp_cuda_test(passes.${stem}.${name} DEBUG asm,verify,join COMMAND
      ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${ANYWARP_LLVM_bindir}/FileCheck ${source} ${prefix}
      $<TARGET_FILE:compile-kernel> ${ptx} ${arguments})
  endforeach()
endforeach()
