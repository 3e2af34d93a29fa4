#include "api/blas/host/openblas.h"

#include <cstring>

namespace {

// OpenBLAS goes by the processor's model number, and gives its slowest kernels to one that is newer than
// itself.
const char* kernels_by_features() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq"))
    return "SkylakeX";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return __builtin_cpu_is("amd") ? "Zen" : "Haswell";
#endif
  return nullptr;
}

}  // namespace

// All the environment that this copy of OpenBLAS sees.
extern "C" const char* __wrap_getenv(const char* name) {
  if (std::strcmp(name, "OPENBLAS_NUM_THREADS") == 0) return "1";
  return std::strcmp(name, "OPENBLAS_CORETYPE") == 0 ? kernels_by_features() : nullptr;
}

#define ANYWARP_DECLARE(real, complex) \
  extern "C" void s##real##_(), d##real##_(), c##complex##_(), z##complex##_();
ANYWARP_LAPACK_ROUTINES(ANYWARP_DECLARE)
#define ANYWARP_ADDRESSES(real, complex) s##real##_, d##real##_, c##complex##_, z##complex##_,
constexpr void (*kLapack[])() = {ANYWARP_LAPACK_ROUTINES(ANYWARP_ADDRESSES)};

#define ANYWARP_ADDRESS(name) ::name,
constinit const anywarp::blas::host::OpenBlas anywarpOpenBlas_v1 = {
    ANYWARP_OPENBLAS_FUNCTIONS(ANYWARP_ADDRESS) kLapack};
