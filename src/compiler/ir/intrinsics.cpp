#include "compiler/ir/intrinsics.h"

#include <llvm/IR/Module.h>

#include <algorithm>
#include <array>

namespace anywarp::ir {
namespace {

constexpr std::string_view kPrefix = "aw.";

constexpr std::array kIntrinsics = {
#define ANYWARP_INTRINSIC(id, name, signature, effect, variation) \
  IntrinsicInfo{"aw." name, signature, Effect::effect, Variation::variation},
#include "compiler/ir/intrinsics.def"
};

llvm::Type* type_for(char letter, llvm::LLVMContext& context) {
  switch (letter) {
    case 'b': return llvm::Type::getInt1Ty(context);
    case 'i': return llvm::Type::getInt32Ty(context);
    case 'l': return llvm::Type::getInt64Ty(context);
    default: return llvm::Type::getVoidTy(context);
  }
}

llvm::Function* declare(llvm::Module& module, Intrinsic intrinsic) {
  const IntrinsicInfo& row = info(intrinsic);
  if (llvm::Function* existing = module.getFunction(row.name)) return existing;
  auto* function = llvm::Function::Create(type_of(intrinsic, module.getContext()),
                                          llvm::GlobalValue::ExternalLinkage, row.name, module);
  function->setDoesNotThrow();
  if (row.effect == Effect::Pure) {
    function->setDoesNotAccessMemory();
    function->setWillReturn();
    function->setSpeculatable();
  } else if (row.effect != Effect::SideEffect) {
    function->setConvergent();
  }
  return function;
}

}  // namespace

const IntrinsicInfo& info(Intrinsic intrinsic) { return kIntrinsics[static_cast<size_t>(intrinsic)]; }

llvm::FunctionType* type_of(Intrinsic intrinsic, llvm::LLVMContext& context) {
  const std::string_view signature = info(intrinsic).signature;
  llvm::SmallVector<llvm::Type*, 4> operands;
  for (const char letter : signature.substr(1)) operands.push_back(type_for(letter, context));
  return llvm::FunctionType::get(type_for(signature[0], context), operands, false);
}

llvm::CallInst* call(llvm::IRBuilderBase& builder, Intrinsic intrinsic,
                     llvm::ArrayRef<llvm::Value*> operands) {
  return builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), intrinsic), operands);
}

std::optional<Intrinsic> called_intrinsic(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !callee->getName().starts_with(kPrefix)) return std::nullopt;
  const auto* row = std::ranges::find(kIntrinsics, std::string_view(callee->getName()), &IntrinsicInfo::name);
  if (row == kIntrinsics.end()) return std::nullopt;
  return static_cast<Intrinsic>(row - kIntrinsics.begin());
}

bool has_effect(const llvm::Value& value, Effect effect) {
  const std::optional<Intrinsic> intrinsic = called_intrinsic(value);
  return intrinsic && info(*intrinsic).effect == effect;
}

}  // namespace anywarp::ir
