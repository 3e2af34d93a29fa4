# What libcublas and libcublasLt share, and those two for each soname.

find_library(ANYWARP_STATIC_openblas libopenblas.a PATH_SUFFIXES openblas-pthread REQUIRED)
find_path(ANYWARP_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-pthread openblas REQUIRED)

set(script ${CMAKE_CURRENT_SOURCE_DIR}/host/openblas.ld)
add_library(anywarp_openblas SHARED host/fortran_support.cpp host/openblas.cpp host/wide_dgemm.cpp)
set_source_files_properties(host/wide_dgemm.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(anywarp_openblas PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(anywarp_openblas SYSTEM PUBLIC ${ANYWARP_OPENBLAS_INCLUDE})
target_link_libraries(anywarp_openblas PRIVATE ${ANYWARP_STATIC_openblas} Threads::Threads)
target_link_options(anywarp_openblas PRIVATE ${ANYWARP_SELF_CONTAINED}
  LINKER:-T,${script},--wrap=getenv,--wrap=cblas_dgemm,--wrap=dgemm_,--gc-sections,-z,nodelete,-z,noexecstack)
set_target_properties(anywarp_openblas PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}/anywarp
  LINK_DEPENDS ${script})

anywarp_library_kernels(blas kernels/kernels.cu)
add_library(anywarp_blas STATIC arguments.cpp formats.cpp host/product.cpp host/triangular.cpp host_matrices.cpp
  queue.cpp rocblas.cpp run.cpp)
target_link_libraries(anywarp_blas PUBLIC anywarp_library PRIVATE anywarp_blas_kernels anywarp_openblas)

anywarp_math_library(cublas SONAME 13 EARLIER_SONAME 12 LINK anywarp_lapack
  SOURCES ../cublas/exports.cpp ../cublas/handles.cpp)
anywarp_math_library(cublasLt SONAME 13 EARLIER_SONAME 12 LINK anywarp_blas
  SOURCES ../cublaslt/descriptors.cpp ../cublaslt/exports.cpp ../cublaslt/matmul.cpp)
