// What the host itself can do: a triad with OpenMP, and a matrix product with OpenBLAS.

#include <cblas.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "device.h"
#include "support/error.h"

namespace anywarp::bench {
namespace {

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
void triad(float* __restrict a, const float* b, const float* c, float scale, int n) {
#pragma omp simd
  for (int i = 0; i < n; ++i) a[i] = b[i] + scale * c[i];
}

// Not linked, since its threads would start in every runtime's process.
template <typename Function>
Function* from_openblas(const char* name) {
  void* library = dlopen("libopenblas.so.0", RTLD_NOW);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) fail(ErrorKind::System, "{}", dlerror());
  return reinterpret_cast<Function*>(function);
}

class HostDevice : public Device {
 public:
  std::string description() override {
    return std::string("OpenMP, and ") +
           from_openblas<decltype(openblas_get_config)>("openblas_get_config")();
  }

  // The arrays get huge pages, as the CPU device's do.
  void load(const Workload& workload) override {
    constexpr size_t kHugePage = 2 << 20;
    workload_ = &workload;
    arrays_.clear();
    for (const Array& array : workload.arrays) {
      const size_t bytes = (array.bytes.size() / kHugePage + 1) * kHugePage;
      float* data =
          arrays_.emplace_back(static_cast<float*>(std::aligned_alloc(kHugePage, bytes)), &std::free).get();
      madvise(data, bytes, MADV_HUGEPAGE);
      std::memcpy(data, array.bytes.data(), array.bytes.size());
    }
  }

  void bind_kernels(std::string_view source) override { is_triad_ = source == "triad"; }

  void run() override {
    const std::vector<Argument>& arguments = workload_->launches.front().arguments;
    const int n = std::get<int>(arguments.back());
    const float* left = arrays_[0].get();
    const float* right = arrays_[1].get();
    float* result = arrays_[2].get();
    if (!is_triad_) {
      sgemm_(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, left, n, right, n, 0, result, n);
      return;
    }
    constexpr int kPart = 1 << 16;
    const float scale = std::get<float>(arguments[3]);
#pragma omp parallel for schedule(static)
    for (int start = 0; start < n; start += kPart)
      triad(result + start, left + start, right + start, scale, std::min(kPart, n - start));
  }

  std::string read(ArrayId array) override {
    return {reinterpret_cast<const char*>(arrays_[array.index].get()),
            workload_->arrays[array.index].bytes.size()};
  }

 private:
  decltype(cblas_sgemm)* const sgemm_ = from_openblas<decltype(cblas_sgemm)>("cblas_sgemm");
  const Workload* workload_ = nullptr;
  std::vector<std::unique_ptr<float, void (*)(void*)>> arrays_;
  bool is_triad_ = false;
};

}  // namespace

std::unique_ptr<Device> open_host_device() { return std::make_unique<HostDevice>(); }

}  // namespace anywarp::bench
