#include "compiler/target/cpu/vector/patterned_store.h"

#include <llvm/Analysis/VectorUtils.h>

#include <numeric>

namespace anywarp::cpu {
namespace {

using llvm::Value;

// How many elements one wide store may move for each that is wanted.
constexpr int64_t kMaxWaste = 2;
constexpr int64_t kMinMaskedLength = 4;

}  // namespace

PatternedStore::PatternedStore(LaneBuilder& builder, const AccessPattern& pattern)
    : builder_(builder),
      pattern_(pattern),
      may_merge_(pattern.is_private && pattern.may_touch_idle_lanes(builder)) {
  if (llvm::any_of(pattern.places,
                   [&](int64_t place) { return (place - pattern.start()) % pattern.size != 0; }))
    return;
  // Which of the lanes that share a place wins would depend on the mask.
  if (builder.is_masked() && pattern.places.size() != pattern.offsets.size()) return;
  const int64_t span = pattern.span() / pattern.size;
  const int64_t wanted = std::ssize(pattern.places);
  const bool can_store_part = !builder.is_masked() || builder.simd().has_masked_access(pattern.size);
  const bool can_skip_gaps = may_merge_ || builder.simd().has_mask_registers();
  if ((can_skip_gaps && span <= kMaxWaste * wanted) || (can_store_part && span == wanted)) {
    length_ = span;
  } else if (!builder.is_masked() || ((can_store_part || may_merge_) && longest_tile() >= kMinMaskedLength)) {
    length_ = longest_tile();
  }
}

// The greatest length that divides that of each stretch of neighbouring places. Under a mask, it is a power
// of two.
int64_t PatternedStore::longest_tile() const {
  int64_t tile = builder_.is_masked() ? llvm::bit_floor(pattern_.places.size()) : pattern_.places.size();
  for (const auto [index, place] : llvm::enumerate(pattern_.places)) {
    if (index != 0 && place != pattern_.places[index - 1] + pattern_.size)
      tile = std::gcd<int64_t>(tile, index);
  }
  return std::gcd<int64_t>(tile, pattern_.places.size());
}

void PatternedStore::emit(Value* origin, llvm::ArrayRef<Value*> vectors) {
  llvm::SmallVector<int64_t> pieces;
  for (const int64_t place : pattern_.places) {
    if (pieces.empty() || place >= pieces.back() + length_ * pattern_.size) pieces.push_back(place);
  }
  // For each element of each piece, the index in the pattern that has it. Of several, the last wins.
  llvm::SmallVector<int> sources(pieces.size() * length_, llvm::PoisonMaskElem);
  for (const auto [index, offset] : llvm::enumerate(pattern_.offsets)) {
    const int64_t* piece = llvm::upper_bound(pieces, offset) - 1;
    sources[(piece - pieces.begin()) * length_ + (offset - *piece) / pattern_.size] = index;
  }

  LaneBuilder::Values alike;
  for (Value* vector : vectors)
    alike.push_back(builder_.CreateBitCast(vector, builder_.widen(pattern_.type)));
  Value* joined = builder_.concatenate(alike);
  Value* ordered = length_ > 1 ? builder_.CreateShuffleVector(joined, sources) : nullptr;
  for (const auto [index, piece] : llvm::enumerate(pieces)) {
    Value* value =
        length_ == 1 ? builder_.CreateExtractElement(joined, sources[index])
        : pieces.size() == 1
            ? ordered
            : builder_.CreateShuffleVector(ordered, llvm::createSequentialMask(index * length_, length_, 0));
    store_piece(value, builder_.CreatePtrAdd(origin, builder_.getInt64(piece)),
                llvm::ArrayRef(sources).slice(index * length_, length_));
  }
}

void PatternedStore::store_piece(Value* piece, Value* pointer, llvm::ArrayRef<int> sources) {
  const llvm::Align alignment(1);
  if (builder_.is_masked() || llvm::is_contained(sources, llvm::PoisonMaskElem)) {
    llvm::SmallVector<uint32_t> writers;
    for (const int source : sources) writers.push_back(source < 0 ? 0 : 1U << (source % builder_.lanes()));
    Value* mask = any_running(builder_, writers);
    if (!piece->getType()->isVectorTy()) piece = builder_.CreateVectorSplat(1, piece);
    if (!may_merge_ || builder_.simd().has_mask_registers()) {
      builder_.CreateMaskedStore(piece, pointer, alignment, mask);
      return;
    }
    // This is several times faster than a masked store on AMD processors.
    piece =
        builder_.CreateSelect(mask, piece, builder_.CreateAlignedLoad(piece->getType(), pointer, alignment));
  }
  builder_.CreateAlignedStore(piece, pointer, alignment);
}

}  // namespace anywarp::cpu
