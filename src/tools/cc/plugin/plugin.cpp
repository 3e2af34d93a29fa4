// The passes that clang runs first and last on both sides of a CUDA source.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "tools/cc/plugin/managed_variables.h"
#include "tools/cc/plugin/source_lines.h"
#include "tools/cc/relocatable.h"

namespace anywarp::cc {
namespace {

using namespace llvm;

StringRef relocatable_module_id(const Module& module) {
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.getSection() != "__nv_relfatbin") continue;
    const StringRef fatbin = cast<ConstantDataSequential>(variable.getInitializer())->getRawDataValues();
    return fatbin.split(kRelocatableMarker).second.take_front(kModuleIdLength);
  }
  return {};
}

// clang derives these names from the source's path as typed, which files in two folders can share.
void name_registration_by_id(Module& module) {
  const StringRef id = relocatable_module_id(module);
  if (id.empty()) return;
  for (Function& function : module) {
    if (function.getName().starts_with(kRegisterLinkedModule)) function.setName(kRegisterLinkedModule + id);
  }
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    if (alias.getName().starts_with("__fatbinwrap")) alias.eraseFromParent();
  }
}

// With -rdc, clang renames a static variable once host code uses it, and earlier uses keep the old name.
void merge_renamed_variables(Module& module) {
  SmallVector<GlobalVariable*> stale;
  for (GlobalVariable& variable : module.globals()) {
    const auto [old_name, id] = variable.getName().rsplit("__static__");
    GlobalVariable* old = id.empty() ? nullptr : module.getNamedGlobal(old_name);
    if (!old) continue;
    old->replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(&variable, old->getType()));
    stale.push_back(old);
  }
  for (GlobalVariable* variable : stale) variable->eraseFromParent();
}

// With no host code to register them, programs look static variables up by their plain names.
void expose_static_variables(Module& module) {
  GlobalVariable* request = module.getNamedGlobal("__anywarp_no_host_code");
  if (!request) return;
  removeFromUsedLists(module, [&](Constant* used) { return used->stripPointerCasts() == request; });
  request->removeDeadConstantUsers();
  request->eraseFromParent();
  constexpr unsigned kSharedSpace = 3;
  for (GlobalVariable& variable : module.globals()) {
    StringRef name = variable.getName();
    size_t length = 0;
    if (!name.consume_front("_ZL") || name.consumeInteger(10, length) || name.size() != length) continue;
    if (variable.isDeclaration() || variable.getAddressSpace() == kSharedSpace) continue;
    if (variable.isConstant() && !variable.getInitializer()->isNullValue()) continue;  // a table
    variable.setName(name.str());
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setExternallyInitialized(true);
  }
}

struct AdaptCuda : PassInfoMixin<AdaptCuda> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    if (module.getTargetTriple().isNVPTX()) {
      merge_renamed_variables(module);
      describe_dynamic_shared_arrays(module);
    }
    expose_static_variables(module);
    implement_managed_variables(module);
    name_registration_by_id(module);
    return PreservedAnalyses::none();
  }
};

struct SettleLines : PassInfoMixin<SettleLines> {
  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    if (module.getTargetTriple().isNVPTX()) settle_lines(module);
    return PreservedAnalyses::all();
  }
};

}  // namespace
}  // namespace anywarp::cc

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {
      LLVM_PLUGIN_API_VERSION, "anywarp", "1", [](llvm::PassBuilder& builder) {
        builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
          passes.addPass(anywarp::cc::AdaptCuda());
        });
        builder.registerOptimizerLastEPCallback(
            [](llvm::ModulePassManager& passes, llvm::OptimizationLevel level, llvm::ThinOrFullLTOPhase) {
              if (level != llvm::OptimizationLevel::O0) passes.addPass(anywarp::cc::SettleLines());
            });
      }};
}
