#pragma once

namespace llvm {
class Module;
}

namespace anywarp::nvvm {

// Rewrites what NVVM IR has and LLVM's own NVPTX target lacks. LLVM's reader has upgraded the rest.
// Throws Error for what cannot be rewritten.
void upgrade_dialect(llvm::Module& module);

}  // namespace anywarp::nvvm
