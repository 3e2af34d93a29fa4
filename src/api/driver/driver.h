#pragma once

#include <cuda.h>
#include <cudaProfiler.h>

#include "api/common/entry.h"
#include "api/driver/other_versions.h"
#include "runtime/platform.h"
#include "runtime/thread_state.h"

// The implementations of the driver API, and what they share.
namespace anywarp::driver {

using namespace api;
using namespace runtime;

#define ANYWARP_API(name, since, kind, ...) ANYWARP_DECLARE_IMPLEMENTATION(name, kind)
#define ANYWARP_API_VERSION(name, suffix, since, function, kind, ...) \
  ANYWARP_DECLARE_IMPLEMENTATION(function, kind)
#include "api/driver/driver_api.def"

Device& device_at(CUdevice ordinal);
// Understands the default streams' handles, and throws the context's fault.
InContext<Stream> stream_at(CUstream handle);
InContext<Module> load_module(std::string ptx);

}  // namespace anywarp::driver
