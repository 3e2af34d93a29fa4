#pragma once

#include <llvm/IR/IRBuilder.h>

namespace anywarp::gpu {

// What SPIR-V wants to be told about a block that starts a selection or a loop.
struct Construct {
  llvm::BasicBlock* merge = nullptr;
  llvm::BasicBlock* latch = nullptr;  // of a loop
};
using Constructs = llvm::DenseMap<const llvm::BasicBlock*, Construct>;

// Appends control flow that is structured by construction: nested selections, and loops that test at the end.
class StructuredBuilder : public llvm::IRBuilder<> {
 public:
  using Body = llvm::function_ref<void()>;

  explicit StructuredBuilder(llvm::BasicBlock* entry) : IRBuilder(entry) {}

  void when(llvm::Value* condition, Body body, Body otherwise = nullptr);
  // `body` returns whether to repeat.
  void loop(llvm::function_ref<llvm::Value*()> body);

  unsigned depth() const { return depth_; }
  Constructs take_constructs() { return std::move(constructs_); }

 private:
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(getContext()); }
  void enter(llvm::BasicBlock* block);

  llvm::Function* function_ = GetInsertBlock()->getParent();
  unsigned depth_ = 0;
  Constructs constructs_;
};

}  // namespace anywarp::gpu
