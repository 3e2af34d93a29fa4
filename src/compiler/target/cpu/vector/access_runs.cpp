#include "compiler/target/cpu/vector/access_runs.h"

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

constexpr uint64_t kMaxStructureBytes = 64;
constexpr unsigned kMaxSearchedInstructions = 500;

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

bool try_to_add(AccessRun& run, Instruction& access, uint64_t stride) {
  const Instruction& first = *run.members.front();
  if (!is_plain(access) || access.getOpcode() != first.getOpcode() || space_of(access) != space_of(first) ||
      size_of(access) != size_of(first)) {
    return false;
  }
  const auto [root, displacement] = split_displacement(address_of(access));
  const auto is_another_field = [&](int64_t other) {
    const uint64_t distance = std::abs(displacement - other);
    return distance != 0 && distance % size_of(first) == 0 && distance + size_of(first) <= stride;
  };
  if (root != run.root || !llvm::all_of(run.displacements, is_another_field)) return false;
  run.members.push_back(&access);
  run.displacements.push_back(displacement);
  return true;
}

AccessRun run_from(Instruction& first, const ShapeAnalysis& shapes) {
  const auto [root, displacement] = split_displacement(address_of(first));
  AccessRun run = {root, {&first}, {displacement}};
  const auto stride = llvm::AbsoluteValue(shapes.shape(root).stride());
  if (!is_plain(first) || stride <= size_of(first) || stride > kMaxStructureBytes) return run;
  Instruction* next = first.getNextNode();
  for (unsigned searched = 0; next != nullptr && searched < kMaxSearchedInstructions; ++searched) {
    if (!try_to_add(run, *next, stride) && blocks(*next, run)) break;
    next = next->getNextNode();
  }
  return run;
}

}  // namespace

llvm::DenseMap<const Instruction*, AccessRun> find_access_runs(llvm::BasicBlock& block,
                                                               const ShapeAnalysis& shapes) {
  llvm::DenseMap<const Instruction*, AccessRun> runs;
  llvm::SmallPtrSet<const Instruction*, 32> taken;
  for (Instruction& instruction : block) {
    if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction) || taken.contains(&instruction)) continue;
    AccessRun run = run_from(instruction, shapes);
    // A load can fit two runs, when the fields that they have so far differ.
    for (size_t index = run.members.size() - 1; index > 0; --index) {
      if (!taken.contains(run.members[index])) continue;
      run.members.erase(run.members.begin() + index);
      run.displacements.erase(run.displacements.begin() + index);
    }
    taken.insert_range(run.members);
    const Instruction* anchor = run.anchor();
    runs[anchor] = std::move(run);
  }
  return runs;
}

}  // namespace anywarp::cpu
