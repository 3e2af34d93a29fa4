# The factorisations of cuSOLVER and cuBLAS.

anywarp_library_kernels(lapack kernels.cu)
add_library(anywarp_lapack STATIC factor.cpp host_factor.cpp routines.cpp)
target_link_libraries(anywarp_lapack PUBLIC anywarp_blas PRIVATE anywarp_lapack_kernels anywarp_openblas)
