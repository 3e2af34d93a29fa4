#include "tools/inspect/radv.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "runtime/device/vulkan/pipeline.h"

namespace anywarp::inspect {
namespace {

using namespace runtime::vk;

// Mesa's names, where they are not the chip's own. They have changed between its versions.
constexpr std::pair<std::string_view, const char*> kFamilies[] = {
    {"gfx906", "vega20"},   {"gfx1030", "navi21"}, {"gfx1031", "navi22"},    {"gfx1032", "navi23"},
    {"gfx1033", "vangogh"}, {"gfx1034", "navi24"}, {"gfx1035", "rembrandt"}, {"gfx1100", "navi31"},
    {"gfx1101", "navi32"},  {"gfx1102", "navi33"}, {"gfx1103", "phoenix"},
};

std::optional<Adapter> find_forced(const Instance& instance) {
  for (const Adapter& adapter : list_adapters(instance)) {
    // A real GPU has its own name.
    const std::string_view name = adapter.properties.deviceName;
    if (name.find("RADV") != std::string_view::npos && adapter.properties.vendorID == 0x1002 &&
        name.starts_with("Null hardware"))
      return adapter;
  }
  return std::nullopt;
}

// RADV ends the process at a name that it does not know, so a child tries it.
bool force_family(const std::string& family) {
  setenv("RADV_FORCE_FAMILY", family.c_str(), 1);
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core = {};
    setrlimit(RLIMIT_CORE, &no_core);
    close(STDERR_FILENO);
    try {
      _exit(find_forced(Instance()) ? 0 : 1);
    } catch (const std::exception&) {
      _exit(1);
    }
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

class Radv final : public Destination {
 public:
  Radv(const amd::Chip& chip, Adapter adapter, bool lists_assembly)
      : chip_(chip),
        adapter_(std::move(adapter)),
        gpu_(adapter_, 0),
        target_(adapter_.target),
        lists_assembly_(lists_assembly) {
    // No probe can run here, so these are the traits of AMD's hardware.
    target_.interleaves_subgroups = target_.interleaves_workgroups = true;
    target_.f32.fuses_fma = target_.f64.fuses_fma = true;
  }

  runtime::Target target() const override { return {.vulkan = &target_}; }
  std::string code_identity() const override { return "vulkan"; }

  std::optional<Usage> measure(const CompiledKernel& kernel, const std::string& name) const override {
    runtime::KernelCache no_cache("", 0);
    const Pipeline pipeline(gpu_, no_cache, kernel, {name, 0, 0, {}});
    const auto list = pipeline.statistics();
    const std::map<std::string, uint64_t> statistics(list.begin(), list.end());
    const auto number = [&](const char* key) {
      if (!statistics.contains(key)) fail(ErrorKind::System, "RADV does not report {}", key);
      return static_cast<uint32_t>(statistics.at(key));
    };
    const uint32_t waves = number("Subgroups per SIMD");
    return Usage{{number("VGPRs"), number("SGPRs"), number("Spilled VGPRs"), number("Spilled SGPRs"),
                  number("LDS size"), number("Scratch size") / target_.subgroup_lanes},
                 waves,
                 std::max(waves, chip_.waves),
                 lists_assembly_ ? pipeline.listing() : ""};
  }

 private:
  const amd::Chip& chip_;
  const Adapter adapter_;
  const Gpu gpu_;
  vulkan::Target target_;
  const bool lists_assembly_;
};

}  // namespace

std::unique_ptr<Destination> open_radv(const std::string& name, bool lists_assembly) {
  const size_t start = std::string_view("radv:").size();
  const size_t end = name.find(':', start);
  const std::string lanes = end != std::string::npos ? name.substr(end + 1) : "";
  if (!name.starts_with("radv:") || (end != std::string::npos && lanes != "32" && lanes != "64"))
    fail(ErrorKind::InvalidInput, "the target '{}' is not like radv:gfx1100 or radv:gfx1100:64", name);
  const amd::Chip& chip = chip_named(name.substr(start, end - start));

  const char* words = std::getenv("ANYWARP_VULKAN");
  setenv("ANYWARP_VULKAN",
         fmt::format("{},statistics,subgroup={}", words != nullptr ? words : "",
                     lanes.empty() ? std::to_string(chip.wave_lanes) : lanes)
             .c_str(),
         1);
  setenv("NODEVICE_SELECT", "1", 1);
  const auto* row =
      std::ranges::find_if(kFamilies, [&](const auto& family) { return family.first == chip.name; });
  const bool is_known =
      (row != std::end(kFamilies) && force_family(row->second)) || force_family(std::string(chip.name));
  // The instance lasts as long as the process.
  const std::optional<Adapter> adapter = is_known ? find_forced(*new Instance) : std::nullopt;
  if (!adapter) {
    fail(ErrorKind::System,
         "RADV (Debian's mesa-vulkan-drivers) is not installed, or cannot compile for a {} that is not there",
         chip.name);
  }
  if (!adapter->refusal.empty())
    fail(ErrorKind::InvalidInput, "cannot compile for '{}': {}", name, adapter->refusal);
  return std::make_unique<Radv>(chip, *adapter, lists_assembly);
}

}  // namespace anywarp::inspect
