#include "compiler/target/gpu/nesting.h"

namespace anywarp::gpu {

Nesting::Nesting(const ControlFlow& flow) : root_(flow.order().front()) {
  for (llvm::BasicBlock* block : flow.order()) {
    nodes_.try_emplace(block);
    if (block == root_) continue;
    const llvm::BasicBlock* dominator = flow.dominators().getNode(block)->getIDom()->getBlock();
    const llvm::Loop* left = nullptr;
    for (const llvm::Loop* loop = flow.loops().getLoopFor(dominator);
         loop != nullptr && !loop->contains(block); loop = loop->getParentLoop()) {
      left = loop;
    }
    if (left != nullptr) {
      nodes_[left->getHeader()].after_loop.push_back(block);
    } else {
      nodes_[dominator].inside.push_back(block);
    }
  }
}

std::vector<llvm::BasicBlock*> Nesting::order() const {
  std::vector<llvm::BasicBlock*> order;
  llvm::SmallVector<llvm::BasicBlock*> work = {root_};
  while (!work.empty()) {
    const Node& next = node(order.emplace_back(work.pop_back_val()));
    llvm::append_range(work, llvm::reverse(next.after_loop));
    llvm::append_range(work, llvm::reverse(next.inside));
  }
  return order;
}

}  // namespace anywarp::gpu
