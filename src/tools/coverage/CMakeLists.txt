add_executable(write-coverage EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(write-coverage PRIVATE anywarp_ptx anywarp_cublas anywarp_cublasLt anywarp_cudart
  anywarp_cudnn anywarp_cufft anywarp_curand anywarp_cusolver anywarp_cusparse)
# It looks functions up by name, and calls none.
target_link_options(write-coverage PRIVATE LINKER:--no-as-needed)
target_compile_options(write-coverage PRIVATE -O0)
add_dependencies(anywarp_tests write-coverage)
