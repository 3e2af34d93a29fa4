find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

# llvm-config is asked directly: Debian's LLVMConfig.cmake wants development packages that we do not use.
find_program(ANYWARP_LLVM_CONFIG NAMES llvm-config-22 REQUIRED)
foreach(part includedir libdir bindir targets-built)
  execute_process(COMMAND ${ANYWARP_LLVM_CONFIG} --${part} OUTPUT_VARIABLE ANYWARP_LLVM_${part}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(ANYWARP_LIBLLVM NAMES LLVM-22 HINTS ${ANYWARP_LLVM_libdir} REQUIRED)

add_library(anywarp::llvm INTERFACE IMPORTED)
target_include_directories(anywarp::llvm SYSTEM INTERFACE ${ANYWARP_LLVM_includedir})
target_link_libraries(anywarp::llvm INTERFACE $<$<NOT:$<BOOL:$<TARGET_PROPERTY:HAS_OWN_LLVM>>>:${ANYWARP_LIBLLVM}>)

find_library(ANYWARP_LLD_ELF lldELF HINTS ${ANYWARP_LLVM_libdir} REQUIRED)
find_library(ANYWARP_LLD_COMMON lldCommon HINTS ${ANYWARP_LLVM_libdir} REQUIRED)
add_library(anywarp::lld INTERFACE IMPORTED)
target_link_libraries(anywarp::lld INTERFACE ${ANYWARP_LLD_ELF} ${ANYWARP_LLD_COMMON} anywarp::llvm z zstd)

# NVIDIA's compiler is optional, and only tests use it. A wrapper that outlived its toolkit does not count, and
# neither does our own nvcc.
function(anywarp_is_nvidias_nvcc result candidate)
  execute_process(COMMAND ${candidate} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "NVIDIA Corporation")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(ANYWARP_NVCC nvcc PATHS /usr/local/cuda/bin VALIDATOR anywarp_is_nvidias_nvcc)
