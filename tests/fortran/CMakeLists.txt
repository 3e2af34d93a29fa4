set(script ${CMAKE_CURRENT_SOURCE_DIR}/fortran_test.sh ${ANYWARP_BIN_DIR}/anywarp)
if(NOT TARGET anywarp_fortran_toolchain)
  anywarp_cuda_test(fortran.missing COMMAND ${script} missing)
  return()
endif()

file(GLOB_RECURSE compiler_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/fortran/* ${PROJECT_SOURCE_DIR}/src/tools/fc/*)
set(fc ${ANYWARP_BIN_DIR}/anywarp fc)
add_custom_command(OUTPUT checks.o COMMAND ${fc} -c ${CMAKE_CURRENT_SOURCE_DIR}/checks.f90
  DEPENDS checks.f90 anywarp_fortran_toolchain VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS programs/*.cuf ${PROJECT_SOURCE_DIR}/examples/fortran/*.cuf)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name}/program)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${program} COMMAND ${fc} -module ${name} ${source} checks.o -o ${program}
    DEPENDS ${source} checks.o ${compiler_inputs} VERBATIM)
  list(APPEND programs ${program})
  anywarp_cuda_test(fortran.${name} COMMAND ${program})
  anywarp_vulkan_test(vulkan.fortran.${name} COMMAND ${program})
endforeach()
add_custom_target(anywarp_fortran_programs DEPENDS ${programs})
add_dependencies(anywarp_tests anywarp_fortran_programs)

foreach(part checking linking refusals)
  anywarp_cuda_test(fortran.${part} COMMAND ${script} ${part})
endforeach()
