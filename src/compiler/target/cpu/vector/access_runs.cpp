#include "compiler/target/cpu/vector/access_runs.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

constexpr uint64_t kMaxStructureBytes = 64;
constexpr unsigned kMaxSearchedInstructions = 500;
constexpr int kMaxSummedValues = 24;

uint64_t size_of(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
}

bool is_plain(const Instruction& instruction) {
  return llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) && !instruction.isVolatile() &&
         !instruction.isAtomic() && !llvm::getLoadStoreType(&instruction)->isPointerTy();
}

bool is_invariant(const Instruction& instruction) {
  return instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
}

// Whether the run's members may not move past the instruction.
bool blocks(const Instruction& instruction, const AccessRun& run) {
  if (!(run.loads() ? instruction.mayWriteToMemory() : instruction.mayReadOrWriteMemory())) return false;
  if (!is_plain(instruction)) return true;
  if (is_invariant(instruction)) return false;
  const unsigned one = space_of(instruction);
  const unsigned other = space_of(*run.members.front());
  return one == other || one == ir::Generic || other == ir::Generic;
}

// An address as a sum of multiples of values, and lane 0's part of those that are constant in each lane.
// Compilers often write the fields of one structure with no common root.
class Sum {
 public:
  Sum(llvm::Value* address, const ShapeAnalysis& shapes)
      : offsets_(shapes.shape(address).offsets), bits_(address->getType()->getIntegerBitWidth()) {
    if (shapes.shape(address).is_varying()) {
      const auto [root, displacement] = split_displacement(address);
      terms_.emplace_back(root, 1);
      constant_ = displacement;
      return;
    }
    add(address, 1, shapes);
    llvm::sort(terms_);
  }

  // In bytes, if that is the same in all lanes at all times.
  std::optional<int64_t> distance_from(const Sum& other) const {
    if (terms_ != other.terms_ || offsets_ != other.offsets_) return std::nullopt;
    return llvm::SignExtend64(constant_ - other.constant_, bits_);
  }

 private:
  void add(llvm::Value* value, uint64_t factor, const ShapeAnalysis& shapes) {
    using namespace llvm::PatternMatch;
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    uint64_t amount = 0;
    const LaneShape shape = shapes.shape(value);
    // The parts of a uniform value would seldom tell more.
    const bool has_parts =
        --budget_ > 0 && (!shape.is_uniform() || match(value, m_Add(m_Value(), m_Constant())));
    if (shape.is_constant()) {
      constant_ += factor * shape.first.getConstant().getZExtValue();
    } else if (has_parts && match(value, m_Add(m_Value(left), m_Value(right)))) {
      add(left, factor, shapes);
      add(right, factor, shapes);
    } else if (has_parts && match(value, m_Mul(m_Value(left), m_ConstantInt(amount)))) {
      add(left, factor * amount, shapes);
    } else if (has_parts && match(value, m_Shl(m_Value(left), m_ConstantInt(amount))) && amount < bits_) {
      add(left, factor << amount, shapes);
    } else {
      terms_.emplace_back(value, factor);
    }
  }

  llvm::SmallVector<std::pair<const llvm::Value*, uint64_t>, 4> terms_;
  llvm::SmallVector<int64_t, 0> offsets_;
  uint64_t constant_ = 0;
  unsigned bits_;
  int budget_ = kMaxSummedValues;
};

// How many bytes each lane has to itself, or shares only with lanes that have the same address.
uint64_t structure_bytes(const LaneShape& shape) {
  if (shape.is_varying()) return kMaxStructureBytes;
  llvm::SmallVector<int64_t, 0> offsets = shape.offsets;
  llvm::sort(offsets);
  uint64_t bytes = offsets.empty() ? 0 : kMaxStructureBytes;
  for (const auto [lower, higher] : llvm::zip(offsets, llvm::drop_begin(offsets, offsets.empty() ? 0 : 1))) {
    if (higher != lower)
      bytes = std::min(bytes, static_cast<uint64_t>(higher) - static_cast<uint64_t>(lower));
  }
  return bytes;
}

