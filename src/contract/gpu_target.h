#pragma once

#include <cstdint>
#include <vector>

// What the compiler needs to know of any GPU, and what it tells any GPU device. gpu_abi.h says how to launch
// the code. The words are Vulkan's: a block is a workgroup, and a subgroup is what AMD calls a wave.
namespace anywarp::gpu {

struct Target {
  uint32_t subgroup_lanes = 32;
  // Below 32 only in tests: the higher lanes of each warp then do not exist, as if they had exited at once.
  uint32_t warp_lanes = 32;
  uint32_t shared_bytes = 16384;
  // A thread's local memory goes to scratch past this. Vulkan states no limit, and its drivers fail in their
  // own ways at large arrays.
  uint32_t private_bytes = 8192;
  // Whether a subgroup that spins lets the others of its workgroup run.
  bool interleaves_subgroups = false;
  // Whether a workgroup that spins lets those that have started run.
  bool interleaves_workgroups = false;
  // Subgroups are runs of invocations, and each comes to a barrier by itself. One that has ended is not
  // waited for.
  bool has_independent_subgroups = false;
  // Shared memory can be accessed in 8 to 64 bits. On Vulkan, SPV_KHR_workgroup_memory_explicit_layout.
  bool has_shared_views = false;
  bool has_shared_int64_atomics = false;
  bool has_device_clock = false;
};

struct Metadata {
  // The workgroup's size, in one dimension. If it is a multiple of the subgroup's, require full subgroups.
  uint32_t invocations = 0;
  // Vulkan's push constants: the indices of the launch record's 32-bit words that they hold, in order.
  std::vector<uint32_t> pushed_words;
  bool reads_record = false;     // needs LaunchHeader::record
  bool reports = false;          // may write to LaunchHeader::status
  bool allocates = false;        // calls malloc or free
  bool loads_addresses = false;  // may use an address that is not among its parameters or variables
  // It waits for other blocks, so it numbers its blocks in the order in which they start, and ignores
  // LaunchHeader::first_block.
  bool counts_blocks = false;
  // Shared and local memory that the device cannot hold, for each workgroup of a dispatch.
  uint64_t scratch_bytes = 0;
};

}  // namespace anywarp::gpu
