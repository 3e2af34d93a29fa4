#include "compiler/target/gpu/variables.h"

#include <llvm/IR/Dominators.h>

#include "compiler/ir/editing.h"

namespace anywarp::gpu {

llvm::AllocaInst* new_variable(llvm::Function& kernel, llvm::Value* initial, llvm::Instruction* reset) {
  llvm::IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  llvm::AllocaInst* variable = builder.CreateAlloca(initial->getType());
  if (reset == nullptr) return variable;
  builder.SetInsertPoint(reset);
  builder.CreateStore(initial, variable);
  return variable;
}

void demote_undominated_values(llvm::Function& kernel,
                               llvm::function_ref<llvm::Instruction*(const llvm::Instruction&)> reset_of) {
  const llvm::DominatorTree dominators(kernel);
  for (llvm::Instruction* value : ir::instructions_of(kernel)) {
    llvm::AllocaInst* variable = nullptr;
    for (llvm::Use& use : llvm::make_early_inc_range(value->uses())) {
      auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(user))
        user = phi->getIncomingBlock(use)->getTerminator();
      if (dominators.dominates(value->getParent(), user->getParent())) continue;
      if (variable == nullptr)
        variable = new_variable(kernel, llvm::UndefValue::get(value->getType()), reset_of(*value));
      use.set(llvm::IRBuilder<>(user).CreateLoad(value->getType(), variable));
    }
    if (variable != nullptr)
      llvm::IRBuilder<>(value->getParent()->getTerminator()).CreateStore(value, variable);
  }
}

}  // namespace anywarp::gpu
