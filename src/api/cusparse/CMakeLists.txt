anywarp_library_kernels(cusparse kernels.cu)
anywarp_math_library(cusparse SONAME 12 LINK anywarp_blas anywarp_cusparse_kernels
  SOURCES conversions.cpp descriptors.cpp exports.cpp host_rows.cpp incomplete.cpp products.cpp sparse_results.cpp
          triangular.cpp)
