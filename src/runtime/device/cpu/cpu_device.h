#pragma once

#include <memory>

#include "runtime/device/device.h"

namespace anywarp::runtime::cpu {

// Into how many devices split.h divides the processor. Throws CUDA_ERROR_NO_DEVICE.
unsigned count_cpu_devices();

// The device starts its threads with its first queue. They last as long as the process.
std::unique_ptr<Device> open_cpu_device(unsigned index);

}  // namespace anywarp::runtime::cpu
