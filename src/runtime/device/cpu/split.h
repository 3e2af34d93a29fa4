#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "runtime/device/cpu/host_machine.h"
#include "support/launcher.h"

// How the processor is shared out between devices, and between the ranks on a host.
namespace anywarp::runtime::cpu {

inline constexpr const char* kSplitVariable = "ANYWARP_CPU_DEVICES";
inline constexpr unsigned kMostDevices = 64;

struct SplitRequest {
  std::string_view setting;  // of kSplitVariable
  JobPlace job = {};
  size_t job_cpus = 0;  // that the process could have, if it were not bound
  std::filesystem::path nodes = "/sys/devices/system/node";
};

// The part of the machine that each device has. Throws CUDA_ERROR_NO_DEVICE for a bad setting.
std::vector<HostMachine> split_machine(const HostMachine& machine, const SplitRequest& request);

// The same for this process.
std::vector<HostMachine> split_host_machine();
unsigned count_host_parts();

}  // namespace anywarp::runtime::cpu
