# Each FOLDER/NAME.cu below this folder is one program, FOLDER_NAME, and runs twice: in thread mode, and in
# vector mode with no fallback. Programs in scheduling/ need the fallback, so they get the automatic choice.
# Those in memory/ and warp/ run again for older SIMD units, whose accesses and shuffles take other paths.
# Each also runs on Vulkan, and some again in other configurations; cmake/VulkanTests.cmake says how.
# Its kernels are compiled for AMD's chips.
# The programs of a math library, in a folder cu*/, run on the CPU in one test, which also checks that they call every
# function. Their checks take the place of thread mode, and the library's own kernels are compiled for AMD.
# A line "// flags: ARGS" in a source adds compiler arguments. Share code through .h or .cuh files.

# nvcc builds each too, with its shared and its static runtime. All but this sample need `ctest -C nvcc`.
set(nvcc_sample api_child_grids api_cooperative warp_collectives barrier_barriers control_branches textures_sampling)

add_custom_target(anywarp_conformance_nvcc)

# anywarp_nvcc_conformance(NAME SOURCE DEBUG_WORDS FLAG...) compiles once, since nvcc is slow, and links twice.
function(anywarp_nvcc_conformance name source words)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name}_nvcc)
  anywarp_cuda_program(${name}_nvcc.o ${source} COMPILER ${ANYWARP_NVCC} FLAGS ${ARGN} -c)
  # NVIDIA's own cooperative groups make some of this program's kernels need thread mode.
  if(name STREQUAL math_groups)
    set(words "")
  endif()
  if(NOT name IN_LIST nvcc_sample)
    set(only_in CONFIGURATIONS nvcc)
  endif()
  foreach(runtime shared static)
    add_custom_command(
      OUTPUT ${program}_${runtime}
      COMMAND ${ANYWARP_NVCC} ${program}.o ${ARGN} -cudart ${runtime} -o ${program}_${runtime}
      DEPENDS ${program}.o build_${name}_nvcc.o
      VERBATIM)
    anywarp_cuda_test(conformance.${name}.nvcc.${runtime} DEBUG ${words} ${only_in}
                      COMMAND ${ANYWARP_BIN_DIR}/anywarp run -- ${program}_${runtime})
  endforeach()
  add_custom_target(build_${name}_nvcc DEPENDS ${program}_shared ${program}_static)
  add_dependencies(anywarp_conformance_nvcc build_${name}_nvcc)
  if(name IN_LIST nvcc_sample)
    add_dependencies(anywarp_tests build_${name}_nvcc)
  endif()
endfunction()

add_custom_target(anywarp_conformance)
add_dependencies(anywarp_tests anywarp_conformance)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cu)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "\\.cu$" "" name ${source})
  string(REPLACE "/" "_" name ${name})

  file(STRINGS ${source} flags REGEX "^// flags: " LIMIT_COUNT 1)
  string(REPLACE "// flags: " "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  list(PREPEND flags -std=c++17 -arch=compute_80 -I${CMAKE_CURRENT_SOURCE_DIR})

  if(source MATCHES "^scheduling/")
    set(fast_mode automatic)
    set(fast_words "")
  else()
    set(fast_mode vector)
    set(fast_words vector)
  endif()

  anywarp_cuda_program(${name} ${source} FLAGS ${flags})
  add_dependencies(anywarp_conformance build_${name})
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  string(REGEX MATCH "^cu[a-z]+" library ${source})
  if(library)
    list(APPEND programs_of_${library} ${program})
  else()
    anywarp_cuda_test(conformance.${name}.threads DEBUG threads COMMAND ${program})
    anywarp_cuda_test(conformance.${name}.${fast_mode} DEBUG ${fast_words} COMMAND ${program})
  endif()
  if(source MATCHES "^(memory|warp)/")
    foreach(simd IN LISTS ANYWARP_OLDER_SIMD)
      anywarp_cuda_test(conformance.${name}.${simd} DEBUG vector,${simd} COMMAND ${program})
    endforeach()
  endif()

  anywarp_vulkan_conformance(${name} 8 ".")
  anywarp_vulkan_conformance(${name} 4 "^(barrier|warp)_" SUBGROUP 4)
  anywarp_vulkan_conformance(${name} 16 "^(barrier_|warp_|math_exact)" SUBGROUP 16)
  if(name STREQUAL warp_few_lanes)
    anywarp_vulkan_conformance(${name} warp_per_subgroup "." SUBGROUP 4 WORDS warp=4)
    anywarp_vulkan_conformance(${name} two_warps_per_subgroup "." WORDS warp=4)
  endif()
  anywarp_vulkan_conformance(${name} apart "^(api_(memory|resources)|memory_spaces)" WORDS apart)
  anywarp_vulkan_conformance(${name} small "^(control_launch|memory_spaces)" WORDS no-views,grid=7,shared=1024)
  anywarp_vulkan_conformance(${name} soft "^(instructions_floats|math_(roots|subnormals|flush_to_zero))" WORDS soft-floats)

  # That one's results depend on a race being mended, which a check does not do.
  if(NOT name STREQUAL control_in_place)
    anywarp_cuda_test(check.conformance.${name} COMMAND
      ${ANYWARP_BIN_DIR}/anywarp check --suppress ${CMAKE_CURRENT_SOURCE_DIR}/deliberate_faults.txt -- ${program})
  endif()

  if(NOT library)
    anywarp_cuda_test(amd.compiles.${name} TIMEOUT 900
      COMMAND ${PROJECT_SOURCE_DIR}/tests/amd/compile_conformance.sh ${ANYWARP_BIN_DIR}/anywarp ${program} ${ANYWARP_AMD_CHIPS})
  endif()

  if(ANYWARP_NVCC)
    anywarp_nvcc_conformance(${name} ${source} "${fast_words}" ${flags})
  elseif(name IN_LIST nvcc_sample)
    add_test(NAME conformance.${name}.nvcc COMMAND ${CMAKE_COMMAND} -E echo "skipped: nvcc is not installed")
    set_tests_properties(conformance.${name}.nvcc PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped")
  endif()
endforeach()

foreach(library cudnn cufft curand cusolver cusparse)
  anywarp_cuda_test(conformance.${library}.vector DEBUG vector,api COMMAND
    ${CMAKE_CURRENT_SOURCE_DIR}/call_every_function.sh ${CMAKE_C_COMPILER}
    ${PROJECT_SOURCE_DIR}/src/api/${library}/${library}_api.def ${programs_of_${library}})
endforeach()
foreach(kernels cudnn cufft curand cusparse)
  foreach(chip IN LISTS ANYWARP_AMD_CHIPS)
    anywarp_cuda_test(amd.compiles.${kernels}.${chip} COMMAND
      ${ANYWARP_BIN_DIR}/anywarp precompile --target ${chip} ${PROJECT_BINARY_DIR}/src/api/${kernels}/${kernels}.ptx)
  endforeach()
endforeach()
anywarp_cuda_test(conformance.blas_products.own_dgemm COMMAND
  env ANYWARP_DGEMM=own ${CMAKE_CURRENT_BINARY_DIR}/blas_products large_doubles)
