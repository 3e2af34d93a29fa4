#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/devlib/rounding_mode.h"
#include "contract/amd_target.h"

// AMD's instructions round as a mode register says. An operation with .rz, .rm or .rp sets it, computes and
// resets it in one piece of assembly, so that nothing can come between.
namespace anywarp::amd {

// A pure call that stands for v_`operation`. Null for a mode that needs no such call, or that the chip lacks.
llvm::Value* call_directed(llvm::IRBuilderBase& builder, llvm::StringRef operation,
                           llvm::ArrayRef<llvm::Value*> operands, RoundingMode mode);

// After the shared passes, which expect each call to have a callee.
void lower_directed_calls(llvm::Function& kernel, const Chip& chip);

}  // namespace anywarp::amd
