# The AMD back end, as far as it can be checked with no GPU. tests/conformance compiles its programs for it too.

foreach(chip IN LISTS ANYWARP_AMD_CHIPS)
  if(TARGET anywarp_registers)
    anywarp_cuda_test(amd.bench_does_not_spill.${chip} COMMAND anywarp_registers ${chip})
    add_dependencies(anywarp_tests anywarp_registers)
  endif()
endforeach()
anywarp_cuda_test(amd.occupancy COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/occupancy_test.sh ${ANYWARP_BIN_DIR}/anywarp)

find_path(ANYWARP_HIP_INCLUDE hip/hip_runtime_api.h HINTS $ENV{ROCM_PATH}/include /opt/rocm/include)
if(NOT ANYWARP_HIP_INCLUDE)
  add_test(NAME amd.device COMMAND ${CMAKE_COMMAND} -E echo "skipped: HIP's headers are not installed")
  set_tests_properties(amd.device PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped")
  return()
endif()

add_library(hip_double SHARED EXCLUDE_FROM_ALL abi_check.cpp hip_double.cpp rocblas_double.cpp)
target_include_directories(hip_double PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(hip_double SYSTEM PRIVATE ${ANYWARP_HIP_INCLUDE})
target_compile_definitions(hip_double PRIVATE __HIP_PLATFORM_AMD__ __HIP_DISABLE_CPP_FUNCTIONS__)
target_compile_options(hip_double PRIVATE -O0)
file(CONFIGURE OUTPUT rocblas/library/TensileLibrary_lazy_gfx942.dat CONTENT "")

set(double $<TARGET_FILE:hip_double>)
foreach(name blas failures launches ordering)
  anywarp_cuda_program(amd_${name} ${name}.cu DEPENDS hip_double FLAGS -std=c++20 -arch=compute_80 -lcuda -lcublas
    -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/tests/conformance -I${PROJECT_SOURCE_DIR}/tests/errors
    -L${CMAKE_CURRENT_BINARY_DIR} -lhip_double -Xlinker -rpath=${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(anywarp_tests build_amd_${name})
  anywarp_cuda_test(amd.${name} COMMAND ${CMAKE_CURRENT_BINARY_DIR}/amd_${name})
  # HIP has applied CUDA_VISIBLE_DEVICES already, so its one device must not be hidden.
  set_property(TEST amd.${name} APPEND PROPERTY ENVIRONMENT CUDA_VISIBLE_DEVICES=5
    ANYWARP_DEVICE=amd ANYWARP_HIP_LIBRARY=${double} ANYWARP_ROCBLAS_LIBRARY=${double})
endforeach()

anywarp_cuda_program(amd_matrix.ptx ${PROJECT_SOURCE_DIR}/bench/kernels/matrix.cu FLAGS -ptx)
add_dependencies(anywarp_tests build_amd_matrix.ptx)
anywarp_cuda_test(amd.commands COMMAND
  ${CMAKE_CURRENT_SOURCE_DIR}/commands_test.sh ${ANYWARP_BIN_DIR}/anywarp ${double} ${CMAKE_CURRENT_BINARY_DIR}/amd_matrix.ptx)
