#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

// How the CPU device calls a compiled kernel. The code is a shared object that exports kEntrySymbol.
//
// Global and generic addresses are host addresses. Shared, constant, parameter and local addresses are 32-bit
// offsets from the bases below. Kernels expect the default floating-point environment, but for
// KernelMetadata::flushes_subnormals. They own nothing, so
// the device may abandon one at any instruction.
namespace anywarp::cpu_abi {

inline constexpr const char* kEntrySymbol = "anywarp_kernel";
inline constexpr uint32_t kWarpLanes = 32;
inline constexpr uint32_t kMaxBlockThreads = 1024;
inline constexpr uint32_t kNamedBarriers = 16;
inline constexpr uint32_t kGridWorkspaceBytes = 8;
// The alignment of `parameters`, `constants`, `shared` and `scratch`.
inline constexpr size_t kBaseAlignment = 1024;
// Vector code may read, and write back unchanged, this many bytes on either side of a block's shared memory.
inline constexpr size_t kSharedSlack = 4096;

// Blocks that run together have their shared memories one after the other, and this much in all. More would
// crowd the first-level cache.
inline constexpr uint32_t kMaxJointSharedBytes = 24 << 10;
constexpr uint32_t shared_stride_for(uint32_t bytes) { return (std::max(bytes, 1U) + 63) / 64 * 64; }

struct BlockContext;
struct ThreadContext;

struct WarpValues {
  uint32_t participants;  // the lanes that took part
  uint32_t nonzero;       // those of them that gave a value other than 0
  uint32_t values[kWarpLanes];
};

// The start of what a tool keeps for one site of contract/probes.h. It may change the function at any time.
struct Probe {
  uint64_t (*call)(Probe*, uint32_t thread, uint64_t, uint64_t, uint64_t);
};

struct Services {
  // For both modes. `arguments` is vprintf's packed buffer.
  int32_t (*print)(BlockContext*, const char* format, const void* arguments);
  uint64_t (*nanoseconds)();
  // These two do not return. `thread` is the thread's linear index in its block.
  void (*assert_fail)(BlockContext*, uint32_t thread, const char* message, const char* file, uint32_t line,
                      const char* function);
  void (*trap)(BlockContext*);
  // Vector code calls this now and then while it polls memory. It does not return once the launch has failed.
  void (*poll)(BlockContext*);
  // malloc and free. The second does not return if the address is not the first's.
  uint64_t (*heap_allocate)(BlockContext*, uint64_t bytes);
  void (*heap_free)(BlockContext*, uint32_t thread, uint64_t address);
  // See contract/device_runtime.h.
  uint64_t (*runtime_call)(BlockContext*, uint32_t thread, uint32_t function, uint64_t arguments);

  // For thread mode. Exited threads, and lanes past the end of the block, count as having arrived.
  // Waits for the block, and returns how many of its threads gave a predicate other than 0.
  uint32_t (*barrier)(ThreadContext*, uint32_t predicate);
  // Waits for the warp, which then counts as 32 of the barrier's `threads`; 0 stands for the whole block.
  // With `waits`, it goes on like the one above. A kernel uses only one of the two.
  uint32_t (*named_barrier)(ThreadContext*, uint32_t waits, uint32_t barrier, uint32_t threads,
                            uint32_t predicate);
  // Waits until every lane in `members` has called it with the same `members`, from anywhere in the code.
  // The result is valid until the thread's next service call.
  const WarpValues* (*exchange)(ThreadContext*, uint32_t members, uint32_t value);
  // Waits until no other lane of the warp can run. The lanes that wait at the lowest `site` then continue,
  // and get the set of themselves. Sites are numbered in program order.
  uint32_t (*active_mask)(ThreadContext*, uint32_t site);
  // Lets each other runnable thread of the block run, in order. Called before volatile and polling accesses.
  void (*yield)(ThreadContext*);
};

// One per worker and launch.
struct BlockContext {
  const Services* services;
  const std::byte* parameters;
  const std::byte* constants;  // the module's constant bank, which holds all its .const variables
  const uint64_t* variables;   // host addresses, in the order of KernelMetadata::variables
  std::byte* shared;
  std::byte* scratch;  // KernelMetadata::scratch_bytes
  uint32_t grid_size[3];
  uint32_t block_size[3];
  uint32_t block_id[3];  // vector code advances block_id[0] as it goes
  uint32_t dynamic_shared_bytes;
  uint32_t shared_stride;
  uint32_t parameter_bytes;
  uint32_t constant_bytes;
  uint32_t worker_index;
  uint32_t worker_count;
  uint64_t grid_workspace;  // 0 unless the launch is cooperative
  uint64_t grid_id;
  Probe* const* probes;  // by site
  uint64_t* probe_words;
};

struct ThreadContext {
  BlockContext* block;
  std::byte* stack_base;  // the lowest address of the fiber's stack, which holds local memory
  uint32_t stack_bytes;
  uint32_t linear_id;
};

// Runs `count` (at least 1) blocks, from context->block_id along x. The first is a multiple of
// KernelMetadata::joined_blocks. If KernelMetadata::interleaved_blocks is over 1, `count` is at most that,
// and several blocks must fit in kMaxJointSharedBytes.
using VectorEntry = void (*)(BlockContext* context, uint32_t count);
// Runs one thread.
using ThreadEntry = void (*)(ThreadContext* context);

}  // namespace anywarp::cpu_abi
