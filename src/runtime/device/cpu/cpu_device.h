#pragma once

#include <memory>

#include "runtime/device/device.h"

namespace anywarp::runtime::cpu {

// The device starts its threads with its first queue. They last as long as the process.
std::unique_ptr<Device> open_cpu_device(unsigned index);

}  // namespace anywarp::runtime::cpu
