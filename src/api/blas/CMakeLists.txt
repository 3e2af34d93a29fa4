# What libcublas and libcublasLt share, and those two for each soname.

find_library(ANYWARP_STATIC_openblas libopenblas.a PATH_SUFFIXES openblas-pthread REQUIRED)
find_path(ANYWARP_OPENBLAS_INCLUDE openblas_config.h PATH_SUFFIXES openblas-pthread openblas REQUIRED)

set(script ${CMAKE_CURRENT_SOURCE_DIR}/host/openblas.ld)
add_library(anywarp_openblas SHARED host/openblas.cpp)
target_include_directories(anywarp_openblas PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(anywarp_openblas SYSTEM PUBLIC ${ANYWARP_OPENBLAS_INCLUDE})
target_link_libraries(anywarp_openblas PRIVATE ${ANYWARP_STATIC_openblas} Threads::Threads)
target_link_options(anywarp_openblas PRIVATE ${ANYWARP_SELF_CONTAINED}
  LINKER:-T,${script},--wrap=getenv,--gc-sections,-z,nodelete,-z,noexecstack)
set_target_properties(anywarp_openblas PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${ANYWARP_LIB_DIR}/anywarp
  LINK_DEPENDS ${script})

set(embed ${PROJECT_SOURCE_DIR}/src/compiler/devlib/Embed.cmake)
add_custom_command(
  OUTPUT kernels_ptx.cpp
  COMMAND ${ANYWARP_BIN_DIR}/anywarp cc ${CMAKE_CURRENT_SOURCE_DIR}/kernels/kernels.cu -ptx -no-lineinfo -O2 -std=c++20
          -arch=compute_80 -I${PROJECT_SOURCE_DIR}/src -MD -MF kernels.d -MT ${CMAKE_CURRENT_BINARY_DIR}/kernels_ptx.cpp
          -o kernels.ptx
  COMMAND ${CMAKE_COMMAND} -DINPUT=kernels.ptx -DOUTPUT=kernels_ptx.cpp -DNAME=blas_kernels_ptx -P ${embed}
  DEPENDS kernels/kernels.cu ${embed} ${ANYWARP_CC_INPUTS}
  DEPFILE kernels.d
  COMMENT "Building the BLAS kernels"
  VERBATIM)
add_library(anywarp_blas_kernels STATIC kernels_ptx.cpp)
add_dependencies(anywarp_blas_kernels anywarp anywarp_cc_plugin anywarp_math_bitcode)

add_library(anywarp_blas STATIC formats.cpp host/product.cpp host/triangular.cpp library.cpp queue.cpp rocblas.cpp run.cpp)
target_link_libraries(anywarp_blas
  PUBLIC anywarp_api_common
  PRIVATE anywarp_blas_kernels anywarp_cuda anywarp_openblas)

# anywarp_blas_library(NAME FOLDER FILE...) builds the targets anywarp_NAME, for CUDA 13, and anywarp_NAME12.
function(anywarp_blas_library name folder)
  list(TRANSFORM ARGN PREPEND ../${folder}/ OUTPUT_VARIABLE sources)
  add_library(anywarp_${name}_objects OBJECT ${sources})
  target_link_libraries(anywarp_${name}_objects PUBLIC anywarp_api_common)
  anywarp_api_library(${name} 13 ../${folder} ../blas/version.cpp)
  anywarp_cuda12_library(${name} ../${folder} ../blas/version.cpp)
  target_compile_definitions(anywarp_${name} PRIVATE ANYWARP_CUDA_MAJOR=13)
  target_compile_definitions(anywarp_${name}12 PRIVATE ANYWARP_CUDA_MAJOR=12)
  foreach(target anywarp_${name} anywarp_${name}12)
    target_link_libraries(${target} PRIVATE anywarp_${name}_objects anywarp_blas)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/anywarp)
  endforeach()
endfunction()

anywarp_blas_library(cublas cublas arguments.cpp exports.cpp handles.cpp)
anywarp_blas_library(cublasLt cublaslt descriptors.cpp exports.cpp matmul.cpp)
# Five hundred wrappers take long to optimise, and do little.
set_source_files_properties(../cublas/exports.cpp PROPERTIES COMPILE_OPTIONS -O0)
