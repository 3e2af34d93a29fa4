#pragma once

#include <memory>
#include <optional>
#include <string>

#include "contract/cpu_abi.h"
#include "runtime/device/cpu/fiber_block.h"
#include "runtime/device/cpu/workspace.h"
#include "runtime/device/device.h"
#include "runtime/device/kernel_heap.h"

// How a tool follows a launch on the CPU.
namespace anywarp::runtime {
namespace cpu {

// Follows the blocks that one worker runs. Only that worker calls it.
class Watcher : public FiberBlock::Observer {
 public:
  explicit Watcher(size_t sites) : plain_(sites, {{forward}, this}) {
    for (Plain& plain : plain_) probes.push_back(&plain);
  }

  // See contract/probes.h. Each site calls probe(), unless it is given a Probe of its own.
  std::vector<cpu_abi::Probe*> probes;
  virtual uint64_t* words() { return nullptr; }
  virtual uint64_t probe(uint32_t /*thread*/, uint32_t /*site*/, uint64_t /*a*/, uint64_t /*b*/,
                         uint64_t /*c*/) {
    return 0;
  }

  // In thread mode.
  virtual void begin_block() {}
  virtual void note_deadlock(const std::string& /*description*/) {}
  // While the code polls. Returns false once that is taken for a deadlock.
  virtual bool keep_polling(uint32_t /*thread*/) { return true; }

  virtual Address allocate(KernelHeap& heap, size_t bytes) { return heap.allocate(bytes); }
  virtual bool release(KernelHeap& heap, uint32_t /*thread*/, Address address) {
    return heap.release(address);
  }

 private:
  struct Plain : cpu_abi::Probe {
    Watcher* watcher;
  };

  static uint64_t forward(cpu_abi::Probe* probe, uint32_t thread, uint64_t a, uint64_t b, uint64_t c) {
    const auto* plain = static_cast<Plain*>(probe);
    return plain->watcher->probe(thread, plain - plain->watcher->plain_.data(), a, b, c);
  }

  std::vector<Plain> plain_;
};

}  // namespace cpu

class LaunchWatch {
 public:
  virtual ~LaunchWatch() = default;
  // For each worker that joins. Both arguments outlive the result, which may be null for a kernel with no
  // probes.
  virtual std::unique_ptr<cpu::Watcher> watch(const cpu_abi::BlockContext& block,
                                              cpu::Workspace& workspace) = 0;

  // With one, the blocks run one at a time. It shuffles them, unless they may wait for each other, and their
  // warps.
  std::optional<uint64_t> seed;
};

}  // namespace anywarp::runtime
