#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "contract/compile_protocol.h"
#include "contract/operand.h"
#include "runtime/device/limits.h"
#include "runtime/failure.h"

// What the runtime core asks of a device: memory, loading and queues. The core validates everything first.
// All methods are thread-safe.
namespace anywarp::runtime {

using Address = uint64_t;
using Extent = std::array<uint32_t, 3>;

struct AddressRange {
  Address start = 0;
  size_t bytes = 0;

  bool holds(Address address) const { return address - start < bytes; }
};

struct Capabilities {
  std::string name;
  uint32_t processors = 1;
  uint32_t clock_khz = 0;
  uint32_t cache_bytes = 0;
  uint64_t memory_bytes = 0;
  // Differs between devices that cannot share compiled code.
  std::string code_identity;
  // Whether its addresses are the host's: kernels can use any pointer, and the host can use device memory.
  bool is_host = true;
  bool reads_pageable_memory = true;  // if it is the host, it also tells programs that kernels can
  bool is_integrated = true;          // has no memory of its own
  bool maps_host_memory = true;       // kernels can use pinned and managed memory
  bool has_virtual_memory = true;
  // What one processor holds, and the shared memory that a block is advised to keep to.
  uint32_t processor_blocks = 1;
  uint32_t processor_threads = limits::kBlockThreads;
  uint32_t processor_shared_bytes = limits::kSharedBytesOptIn + 1024;
  uint32_t block_shared_bytes = limits::kSharedBytesOptIn;
};

// What code is compiled for: one of these, or else the host's processor.
struct Target {
  const vulkan::Target* vulkan = nullptr;
  const amd::Chip* amd = nullptr;

  bool is_cpu() const { return vulkan == nullptr && amd == nullptr; }
};

// A line of `anywarp devices`.
struct Detail {
  const char* name;
  std::variant<std::string, uint64_t, bool> value;
};

// A range of device memory, freed on destruction.
class Memory {
 public:
  virtual ~Memory() = default;
  virtual Address address() const = 0;
};

struct KernelImage {
  CompiledKernel compiled;
  std::string cached_path;  // a file that starts with the code; empty when there is none
};

struct KernelBindings {
  std::string name;  // for messages
  Address constants = 0;
  uint32_t constant_bytes = 0;
  std::vector<Address> variables;  // in the order of KernelMetadata::variables
};

class LoadedKernel {
 public:
  virtual ~LoadedKernel() = default;

  // The core sets these three.
  std::string name;
  ParameterRoles roles;
  uint32_t static_shared_bytes = 0;
  std::shared_ptr<const void> for_tool;
};

class DeviceRuntime;
class KernelHeap;
class LaunchWatch;
class Queue;

// The moment when a queue has finished the command with this ticket, and all before it.
struct SyncPoint {
  std::shared_ptr<Queue> queue;
  uint64_t ticket = 0;
};

struct Launch {
  const LoadedKernel* kernel = nullptr;
  Extent grid = {};
  Extent block = {};
  uint32_t dynamic_shared_bytes = 0;
  uint32_t stack_bytes = 0;  // per thread, on top of its local memory
  std::vector<std::byte> parameters;
  bool cooperative = false;                    // all its blocks must run at once, and can
  int priority = 0;                            // lower is more urgent
  size_t print_bytes = 0;                      // the least room for what it prints; Context::submit sets it
  std::shared_ptr<KernelHeap> heap = nullptr;  // Context::submit sets it
  std::shared_ptr<DeviceRuntime> runtime = nullptr;  // set if the kernel's module calls the runtime API
  std::shared_ptr<LaunchWatch> watch = nullptr;      // a tool's, on the CPU
};

// `height` rows of `width` bytes, whose starts are `pitch` bytes apart.
struct Rows {
  Address start = 0;
  size_t width = 0;
  size_t height = 1;
  size_t pitch = 0;

