// libexec/anywarp-peaks prints the device's name and then, on one line, the most float operations, double
// operations and bytes that it has been seen to do in a second. A device without doubles has 0 for those.
#include <cuda.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <string>

namespace anywarp {
std::string_view peaks_ptx();
}

namespace {

constexpr int kBlockThreads = 256;
// In all, far more than a cache holds.
constexpr int kStreamThreads = 32 << 20;

// Of the fastest launch; 0 if it cannot run.
double launches_per_second(CUmodule module, const char* name, int threads, CUdeviceptr memory, int number) {
  using Clock = std::chrono::steady_clock;
  CUfunction function = nullptr;
  if (cuModuleGetFunction(&function, module, name) != CUDA_SUCCESS) return 0;
  void* arguments[] = {&memory, &number};
  double best = 0;
  const Clock::time_point first = Clock::now();
  for (int launch = 0; launch < 3 || Clock::now() - first < std::chrono::milliseconds(250); ++launch) {
    const Clock::time_point start = Clock::now();
    if (cuLaunchKernel(function, threads / kBlockThreads, 1, 1, kBlockThreads, 1, 1, 0, nullptr, arguments,
                       nullptr) != CUDA_SUCCESS ||
        cuCtxSynchronize() != CUDA_SUCCESS)
      return 0;
    best = std::max(best, 1 / std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main() {
  constexpr size_t kBytes = size_t{kStreamThreads} * 3 * sizeof(int);
  constexpr int kRounds = 8192;
  std::array<char, 256> name = {};
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUdeviceptr memory = 0;
  int processors = 0;
  // The driver prints the cause.
  if (cuInit(0) || cuDeviceGetName(name.data(), name.size(), 0) ||
      cuDeviceGetAttribute(&processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0) ||
      cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
      cuModuleLoadData(&module, std::string(anywarp::peaks_ptx()).c_str()) || cuMemAlloc(&memory, kBytes) ||
      cuMemsetD8(memory, 0, kBytes)) {
    return 1;
  }
  const int threads = processors * 64 * kBlockThreads;
  const double operations = 2.0 * kRounds * threads;
  const double floats = operations * launches_per_second(module, "floats", threads, memory, kRounds);
  cuMemsetD8(memory, 0, sizeof(double));
  const double doubles = operations * launches_per_second(module, "doubles", threads, memory, kRounds);
  const double bytes = 4.0 * sizeof(int) * kStreamThreads *
                       launches_per_second(module, "stream", kStreamThreads, memory, kStreamThreads);
  std::printf("%s\n%g %g %g\n", name.data(), floats, doubles, bytes);
  return floats > 0 && bytes > 0 ? 0 : 1;
}
