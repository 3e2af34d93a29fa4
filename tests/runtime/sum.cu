// A program for the scripts in this folder, which uses the device from a static constructor as well as from
// main.
#include <cuda_runtime.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>

static struct Total {
  Total() { cudaMallocManaged(&value, sizeof *value); }
  ~Total() { cudaFree(value); }
  int* value = nullptr;
} total;

template <int Factor>
__global__ void add(int* sum) {
  atomicAdd(sum, Factor * threadIdx.x);
}

int main() {
  constexpr long kMaxKibibytes = 50 * 1000;
  *total.value = 0;
  add<1><<<1, 100>>>(total.value);
  add<10000><<<1, 100>>>(total.value);
  const bool right = cudaDeviceSynchronize() == cudaSuccess && *total.value == 10001 * 4950;
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  rusage children = {};
  getrusage(RUSAGE_CHILDREN, &children);
  std::printf("%s%s\n", children.ru_maxrss > 0 ? "compiled" : "cached",
              usage.ru_maxrss > kMaxKibibytes ? " but large" : "");
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
