#pragma once

#include "contract/gpu_target.h"

// What the Vulkan device tells the compiler. The code is a SPIR-V 1.5 compute shader named "main", with push
// constants and no descriptors. Its pipeline requires subgroups of the target's size.
namespace anywarp::vulkan {

// How a device computes in one floating-point format. The compiler emulates what is false here.
struct FloatTraits {
  bool supported = false;
  // The execution modes that may be declared.
  bool has_preserve_mode = false;   // SignedZeroInfNanPreserve
  bool has_nearest_mode = false;    // RoundingModeRTE
  bool has_subnormal_mode = false;  // DenormPreserve
  bool has_flush_mode = false;      // DenormFlushToZero, whatever the other formats have
  // What Vulkan does not promise, but a driver may be found to do.
  bool keeps_subnormals = false;
  bool fuses_fma = false;
  bool divides_exactly = false;
  bool has_exact_root = false;
  // OpAtomicFAddEXT.
  bool adds_to_buffers = false;
  bool adds_to_shared = false;

  bool operator==(const FloatTraits&) const = default;
};

// Every device has, and enables: Vulkan 1.2, bufferDeviceAddress, vulkanMemoryModel with device scope,
// shaderInt8, 16 and 64, 8- and 16-bit storage buffers, shaderBufferInt64Atomics, and the basic, vote, ballot
// and shuffle subgroup operations.
struct Target : gpu::Target {
  uint32_t push_constant_bytes = 128;
  bool has_subgroup_uniform_flow = false;  // SPV_KHR_subgroup_uniform_control_flow
  // The driver's compiler crashes when it rewrites 64-bit logic as two words: lavapipe with 16 lanes.
  bool fails_to_join_words = false;
  // Its floor, ceil, trunc and roundEven are wrong in vectors wider than the processor's: lavapipe.
  bool rounds_wrongly = false;
  // It may load from a uniform address in a branch that no lane takes: lavapipe.
  bool runs_skipped_branches = false;
  FloatTraits f16, f32, f64;
};

// What one compiled variant of a kernel is for, beside its block shape, which has no dimension of 0.
struct Options {
  Target target;
  uint32_t dynamic_shared_capacity = 0;  // serves launches that ask for no more
  // Kernels then accept host addresses in the window of LaunchHeader, at some cost for each access.
  bool translates_addresses = false;
};

}  // namespace anywarp::vulkan
