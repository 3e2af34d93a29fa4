#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>
#include <string_view>

namespace anywarp::ir {

enum class Intrinsic {
#define ANYWARP_INTRINSIC(id, name, signature, effect, variation) id,
#include "compiler/ir/intrinsics.def"
};

enum class Effect { Pure, SideEffect, WarpCollective, BlockCollective };
enum class Variation { Uniform, Operands, PerThread };

struct IntrinsicInfo {
  std::string_view name;
  std::string_view signature;
  Effect effect;
  Variation variation;
};

const IntrinsicInfo& info(Intrinsic intrinsic);
llvm::FunctionType* type_of(Intrinsic intrinsic, llvm::LLVMContext& context);

llvm::CallInst* call(llvm::IRBuilderBase& builder, Intrinsic intrinsic,
                     llvm::ArrayRef<llvm::Value*> operands = {});

// The intrinsic that `value` calls, if it is such a call.
std::optional<Intrinsic> called_intrinsic(const llvm::Value& value);
bool has_effect(const llvm::Value& value, Effect effect);

}  // namespace anywarp::ir
