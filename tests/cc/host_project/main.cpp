#include <cuda.h>
#include <cuda_runtime.h>

// The driver must know of the runtime's memory.
int main() {
  void* memory = nullptr;
  size_t bytes = 0;
  const bool works =
      cudaMalloc(&memory, 256) == cudaSuccess &&
      cuMemGetAddressRange(nullptr, &bytes, reinterpret_cast<CUdeviceptr>(memory)) == CUDA_SUCCESS;
  return works && bytes == 256 ? 0 : 1;
}
