#pragma once

#include <functional>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace anywarp {

// Picks the warp functions and library operations that a target wants to see as calls. Null picks none.
using KeepsWhole = std::function<bool(const llvm::Function&)>;

// Inlines all other functions, except those that are recursive or would be huge with their own callees
// inlined, or with all their copies.
void inline_functions(llvm::Module& module, const KeepsWhole& keeps_whole = nullptr);

// Inlines what is left into the kernel, and changes nothing else. Throws for recursion, or past a size limit.
void inline_calls(llvm::Module& module);

}  // namespace anywarp
