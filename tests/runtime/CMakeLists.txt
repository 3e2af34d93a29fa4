add_executable(runtime_tests EXCLUDE_FROM_ALL cpu_device_test.cpp fatbin_test.cpp kernel_cache_test.cpp split_test.cpp)
target_link_libraries(runtime_tests PRIVATE anywarp_runtime GTest::gtest_main)
# Optimising GoogleTest's macros takes longer than running them.
target_compile_options(runtime_tests PRIVATE -O0)
add_test(NAME runtime.units COMMAND runtime_tests)
set_tests_properties(runtime.units PROPERTIES TIMEOUT 120)

anywarp_cuda_program(runtime_sum sum.cu)
add_dependencies(anywarp_tests runtime_tests build_runtime_sum)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(sum ${CMAKE_CURRENT_BINARY_DIR}/runtime_sum)
anywarp_cuda_test(runtime.cache COMMAND ${here}/cache_test.sh ${sum})
anywarp_cuda_test(runtime.commands COMMAND ${here}/commands_test.sh ${ANYWARP_BIN_DIR}/anywarp ${sum})
anywarp_cuda_test(runtime.libraries COMMAND ${here}/libraries_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER})

anywarp_cuda_program(runtime_devices devices.cu
  FLAGS -std=c++17 -I${PROJECT_SOURCE_DIR}/tests/conformance -I${PROJECT_SOURCE_DIR}/tests/errors -lcuda)
add_dependencies(anywarp_tests build_runtime_devices)
anywarp_cuda_test(runtime.devices COMMAND env ANYWARP_CPU_DEVICES=3 ${CMAKE_CURRENT_BINARY_DIR}/runtime_devices)

file(REAL_PATH ${ANYWARP_NVCC} nvcc)
cmake_path(GET nvcc PARENT_PATH nvcc_folder)
add_test(NAME runtime.layout
  COMMAND ${CMAKE_COMMAND} -DOURS=${PROJECT_SOURCE_DIR}/include -DTHEIRS=${nvcc_folder}/../include
          -DCOMPILER=${CMAKE_C_COMPILER} -DWORK=${CMAKE_CURRENT_BINARY_DIR} -P ${here}/layout_test.cmake)
set_tests_properties(runtime.layout PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped")

set(blas_test ${here}/blas_test.sh ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER})
anywarp_cuda_test(runtime.libraries.blas COMMAND ${blas_test})
anywarp_cuda_test(runtime.layout.blas COMMAND ${blas_test} ${nvcc_folder}/../include)

foreach(header cudnn cufftXt curand cusolverDn cusparse nccl)
  string(REGEX MATCH "^[a-z]+" name ${header})
  set(library_test ${here}/library_test.sh ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER} ${name} ${header}.h)
  anywarp_cuda_test(runtime.libraries.${name} COMMAND ${library_test})
  anywarp_cuda_test(runtime.layout.${name} COMMAND ${library_test} ${nvcc_folder}/../include)
endforeach()

if(ANYWARP_NVCC)
  anywarp_cuda_program(runtime_separate separate.cu COMPILER ${ANYWARP_NVCC} DEPENDS separate_part.cu
    FLAGS ${here}/separate_part.cu -rdc=true -arch=sm_80 -cudart shared)
  add_dependencies(anywarp_tests build_runtime_separate)
  anywarp_cuda_test(runtime.separate COMMAND ${ANYWARP_BIN_DIR}/anywarp run -- ${CMAKE_CURRENT_BINARY_DIR}/runtime_separate)
else()
  add_test(NAME runtime.separate COMMAND ${CMAKE_COMMAND} -E echo "skipped: nvcc is not installed")
  set_tests_properties(runtime.separate PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped")
endif()
