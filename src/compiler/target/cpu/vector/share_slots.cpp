#include "compiler/target/cpu/vector/share_slots.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/CFG.h>

#include <map>

namespace anywarp::cpu {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

// Each pair in a slot is compared.
constexpr size_t kMaxSharers = 16;

// Where a value is still needed, as if the function had not been cut.
class Life {
 public:
  Life(const Instruction& value, const Cuts& cuts) : value_(value) {
    llvm::SmallVector<const BasicBlock*> work;
    for (const llvm::Use& use : value.uses()) {
      const auto* user = llvm::cast<Instruction>(use.getUser());
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      work.push_back(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
      if (phi != nullptr) leaving_.insert(work.back());
    }
    while (!work.empty()) {
      const BasicBlock* block = work.pop_back_val();
      if (block == value.getParent() || !entering_.insert(block).second) continue;
      const size_t known = work.size();
      if (cuts.contains(block)) {
        work.push_back(cuts.at(block));
      } else {
        llvm::append_range(work, llvm::predecessors(block));
      }
      leaving_.insert(work.begin() + known, work.end());
    }
  }

  bool outlasts_definition_of(const Instruction& other) const {
    const BasicBlock* block = other.getParent();
    if (llvm::isa<llvm::PHINode>(other))
      return entering_.contains(block) || (llvm::isa<llvm::PHINode>(value_) && value_.getParent() == block);
    if (value_.getParent() == block ? other.comesBefore(&value_) : !entering_.contains(block)) return false;
    return leaving_.contains(block) || llvm::any_of(value_.users(), [&](const llvm::User* user) {
             const auto* reader = llvm::cast<Instruction>(user);
             return reader->getParent() == block && other.comesBefore(reader);
           });
  }

 private:
  const Instruction& value_;
  llvm::SmallPtrSet<const BasicBlock*, 8> entering_;
  llvm::SmallPtrSet<const BasicBlock*, 8> leaving_;
};

}  // namespace

llvm::DenseMap<const llvm::Value*, const llvm::Value*> share_slots(llvm::ArrayRef<Instruction*> values,
                                                                   const Cuts& cuts) {
  llvm::DenseMap<const llvm::Value*, const llvm::Value*> leaders;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const Instruction*, 2>> sharers;
  for (const Instruction* value : values) {
    leaders[value] = value;
    sharers[value] = {value};
  }
  std::map<const Instruction*, Life> lives;
  const auto outlasts = [&](const Instruction* one, const Instruction* other) {
    return lives.try_emplace(one, *one, cuts).first->second.outlasts_definition_of(*other);
  };
  for (const Instruction* phi : llvm::make_filter_range(values, llvm::IsaPred<llvm::PHINode>)) {
    for (const llvm::Value* incoming : phi->operand_values()) {
      if (!leaders.contains(incoming) || leaders[incoming] == leaders[phi]) continue;
      auto& ours = sharers[leaders[phi]];
      const auto& theirs = sharers[leaders[incoming]];
      const auto clashes = [&](const Instruction* one) {
        return llvm::any_of(
            theirs, [&](const Instruction* other) { return outlasts(one, other) || outlasts(other, one); });
      };
      if (ours.size() + theirs.size() > kMaxSharers || llvm::any_of(ours, clashes)) continue;
      for (const Instruction* joining : theirs) leaders[joining] = leaders[phi];
      ours.append(theirs);
    }
  }
  return leaders;
}

}  // namespace anywarp::cpu
