anywarp_library_kernels(curand kernels.cu)
anywarp_math_library(curand SONAME 10 LINK anywarp_curand_kernels SOURCES exports.cpp generator.cpp sobol_tables.cpp)
