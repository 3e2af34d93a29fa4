#include "compiler/target/cpu/vector/patterned_load.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

#include <map>
#include <numeric>
#include <set>

namespace anywarp::cpu {
namespace {

using llvm::Value;

// What lies between two bytes that are at most this far apart is in the page of one or the other.
constexpr int64_t kPageBytes = 4096;
constexpr int64_t kMaxScalarBytes = 8;
constexpr int64_t kMinMaskedBytes = 16;
constexpr size_t kMaskedPieceCost = 3;

// `order` indexes the registers' elements, counted through them all.
Value* shuffle_many(LaneBuilder& builder, llvm::ArrayRef<Value*> registers, llvm::ArrayRef<int> order) {
  if (registers.size() == 1) return builder.CreateShuffleVector(registers[0], order);
  if (registers.size() == 2) return builder.CreateShuffleVector(registers[0], registers[1], order);
  const size_t split = llvm::bit_ceil(registers.size()) / 2;
  const int boundary = split * llvm::cast<llvm::FixedVectorType>(registers[0]->getType())->getNumElements();
  llvm::SmallVector<int> low(order.size(), llvm::PoisonMaskElem);
  llvm::SmallVector<int> high = low;
  llvm::SmallVector<int> blend = low;
  for (const auto [index, source] : llvm::enumerate(order)) {
    if (source < 0) continue;
    (source < boundary ? low : high)[index] = source % boundary;
    blend[index] = source < boundary ? index : index + order.size();
  }
  Value* from_low = shuffle_many(builder, registers.take_front(split), low);
  return builder.CreateShuffleVector(from_low, shuffle_many(builder, registers.drop_front(split), high),
                                     blend);
}

LaneBuilder::Values part_even_from_odd(LaneBuilder& builder, llvm::ArrayRef<Value*> rows, unsigned lanes) {
  LaneBuilder::Values parted;
  for (const unsigned parity : {0, 1}) {
    for (size_t row = 0; row < rows.size(); row += 2)
      parted.push_back(
          builder.CreateShuffleVector(rows[row], rows[row + 1], llvm::createStrideMask(parity, 2, lanes)));
  }
  return parted;
}

}  // namespace

PatternedLoad::PatternedLoad(LaneBuilder& builder, const AccessPattern& pattern)
    : builder_(builder),
      pattern_(pattern),
      is_masked_(!pattern.may_touch_idle_lanes(builder)),
      register_bytes_(std::max<int64_t>(builder.simd().lanes * sizeof(uint32_t), pattern.size)) {
  if (pattern.is_plain_vector(builder.lanes())) {
    if (!is_masked_ || builder.simd().has_masked_access(pattern.size)) plan_.emplace();
    return;
  }
  if (!llvm::isPowerOf2_64(pattern.size) || pattern.type->isPointerTy()) return;
  if (find_structures()) return;
  for (int64_t width = std::max(pattern.size, is_masked_ ? kMinMaskedBytes : 1); width <= register_bytes_;
       width *= 2) {
    std::optional<Plan> plan = plan_for(width);
    if (plan && (!plan_ || plan->cost < plan_->cost)) plan_ = std::move(plan);
  }
  // A gather, or a loop over the few lanes that may be running, is then no slower.
  if (plan_ && is_masked_ && plan_->cost > 2 * pattern.offsets.size()) plan_.reset();
}

// Whether each register's worth of lanes reads fields of neighbouring structures, whose size is a power of
// two.
bool PatternedLoad::find_structures() {
  const int64_t lanes = register_bytes_ / pattern_.size;
  if (is_masked_ || pattern_.size < 4 || lanes < 2 || builder_.lanes() < lanes) return false;
  const int64_t stride = pattern_.offsets[1] - pattern_.offsets[0];
  const int64_t members = pattern_.offsets.size() / builder_.lanes();
  const int64_t fields = stride / pattern_.size;
  if (stride % pattern_.size != 0 || fields < 4 || !llvm::isPowerOf2_64(fields) || 2 * members <= fields)
    return false;
  int64_t lowest = 0;
  int64_t highest = 0;
  for (const auto [index, offset] : llvm::enumerate(pattern_.offsets)) {
    if (offset != pattern_.offsets[index - index % lanes] + stride * static_cast<int64_t>(index % lanes))
      return false;
    if (index % builder_.lanes() != 0) continue;
    lowest = std::min(lowest, offset - pattern_.offsets[0]);
    highest = std::max(highest, offset - pattern_.offsets[0]);
  }
  // The last structure must be there to its end.
  const int64_t bytes = highest - lowest + pattern_.size;
  if (bytes > stride || (bytes < stride && !pattern_.is_private)) return false;
  structures_ = {.fields = fields, .lowest = lowest};
  return true;
}

// Each round parts even elements from odd ones, so N fields take N log N shuffles instead of N squared.
LaneBuilder::Values PatternedLoad::emit_structures(Value* origin) {
  const unsigned lanes = register_bytes_ / pattern_.size;
  const unsigned fields = structures_->fields;
  llvm::Type* type = llvm::FixedVectorType::get(pattern_.type, lanes);
  llvm::SmallVector<LaneBuilder::Values> parts(pattern_.offsets.size() / builder_.lanes());
  std::map<int64_t, LaneBuilder::Values> by_start;
  for (unsigned lane = 0; lane < builder_.lanes(); lane += lanes) {
    const int64_t start = pattern_.offsets[lane] + structures_->lowest;
    LaneBuilder::Values& rows = by_start[start];
    if (rows.empty()) {
      for (unsigned row = 0; row < fields; ++row) {
        Value* pointer = builder_.CreatePtrAdd(origin, builder_.getInt64(start + row * register_bytes_));
        rows.push_back(builder_.CreateAlignedLoad(type, pointer, llvm::Align(1)));
      }
      for (unsigned round = 1; round < fields; round *= 2) rows = part_even_from_odd(builder_, rows, lanes);
    }
    for (auto [member, part] : llvm::enumerate(parts))
      part.push_back(rows[(pattern_.offsets[member * builder_.lanes() + lane] - start) / pattern_.size]);
  }
  return llvm::map_to_vector<4>(parts,
                                [&](const LaneBuilder::Values& part) { return builder_.concatenate(part); });
}

// The offsets of pieces that hold all the places, unless a piece would reach where it could fault.
std::optional<llvm::SmallVector<int64_t>> PatternedLoad::cover(int64_t width) const {
  llvm::SmallVector<int64_t> pieces;
  const auto is_far = [](int64_t place, int64_t next) { return next - place > kPageBytes; };
  for (llvm::ArrayRef<int64_t> rest = pattern_.places; !rest.empty();) {
    const size_t count = std::ranges::adjacent_find(rest, is_far) - rest.begin() + 1;
    const llvm::ArrayRef<int64_t> near = rest.take_front(count);
    rest = rest.drop_front(near.size());
    const int64_t last =
        is_masked_ || pattern_.is_private ? near.back() : near.back() + pattern_.size - width;
    if (last < near.front()) return std::nullopt;
    for (const int64_t place : near) {
      if (pieces.empty() || place + pattern_.size > pieces.back() + width)
        pieces.push_back(std::min(place, last));
    }
  }
  return pieces;
}

std::optional<PatternedLoad::Plan> PatternedLoad::plan_for(int64_t width) const {
  const std::optional<llvm::SmallVector<int64_t>> pieces = cover(width);
  if (!pieces) return std::nullopt;
  Plan plan = {.width = width, .unit = std::min(pattern_.size, kMaxScalarBytes), .outputs = {}};
  const size_t lanes = std::min<size_t>(builder_.lanes(), register_bytes_ / pattern_.size);
  for (size_t first = 0; first < pattern_.offsets.size(); first += lanes) {
    Output& output = plan.outputs.emplace_back();
    for (const int64_t offset : llvm::ArrayRef(pattern_.offsets).slice(first, lanes)) {
      const int64_t piece = *llvm::lower_bound(*pieces, offset + pattern_.size - width);
      if (!llvm::is_contained(output.pieces, piece)) output.pieces.push_back(piece);
      output.sources.push_back((llvm::find(output.pieces, piece) - output.pieces.begin()) * width + offset -
                               piece);
      plan.unit = std::gcd(plan.unit, offset - piece);
    }
  }
  if (is_masked_ && !builder_.simd().has_masked_access(plan.unit)) return std::nullopt;
  plan.cost = cost_of(plan);
  return plan;
}

size_t PatternedLoad::cost_of(const Plan& plan) const {
  // Few processors can move bytes or halves across a wide register in one step.
  const size_t shuffle_cost = plan.unit >= 4 || builder_.simd().level == SimdLevel::Basic ? 1 : 4 / plan.unit;
  size_t cost = 0;
  std::set<llvm::SmallVector<int64_t>> packed;
  for (const Output& output : plan.outputs) {
    if (packed.insert(output.pieces).second)
      cost += output.pieces.size() * (is_masked_ ? kMaskedPieceCost : 1);
    const bool is_in_order = llvm::all_of(llvm::seq<int64_t>(output.sources.size()), [&](int64_t lane) {
      return output.sources[lane] == lane * pattern_.size;
    });
    const size_t registers = llvm::divideCeil(output.pieces.size() * plan.width, register_bytes_);
    // A load can fill a register with one word.
    const bool is_broadcast =
        output.pieces.size() == 1 && plan.width == pattern_.size && plan.width >= 4 && !is_masked_;
    if (!is_in_order && !is_broadcast) cost += std::max<size_t>(registers - 1, 1) * shuffle_cost;
  }
  return cost;
}

Value* PatternedLoad::load_piece(Value* origin, int64_t piece) {
  Value*& loaded = loaded_[piece];
  if (loaded != nullptr) return loaded;
  const auto [width, unit] = std::pair(plan_->width, plan_->unit);
  Value* pointer = builder_.CreatePtrAdd(origin, builder_.getInt64(piece));
  llvm::Type* type = llvm::FixedVectorType::get(builder_.getIntNTy(8 * unit), width / unit);
  if (!is_masked_) {
    return loaded = builder_.CreateAlignedLoad(
               width <= kMaxScalarBytes ? builder_.getIntNTy(8 * width) : type, pointer, llvm::Align(1));
  }
  llvm::SmallVector<uint32_t> readers(width / unit);
  for (const auto [index, offset] : llvm::enumerate(pattern_.offsets)) {
    if (offset < piece || offset + pattern_.size > piece + width || (offset - piece) % unit != 0) continue;
    for (int64_t part = 0; part < pattern_.size; part += unit)
      readers[(offset - piece + part) / unit] |= 1U << (index % builder_.lanes());
  }
  return loaded = builder_.CreateMaskedLoad(type, pointer, llvm::Align(1), any_running(builder_, readers),
                                            llvm::Constant::getNullValue(type));
}

// A vector of units, with room for that many pieces.
Value* PatternedLoad::pack(Value* origin, llvm::ArrayRef<int64_t> pieces, size_t room) {
  LaneBuilder::Values parts;
  for (const int64_t piece : pieces) parts.push_back(load_piece(origin, piece));
  parts.resize(room, llvm::PoisonValue::get(parts.front()->getType()));
  return builder_.CreateBitCast(
      builder_.concatenate(parts),
      llvm::FixedVectorType::get(builder_.getIntNTy(8 * plan_->unit), room * plan_->width / plan_->unit));
}

Value* PatternedLoad::emit_output(Value* origin, const Output& output) {
  const size_t room = std::min<size_t>(register_bytes_ / plan_->width, llvm::bit_ceil(output.pieces.size()));
  LaneBuilder::Values registers;
  for (size_t first = 0; first < output.pieces.size(); first += room)
    registers.push_back(pack(origin, llvm::ArrayRef(output.pieces).drop_front(first).take_front(room), room));
  llvm::SmallVector<int> order;
  for (const int source : output.sources) {
    for (int64_t part = 0; part < pattern_.size; part += plan_->unit)
      order.push_back((source + part) / plan_->unit);
  }
  return shuffle_many(builder_, registers, order);
}

LaneBuilder::Values PatternedLoad::emit(Value* origin) {
  if (structures_) return emit_structures(origin);
  llvm::Type* type = builder_.widen(pattern_.type);
  if (plan_->outputs.empty()) {
    Value* pointer = builder_.CreatePtrAdd(origin, builder_.getInt64(pattern_.start()));
    if (!is_masked_) return {builder_.CreateAlignedLoad(type, pointer, llvm::Align(1))};
    return {builder_.CreateMaskedLoad(type, pointer, llvm::Align(1), builder_.to_booleans(builder_.mask()),
                                      llvm::Constant::getNullValue(type))};
  }
  LaneBuilder::Values vectors;
  LaneBuilder::Values parts;
  for (const Output& output : plan_->outputs) {
    parts.push_back(emit_output(origin, output));
    if (parts.size() * output.sources.size() < builder_.lanes()) continue;
    vectors.push_back(builder_.CreateBitCast(builder_.concatenate(parts), type));
    parts.clear();
  }
  return vectors;
}

}  // namespace anywarp::cpu
