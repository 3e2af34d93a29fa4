#include "compiler/target/gpu/structured_builder.h"

#include <llvm/IR/PatternMatch.h>

namespace anywarp::gpu {

void StructuredBuilder::enter(llvm::BasicBlock* block) {
  block->insertInto(function_);
  SetInsertPoint(block);
}

void StructuredBuilder::when(llvm::Value* condition, Body body, Body otherwise) {
  if (llvm::PatternMatch::match(condition, llvm::PatternMatch::m_One()) && !otherwise) return body();
  llvm::BasicBlock* merge = new_block();
  llvm::BasicBlock* first = new_block();
  llvm::BasicBlock* second = otherwise ? new_block() : merge;
  constructs_[GetInsertBlock()].merge = merge;
  CreateCondBr(condition, first, second);
  ++depth_;
  for (const auto& [block, fill] : {std::pair(first, body), std::pair(second, otherwise)}) {
    if (!fill) continue;
    enter(block);
    fill();
    CreateBr(merge);
  }
  --depth_;
  enter(merge);
}

void StructuredBuilder::loop(llvm::function_ref<llvm::Value*()> body) {
  const auto fall_into = [&](llvm::BasicBlock* block) {
    CreateBr(block);
    enter(block);
  };
  llvm::BasicBlock* header = new_block();
  const Construct construct = {new_block(), new_block()};
  constructs_[header] = construct;
  fall_into(header);
  fall_into(new_block());
  ++depth_;
  llvm::Value* repeats = body();
  --depth_;
  fall_into(construct.latch);
  CreateCondBr(repeats, header, construct.merge);
  enter(construct.merge);
}

}  // namespace anywarp::gpu
