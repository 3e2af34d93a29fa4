#include "compiler/target/cpu/vector/order_chains.h"

#include <llvm/IR/IntrinsicInst.h>

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

// Multiply-adds, each of which is only the addend of the next.
using Chain = llvm::SmallVector<Instruction*, 8>;

constexpr unsigned kAddend = 2;
constexpr size_t kMinChainLength = 4;

bool is_multiply_add(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(value);
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fma;
}

// `stretch` is a part of a block.
std::vector<Chain> find_chains(llvm::ArrayRef<Instruction*> stretch) {
  std::vector<Chain> chains;
  llvm::DenseMap<const llvm::Value*, size_t> by_end;
  for (Instruction* link : stretch) {
    if (!is_multiply_add(link)) continue;
    const llvm::Value* addend = link->getOperand(kAddend);
    const size_t chain = addend->hasOneUse() ? by_end.lookup_or(addend, chains.size()) : chains.size();
    if (chain == chains.size()) chains.emplace_back();
    chains[chain].push_back(link);
    by_end[link] = chain;
  }
  std::erase_if(chains, [](const Chain& chain) { return chain.size() < kMinChainLength; });
  return chains;
}

// Nothing writes memory between the load and `end`.
void sink_to_first_use(Instruction& load, Instruction& end) {
  if (load.isVolatile() || load.isAtomic() || !load.comesBefore(&end)) return;
  Instruction* first = &end;
  for (llvm::User* user : load.users()) {
    auto* reader = llvm::cast<Instruction>(user);
    if (!is_multiply_add(reader) || reader->getParent() != load.getParent()) return;
    if (reader->comesBefore(first)) first = reader;
  }
  load.moveBefore(first->getIterator());
}

void order_stretch(llvm::ArrayRef<Instruction*> stretch, unsigned batch) {
  std::vector<Chain> chains = find_chains(stretch);
  if (chains.empty()) return;
  Instruction* place = chains.front().back();
  for (const Chain& chain : chains) {
    if (place->comesBefore(chain.back())) place = chain.back();
  }
  place = place->getNextNode();
  std::erase_if(chains, [&](const Chain& chain) {
    return llvm::any_of(chain.back()->users(), [&](const llvm::User* user) {
      const auto* reader = llvm::cast<Instruction>(user);
      return reader->getParent() == place->getParent() && !llvm::isa<llvm::PHINode>(reader) &&
             reader->comesBefore(place);
    });
  });
  if (chains.size() < 2 * batch) return;
  for (size_t first = 0; first < chains.size(); first += batch) {
    const auto together = llvm::ArrayRef(chains).drop_front(first).take_front(batch);
    const auto reaches = [&](size_t step) {
      return llvm::any_of(together, [&](const Chain& chain) { return step < chain.size(); });
    };
    for (size_t step = 0; reaches(step); ++step) {
      for (const Chain& chain : together) {
        if (step < chain.size()) chain[step]->moveBefore(place->getIterator());
      }
    }
  }
  for (Instruction* load : llvm::make_filter_range(stretch, llvm::IsaPred<llvm::LoadInst>))
    sink_to_first_use(*load, *place);
}

}  // namespace

void order_chains(llvm::Function& kernel, unsigned batch) {
  for (llvm::BasicBlock& block : kernel) {
    // Moving past a barrier would carry all the factors over it.
    std::vector<std::vector<Instruction*>> stretches(1);
    for (Instruction& instruction : block) {
      if (instruction.mayWriteToMemory()) stretches.emplace_back();
      stretches.back().push_back(&instruction);
    }
    for (const auto& stretch : stretches) order_stretch(stretch, batch);
  }
}

}  // namespace anywarp::cpu
