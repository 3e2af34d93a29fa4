#pragma once

#include "contract/amd_target.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

// mma on the MFMA and WMMA instructions. Their registers are laid out otherwise than PTX's, so shuffles go
// before and after. On a wave of 64, one instruction serves both warps, each with its own matrices.
namespace anywarp::amd {

bool is_native_product(const llvm::Function& function, const Chip& chip);
bool has_native_products(const llvm::Module& module, const Chip& chip);

// Drops their portable definitions, and makes them calls for which a whole wave comes together.
void declare_native_products(llvm::Module& module, const Chip& chip);

// Replaces those calls, once it does.
void expand_native_products(llvm::Function& kernel, const Chip& chip);

}  // namespace anywarp::amd
