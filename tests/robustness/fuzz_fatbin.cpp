// libFuzzer's entry for the fatbin reader. Any bytes must give text, or a CUDA error.

#include <cstddef>
#include <cstdint>

#include "runtime/failure.h"
#include "runtime/fatbin.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace anywarp::runtime;
  try {
    ptx_from_bytes({reinterpret_cast<const char*>(data), size});
  } catch (const Failure& failure) {
    if (failure.code() == CUDA_SUCCESS) throw;
  }
  return 0;
}
