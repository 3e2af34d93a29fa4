#pragma once

#include <memory>
#include <optional>

#include "runtime/device/device.h"

namespace anywarp::inspect {

// What a kernel takes of an AMD chip.
struct Usage {
  amd::Resources resources;
  uint32_t waves = 0;  // that a SIMD unit runs at once
  uint32_t most_waves = 0;
  std::string assembly;  // if it was asked for
};

// What --target names: a device of this machine, an AMD chip, or RADV for one. Thread-safe.
class Destination {
 public:
  // Must be called before the process has other threads.
  static std::unique_ptr<Destination> open(const std::string& name, bool lists_assembly = false);

  virtual ~Destination() = default;
  virtual runtime::Target target() const = 0;
  virtual std::string code_identity() const = 0;
  // Empty where that is not known.
  virtual std::optional<Usage> measure(const CompiledKernel& kernel, const std::string& name) const = 0;
};

const amd::Chip& chip_named(const std::string& name);

}  // namespace anywarp::inspect