// A register's lanes then share one word, which a single instruction can load.
bool is_broadcast(const Instruction& access, const LaneShape& shape) {
  constexpr unsigned kSharingLanes = 16;
  return llvm::isa<llvm::LoadInst>(access) && size_of(access) >= 4 && shape.is_exact() &&
         llvm::all_of(llvm::seq<unsigned>(shape.offsets.size()), [&](unsigned lane) {
           return shape.offset(lane) == shape.offset(lane - lane % kSharingLanes);
         });
}

class RunFinder {
 public:
  RunFinder(llvm::BasicBlock& block, const ShapeAnalysis& shapes) : shapes_(shapes) {
    for (Instruction& access : block) {
      if (!is_plain(access)) continue;
      const LaneShape shape = shapes.shape(address_of(access));
      if (structure_bytes(shape) > size_of(access) && !is_broadcast(access, shape))
        free_.try_emplace(&access, address_of(access), shapes);
    }
  }

  bool is_taken(const Instruction& access) const { return taken_.contains(&access); }

  AccessRun run_from(Instruction& first) {
    const auto [root, displacement] = split_displacement(address_of(first));
    AccessRun run = {root, {&first}, {displacement}};
    if (!free_.contains(&first)) return run;
    const uint64_t room = structure_bytes(shapes_.shape(root));
    Instruction* next = first.getNextNode();
    for (unsigned searched = 0; next != nullptr && searched < kMaxSearchedInstructions; ++searched) {
      if (!try_to_add(run, *next, room) && blocks(*next, run)) break;
      next = next->getNextNode();
    }
    return run;
  }

 private:
  bool try_to_add(AccessRun& run, Instruction& access, uint64_t room) {
    const Instruction& first = *run.members.front();
    if (access.getOpcode() != first.getOpcode() || !free_.contains(&access) || is_taken(access) ||
        space_of(access) != space_of(first) || size_of(access) != size_of(first)) {
      return false;
    }
    const std::optional<int64_t> from_first = free_.at(&access).distance_from(free_.at(&first));
    if (!from_first || llvm::AbsoluteValue(*from_first) >= room) return false;
    // Only alignment shows that the stores of lanes with unrelated addresses do not overlap in part.
    if (!run.loads() && shapes_.shape(run.root).is_varying() &&
        static_cast<uint64_t>(*from_first) >= llvm::getLoadStoreAlignment(&first).value()) {
      return false;
    }
    const int64_t displacement = run.displacements.front() + *from_first;
    const auto is_another_field = [&](int64_t other) {
      const uint64_t distance = std::abs(displacement - other);
      return distance != 0 && distance % size_of(first) == 0 && distance + size_of(first) <= room;
    };
    if (!llvm::all_of(run.displacements, is_another_field)) return false;
    run.members.push_back(&access);
    run.displacements.push_back(displacement);
    taken_.insert(&access);
    return true;
  }

  const ShapeAnalysis& shapes_;
  llvm::DenseMap<const Instruction*, Sum> free_;  // the accesses that leave room for other fields
  llvm::SmallPtrSet<const Instruction*, 32> taken_;
};

}  // namespace

llvm::DenseMap<const Instruction*, AccessRun> find_access_runs(llvm::BasicBlock& block,
                                                               const ShapeAnalysis& shapes) {
  llvm::DenseMap<const Instruction*, AccessRun> runs;
  RunFinder finder(block, shapes);
  for (Instruction& instruction : block) {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) || finder.is_taken(instruction)) continue;
    AccessRun run = finder.run_from(instruction);
    const Instruction* anchor = run.anchor();
    runs[anchor] = std::move(run);
  }
  return runs;
}

}  // namespace anywarp::cpu
