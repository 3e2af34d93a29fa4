#include "compiler/target/cpu/block_context.h"

#include <llvm/IR/Module.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "support/error.h"

namespace anywarp::cpu {
namespace {

using cpu_abi::BlockContext;
using cpu_abi::Services;

llvm::Function* move_to_longer_signature(llvm::Function& function, llvm::ArrayRef<llvm::Type*> types) {
  llvm::SmallVector<llvm::Type*> parameters(function.getFunctionType()->params());
  parameters.append(types.begin(), types.end());
  auto* longer = llvm::Function::Create(llvm::FunctionType::get(function.getReturnType(), parameters, false),
                                        function.getLinkage(), "", function.getParent());
  longer->takeName(&function);
  longer->copyAttributesFrom(&function);
  // The new parameters lead to memory, which the function may have promised not to read.
  longer->removeFnAttr(llvm::Attribute::Memory);
  longer->setSubprogram(function.getSubprogram());
  longer->splice(longer->begin(), &function);
  for (llvm::Argument& argument : function.args()) {
    argument.replaceAllUsesWith(longer->getArg(argument.getArgNo()));
  }
  return longer;
}

void redirect_call(llvm::CallInst& call, llvm::Function& callee, size_t added) {
  llvm::SmallVector<llvm::Value*> operands(call.args());
  llvm::Function& caller = *call.getFunction();
  for (llvm::Argument& argument : llvm::drop_begin(caller.args(), caller.arg_size() - added)) {
    operands.push_back(&argument);
  }
  call.replaceAllUsesWith(llvm::IRBuilder<>(&call).CreateCall(&callee, operands));
  call.eraseFromParent();
}

llvm::CallInst* call_probe(llvm::IRBuilderBase& builder, llvm::Value* context, llvm::Value* thread,
                           llvm::ArrayRef<llvm::Value*> operands) {
  llvm::Value* offset = builder.CreateMul(builder.CreateZExt(operands[0], builder.getInt64Ty()),
                                          builder.getInt64(sizeof(void*)));
  llvm::Value* table = read_field(builder, context, offsetof(BlockContext, probes), 64);
  llvm::Value* probe = read_field(builder, builder.CreateAdd(table, offset), 0, 64);
  llvm::Value* callee =
      builder.CreateLoad(builder.getPtrTy(), builder.CreateIntToPtr(probe, builder.getPtrTy()));
  const std::array arguments = {probe, thread, operands[1], operands[2], operands[3]};
  return builder.CreateCall(llvm::FunctionType::get(builder.getInt64Ty(), ir::types_of(arguments), false),
                            callee, arguments);
}

}  // namespace

llvm::Value* read_field(llvm::IRBuilderBase& builder, llvm::Value* structure, size_t offset, unsigned bits) {
  llvm::Value* address = builder.CreateAdd(structure, builder.getInt64(offset));
  llvm::LoadInst* load =
      builder.CreateLoad(builder.getIntNTy(bits), builder.CreateIntToPtr(address, builder.getPtrTy()));
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
  return load;
}

llvm::Value* read_space_base(llvm::IRBuilderBase& builder, llvm::Value* context, unsigned space) {
  switch (space) {
    case ir::Shared: return read_field(builder, context, offsetof(BlockContext, shared), 64);
    case ir::Constant: return read_field(builder, context, offsetof(BlockContext, constants), 64);
    case ir::Parameter: return read_field(builder, context, offsetof(BlockContext, parameters), 64);
    default: fail(ErrorKind::Internal, "address space {} has no base in the block's context", space);
  }
}

llvm::CallInst* call_service(llvm::IRBuilderBase& builder, llvm::Value* context, size_t offset,
                             llvm::Type* result, llvm::ArrayRef<llvm::Value*> operands) {
  llvm::SmallVector<llvm::Type*> types;
  for (const llvm::Value* operand : operands) types.push_back(operand->getType());
  llvm::Value* services = read_field(builder, context, offsetof(BlockContext, services), 64);
  llvm::Value* callee = builder.CreateIntToPtr(read_field(builder, services, offset, 64), builder.getPtrTy());
  return builder.CreateCall(llvm::FunctionType::get(result, types, false), callee, operands);
}

llvm::CallInst* call_service_for(llvm::IRBuilderBase& builder, llvm::Value* context, ir::Intrinsic intrinsic,
                                 llvm::Value* thread, llvm::ArrayRef<llvm::Value*> operands) {
  llvm::Type* result = ir::type_of(intrinsic, builder.getContext())->getReturnType();
  const auto call = [&](size_t offset, llvm::ArrayRef<llvm::Value*> arguments) {
    return call_service(builder, context, offset, result, arguments);
  };
  switch (intrinsic) {
    case ir::Intrinsic::Print: return call(offsetof(Services, print), {context, operands[0], operands[1]});
    case ir::Intrinsic::AssertFail:
      return call(offsetof(Services, assert_fail),
                  {context, thread, operands[0], operands[1], operands[2], operands[3]});
    case ir::Intrinsic::HeapAllocate: return call(offsetof(Services, heap_allocate), {context, operands[0]});
    case ir::Intrinsic::HeapFree: return call(offsetof(Services, heap_free), {context, thread, operands[0]});
    case ir::Intrinsic::RuntimeCall:
      return call(offsetof(Services, runtime_call), {context, thread, operands[0], operands[1]});
    case ir::Intrinsic::Probe: return call_probe(builder, context, thread, operands);
    case ir::Intrinsic::Trap: return call(offsetof(Services, trap), {context});
    case ir::Intrinsic::Nanoseconds: return call(offsetof(Services, nanoseconds), {});
    default: fail(ErrorKind::Internal, "the CPU target cannot lower {}", ir::info(intrinsic).name);
  }
}

void append_parameters(llvm::Module& module, llvm::ArrayRef<llvm::Type*> types) {
  llvm::SmallVector<std::pair<llvm::Function*, llvm::Function*>> replacements;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) replacements.emplace_back(&function, nullptr);
  }
  for (auto& [original, longer] : replacements) longer = move_to_longer_signature(*original, types);
  for (auto& [original, longer] : replacements) {
    for (llvm::User* user : llvm::make_early_inc_range(original->users())) {
      redirect_call(*llvm::cast<llvm::CallInst>(user), *longer, types.size());
    }
    original->eraseFromParent();
  }
}

}  // namespace anywarp::cpu
