#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// What the HIP device tells the compiler, and what it gets back. The code is a code object of version 5. Its
// kernel has one argument, passed by value: the launch record of gpu_abi.h.
namespace anywarp::amd {

// For the cache. The chip is among the options.
inline constexpr const char* kCodeIdentity = "amd";
inline constexpr const char* kEntrySymbol = "anywarp_kernel";
// Of a longer record, the argument has only the header, and LaunchHeader::record has the address of the
// whole.
inline constexpr uint32_t kMaxArgumentBytes = 4096;

// The instructions that `mma` maps to.
enum class MatrixUnit { None, Mfma, Wmma11, Wmma12 };

// A processor is a compute unit, or on RDNA a pair of them. It has four SIMD units.
struct Chip {
  std::string_view name;
  uint32_t generation;
  uint32_t wave_lanes;
  uint32_t vector_registers;  // for each lane of a SIMD unit
  uint32_t register_granule;
  uint32_t waves;  // the most on a SIMD unit
  uint32_t block_lds_bytes;
  uint32_t processor_lds_bytes;
  uint32_t lds_granule;
  MatrixUnit matrices;
};

inline constexpr uint32_t kSimdUnits = 4;
// Each block of several waves takes one of a compute unit's barriers.
constexpr uint32_t barriers_of(const Chip& chip) { return chip.generation >= 10 ? 32 : 16; }

std::span<const Chip> chips();
// Null if there is none. Features after a colon, as in "gfx90a:xnack-", are ignored: the code suits them all.
const Chip* find_chip(std::string_view name);
std::string chip_names();

// What one compiled variant of a kernel is for, beside its block shape, which has no dimension of 0.
struct Options {
  std::string chip;
  uint32_t dynamic_shared_capacity = 0;  // serves launches that ask for no more
  // Its atomics must also work on pinned and managed memory, for which the bus has only a few.
  bool meets_host_memory = false;
  uint32_t resident_blocks = 0;  // if not 0, it keeps to so few registers that a processor holds as many
  bool lists_assembly = false;   // the code object is then followed by its assembly
};

// What the code object's notes say of the kernel.
struct Resources {
  uint32_t vector_registers = 0;  // with the accumulation registers
  uint32_t scalar_registers = 0;
  uint32_t spilled_vector_registers = 0;
  uint32_t spilled_scalar_registers = 0;  // these go to lanes of vector registers, not to memory
  uint32_t lds_bytes = 0;
  uint32_t private_bytes = 0;  // for each lane: local memory and spills
};

struct Metadata {
  Resources resources;
  uint32_t argument_bytes = 0;
  uint32_t assembly_bytes = 0;
  // The launch adds its dynamic shared memory to the code object's LDS.
  bool takes_dynamic_lds = false;
  // Whether Options::meets_host_memory makes a difference.
  bool has_device_atomics = false;
};

// How many waves a SIMD unit has registers for.
uint32_t waves_by_registers(const Chip& chip, const Resources& resources);
// How many blocks of `lanes` threads a processor runs at once.
uint32_t resident_blocks(const Chip& chip, const Resources& resources, uint32_t lanes,
                         uint32_t dynamic_lds_bytes);

}  // namespace anywarp::amd
