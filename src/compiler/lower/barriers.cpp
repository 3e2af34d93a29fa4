// Barriers of a block, and mbarrier objects.

#include "compiler/lower/emitter.h"

namespace anywarp::lower {
namespace {

using ir::Intrinsic;
using llvm::AtomicOrdering;

constexpr uint64_t kBarriers = 16;
constexpr uint64_t kLanes = 32;

// An mbarrier is one word: the pending arrivals, the arrivals that each phase expects, and the phase's
// parity. The state that an arrival returns is the word before it.
constexpr uint64_t kCountMask = (1 << 20) - 1;
constexpr unsigned kExpectedShift = 32;
constexpr unsigned kPhaseShift = 63;
constexpr llvm::Align kWordAlignment = llvm::Align::Of<uint64_t>();

Value* is_aligned(Emitter& e) { return e.getInt1(e.opcode() == "bar" || e.has(Modifier::Aligned)); }

// `operands` has the barrier's number, and perhaps a thread count.
Value* arrive_at_named(Emitter& e, llvm::ArrayRef<Operand> operands, Value* predicate) {
  const auto is_constant = [](const Operand& operand) { return operand.kind == Operand::Kind::Immediate; };
  if (is_constant(operands[0]) && operands[0].value >= kBarriers) {
    e.reject(ErrorKind::InvalidInput, "barriers are numbered from 0 to 15");
  }
  const bool has_count = operands.size() == 2;
  if (has_count && is_constant(operands[1]) && operands[1].value % kLanes != 0) {
    e.reject(ErrorKind::InvalidInput, "the thread count must be a multiple of 32");
  }
  return e.call(Intrinsic::NamedBarrier,
                {e.getInt1(!e.has(Modifier::Arrive)), e.CreateAnd(e.read(operands[0]), kBarriers - 1),
                 has_count ? e.read(operands[1]) : e.getInt32(0), predicate});
}

Value* object_at(Emitter& e, size_t operand) {
  return e.to_pointer(shared_offset(e, e.operand(operand)), ir::Shared);
}

llvm::SyncScope::ID block_scope(Emitter& e) { return e.getContext().getOrInsertSyncScopeID(ir::kBlockScope); }

Value* in_both_counts(Emitter& e, Value* count) {
  return e.CreateOr(count, e.CreateShl(count, kExpectedShift));
}

// The last arrival starts the next phase. No other may come between its two steps.
Value* arrive(Emitter& e, Value* object, Value* count) {
  const auto add = [&](Value* amount) {
    return e.CreateAtomicRMW(llvm::AtomicRMWInst::Add, object, amount, kWordAlignment,
                             AtomicOrdering::Release, block_scope(e));
  };
  Value* step = e.has(Modifier::ArriveDrop) ? in_both_counts(e, count) : count;
  Value* before = add(e.CreateNeg(step));
  Value* after = e.CreateSub(before, step);
  e.when(e.CreateIsNull(e.CreateAnd(after, kCountMask)), [&] {
    add(e.CreateOr(e.CreateAnd(e.CreateLShr(after, kExpectedShift), kCountMask), uint64_t{1} << kPhaseShift));
  });
  return before;
}

}  // namespace

void lower_barrier(Emitter& e) {
  if (e.program().counts_threads) {
    arrive_at_named(e, e.instruction().operands, e.getFalse());
  } else {
    e.call(Intrinsic::Barrier, is_aligned(e));
  }
}

void lower_barrier_reduce(Emitter& e) {
  const llvm::ArrayRef<Operand> sources = llvm::ArrayRef(e.instruction().operands).drop_front();
  const bool is_and = e.has(Modifier::And);
  Value* vote = is_and ? e.CreateNot(e.read(sources.back())) : e.read(sources.back());
  Value* count = e.program().counts_threads ? arrive_at_named(e, sources.drop_back(), vote)
                                            : e.call(Intrinsic::BarrierCount, {is_aligned(e), vote});
  if (is_and) return e.write(0, e.CreateIsNull(count));
  e.write(0, e.has(Modifier::Or) ? e.CreateIsNotNull(count) : count);
}

void lower_mbarrier_init(Emitter& e) {
  e.CreateAlignedStore(in_both_counts(e, e.CreateZExt(e.read(1), e.getInt64Ty())), object_at(e, 0),
                       kWordAlignment);
}

void lower_mbarrier_arrive(Emitter& e) {
  Value* count = e.operand(2).is_present() ? e.CreateZExt(e.read(2), e.getInt64Ty()) : e.getInt64(1);
  e.write(0, arrive(e, object_at(e, 1), count));
}

void lower_copies_arrive(Emitter& e) { arrive(e, object_at(e, 0), e.getInt64(1)); }

void lower_mbarrier_test(Emitter& e) {
  llvm::LoadInst* word = e.CreateAlignedLoad(e.getInt64Ty(), object_at(e, 1), kWordAlignment);
  word->setAtomic(AtomicOrdering::Acquire, block_scope(e));
  Value* awaited =
      e.has(Modifier::Parity) ? e.CreateShl(e.CreateZExt(e.read(2), e.getInt64Ty()), kPhaseShift) : e.read(2);
  e.write(0, e.CreateIsNeg(e.CreateXor(word, awaited)));
}

void lower_mbarrier_pending(Emitter& e) { e.write(0, e.CreateAnd(e.read(1), kCountMask)); }

}  // namespace anywarp::lower
