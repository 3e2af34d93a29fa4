// Warp collectives.

#include "compiler/lower/emitter.h"

namespace anywarp::lower {
namespace {

using ir::Intrinsic;
namespace llvm_op = llvm::Intrinsic;

constexpr uint32_t kLanes = 32;

Value* read_members(Emitter& e, size_t operand) {
  return operand < e.instruction().operands.size() ? e.read(operand) : e.call(Intrinsic::ActiveMask);
}

Value* ballot(Emitter& e, Value* members, Value* predicate) {
  return e.call(Intrinsic::Ballot, {members, predicate});
}

Value* holds_for_all(Emitter& e, Value* members, Value* predicate) {
  return e.CreateIsNull(ballot(e, members, e.CreateNot(predicate)));
}

Value* bit_of(Emitter& e, Value* value, Value* index) {
  return e.CreateIsNotNull(e.CreateAnd(e.CreateLShr(value, e.CreateZExt(index, value->getType())), 1));
}

// A loop that applies step(index, value) to `initial` for each index below `count`.
Value* fold(Emitter& e, uint32_t count, Value* initial, llvm::function_ref<Value*(Value*, Value*)> step) {
  Value* value = initial;
  e.repeat(e.getInt32(count), value, [&](Value* index) { value = step(index, value); });
  return value;
}

struct Reduction {
  Modifier modifier;
  uint32_t identity;
  uint32_t signed_identity;
};

constexpr auto kReductions = std::to_array<Reduction>({
    {Modifier::Add, 0, 0},
    {Modifier::Or, 0, 0},
    {Modifier::Xor, 0, 0},
    {Modifier::And, UINT32_MAX, UINT32_MAX},
    {Modifier::Min, UINT32_MAX, INT32_MAX},
    {Modifier::Max, 0, 0x80000000},
});

Value* reduce(Emitter& e, Value* a, Value* b) {
  const bool is_signed = ptx::is_signed(e.type());
  if (e.has(Modifier::Min)) return e.CreateBinaryIntrinsic(is_signed ? llvm_op::smin : llvm_op::umin, a, b);
  if (e.has(Modifier::Max)) return e.CreateBinaryIntrinsic(is_signed ? llvm_op::smax : llvm_op::umax, a, b);
  if (e.has(Modifier::And)) return e.CreateAnd(a, b);
  if (e.has(Modifier::Or)) return e.CreateOr(a, b);
  return e.has(Modifier::Xor) ? e.CreateXor(a, b) : e.CreateAdd(a, b);
}

Value* shuffle_source(Emitter& e, Value* lane, Value* b, Value* segment_mask) {
  if (e.has(Modifier::Up)) return e.CreateSub(lane, b);
  if (e.has(Modifier::Down)) return e.CreateAdd(lane, b);
  if (e.has(Modifier::Bfly)) return e.CreateXor(lane, b);
  return e.CreateOr(e.CreateAnd(lane, segment_mask), e.CreateAnd(b, e.CreateNot(segment_mask)));
}

}  // namespace

void lower_warp_sync(Emitter& e) { e.call(Intrinsic::WarpSync, e.read(0)); }
void lower_activemask(Emitter& e) { e.write(0, e.call(Intrinsic::ActiveMask)); }

void lower_shfl(Emitter& e) {
  Value* lane = lane_id(e);
  Value* control = e.read(4);
  Value* segment_mask = e.CreateAnd(e.CreateLShr(control, 8), kLanes - 1);
  Value* clamp = e.CreateAnd(e.CreateAnd(control, kLanes - 1), e.CreateNot(segment_mask));
  Value* bound = e.CreateOr(e.CreateAnd(lane, segment_mask), clamp);
  Value* source = shuffle_source(e, lane, e.CreateAnd(e.read(3), kLanes - 1), segment_mask);
  Value* in_range = e.has(Modifier::Up) ? e.CreateICmpSGE(source, bound) : e.CreateICmpSLE(source, bound);
  e.write(
      0, e.call(Intrinsic::Shuffle, {read_members(e, 5), e.read(2), e.CreateSelect(in_range, source, lane)}));
  e.write(1, in_range);
}

void lower_vote(Emitter& e) {
  Value* members = read_members(e, 2);
  Value* predicate = e.read(1);
  if (e.has(Modifier::All)) return e.write(0, holds_for_all(e, members, predicate));
  Value* voters = ballot(e, members, predicate);
  if (e.has(Modifier::Ballot)) return e.write(0, voters);
  if (e.has(Modifier::Any)) return e.write(0, e.CreateIsNotNull(voters));
  Value* holds_for_none = e.CreateIsNull(voters);
  e.write(0, e.CreateOr(holds_for_none, holds_for_all(e, members, predicate)));
}

// Each bit of the value rules out the lanes that differ in it.
void lower_match_any(Emitter& e) {
  Value* value = e.read(1);
  Value* members = e.read(2);
  e.write(0, fold(e, bits_of(e.type()), ballot(e, members, e.getTrue()), [&](Value* index, Value* matching) {
            Value* bit = bit_of(e, value, index);
            Value* with_bit = ballot(e, members, bit);
            return e.CreateAnd(matching, e.CreateSelect(bit, with_bit, e.CreateNot(with_bit)));
          }));
}

void lower_match_all(Emitter& e) {
  Value* value = e.read(2);
  Value* members = e.read(3);
  Value* present = ballot(e, members, e.getTrue());
  Value* leader = e.CreateAnd(e.CreateBinaryIntrinsic(llvm_op::cttz, present, e.getFalse()), kLanes - 1);
  Value* agrees = e.getTrue();
  for (unsigned shift = 0; shift < bits_of(e.type()); shift += 32) {
    Value* word = e.CreateTrunc(e.CreateLShr(value, shift), e.getInt32Ty());
    agrees = e.CreateAnd(e.CreateICmpEQ(word, e.call(Intrinsic::Shuffle, {members, word, leader})), agrees);
  }
  Value* all_agree = holds_for_all(e, members, agrees);
  e.write(0, e.CreateSelect(all_agree, present, e.getInt32(0)));
  e.write(1, all_agree);
}

void lower_redux(Emitter& e) {
  const Reduction& row =
      *std::ranges::find_if(kReductions, [&](const Reduction& r) { return e.has(r.modifier); });
  Value* identity = e.getInt32(is_signed(e.type()) ? row.signed_identity : row.identity);
  Value* value = e.read(1);
  Value* members = e.read(2);
  Value* present = ballot(e, members, e.getTrue());
  e.write(0, fold(e, kLanes, identity, [&](Value* lane, Value* total) {
            Value* term = e.call(Intrinsic::Shuffle, {members, value, lane});
            return reduce(e, total, e.CreateSelect(bit_of(e, present, lane), term, identity));
          }));
}

}  // namespace anywarp::lower
