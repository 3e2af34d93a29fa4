#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/probes/probe_passes.h"
#include "compiler/probes/sites.h"
#include "compiler/probes/tags.h"

namespace anywarp::probes {
namespace {

using ir::Intrinsic;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

bool is_work(const Instruction& instruction) {
  if (is_access(instruction) && space_of(instruction) == ir::Local) return false;
  return instruction.mayWriteToMemory();
}

// Tells a thread that has gone round a barrier from one that has returned early, which is allowed.
class Rejoins {
 public:
  explicit Rejoins(llvm::Function& kernel) : post_dominators_(kernel) {
    for (BasicBlock& block : kernel) {
      if (llvm::none_of(block, is_work)) continue;
      for ([[maybe_unused]] BasicBlock* before : llvm::inverse_depth_first_ext(&block, lead_to_work_)) {
      }
    }
  }

  // The last block with work ahead that all paths from `start` go through, if it does not lead back.
  BasicBlock* after(BasicBlock* start) {
    const auto [entry, is_new] = found_.try_emplace(start, nullptr);
    if (!is_new) return entry->second;
    BasicBlock* last = start;
    for (auto* node = post_dominators_[start]->getIDom();
         node != nullptr && lead_to_work_.count(node->getBlock()) != 0; node = node->getIDom()) {
      last = node->getBlock();
    }
    return entry->second = llvm::is_contained(llvm::depth_first(last), start) ? nullptr : last;
  }

 private:
  llvm::PostDominatorTree post_dominators_;
  llvm::df_iterator_default_set<BasicBlock*> lead_to_work_;
  llvm::DenseMap<BasicBlock*, BasicBlock*> found_;
};

// A compiler can merge the store before an early return with the kernel's last. The result has the earlier
// line.
bool has_later_work(BasicBlock* start, const llvm::DebugLoc& collective) {
  const auto is_later = [&](const Instruction& instruction) {
    const llvm::DebugLoc& own = instruction.getDebugLoc();
    if (!is_work(instruction) || !own || !collective) return false;
    return own->getFile() != collective->getFile() || own.getLine() >= collective.getLine();
  };
  return llvm::any_of(llvm::depth_first(start),
                      [&](BasicBlock* block) { return llvm::any_of(*block, is_later); });
}

bool may_wait(llvm::Function& function) {
  const auto is_watched_read = [](const Instruction& instruction) {
    return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty();
  };
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    if (!component.hasCycle() && !function.hasLocalLinkage()) continue;
    if (llvm::any_of(*component, [&](BasicBlock* block) { return llvm::any_of(*block, is_watched_read); }))
      return true;
  }
  return false;
}

class CheckProber {
 public:
  CheckProber(llvm::Function& function, Table& table)
      : function_(function),
        table_(table),
        builder_(function.getContext()),
        tags_(function, table),
        rejoins_(function) {}

  void run() {
    table_.may_wait |= may_wait(function_);
    for (Instruction* instruction : in_dominance_order(function_)) {
      builder_.SetInsertPoint(instruction);
      location_ = instruction->getDebugLoc();
      tags_.follow(builder_, *instruction);
      probe(*instruction);
    }
    tags_.finish();
  }

 private:
  uint32_t add(const Site& site) { return add_site(table_, site, location_); }

  void move_after(Instruction& instruction) {
    builder_.SetInsertPoint(instruction.getNextNode());
    builder_.SetCurrentDebugLocation(location_);
  }

  void take_tag_from_probe(Instruction& result) {
    tags_.assign(builder_, result, builder_.CreateLoad(builder_.getInt64Ty(), own_word_pointer(builder_)));
  }

  void probe_use(Value* value) {
    Value* tag = tags_.undefined(value);
    if (!llvm::isa<llvm::Constant>(tag))
      call_probe_if(builder_, builder_.CreateIsNotNull(tag), add({SiteKind::Use}), tag);
  }

  void probe(Instruction& instruction) {
    if (is_access(instruction)) return probe_access(instruction);
    if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      const bool is_for_block =
          fence->getSyncScopeID() == fence->getContext().getOrInsertSyncScopeID(ir::kBlockScope);
      call_probe(builder_, add({.kind = SiteKind::Fence, .is_for_block = is_for_block}));
    } else if (instruction.isTerminator() && instruction.getNumSuccessors() > 1) {
      probe_use(instruction.getOperand(0));
    } else if (const std::optional<Intrinsic> intrinsic = ir::called_intrinsic(instruction)) {
      probe_intrinsic(*intrinsic, instruction);
    }
  }

