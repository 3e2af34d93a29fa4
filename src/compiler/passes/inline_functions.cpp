#include "compiler/passes/inline_functions.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Module.h>

namespace anywarp {
namespace {

constexpr uint64_t kMaxInlinedInstructions = 30'000;

}  // namespace

void mark_functions_to_inline(llvm::Module& module) {
  llvm::CallGraph graph(module);
  llvm::DenseMap<const llvm::Function*, uint64_t> inlined_sizes;
  for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
    const llvm::CallGraphNode& node = *component->front();
    llvm::Function* function = node.getFunction();
    if (component.hasCycle() || function == nullptr || !function->hasLocalLinkage()) continue;

    uint64_t size = function->getInstructionCount();
    for (const auto& [call, callee] : node) size += inlined_sizes.lookup(callee->getFunction());
    if (size > kMaxInlinedInstructions && !function->hasOneUse()) continue;
    inlined_sizes[function] = size;
    function->removeFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

}  // namespace anywarp
