#include "compiler/passes/inline_functions.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/pass_runner.h"
#include "support/error.h"

namespace anywarp {
namespace {

constexpr uint64_t kMaxInlinedInstructions = 30'000;
// Compile time grows faster than a kernel's size: many copies of a long function can take minutes.
constexpr uint64_t kSmallInstructions = 3'000, kMaxCopiedInstructions = 150'000;
constexpr uint64_t kMaxKernelInstructions = 2'000'000;

void refuse_recursion(llvm::Module& module) {
  llvm::CallGraph graph(module);
  for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
    const llvm::Function* function = component->front()->getFunction();
    if (function == nullptr || !component.hasCycle()) continue;
    fail(ErrorKind::Unsupported, "it calls {}, which is recursive",
         llvm::demangle(function->getName().split('.').first));
  }
}

void mark_functions_to_inline(llvm::Module& module, const KeepsWhole& keeps_whole) {
  llvm::CallGraph graph(module);
  llvm::DenseMap<const llvm::Function*, uint64_t> inlined_sizes;
  for (auto component = llvm::scc_begin(&graph); !component.isAtEnd(); ++component) {
    const llvm::CallGraphNode& node = *component->front();
    llvm::Function* function = node.getFunction();
    if (component.hasCycle() || function == nullptr || !function->hasLocalLinkage()) continue;
    if (keeps_whole != nullptr && keeps_whole(*function)) {
      function->removeFnAttr(llvm::Attribute::AlwaysInline);
      continue;
    }

    uint64_t size = function->getInstructionCount();
    for (const auto& [call, callee] : node) size += inlined_sizes.lookup(callee->getFunction());
    const bool is_large =
        size > kMaxInlinedInstructions ||
        (size > kSmallInstructions && size * function->getNumUses() > kMaxCopiedInstructions);
    if (is_large && !function->hasOneUse()) continue;
    inlined_sizes[function] = size;
    function->removeFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::AlwaysInline);
  }
}

}  // namespace

void inline_functions(llvm::Module& module, const KeepsWhole& keeps_whole) {
  mark_functions_to_inline(module, keeps_whole);
  PassRunner(module).run_llvm("inline_functions", "always-inline,globaldce,function(sroa<modify-cfg>)");
}

void inline_calls(llvm::Module& module) {
  refuse_recursion(module);
  llvm::Function& kernel = ir::kernel_of(module);
  // From the end, so that splitting a block never moves the same instructions twice.
  std::vector<llvm::Instruction*> work = ir::instructions_of(kernel);
  for (uint64_t size = work.size(); !work.empty();) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(work.back());
    work.pop_back();
    if (call == nullptr || call->getCalledFunction()->isDeclaration()) continue;
    size += call->getCalledFunction()->getInstructionCount();
    if (size > kMaxKernelInstructions) {
      fail(ErrorKind::Unsupported, "it has over {} instructions once its calls are inlined",
           kMaxKernelInstructions);
    }
    llvm::InlineFunctionInfo inlined;
    llvm::InlineFunction(*call, inlined, false, nullptr, false);
    llvm::append_range(work, inlined.InlinedCallSites);
  }
  for (llvm::Function& function : module) {
    if (&function != &kernel) function.dropAllReferences();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (&function != &kernel && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace anywarp
