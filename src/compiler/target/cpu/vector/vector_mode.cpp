#include "compiler/target/cpu/vector/vector_mode.h"

#include <llvm/IR/Module.h>

namespace anywarp::cpu {

std::unique_ptr<llvm::Module> build_vector_mode(const llvm::Module& /*module*/,
                                                const CompileOptions& /*options*/, const Machine& /*machine*/,
                                                KernelMetadata& metadata) {
  metadata.mode_reason = "vector mode is not built yet";
  return nullptr;
}

}  // namespace anywarp::cpu
