#include "tools/inspect/destination.h"

#include "runtime/device/backends.h"
#include "runtime/device/vulkan/spirv_validator.h"
#include "tools/inspect/radv.h"

namespace anywarp::inspect {
namespace {

class AmdChip final : public Destination {
 public:
  explicit AmdChip(const amd::Chip& chip) : chip_(chip) {}

  runtime::Target target() const override { return {.amd = &chip_}; }
  std::string code_identity() const override { return amd::kCodeIdentity; }

  std::optional<Usage> measure(const CompiledKernel& kernel, const std::string& /*name*/) const override {
    const amd::Metadata& metadata = kernel.metadata.amd;
    const uint32_t lanes = kernel.metadata.gpu.invocations;
    const uint32_t waves =
        amd::resident_blocks(chip_, metadata.resources, lanes, 0) * ((lanes - 1) / chip_.wave_lanes + 1);
    return Usage{metadata.resources, (waves + amd::kSimdUnits - 1) / amd::kSimdUnits, chip_.waves,
                 kernel.code.substr(kernel.code.size() - metadata.assembly_bytes)};
  }

 private:
  const amd::Chip& chip_;
};

class PresentDevice final : public Destination {
 public:
  explicit PresentDevice(std::unique_ptr<runtime::Device> device) : device_(std::move(device)) {}

  runtime::Target target() const override { return device_->target(); }
  std::string code_identity() const override { return device_->capabilities().code_identity; }

  std::optional<Usage> measure(const CompiledKernel& kernel, const std::string& name) const override {
    if (target().vulkan != nullptr) runtime::vk::validate_if_asked(kernel.code, name);
    return std::nullopt;
  }

 private:
  const std::unique_ptr<runtime::Device> device_;
};

}  // namespace

const amd::Chip& chip_named(const std::string& name) {
  if (const amd::Chip* chip = amd::find_chip(name)) return *chip;
  fail(ErrorKind::InvalidInput, "there is no chip '{}'; anywarp has code for {}", name, amd::chip_names());
}

std::unique_ptr<Destination> Destination::open(const std::string& name, bool lists_assembly) {
  if (name.starts_with("gfx")) return std::make_unique<AmdChip>(chip_named(name));
  if (name.starts_with("radv")) return open_radv(name, lists_assembly);
  std::unique_ptr<runtime::Device> device = runtime::open_device(name);
  if (const amd::Chip* chip = device->target().amd) return std::make_unique<AmdChip>(*chip);
  if (lists_assembly)
    fail(ErrorKind::InvalidInput, "--assembly is for AMD and RADV targets; for '{}', set ANYWARP_DEBUG=asm",
         name);
  return std::make_unique<PresentDevice>(std::move(device));
}

}  // namespace anywarp::inspect