  size_t bytes() const { return width * height; }
  size_t span() const { return (height - 1) * pitch + width; }
};

struct Copy {
  Rows to;
  Rows from;
  bool is_from_snapshot = false;  // nothing changes the source, so it may be read early
};

struct Fill {
  Rows to;
  uint32_t value = 0;
  uint32_t element_bytes = 1;
};

// Runs on a thread of its own, so it may block.
struct HostCall {
  std::function<void()> function;
  const char* name = nullptr;  // of the library's function that it stands for
};

// A library's host code, which the workers run in place of a kernel. Only for a device that is the host.
struct Tasks {
  const char* name = nullptr;  // for messages
  uint64_t count = 0;
  // Returns null, or why it has failed.
  const char* (*run)(const void* work, uint64_t index) = nullptr;
  std::shared_ptr<const void> work;
  int priority = 0;
  std::vector<Operand> operands = {};
  bool may_block = false;

  void run_one(uint64_t index, FaultSignal& faults) const {
    if (const char* failure = run(work.get(), index))
      faults.raise({CUDA_ERROR_LAUNCH_FAILED, fmt::format("{} failed: {}", name, failure)});
  }
};

// A library's call that queues work of its own on a hipStream_t. Only for the HIP device.
struct HipCall {
  const char* name = nullptr;  // for messages
  // Returns null, or why it has failed.
  const char* (*enqueue)(const void* arguments, void* stream) = nullptr;
  std::vector<std::byte> arguments;
};

// Holds the queue until another queue reaches a point.
struct Wait {
  SyncPoint point;
};

// Does nothing, or stores the time at which the queue got here.
struct Mark {
  uint64_t* nanoseconds = nullptr;
};

struct Command {
  std::variant<Mark, Launch, Copy, Fill, HostCall, Tasks, HipCall, Wait> action;
  std::shared_ptr<const void> owner = nullptr;  // keeps what the action points to alive until it has finished
};

// Runs commands in order, without help from the submitting thread. Once its fault signal is raised, launches,
// copies and fills finish without running.
class Queue {
 public:
  virtual ~Queue() = default;
  // Never waits for earlier commands. Tickets rise, from 1.
  virtual uint64_t submit(Command command) = 0;
  virtual bool reached(uint64_t ticket) const = 0;
  virtual void wait(uint64_t ticket) = 0;
  // For a queue that follows what the program knows. The first is `reached` when the program asks. The second
  // comes after each submission, with no lock held.
  virtual bool query(uint64_t ticket) { return reached(ticket); }
  virtual void settle(uint64_t /*ticket*/) {}
};

class Sharing;
class VirtualMemory;

class Device {
 public:
  virtual ~Device() = default;
  virtual const Capabilities& capabilities() const = 0;
  // Aligned to limits::kAlignment. Throws CUDA_ERROR_OUT_OF_MEMORY.
  virtual std::unique_ptr<Memory> allocate(size_t bytes) = 0;
  // Pinned or managed memory: the host and kernels use it by the same address.
  virtual std::unique_ptr<Memory> allocate_on_host(size_t bytes) { return allocate(bytes); }
  // Lets kernels use the program's own memory, by the result's address. Null where they need no help, or get
  // none.
  virtual std::unique_ptr<Memory> register_host_memory(Address /*start*/, size_t /*bytes*/) {
    return nullptr;
  }
  virtual size_t free_bytes() const = 0;
  virtual VirtualMemory& virtual_memory() = 0;
  // Null if its memory cannot be shared with other processes.
  virtual Sharing* sharing() { return nullptr; }
  virtual Target target() { return {}; }
  // Kernels may need other code for pinned, managed and registered memory. The range holds all of it; it is
  // empty at times, and on a device where that makes no difference.
  virtual AddressRange host_addresses() const { return {}; }
  // For an address in that range.
  virtual bool is_host_memory(Address /*address*/) const { return true; }
  virtual std::vector<Detail> details() { return {}; }
  virtual std::unique_ptr<LoadedKernel> load(const KernelImage& image, KernelBindings bindings) = 0;
  virtual std::shared_ptr<Queue> create_queue(std::shared_ptr<FaultSignal> faults) = 0;
};

}  // namespace anywarp::runtime
