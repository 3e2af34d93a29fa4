#include "compiler/target/amdgpu/cross_lane.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

#include "compiler/analysis/thread_tables.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"

namespace anywarp::amd {
namespace {

namespace llvm_op = llvm::Intrinsic;
using llvm::Value;

constexpr uint32_t kRowLanes = 16;

// Controls of data-parallel primitives (DPP), which work within rows. Those below the first permute each
// quad.
enum Control : uint32_t {
  ShiftLeft = 0x100,  // plus a count from 1 to 15, like the next two
  ShiftRight = 0x110,
  RotateRight = 0x120,
  Mirror = 0x140,
  HalfMirror = 0x141,
};

// The lane of the row that `lane` reads. One that a shift leaves without a source keeps its own value.
uint32_t source_in_row(uint32_t control, uint32_t lane) {
  const uint32_t count = control % kRowLanes;
  if (control < ShiftLeft) return (lane & ~3U) | (control >> 2 * (lane % 4) & 3);
  if (control < ShiftRight) return lane + count < kRowLanes ? lane + count : lane;
  if (control < RotateRight) return lane >= count ? lane - count : lane;
  if (control < Mirror) return (lane - count) % kRowLanes;
  return lane ^ (control == Mirror ? 15 : 7);
}

// `addresses` has four times each lane's source.
std::optional<uint32_t> find_control(llvm::ArrayRef<uint32_t> addresses) {
  llvm::SmallVector<uint32_t, 48> controls = {0, Mirror, HalfMirror};
  for (uint32_t lane = 0; lane < 4; ++lane) controls[0] |= addresses[lane] / 4 % 4 << 2 * lane;
  for (uint32_t count = 1; count < kRowLanes; ++count)
    controls.append({ShiftLeft + count, ShiftRight + count, RotateRight + count});
  const auto* found = llvm::find_if(controls, [&](uint32_t control) {
    return llvm::all_of(llvm::seq<uint32_t>(addresses.size()), [&](uint32_t lane) {
      return addresses[lane] / 4 == lane - lane % kRowLanes + source_in_row(control, lane % kRowLanes);
    });
  });
  return found != controls.end() ? std::optional(*found) : std::nullopt;
}

Value* move_in_rows(llvm::IRBuilderBase& builder, Value* value, uint32_t control) {
  // With no old value to keep, LLVM can fold the move into the instruction that uses it.
  const bool fills_row = control < ShiftLeft || control > RotateRight;
  Value* every = builder.getInt32(0xF);
  return builder.CreateIntrinsic(llvm_op::amdgcn_update_dpp, value->getType(),
                                 {fills_row ? llvm::PoisonValue::get(value->getType()) : value, value,
                                  builder.getInt32(control), every, every, builder.getInt1(fills_row)});
}

}  // namespace

void choose_shuffles(llvm::Function& entry, const Chip& chip) {
  const ThreadTables tables(entry, {chip.wave_lanes, 1, 1});
  std::vector<llvm::Instruction*> lane_ids;
  std::vector<std::pair<llvm::Instruction*, uint32_t>> moves;
  for (llvm::Instruction* instruction : ir::instructions_of(entry)) {
    if (ir::called_intrinsic(*instruction) == ir::Intrinsic::LinearThreadId) lane_ids.push_back(instruction);
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    if (call == nullptr || call->getIntrinsicID() != llvm_op::amdgcn_ds_bpermute) continue;
    const llvm::ArrayRef<uint32_t> addresses = tables.of(call->getOperand(0));
    if (addresses.empty()) continue;
    if (const std::optional<uint32_t> control = find_control(addresses))
      moves.emplace_back(instruction, *control);
  }
  for (const auto [shuffle, control] : moves) {
    llvm::IRBuilder<> builder(shuffle);
    ir::replace(*shuffle, move_in_rows(builder, shuffle->getOperand(1), control));
  }
  for (llvm::Instruction* lane : lane_ids) {
    llvm::IRBuilder<> builder(lane);
    ir::replace(*lane, builder.CreateAnd(builder.CreateIntrinsic(llvm_op::amdgcn_workitem_id_x, {}),
                                         chip.wave_lanes - 1));
  }
}

}  // namespace anywarp::amd
