#include "compiler/target/cpu/vector/prefetch.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/vector/canonicalise.h"
#include "compiler/target/cpu/vector/join_blocks.h"
#include "compiler/target/cpu/vector/tuning.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr std::string_view kPrefetchName = "aw_cpu_prefetch";
constexpr int64_t kLineBytes = 64;
constexpr size_t kMaxLinesPerAddress = 16;
constexpr unsigned kMaxLines = 96;
// How many threads run between a prefetch and its access.
constexpr unsigned kThreadsAhead = 1024;

// How much an integer grows from one block to the next, or from one iteration of a loop to the next.
class Growth {
 public:
  // `loop` is null for blocks.
  Growth(const ControlFlow& flow, const ShapeAnalysis& shapes, const llvm::Loop* loop, Instruction& place)
      : flow_(flow), shapes_(shapes), loop_(loop), place_(place), builder_(&place) {}

  // An i64, or null for no growth that we can tell.
  Value* of(Value* value) {
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value))
      return loop_ == nullptr && argument->getArgNo() == BlockX ? builder_.getInt64(1) : nullptr;
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction == nullptr || (loop_ != nullptr && !loop_->contains(instruction))) return nullptr;
    if (const auto [known, is_new] = known_.try_emplace(value); !is_new) return known->second;
    if (known_.size() > kMaxValues) return nullptr;
    Value* growth = derive(*instruction);
    return known_[value] = growth;
  }

 private:
  static constexpr unsigned kMaxValues = 64;

  Value* sum(Value* one, Value* other) {
    if (one == nullptr || other == nullptr) return one != nullptr ? one : other;
    return builder_.CreateAdd(one, other);
  }

  Value* times(Value* growth, Value* factor) {
    if (growth == nullptr || !flow_.dominators().dominates(factor, &place_) ||
        !shapes_.shape(factor).is_flat())
      return nullptr;
    return builder_.CreateMul(growth, builder_.CreateSExtOrTrunc(factor, builder_.getInt64Ty()));
  }

  Value* derive(Instruction& instruction) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return derive_phi(*phi);
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst, llvm::FreezeInst>(instruction))
      return of(instruction.getOperand(0));
    if (!llvm::isa<llvm::BinaryOperator, llvm::MinMaxIntrinsic>(instruction)) return nullptr;
    Value* left = instruction.getOperand(0);
    Value* right = instruction.getOperand(1);
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(right);
    Value* growth = of(left);
    switch (instruction.getOpcode()) {
      case Instruction::Add: return sum(growth, of(right));
      case Instruction::Sub: return sum(growth, times(of(right), builder_.getInt64(-1)));
      case Instruction::Mul: {
        Value* from_left = times(growth, right);
        return sum(from_left, times(of(right), left));
      }
      case Instruction::Shl:
        if (growth == nullptr || constant == nullptr) return nullptr;
        return builder_.CreateShl(growth, constant->getLimitedValue(63));
      case Instruction::LShr:
      case Instruction::AShr:
        if (growth == nullptr || constant == nullptr) return nullptr;
        return builder_.CreateAShr(growth, constant->getLimitedValue(63));
      // These seldom cut a value short.
      case Instruction::And:
        return constant != nullptr && constant->getValue().uge(1 << 16) ? growth : nullptr;
      case Instruction::Call: return growth != nullptr ? growth : of(right);
      default: return nullptr;
    }
  }

  Value* derive_phi(llvm::PHINode& phi) {
    Value* growth = nullptr;
    if (loop_ != nullptr && phi.getParent() == loop_->getHeader()) {
      for (Value* step : induction_steps(phi, *loop_, shapes_))
        growth = sum(growth, times(builder_.getInt64(1), step));
      return growth;
    }
    for (Value* incoming : phi.incoming_values()) {
      if (growth == nullptr) growth = of(incoming);
    }
    return growth;
  }

  const ControlFlow& flow_;
  const ShapeAnalysis& shapes_;
  const llvm::Loop* loop_;
  Instruction& place_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const Value*, Value*> known_;
};

