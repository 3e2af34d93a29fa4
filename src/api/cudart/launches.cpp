#include <algorithm>

#include "api/cudart/cudart.h"
#include "api/cudart/registry.h"
#include "runtime/device/limits.h"

namespace anywarp::cudart {

static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute));

void cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
  const dim3 grid = required(config, "the configuration").gridDim;
  const dim3 block = config->blockDim;
  const auto shared_bytes = static_cast<unsigned>(std::min<size_t>(config->dynamicSmemBytes, UINT_MAX));
  const CUlaunchConfig launch = {
      grid.x,          grid.y,         grid.z,
      block.x,         block.y,        block.z,
      shared_bytes,    config->stream, reinterpret_cast<CUlaunchAttribute*>(config->attrs),
      config->numAttrs};
  const CUresult result = cuLaunchKernelEx(&launch, Registry::get().kernel(function), arguments, nullptr);
  // The runtime API has a code of its own for a shape that no kernel can have.
  const bool possible = runtime::limits::is_valid_grid({grid.x, grid.y, grid.z}) &&
                        runtime::limits::is_valid_block({block.x, block.y, block.z});
  check(result == CUDA_ERROR_INVALID_VALUE && !possible ? as_result(cudaErrorInvalidConfiguration) : result);
}

void cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                      cudaStream_t stream) {
  const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, nullptr, 0};
  cudart::cudaLaunchKernelExC(&config, function, arguments);
}

void cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                 size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeCooperative, {}, {.cooperative = 1}};
  const cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, &attribute, 1};
  cudart::cudaLaunchKernelExC(&config, function, arguments);
}

// nvcc keeps the handle for good, across contexts and resets. The host function's address lasts as long.
void __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  required(kernel) = static_cast<cudaKernel_t>(const_cast<void*>(function));
}

void __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                        cudaStream_t stream) {
  cudart::cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

void cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* user_data) {
  forward(cuLaunchHostFunc, stream, function, user_data);
}

}  // namespace anywarp::cudart
