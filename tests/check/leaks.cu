// Checked with --leaks.
#include "programs.cuh"

namespace one_of_two {
PROGRAM(one_of_two) {
  void *freed = nullptr, *kept = nullptr;
  cudaMalloc(&freed, 100);
  for (int round = 0; round < 3; ++round) cudaMalloc(&kept, 100);  // finds leak
  cudaFree(freed);
}
}  // namespace one_of_two

namespace swept_by_reset {
PROGRAM(swept_by_reset) {
  void* pinned = nullptr;
  cudaMallocHost(&pinned, 100);  // finds leak
  cudaDeviceReset();
}
}  // namespace swept_by_reset

namespace freed_by_destructor {
__device__ int variable;
__global__ void set() { variable = 1; }
struct Owner {
  ~Owner() { cudaFree(memory); }
  void* memory = nullptr;
} owner;
PROGRAM(freed_by_destructor) {
  cudaMalloc(&owner.memory, 100);
  set<<<1, 1>>>();
}
}  // namespace freed_by_destructor
