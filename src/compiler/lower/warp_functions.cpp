// The Emitter's warp functions, which ir/thread_ir.h describes.

#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/ir/editing.h"
#include "compiler/lower/emitter.h"

namespace anywarp::lower {

// The body tells the result's type, so it is built in a draft and then moved.
llvm::Function* Emitter::define_warp_function(const std::string& name, llvm::ArrayRef<Value*> operands,
                                              llvm::function_ref<Values(llvm::ArrayRef<Value*>)> body) {
  const auto create = [&](llvm::Type* result, const std::string& symbol) {
    return llvm::Function::Create(llvm::FunctionType::get(result, ir::types_of(operands), false),
                                  llvm::GlobalValue::InternalLinkage, symbol, program_.module);
  };
  llvm::Function* draft = create(getVoidTy(), "");
  const InsertPointGuard restore_place(*this);
  const llvm::SaveAndRestore restore_function(function_, draft);
  SetInsertPoint(new_block());
  SetCurrentDebugLocation({});
  const Values results = body(Values(llvm::make_pointer_range(draft->args())));

  llvm::Function* function = create(llvm::StructType::get(getContext(), ir::types_of(results)), name);
  function->splice(function->end(), draft);
  for (auto [before, after] : llvm::zip(draft->args(), function->args())) before.replaceAllUsesWith(&after);
  function->setAttributes(draft->getAttributes());
  draft->eraseFromParent();
  CreateAggregateRet(results.data(), results.size());
  function->addFnAttr(ir::kWarpFunctionAttribute);
  function->setConvergent();
  return function;
}

Emitter::Values Emitter::call_warp_function(const std::string& name, llvm::ArrayRef<Value*> operands,
                                            llvm::function_ref<Values(llvm::ArrayRef<Value*>)> body) {
  llvm::Function* function = program_.module.getFunction(name);
  if (function == nullptr) function = define_warp_function(name, operands, body);
  Value* call = CreateCall(function, operands);
  Values results;
  for (unsigned i = 0; i < call->getType()->getStructNumElements(); ++i)
    results.push_back(CreateExtractValue(call, i));
  return results;
}

}  // namespace anywarp::lower
