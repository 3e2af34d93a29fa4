#include "contract/amd_target.h"

#include <algorithm>

namespace anywarp::amd {
namespace {

using enum MatrixUnit;

constexpr uint32_t kKiB = 1024;

constexpr Chip vega(std::string_view name) {
  return {name, 9, 64, 256, 4, 8, 64 * kKiB, 64 * kKiB, 512, None};
}

constexpr Chip cdna(std::string_view name, MatrixUnit matrices, uint32_t lds_kib = 64,
                    uint32_t lds_granule = 512) {
  return {name, 9, 64, 512, 8, 8, lds_kib * kKiB, lds_kib * kKiB, lds_granule, matrices};
}

constexpr Chip rdna(std::string_view name, uint32_t generation, uint32_t registers) {
  const MatrixUnit matrices = generation == 12 ? Wmma12 : generation == 11 ? Wmma11 : None;
  return {name, generation, 32, registers, registers / 64, 16, 64 * kKiB, 128 * kKiB, 1024, matrices};
}

constexpr Chip kChips[] = {
    vega("gfx906"),
    // The matrix instructions of these two flush subnormal halves, and NVIDIA's do not.
    vega("gfx908"),
    cdna("gfx90a", None),
    cdna("gfx942", Mfma),
    cdna("gfx950", Mfma, 160, 1280),
    rdna("gfx1030", 10, 1024),
    rdna("gfx1031", 10, 1024),
    rdna("gfx1032", 10, 1024),
    rdna("gfx1033", 10, 1024),
    rdna("gfx1034", 10, 1024),
    rdna("gfx1035", 10, 1024),
    rdna("gfx1036", 10, 1024),
    rdna("gfx1100", 11, 1536),
    rdna("gfx1101", 11, 1536),
    rdna("gfx1102", 11, 1024),
    rdna("gfx1103", 11, 1024),
    rdna("gfx1150", 11, 1024),
    rdna("gfx1151", 11, 1536),
    rdna("gfx1152", 11, 1024),
    rdna("gfx1153", 11, 1024),
    rdna("gfx1200", 12, 1536),
    rdna("gfx1201", 12, 1536),
};

// How many times `amount` fits, in whole granules.
uint32_t times_in(uint32_t total, uint32_t amount, uint32_t granule) {
  return total / granule / ((std::max(amount, 1U) + granule - 1) / granule);
}

}  // namespace

std::span<const Chip> chips() { return kChips; }

const Chip* find_chip(std::string_view name) {
  const Chip* chip = std::ranges::find(kChips, name.substr(0, name.find(':')), &Chip::name);
  return chip != std::end(kChips) ? chip : nullptr;
}

std::string chip_names() {
  std::string names;
  for (const Chip& chip : kChips) names.append(names.empty() ? "" : ", ").append(chip.name);
  return names;
}

uint32_t waves_by_registers(const Chip& chip, const Resources& resources) {
  // Since RDNA, every wave has its full set of scalar registers.
  constexpr uint32_t kScalarRegisters = 800;
  const uint32_t by_scalars =
      chip.generation >= 10 ? chip.waves : times_in(kScalarRegisters, resources.scalar_registers, 16);
  return std::min({chip.waves, by_scalars,
                   times_in(chip.vector_registers, resources.vector_registers, chip.register_granule)});
}

uint32_t resident_blocks(const Chip& chip, const Resources& resources, uint32_t lanes,
                         uint32_t dynamic_lds_bytes) {
  const uint32_t by_waves =
      times_in(kSimdUnits * waves_by_registers(chip, resources) * chip.wave_lanes, lanes, chip.wave_lanes);
  const uint32_t by_lds =
      times_in(chip.processor_lds_bytes, resources.lds_bytes + dynamic_lds_bytes, chip.lds_granule);
  return std::min({by_waves, by_lds, lanes > chip.wave_lanes ? barriers_of(chip) : by_waves});
}

}  // namespace anywarp::amd
