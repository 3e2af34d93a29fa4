#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "runtime/device/backends.h"
#include "runtime/device/compute_capability.h"
#include "runtime/device/limits.h"
#include "tools/commands.h"

namespace anywarp {
namespace {

using Json = nlohmann::ordered_json;
namespace limits = runtime::limits;

Json unavailable(std::string_view selector, std::string_view reason) {
  return {{"device", selector}, {"available", false}, {"reason", reason}};
}

Json describe(std::string_view selector, runtime::Device& opened) {
  const runtime::Capabilities& device = opened.capabilities();
  const auto [major, minor] = runtime::reported_compute_capability();
  Json result = {{"device", selector},
                 {"available", true},
                 {"name", device.name},
                 {"compute_capability", fmt::format("{}.{}", major, minor)},
                 {"multiprocessors", device.processors},
                 {"memory_bytes", device.memory_bytes},
                 {"warp_threads", limits::kWarpThreads},
                 {"max_block_threads", limits::kBlockThreads},
                 {"max_block_size", limits::kBlockSize},
                 {"max_grid_size", limits::kGridSize},
                 {"shared_bytes", limits::kSharedBytes},
                 {"shared_bytes_opt_in", device.block_shared_bytes},
                 {"constant_bytes", limits::kConstantBytes}};
  for (const runtime::Detail& detail : opened.details())
    std::visit([&](const auto& value) { result[detail.name] = value; }, detail.value);
  return result;
}

// A back end's first device goes by its bare name, unless that stands for several. Opening that one says why
// there is none.
void describe_all(const runtime::Backend& backend, Json& devices) {
  for (unsigned index = 0, count = 1; index < count; ++index) {
    std::string selector(backend.name);
    try {
      count = backend.count();
      if (index != 0 || (backend.has_peers && count > 1)) selector += fmt::format(":{}", index);
      devices.push_back(describe(selector, *backend.open(index)));
    } catch (const runtime::Failure& failure) {
      devices.push_back(unavailable(selector, failure.what()));
    }
    if (!backend.caveat.empty()) devices.back()["caveat"] = backend.caveat;
  }
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

void print_device(const Json& device) {
  const char* title = device["available"] ? "name" : "reason";
  fmt::print("{}: {}{}\n", text_of(device["device"]),
             device["available"] ? "" : "unavailable: ", text_of(device[title]));
  for (auto field = std::next(device.find(title)); field != device.end(); ++field) {
    std::string label = field.key();
    std::ranges::replace(label, '_', ' ');
    fmt::print("  {:<21}{}\n", label, text_of(*field));
  }
}

}  // namespace

int devices_command(bool as_json) {
  Json devices = Json::array();
  for (const runtime::Backend& backend : runtime::backends()) describe_all(backend, devices);
  if (as_json) {
    fmt::print("{}\n", devices.dump(2, ' ', false, Json::error_handler_t::replace));
    return 0;
  }
  for (const Json& device : devices) print_device(device);
  fmt::print("\nThe default is {}. Choose another with `anywarp run --device NAME` or {}=NAME.\n",
             runtime::backends().front().name, runtime::kDeviceVariable);
  return 0;
}

}  // namespace anywarp
