#include "compiler/target/gpu/exits.h"

namespace anywarp::gpu {

llvm::BasicBlock* exit_block(llvm::Function& kernel) {
  llvm::SmallVector<llvm::BasicBlock*> ends;
  for (llvm::BasicBlock& block : kernel) {
    if (block.getTerminator()->getNumSuccessors() == 0) ends.push_back(&block);
  }
  if (ends.size() == 1 && llvm::isa<llvm::ReturnInst>(ends[0]->front()) && !ends[0]->isEntryBlock())
    return ends[0];
  auto* exit = llvm::BasicBlock::Create(kernel.getContext(), "exit", &kernel);
  llvm::ReturnInst::Create(kernel.getContext(), exit);
  for (llvm::BasicBlock* end : ends) {
    end->getTerminator()->eraseFromParent();
    llvm::BranchInst::Create(exit, end);
  }
  return exit;
}

void leave_if(llvm::IRBuilderBase& builder, llvm::Value* condition, llvm::BasicBlock* target) {
  llvm::BasicBlock* before = builder.GetInsertBlock();
  llvm::BasicBlock* after = before->splitBasicBlock(builder.GetInsertPoint());
  before->getTerminator()->eraseFromParent();
  llvm::BranchInst::Create(target, after, condition, before);
  builder.SetInsertPoint(&after->front());
}

}  // namespace anywarp::gpu