// The bytes that one block of the kernel touches round one address, from lane 0's.
struct Footprint {
  Instruction* first_access = nullptr;
  llvm::SmallVector<int64_t> offsets;
};

llvm::MapVector<Value*, Footprint> find_footprints(llvm::BasicBlock& block, const ShapeAnalysis& shapes) {
  llvm::MapVector<Value*, Footprint> footprints;
  for (Instruction& access : block) {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) || !holds_host_addresses(space_of(access)))
      continue;
    const auto [root, displacement] = split_displacement(address_of(access));
    const LaneShape shape = shapes.shape(root);
    if (shape.is_varying() || shape.is_flat()) continue;
    Footprint& footprint = footprints[root];
    if (footprint.first_access == nullptr) footprint.first_access = &access;
    for (const int64_t offset : shape.offsets) footprint.offsets.push_back(offset + displacement);
  }
  return footprints;
}

llvm::SmallVector<int64_t> one_for_each_line(llvm::SmallVector<int64_t> offsets) {
  llvm::sort(offsets);
  llvm::SmallVector<int64_t> lines;
  for (const int64_t offset : offsets) {
    if (lines.empty() || offset >= lines.back() + kLineBytes) lines.push_back(offset);
  }
  return lines;
}

struct Plan {
  Instruction* access;
  Value* root;
  const llvm::Loop* loop;  // null to look ahead by blocks
  unsigned steps;
  llvm::SmallVector<int64_t> lines;
};

}  // namespace

bool add_prefetches(const ControlFlow& flow, const ShapeAnalysis& shapes, const GroupLayout& layout) {
  // Interleaved blocks make long streams, as does a block of one row.
  if (layout.interleaved_blocks() > 1) return false;
  const unsigned threads = layout.max_threads() * layout.joined_blocks();
  const unsigned steps = std::max(kThreadsAhead / threads, 1U);
  std::vector<Plan> plans;
  unsigned lines = 0;
  for (llvm::BasicBlock* block : flow.order()) {
    // Other loops mostly read the same lines again and again.
    const llvm::Loop* loop = flow.loops().getLoopFor(block);
    const Stride stride = loop != nullptr ? stride_of(*loop, shapes, layout.max_threads()) : Stride::Block;
    if (stride == Stride::Other && llvm::none_of(loop->blocks(), has_barrier)) continue;
    if (stride == Stride::Block && !layout.has_rows()) continue;
    for (auto& [root, footprint] : find_footprints(*block, shapes)) {
      Plan plan = {footprint.first_access, root, stride == Stride::Block ? nullptr : loop, steps,
                   one_for_each_line(footprint.offsets)};
      if (plan.lines.size() > kMaxLinesPerAddress) continue;
      if (stride == Stride::Other) plan.steps = 1;
      if (stride == Stride::Block) plan.steps = (loop != nullptr ? 1 : steps) * layout.joined_blocks();
      lines += plan.lines.size();
      plans.push_back(std::move(plan));
    }
  }
  if (lines > kMaxLines) return false;
  for (const Plan& plan : plans) {
    Value* growth = Growth(flow, shapes, plan.loop, *plan.access).of(plan.root);
    if (growth == nullptr) continue;
    llvm::IRBuilder<> builder(plan.access);
    Value* ahead = builder.CreateAdd(plan.root, builder.CreateMul(growth, builder.getInt64(plan.steps)));
    for (const int64_t line : plan.lines)
      ir::call_named(builder, kPrefetchName, builder.getVoidTy(),
                     builder.CreateAdd(ahead, builder.getInt64(line)))
          ->setDoesNotAccessMemory();
  }
  return !plans.empty();
}

bool is_prefetch(const Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && std::string_view(call->getCalledOperand()->getName()) == kPrefetchName;
}

}  // namespace anywarp::cpu