  void probe_access(Instruction& access) {
    Site site = describe_access(access);
    llvm::Use& pointer = *pointer_operand(access);
    const auto* fixed = llvm::dyn_cast<llvm::ConstantExpr>(pointer.get());
    if (site.space == Space::Parameter &&
        (fixed != nullptr || llvm::isa<llvm::ConstantPointerNull>(pointer.get())))
      return;

    Value* stored =
        site.kind == SiteKind::Load ? nullptr : access.getOperand(site.kind == SiteKind::Store ? 0 : 1);
    probe_use(pointer);
    Value* address = call_probe(builder_, add(site),
                                {generic_address(builder_, pointer), tags_.object(pointer),
                                 stored != nullptr ? stored : builder_.getInt64(0)});
    pointer.set(builder_.CreateAddrSpaceCast(builder_.CreateIntToPtr(address, builder_.getPtrTy()),
                                             pointer->getType()));
    if (!access.use_empty()) take_tag_from_probe(access);
    if (site.kind == SiteKind::Store) {
      Value* tag = tags_.undefined(stored);
      if (site.space != Space::Global)
        tag = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, tag, tags_.object(stored));
      site.kind = SiteKind::Tag;
      call_probe_if(builder_, builder_.CreateIsNotNull(tag), add(site), {address, tag});
    } else if (site.is_strong) {
      if (stored != nullptr) probe_use(stored);
      if (access.use_empty()) return;
      move_after(access);
      site.kind = SiteKind::Acquire;
      call_probe(builder_, add(site), address);
    }
  }

  // Only the kernel itself runs once for each thread.
  uint32_t rejoin_site(Instruction& collective) {
    BasicBlock* block = function_.hasLocalLinkage() ? nullptr : rejoins_.after(collective.getParent());
    if (block == nullptr || !has_later_work(block, collective.getDebugLoc())) return kNoSite;
    const auto [entry, is_new] = rejoin_sites_.try_emplace(block);
    if (is_new) {
      const auto work = llvm::find_if(*block, is_work);
      entry->second =
          add_site(table_, {SiteKind::Rejoin}, (work != block->end() ? *work : block->back()).getDebugLoc());
      llvm::IRBuilder<> there(block, block->getFirstInsertionPt());
      call_probe(there, entry->second);
    }
    return entry->second;
  }

  void probe_intrinsic(Intrinsic intrinsic, Instruction& call) {
    const auto operand = [&](unsigned index) { return call.getOperand(index); };
    switch (intrinsic) {
      case Intrinsic::Print: call_probe(builder_, add({SiteKind::Print}), {operand(0), operand(1)}); break;
      case Intrinsic::Barrier:
      case Intrinsic::BarrierCount:
        call_probe(builder_, add({.kind = SiteKind::Barrier,
                                  .partner = rejoin_site(call),
                                  .is_aligned = operand(0) == builder_.getTrue()}));
        break;
      case Intrinsic::NamedBarrier: call_probe(builder_, add({SiteKind::Barrier})); break;
      case Intrinsic::WarpSync:
      case Intrinsic::Ballot:
        call_probe(builder_, add({.kind = SiteKind::Collective, .partner = rejoin_site(call)}),
                   {operand(0), builder_.getInt32(kNoLane)});
        break;
      case Intrinsic::Shuffle:
        call_probe(builder_, add({.kind = SiteKind::Collective, .partner = rejoin_site(call)}),
                   {operand(0), builder_.CreateAnd(operand(2), kNoLane - 1), tags_.undefined(operand(1))});
        move_after(call);
        take_tag_from_probe(call);
        break;
      default: break;
    }
  }

  llvm::Function& function_;
  Table& table_;
  llvm::IRBuilder<> builder_;
  llvm::DebugLoc location_;
  Tags tags_;
  Rejoins rejoins_;
  llvm::DenseMap<BasicBlock*, uint32_t> rejoin_sites_;
};

}  // namespace

void probe_checks(llvm::Function& function, Table& table) { CheckProber(function, table).run(); }

}  // namespace anywarp::probes
