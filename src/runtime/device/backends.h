#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "runtime/device/device.h"

namespace anywarp::runtime {

struct Backend {
  std::string_view name;
  std::unique_ptr<Device> (*open)(unsigned index);
  unsigned (*count)();
  // Whether its devices share addresses and code, and their queues can wait for each other. A process can
  // then use them all.
  bool has_peers = false;
  // Why its results deserve less trust than the others'.
  std::string_view caveat = {};
  // Whether its own library picks from CUDA_VISIBLE_DEVICES, unless that is empty.
  bool picks_visible_devices = false;
};

inline constexpr const char* kDeviceVariable = "ANYWARP_DEVICE";

// The first is the default.
std::span<const Backend> backends();

// Opens "NAME" or "NAME:INDEX"; an empty selector gives the default. Throws CUDA_ERROR_NO_DEVICE.
std::unique_ptr<Device> open_device(std::string_view selector);

struct VisibleDevice {
  unsigned index;  // in its back end
  std::string uuid;
  std::unique_ptr<Device> device;
};

// The devices that the selector names, as CUDA_VISIBLE_DEVICES picks and orders them. A bare name stands for
// all of a back end's peers. Throws CUDA_ERROR_NO_DEVICE rather than return none.
std::vector<VisibleDevice> open_visible_devices(std::string_view selector);

}  // namespace anywarp::runtime
