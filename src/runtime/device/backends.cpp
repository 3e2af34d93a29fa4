#include "runtime/device/backends.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>
#include <string>

#include "runtime/device/cpu/cpu_device.h"
#include "runtime/device/hip/hip_device.h"
#include "runtime/device/vulkan/vulkan_device.h"
#include "runtime/digest.h"
#include "support/launcher.h"

namespace anywarp::runtime {
namespace {

constexpr Backend kBackends[] = {
    {"cpu", cpu::open_cpu_device, cpu::count_cpu_devices, true},
    {"vulkan", vk::open_vulkan_device, vk::count_vulkan_devices},
    {"amd", hip::open_hip_device, hip::count_hip_devices, false,
     "unverified: this back end has not yet run on an AMD GPU", true},
};

[[noreturn]] void reject_selector(std::string_view selector) {
  std::string names;
  for (const Backend& backend : kBackends) names.append(names.empty() ? "" : ", ").append(backend.name);
  reject(CUDA_ERROR_NO_DEVICE, "there is no device '{}'; give NAME or NAME:INDEX, where NAME is one of {}",
         selector, names);
}

struct Selection {
  const Backend* backend;
  unsigned first = 0;
  unsigned count = 1;
};

// The ranks on a host take turns among the GPUs like its first. A software driver is not one of them.
unsigned index_for_rank(const Backend& backend) {
  const unsigned rank = find_job_place().local_rank;
  if (rank == 0 || backend.count() < 2) return 0;
  const std::string first = backend.open(0)->capabilities().name;
  std::vector<unsigned> alike = {0};
  for (unsigned index = 1; index < backend.count(); ++index) {
    try {
      if (backend.open(index)->capabilities().name == first) alike.push_back(index);
    } catch (const Failure&) {
      continue;
    }
  }
  return alike[rank % alike.size()];
}

Selection select(std::string_view selector) {
  if (selector.empty()) selector = kBackends[0].name;
  const size_t colon = selector.find(':');
  const Backend* backend = std::ranges::find(kBackends, selector.substr(0, colon), &Backend::name);
  if (backend == std::end(kBackends)) reject_selector(selector);

  Selection selection = {backend};
  if (colon != std::string_view::npos) {
    const char* end = selector.data() + selector.size();
    const auto parsed = std::from_chars(selector.data() + colon + 1, end, selection.first);
    if (parsed.ec != std::errc() || parsed.ptr != end) reject_selector(selector);
  } else if (backend->has_peers) {
    selection.count = backend->count();
  } else {
    selection.first = index_for_rank(*backend);
  }
  return selection;
}

VisibleDevice identify(const Backend& backend, unsigned index) {
  std::unique_ptr<Device> device = backend.open(index);
  const std::string& name = device->capabilities().name;
  return {index, digest(index == 0 ? name : fmt::format("{}:{}", name, index)), std::move(device)};
}

bool has_uuid_prefix(const VisibleDevice& device, std::string prefix) {
  std::string digits = "GPU";
  for (const unsigned char byte : device.uuid) digits += fmt::format("{:02x}", byte);
  std::erase(prefix, '-');
  return digits.starts_with(prefix);
}

// An entry is a position, or "GPU-" and the start of only one UUID. Null if it names none.
VisibleDevice* find_entry(std::span<VisibleDevice> devices, const std::string& entry) {
  if (entry.starts_with("GPU-")) {
    const auto matches = [&](const VisibleDevice& device) { return has_uuid_prefix(device, entry); };
    return std::ranges::count_if(devices, matches) == 1 ? &*std::ranges::find_if(devices, matches) : nullptr;
  }
  size_t position = 0;
  return std::istringstream(entry) >> position && position < devices.size() ? &devices[position] : nullptr;
}

// As on NVIDIA's driver, the list ends at the first entry that names no device.
std::vector<VisibleDevice> pick(std::vector<VisibleDevice> devices, const char* list) {
  std::vector<VisibleDevice> picked;
  std::istringstream entries(list);
  for (std::string entry; std::getline(entries >> std::ws, entry, ',');) {
    VisibleDevice* found = find_entry(devices, entry);
    if (found == nullptr) break;
    if (!found->device)
      reject(CUDA_ERROR_NO_DEVICE, "CUDA_VISIBLE_DEVICES is '{}', which repeats a device", list);
    picked.push_back({found->index, found->uuid, std::move(found->device)});
  }
  if (picked.empty()) {
    reject(CUDA_ERROR_NO_DEVICE,
           "CUDA_VISIBLE_DEVICES is '{}', which hides every device; the last is number {}", list,
           devices.size() - 1);
  }
  return picked;
}

}  // namespace

std::span<const Backend> backends() { return kBackends; }

std::unique_ptr<Device> open_device(std::string_view selector) {
  const Selection selection = select(selector);
  return selection.backend->open(selection.first);
}

std::vector<VisibleDevice> open_visible_devices(std::string_view selector) {
  const auto [backend, first, count] = select(selector);
  std::vector<VisibleDevice> devices;
  devices.reserve(count);
  for (unsigned index = 0; index < count; ++index) devices.push_back(identify(*backend, first + index));
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr || (backend->picks_visible_devices && *list != '\0')) return devices;
  return pick(std::move(devices), list);
}

}  // namespace anywarp::runtime
