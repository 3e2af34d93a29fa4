#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "workload.h"

namespace anywarp::bench {

// Runs one workload at a time through CUDA, OpenCL, Vulkan or host code. Every call throws Error on failure.
class Device {
 public:
  virtual ~Device() = default;

  // The runtime's own name and version.
  virtual std::string description() = 0;
  // Replaces the current workload, which must outlive its use.
  virtual void load(const Workload& workload) = 0;
  // Finds the workload's kernels. This or the first run compiles them.
  virtual void bind_kernels(std::string_view source) = 0;
  // Makes all the launches, and waits for them.
  virtual void run() = 0;
  virtual std::string read(ArrayId array) = 0;
};

std::unique_ptr<Device> open_cuda_device();
std::unique_ptr<Device> open_opencl_device();
std::unique_ptr<Device> open_glsl_device();
std::unique_ptr<Device> open_host_device();

}  // namespace anywarp::bench
