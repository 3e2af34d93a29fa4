#pragma once

#include "compiler/target/cpu/vector/control_flow.h"

namespace anywarp::cpu {

// A loop whose exit depends on a volatile or atomic read, so that it may run until another thread writes
// memory. Loops that make progress by themselves, such as a compare-and-swap retry or taking work from a
// counter, are not among them.
struct PollingLoop {
  const llvm::Loop* loop = nullptr;
  // Without this, the loop is taken for a search, such as a probe of a hash table: it lets other groups run,
  // but need not fall back to thread mode.
  bool rereads_one_address = false;
};

llvm::SmallVector<PollingLoop> find_polling_loops(const ControlFlow& flow);

}  // namespace anywarp::cpu
