#pragma once

#include "compiler/analysis/control_flow.h"

namespace anywarp::gpu {

// The tree in which structured code holds a kernel's blocks. It is the dominator tree, except that a block
// which a loop leads out to hangs from that loop's header, to run once the loop is over.
class Nesting {
 public:
  struct Node {
    llvm::SmallVector<llvm::BasicBlock*, 2> inside;  // in program order, like the next
    llvm::SmallVector<llvm::BasicBlock*, 1> after_loop;
  };

  explicit Nesting(const ControlFlow& flow);

  const Node& node(const llvm::BasicBlock* block) const { return nodes_.at(block); }
  // The order in which the structured code has the blocks.
  std::vector<llvm::BasicBlock*> order() const;

 private:
  llvm::BasicBlock* root_;
  llvm::DenseMap<const llvm::BasicBlock*, Node> nodes_;
};

}  // namespace anywarp::gpu
