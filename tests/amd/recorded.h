#pragma once

#include <algorithm>

#include "child_case.h"
#include "contract/gpu_abi.h"
#include "hip_double.h"

// What the tests of the HIP device share.

using anywarp::gpu_abi::kParametersOffset;
using anywarp::gpu_abi::LaunchHeader;
using hip_double::Call;
using hip_double::Launch;

inline std::vector<Call> calls_of(const std::string& prefix,
                                  std::vector<Call> calls = hip_double::take_calls()) {
  std::erase_if(calls, [&](const Call& call) { return !call.name.starts_with(prefix); });
  return calls;
}

template <typename T>
T read_at(const void* bytes, size_t offset) {
  T value;
  memcpy(&value, static_cast<const char*>(bytes) + offset, sizeof value);
  return value;
}

inline LaunchHeader header_of(const Launch& launch) {
  return read_at<LaunchHeader>(launch.argument.data(), 0);
}

template <typename T>
T parameter(const Launch& launch, size_t offset = 0) {
  return read_at<T>(launch.argument.data(), kParametersOffset + offset);
}

// The dispatches that `action` leads to. `kernel` runs as each.
template <typename Action>
std::vector<Launch> launches_of(Action action, const std::function<void(const Launch&)>& kernel = nullptr) {
  std::vector<Launch> launches;
  hip_double::on_launch([&](const Launch& launch) {
    launches.push_back(launch);
    if (kernel) kernel(launch);
  });
  action();
  const cudaError_t status = cudaDeviceSynchronize();
  hip_double::on_launch(nullptr);
  CHECK_CUDA(status);
  return launches;
}

#define LAUNCHES_OF(...) launches_of([&] { __VA_ARGS__; })
