#include "compiler/target/cpu/vector/join_halves.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"

namespace anywarp::cpu {
namespace {

using llvm::PHINode;
using llvm::Value;

constexpr unsigned kHalfBits = 16;

void join(PHINode& low, PHINode& high) {
  llvm::IRBuilder<> builder(&low);
  llvm::Type* word = builder.getInt32Ty();
  PHINode* whole = builder.CreatePHI(word, low.getNumIncomingValues());
  for (llvm::BasicBlock* from : low.blocks()) {
    builder.SetInsertPoint(from->getTerminator());
    const auto part = [&](const PHINode& phi) {
      return builder.CreateZExt(phi.getIncomingValueForBlock(from), word);
    };
    const int seen = whole->getBasicBlockIndex(from);
    Value* upper = builder.CreateShl(part(high), kHalfBits);
    whole->addIncoming(seen >= 0 ? whole->getIncomingValue(seen) : builder.CreateOr(upper, part(low)), from);
  }
  builder.SetInsertPoint(low.getParent()->getFirstInsertionPt());
  Value* new_low = builder.CreateTrunc(whole, low.getType());
  ir::replace(high, builder.CreateTrunc(builder.CreateLShr(whole, kHalfBits), high.getType()));
  ir::replace(low, new_low);
}

bool join_in(llvm::BasicBlock& block) {
  using namespace llvm::PatternMatch;
  llvm::DenseMap<const Value*, PHINode*> lows;  // by the word that they take a part of
  llvm::SmallVector<std::pair<const Value*, PHINode*>> highs;
  for (PHINode& phi : block.phis()) {
    if (!phi.getType()->isIntegerTy(kHalfBits)) continue;
    for (Value* incoming : phi.incoming_values()) {
      Value* word = nullptr;
      if (!match(incoming, m_Trunc(m_Value(word))) || !word->getType()->isIntegerTy(2 * kHalfBits)) continue;
      if (match(word, m_LShr(m_Value(word), m_SpecificInt(kHalfBits)))) {
        highs.emplace_back(word, &phi);
      } else {
        lows[llvm::cast<llvm::User>(incoming)->getOperand(0)] = &phi;
      }
    }
  }
  llvm::SmallPtrSet<const PHINode*, 16> taken;
  llvm::SmallVector<std::pair<PHINode*, PHINode*>> pairs;
  for (const auto& [word, high] : highs) {
    PHINode* low = lows.lookup(word);
    if (low == nullptr || low == high || taken.contains(low) || taken.contains(high)) continue;
    taken.insert({low, high});
    pairs.emplace_back(low, high);
  }
  for (const auto& [low, high] : pairs) join(*low, *high);
  return !pairs.empty();
}

}  // namespace

void join_halves(llvm::Function& kernel) {
  const llvm::ReversePostOrderTraversal<llvm::Function*> order(&kernel);
  for (bool changed = true; changed;) {
    changed = false;
    for (llvm::BasicBlock* block : order) changed |= join_in(*block);
  }
}

}  // namespace anywarp::cpu
