# Usage:
#   cmake --build build --target anywarp_bench
#   build/bench/anywarp-bench [NAME...] [--intel PREFIX] [--pocl PREFIX] [--no-peers] [--no-check]
#                             [--seconds S] [--json] [--list]
#
# NAME selects the benchmarks whose name contains it; the warm start is called warm_start. A PREFIX holds
# etc/OpenCL/vendors/ and lib/, as a conda environment does. Without peers, the results are compared with thread
# mode's, unless --no-check. ANYWARP_DEBUG reaches the compiler. The exit status is 1 if a kernel fails or the
# results differ. docs/performance.md has the method.

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "OpenCL's headers or loader are missing, so the benchmarks will not be built")
  return()
endif()

add_executable(anywarp_bench EXCLUDE_FROM_ALL
  cases.cpp compare.cpp cuda_device.cpp main.cpp measure.cpp opencl_device.cpp report.cpp worker.cpp)
set_target_properties(anywarp_bench PROPERTIES OUTPUT_NAME anywarp-bench)
target_link_libraries(anywarp_bench PRIVATE
  anywarp_support anywarp_cuda CLI11::CLI11 nlohmann_json::nlohmann_json OpenCL::OpenCL Threads::Threads)
target_compile_definitions(anywarp_bench PRIVATE
  BENCH_KERNEL_DIR="${CMAKE_CURRENT_SOURCE_DIR}/kernels"
  BENCH_PTX_DIR="${CMAKE_CURRENT_BINARY_DIR}"
  BENCH_WARM_START_PROGRAM="${PROJECT_BINARY_DIR}/examples/vector_add")
# Nothing in these is timed, and optimising their libraries is slow.
set_source_files_properties(main.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)
add_dependencies(anywarp_bench build_vector_add)

file(GLOB sources CONFIGURE_DEPENDS kernels/*.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  anywarp_cuda_program(${name}.ptx ${source} FLAGS -ptx -O3 -arch=compute_80)
  add_dependencies(anywarp_bench build_${name}.ptx)
endforeach()

add_dependencies(anywarp_tests anywarp_bench)
anywarp_cuda_test(bench.vector_mode_agrees_with_thread_mode DEBUG vector COMMAND anywarp_bench --seconds 0)
