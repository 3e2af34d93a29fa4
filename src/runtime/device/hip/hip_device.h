#pragma once

#include "runtime/device/device.h"

// AMD's GPUs, through ROCm's HIP runtime. Both functions throw CUDA_ERROR_NO_DEVICE, with the reason.
namespace anywarp::runtime::hip {

unsigned count_hip_devices();
std::unique_ptr<Device> open_hip_device(unsigned index);

}  // namespace anywarp::runtime::hip
