#include "compiler/target/cpu/vector/patterned_access.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/target/cpu/accesses.h"
#include "contract/cpu_abi.h"

namespace anywarp::cpu {
namespace {

using llvm::Value;

constexpr uint64_t kMaxSpreadBytes = uint64_t{1} << 28;
// How many elements a covering access may move for each one that is wanted.
constexpr size_t kMaxLoadWaste = 4;
constexpr size_t kMaxStoreWaste = 2;
constexpr size_t kFewBroadcasts = 4;

}  // namespace

PatternedAccess::PatternedAccess(LaneBuilder& builder, const AccessRun& run, const LaneShape& shape)
    : builder_(builder),
      run_(run),
      type_(llvm::getLoadStoreType(run.members.front())),
      size_(run.members.front()->getDataLayout().getTypeStoreSize(type_)),
      is_private_(is_private_to_worker(space_of(*run.members.front()))) {
  if (shape.is_varying() || shape.spread() > kMaxSpreadBytes) return;
  start_ = shape.lowest() + std::ranges::min(run.displacements);
  for (const int64_t displacement : run.displacements) {
    for (unsigned lane = 0; lane < builder.lanes(); ++lane) {
      const int64_t bytes = displacement + shape.offset(lane) - start_;
      if (bytes % size_ != 0) return;
      positions_.push_back(bytes / size_);
    }
  }
  span_ = std::ranges::max(positions_) + 1;
  distinct_ = llvm::DenseSet<int>(positions_.begin(), positions_.end()).size();
  method_ = choose_method();
}

// One lane at least is running, and the slack round private memory covers the others.
bool PatternedAccess::may_load_idle_lanes() const {
  return !builder_.is_masked() || distinct_ == 1 || (is_private_ && span_ * size_ <= cpu_abi::kSharedSlack);
}

PatternedAccess::Method PatternedAccess::choose_method() const {
  const bool is_one_to_one = distinct_ == positions_.size();
  const bool can_mask = is_one_to_one && builder_.simd().has_masked_access(size_);
  if (run_.loads()) {
    if (may_load_idle_lanes() && !is_one_to_one && distinct_ <= kFewBroadcasts) return Method::Separate;
    if (span_ <= kMaxLoadWaste * distinct_ && (may_load_idle_lanes() || can_mask)) return Method::Covering;
    return may_load_idle_lanes() ? Method::Separate : Method::None;
  }
  const bool can_merge = is_private_ && may_load_idle_lanes() && span_ <= kMaxStoreWaste * distinct_;
  if (!builder_.is_masked()) return span_ == distinct_ || can_merge ? Method::Covering : Method::Separate;
  return (can_merge && is_one_to_one) || (can_mask && span_ == distinct_) ? Method::Covering : Method::None;
}

Value* PatternedAccess::pointer_to(Value* origin, int64_t position) {
  return builder_.CreatePtrAdd(origin, builder_.getInt64(start_ + position * size_));
}

// For each position, the index in positions_ that has it, or -1. Of several, the last lane wins.
llvm::SmallVector<int> PatternedAccess::sources() const {
  llvm::SmallVector<int> sources(span_, llvm::PoisonMaskElem);
  for (const auto [index, position] : llvm::enumerate(positions_)) sources[position] = index;
  return sources;
}

Value* PatternedAccess::covering_mask() {
  llvm::SmallVector<uint32_t> lane_bits;
  for (const int source : sources()) lane_bits.push_back(source < 0 ? 0 : 1U << (source % builder_.lanes()));
  if (span_ == builder_.lanes() && span_ == distinct_ && llvm::is_sorted(lane_bits)) {
    return builder_.to_booleans(builder_.mask());
  }
  Value* mask =
      builder_.CreateVectorSplat(span_, builder_.CreateZExt(builder_.mask(), builder_.getInt32Ty()));
  return builder_.CreateIsNotNull(
      builder_.CreateAnd(mask, llvm::ConstantDataVector::get(builder_.getContext(), lane_bits)));
}

LaneBuilder::Values PatternedAccess::load(Value* origin) {
  const llvm::Align alignment(1);
  Value* covering = nullptr;
  if (method_ == Method::Covering) {
    Value* pointer = pointer_to(origin, 0);
    covering = may_load_idle_lanes()
                   ? static_cast<Value*>(builder_.CreateAlignedLoad(covering_type(), pointer, alignment))
                   : builder_.CreateMaskedLoad(covering_type(), pointer, alignment, covering_mask(),
                                               llvm::Constant::getNullValue(covering_type()));
  }
  const auto load_separately = [&](llvm::ArrayRef<int> positions) -> Value* {
    llvm::SmallDenseMap<int, Value*, 32> elements;
    for (const int position : positions) {
      Value*& element = elements[position];
      if (element == nullptr)
        element = builder_.CreateAlignedLoad(type_, pointer_to(origin, position), alignment);
    }
    if (elements.size() == 1) return builder_.splat(elements.begin()->second);
    Value* vector = llvm::PoisonValue::get(builder_.widen(type_));
    for (const auto [lane, position] : llvm::enumerate(positions)) {
      vector = builder_.CreateInsertElement(vector, elements[position], lane);
    }
    return vector;
  };

  LaneBuilder::Values vectors;
  for (const auto [index, member] : llvm::enumerate(run_.members)) {
    const auto positions = llvm::ArrayRef(positions_).slice(index * builder_.lanes(), builder_.lanes());
    Value* vector =
        covering != nullptr ? builder_.CreateShuffleVector(covering, positions) : load_separately(positions);
    vectors.push_back(builder_.CreateBitCast(vector, builder_.widen(member->getType())));
  }
  return vectors;
}

void PatternedAccess::store(Value* origin, llvm::ArrayRef<Value*> vectors) {
  const llvm::Align alignment(1);
  if (method_ == Method::Separate) {
    for (unsigned lane = 0; lane < builder_.lanes(); ++lane) {
      for (const auto [index, vector] : llvm::enumerate(vectors)) {
        builder_.CreateAlignedStore(builder_.CreateExtractElement(vector, lane),
                                    pointer_to(origin, positions_[index * builder_.lanes() + lane]),
                                    alignment);
      }
    }
    return;
  }

  LaneBuilder::Values alike;
  for (Value* vector : vectors) alike.push_back(builder_.CreateBitCast(vector, builder_.widen(type_)));
  Value* joined = alike.size() == 1 ? alike.front() : llvm::concatenateVectors(builder_, alike);
  Value* covering = builder_.CreateShuffleVector(joined, sources());
  Value* pointer = pointer_to(origin, 0);
  if (builder_.is_masked() || span_ != distinct_) {
    if (!is_private_ || !may_load_idle_lanes() || builder_.simd().has_mask_registers()) {
      builder_.CreateMaskedStore(covering, pointer, alignment, covering_mask());
      return;
    }
    // This is several times faster than a masked store on AMD processors.
    Value* old = builder_.CreateAlignedLoad(covering_type(), pointer, alignment);
    covering = builder_.CreateSelect(covering_mask(), covering, old);
  }
  builder_.CreateAlignedStore(covering, pointer, alignment);
}

}  // namespace anywarp::cpu
