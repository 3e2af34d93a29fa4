#include "api/cudart/cudart.h"

namespace anywarp::cudart {
namespace {

struct Library {
  using Status = cudaError_t;
  static const char* name_of(int code) { return cudaGetErrorName(static_cast<Status>(code)); }
  static Status finish(int code) {
    const auto status = static_cast<Status>(code);
    if (status != cudaSuccess && status != cudaErrorNotReady) set_last_error(status);
    return status;
  }
};

}  // namespace

#define ANYWARP_API(name, kind, ...) ANYWARP_DEFINE_EXPORTS(#name, #name, name, kind, __VA_ARGS__)
#include "api/cudart/runtime_api.def"

#define ANYWARP_DRIVER(...)
#define ANYWARP_RUNTIME ANYWARP_REFUSE
#include "api/common/unsupported.def"

}  // namespace anywarp::cudart
