#pragma once

#include <memory>
#include <string_view>

#include "contract/probes.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace anywarp {

// Parses one kernel and the functions that it reaches, and translates them to the per-thread IR that
// compiler/ir/thread_ir.h describes. Throws Error, naming the line, column and instruction.
// `probes` says which instrumentation is wanted, and gets the one that suits the module.
std::unique_ptr<llvm::Module> lower_kernel(llvm::LLVMContext& context, std::string_view ptx,
                                           std::string_view kernel, probes::Table* probes = nullptr);

}  // namespace anywarp
