#include "api/cudart/cudart.h"
#include "api/cudart/registry.h"

namespace anywarp::cudart {
namespace {

CUfunction kernel_of(const void* function) { return Registry::get().kernel(function); }

}  // namespace

void cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  const auto attribute = [kernel = kernel_of(function)](CUfunction_attribute which) {
    int value = 0;
    check(cuFuncGetAttribute(&value, which, kernel));
    return value;
  };
  cudaFuncAttributes& a = required(attributes);
  a = {};
  a.sharedSizeBytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  a.constSizeBytes = attribute(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
  a.localSizeBytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  a.maxThreadsPerBlock = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  a.numRegs = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
  a.ptxVersion = attribute(CU_FUNC_ATTRIBUTE_PTX_VERSION);
  a.binaryVersion = attribute(CU_FUNC_ATTRIBUTE_BINARY_VERSION);
  a.maxDynamicSharedSizeBytes = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  a.preferredShmemCarveout = attribute(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
}

void cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  check(cuFuncSetAttribute(kernel_of(function), static_cast<CUfunction_attribute>(attribute), value));
}

void cudaFuncSetCacheConfig(const void* function, cudaFuncCache config) {
  check(cuFuncSetCacheConfig(kernel_of(function), static_cast<CUfunc_cache>(config)));
}

// The bank size is fixed.
void cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig /*config*/) { kernel_of(function); }

void cudaFuncGetName(const char** name, const void* function) {
  check(cuFuncGetName(name, kernel_of(function)));
}

void cudaFuncGetParamInfo(const void* function, size_t index, size_t* offset, size_t* bytes) {
  check(cuFuncGetParamInfo(kernel_of(function), index, offset, bytes));
}

void cudaGetFuncBySymbol(cudaFunction_t* handle, const void* function) {
  required(handle) = kernel_of(function);
}

void cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  required(kernel) = reinterpret_cast<cudaKernel_t>(kernel_of(function));
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int block_threads,
                                                   size_t shared_bytes) {
  check(
      cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel_of(function), block_threads, shared_bytes));
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                            int block_threads, size_t shared_bytes,
                                                            unsigned flags) {
  check(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel_of(function), block_threads,
                                                             shared_bytes, flags));
}

void cudaOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, const void* function, int blocks,
                                               int block_threads) {
  check(cuOccupancyAvailableDynamicSMemPerBlock(shared_bytes, kernel_of(function), blocks, block_threads));
}

}  // namespace anywarp::cudart
