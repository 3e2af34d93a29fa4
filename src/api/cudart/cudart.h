#pragma once

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#include "api/common/entry.h"

extern "C" {
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function);
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream);
}

// The implementations of the runtime API, and what they share. They reach the device only through libcuda.
namespace anywarp::cudart {

using namespace api;

#define ANYWARP_API(name, kind, ...) ANYWARP_DECLARE_IMPLEMENTATION(name, kind)
#include "api/cudart/runtime_api.def"

// Ends the call with the driver's error, whose message the driver has printed.
inline void check(CUresult result) {
  if (result != CUDA_SUCCESS) throw Failure(result, "");
}

inline bool check_ready(CUresult result) {
  if (result != CUDA_ERROR_NOT_READY) check(result);
  return result == CUDA_SUCCESS;
}

constexpr CUresult as_result(cudaError_t error) { return static_cast<CUresult>(error); }

inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

// Converts an enumeration, or a pointer, to the driver's twin with the same values or layout.
template <typename From>
struct Twin {
  From value;

  template <typename To>
  operator To() const {
    if constexpr (std::is_pointer_v<From>) {
      static_assert(sizeof(std::remove_pointer_t<From>) == sizeof(std::remove_pointer_t<To>));
      return reinterpret_cast<To>(value);
    } else {
      return static_cast<To>(value);
    }
  }
};
template <typename From>
Twin(From) -> Twin<From>;

// Makes sure that the thread has a current context, and returns its id.
inline unsigned long long use_context() {
  unsigned long long id = 0;
  check(driver_extension().use_runtime_context(&id));
  return id;
}

// Calls the driver in the current context.
template <typename... Parameters>
void forward(CUresult (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  use_context();
  check(function(arguments...));
}

void check_device(int ordinal);
void set_last_error(cudaError_t error);

}  // namespace anywarp::cudart
