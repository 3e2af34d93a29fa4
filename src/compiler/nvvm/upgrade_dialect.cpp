#include "compiler/nvvm/upgrade_dialect.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include "support/error.h"

namespace anywarp::nvvm {
namespace {

using namespace llvm;

// NVVM IR has one intrinsic with a mode where LLVM has one for each mode.
Intrinsic::ID by_mode(const CallInst& call, ArrayRef<Intrinsic::ID> intrinsics) {
  const auto* mode = dyn_cast<ConstantInt>(call.getArgOperand(1));
  if (mode == nullptr || mode->getZExtValue() >= intrinsics.size()) {
    fail(ErrorKind::InvalidInput, "the mode of {} must be a constant below {}",
         call.getCalledFunction()->getName().str(), intrinsics.size());
  }
  return intrinsics[mode->getZExtValue()];
}

// Returns null for an intrinsic that is not known.
Value* rewrite(CallInst& call, StringRef name) {
  using namespace Intrinsic;
  IRBuilder<> builder(&call);
  SmallVector<Value*> arguments(call.args());
  if (name == "match.all.sync.i32") return builder.CreateIntrinsic(nvvm_match_all_sync_i32p, arguments);
  if (name == "match.all.sync.i64") return builder.CreateIntrinsic(nvvm_match_all_sync_i64p, arguments);
  if (name == "shfl.sync.i32") {
    arguments.erase(arguments.begin() + 1);
    return builder.CreateIntrinsic(by_mode(call, {nvvm_shfl_sync_idx_i32p, nvvm_shfl_sync_up_i32p,
                                                  nvvm_shfl_sync_down_i32p, nvvm_shfl_sync_bfly_i32p}),
                                   arguments);
  }
  if (name != "vote.sync") return nullptr;
  const ID id =
      by_mode(call, {nvvm_vote_all_sync, nvvm_vote_any_sync, nvvm_vote_uni_sync, nvvm_vote_ballot_sync});
  return builder.CreateInsertValue(Constant::getNullValue(call.getType()),
                                   builder.CreateIntrinsic(id, {arguments[0], arguments[2]}),
                                   id == nvvm_vote_ballot_sync ? 0 : 1);
}

void rewrite_intrinsics(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    StringRef name = function.getName();
    if (function.getIntrinsicID() != Intrinsic::not_intrinsic || !name.consume_front("llvm.nvvm.")) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto* call = dyn_cast<CallInst>(user);
      Value* replacement = call != nullptr ? rewrite(*call, name) : nullptr;
      if (replacement == nullptr)
        fail(ErrorKind::Unsupported, "{} is not supported", function.getName().str());
      call->replaceAllUsesWith(replacement);
      call->eraseFromParent();
    }
    function.eraseFromParent();
  }
}

}  // namespace

void upgrade_dialect(Module& module) {
  rewrite_intrinsics(module);
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    // Any function may hold a barrier or a warp operation, and NVVM IR need not say so.
    function.setConvergent();
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    for (BasicBlock& block : function) {
      for (Instruction& instruction : block) {
        if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->isInlineAsm())
          call->setConvergent();
      }
    }
  }
}

}  // namespace anywarp::nvvm
