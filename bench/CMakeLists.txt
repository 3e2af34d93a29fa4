# The benchmarks. docs/performance.md has their arguments and method.

find_library(ANYWARP_SHARED_openblas openblas REQUIRED)
add_executable(anywarp_bench_blas EXCLUDE_FROM_ALL blas.cpp)
set_target_properties(anywarp_bench_blas PROPERTIES OUTPUT_NAME anywarp-bench-blas)
target_link_libraries(anywarp_bench_blas PRIVATE
  anywarp_cublas anywarp_cudart anywarp_openblas anywarp_support ${ANYWARP_SHARED_openblas})
add_dependencies(anywarp_tests anywarp_bench_blas)
anywarp_cuda_test(bench.blas_agrees_with_openblas COMMAND anywarp_bench_blas 0.01 3072)

if(TARGET anywarp_onednn)
  add_executable(anywarp_bench_libraries EXCLUDE_FROM_ALL libraries.cpp)
  set_target_properties(anywarp_bench_libraries PROPERTIES OUTPUT_NAME anywarp-bench-libraries)
  target_include_directories(anywarp_bench_libraries SYSTEM PRIVATE ${ANYWARP_ONEDNN_INCLUDE})
  target_link_libraries(anywarp_bench_libraries PRIVATE anywarp_cudart anywarp_cudnn anywarp_cufft anywarp_cusolver
    anywarp_pocketfft_header anywarp_support ${ANYWARP_ONEDNN} ${ANYWARP_SHARED_openblas} ${CMAKE_DL_LIBS})
  # pocketfft gets the widest vectors that the processor has.
  target_compile_options(anywarp_bench_libraries PRIVATE -march=native)
endif()

add_executable(anywarp_bench_all-reduce EXCLUDE_FROM_ALL all_reduce.cpp)
set_target_properties(anywarp_bench_all-reduce PROPERTIES OUTPUT_NAME anywarp-bench-all-reduce)
target_link_libraries(anywarp_bench_all-reduce PRIVATE anywarp_cudart anywarp_nccl anywarp_support ${ANYWARP_GLOO})

find_package(OpenCL QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT OpenCL_FOUND OR NOT OpenMP_FOUND)
  message(STATUS "OpenMP, or OpenCL's headers or loader, are missing, so the benchmarks will not be built")
  return()
endif()

add_library(anywarp_bench_cases STATIC EXCLUDE_FROM_ALL cases.cpp)
add_executable(anywarp_registers EXCLUDE_FROM_ALL registers.cpp)
set_target_properties(anywarp_registers PROPERTIES OUTPUT_NAME anywarp-registers)
target_link_libraries(anywarp_registers PRIVATE anywarp_bench_cases anywarp_destinations)

add_executable(anywarp_bench EXCLUDE_FROM_ALL
  compare.cpp cuda_device.cpp glsl_device.cpp host_device.cpp main.cpp measure.cpp opencl_device.cpp report.cpp worker.cpp)
set_target_properties(anywarp_bench PROPERTIES OUTPUT_NAME anywarp-bench)
target_link_libraries(anywarp_bench PRIVATE
  anywarp_bench_cases anywarp_devices anywarp_cuda CLI11::CLI11 nlohmann_json::nlohmann_json OpenCL::OpenCL
  OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS} Threads::Threads)
target_compile_definitions(anywarp_bench PRIVATE BENCH_KERNEL_DIR="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
# Nothing in these is timed, and optimising their libraries is slow.
anywarp_unoptimised(main.cpp report.cpp)
add_dependencies(anywarp_bench build_vector_add)

add_custom_target(anywarp_bench_nvcc)
file(GLOB sources CONFIGURE_DEPENDS kernels/*.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  anywarp_cuda_program(${name}.ptx ${source} FLAGS -ptx -O3 -arch=compute_80)
  anywarp_cuda_program(${name}_ftz.ptx ${source} FLAGS -ptx -O3 -arch=compute_80 -ftz=true)
  add_dependencies(anywarp_bench build_${name}.ptx build_${name}_ftz.ptx)
  if(ANYWARP_NVCC)
    anywarp_cuda_program(${name}_nvcc.ptx ${source} COMPILER ${ANYWARP_NVCC} FLAGS -ptx -O3 -arch=compute_80)
    add_dependencies(anywarp_bench_nvcc build_${name}_nvcc.ptx)
  endif()
  add_dependencies(anywarp_registers build_${name}.ptx build_${name}_ftz.ptx)
endforeach()

find_program(ANYWARP_GLSLANG glslangValidator)
if(ANYWARP_GLSLANG)
  file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp)
endif()
foreach(shader IN LISTS shaders)
  cmake_path(GET shader STEM name)
  add_custom_command(OUTPUT ${name}.spv DEPENDS ${shader} shaders/twin.glsl
    COMMAND ${ANYWARP_GLSLANG} --quiet --target-env vulkan1.2 ${shader} -o ${name}.spv VERBATIM)
  target_sources(anywarp_bench PRIVATE ${name}.spv)
endforeach()

add_dependencies(anywarp_tests anywarp_bench)
anywarp_cuda_test(bench.vector_mode_agrees_with_thread_mode DEBUG vector COMMAND anywarp_bench --seconds 0)
anywarp_cuda_test(bench.limits_agree_with_the_host DEBUG vector COMMAND anywarp_bench --limits --seconds 0)
anywarp_vulkan_test(vulkan.bench_agrees_with_twins DEBUG vector COMMAND $<TARGET_FILE:anywarp_bench> --device vulkan --seconds 0)
