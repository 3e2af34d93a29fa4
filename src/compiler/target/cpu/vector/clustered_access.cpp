#include "compiler/target/cpu/vector/clustered_access.h"

#include <llvm/Analysis/ValueTracking.h>

namespace anywarp::cpu {
namespace {

using llvm::Value;

llvm::KnownBits known_bits_of(const LaneAddresses& addresses) {
  const auto* index = llvm::dyn_cast<llvm::Instruction>(addresses.index());
  return index != nullptr ? llvm::computeKnownBits(index, index->getDataLayout()) : llvm::KnownBits(64);
}

}  // namespace

bool has_two_values(const LaneAddresses& addresses) {
  const llvm::KnownBits known = known_bits_of(addresses);
  return (~(known.Zero | known.One)).popcount() == 1;
}

// An address that no lane has may be invalid, so the other is then read twice.
Value* load_one_of_two(LaneBuilder& builder, LaneAddresses addresses, llvm::Type* type) {
  const llvm::KnownBits known = known_bits_of(addresses);
  Value* low = builder.getInt(known.getMinValue());
  Value* high = builder.getInt(known.getMaxValue());
  Value* is_high = builder.CreateICmpNE(addresses.indices(), builder.splat(low));
  Value* high_lanes = builder.CreateAnd(builder.to_bits(is_high), builder.mask());
  const auto load = [&](Value* index) {
    return builder.splat(builder.CreateAlignedLoad(type, addresses.pointers_for(index), llvm::Align(1)));
  };
  Value* for_high = load(builder.CreateSelect(builder.CreateIsNull(high_lanes), low, high));
  Value* for_low = load(builder.CreateSelect(builder.CreateICmpEQ(high_lanes, builder.mask()), high, low));
  return builder.CreateSelect(is_high, for_high, for_low);
}

bool may_have_clusters(const LaneBuilder& builder, const LaneAddresses& addresses, int64_t size) {
  return builder.simd().has_masked_access(size) && size % addresses.scale() == 0;
}

Value* access_clusters(LaneBuilder& builder, LaneAddresses addresses, llvm::Type* type, Value* stored,
                       llvm::function_ref<Value*()> for_rest) {
  Value* indices = builder.CreateFreeze(addresses.indices());
  llvm::Type* index_type = indices->getType()->getScalarType();
  const uint64_t size = builder.function().getDataLayout().getTypeStoreSize(type);
  Value* steps = builder.CreateMul(builder.CreateStepVector(indices->getType()),
                                   llvm::ConstantInt::get(indices->getType(), size / addresses.scale()));
  Value* starts = builder.CreateSub(indices, steps);
  Value* spilled = builder.spill(starts, 0);

  // The sets of the lowest lane and of the highest, which may be the same.
  Value* rest = builder.mask();
  Value* loaded = llvm::Constant::getNullValue(builder.widen(type));
  const auto lane_by = [&](llvm::Intrinsic::ID count) {
    return builder.CreateZExt(builder.CreateBinaryIntrinsic(count, builder.mask(), builder.getTrue()),
                              builder.getInt32Ty());
  };
  for (Value* lane : {lane_by(llvm::Intrinsic::cttz),
                      builder.CreateXor(lane_by(llvm::Intrinsic::ctlz), builder.lanes() - 1)}) {
    Value* start = builder.read_lane(spilled, index_type, lane);
    Value* lanes =
        builder.CreateAnd(builder.to_bits(builder.CreateICmpEQ(starts, builder.splat(start))), rest);
    lanes = builder.CreateSelect(addresses.stays_in_range(start, (builder.lanes() - 1) * size), lanes,
                                 builder.no_lanes());
    Value* pointer = addresses.pointers_for(start);
    if (stored != nullptr) {
      builder.CreateMaskedStore(stored, pointer, llvm::Align(1), builder.to_booleans(lanes));
    } else {
      loaded = builder.CreateMaskedLoad(loaded->getType(), pointer, llvm::Align(1),
                                        builder.to_booleans(lanes), loaded);
    }
    rest = builder.CreateXor(rest, lanes);
  }

  const auto results = [&](Value* vector) {
    return stored != nullptr ? LaneBuilder::Values() : LaneBuilder::Values{vector};
  };
  const LaneBuilder::Values merged = builder.either(
      builder.CreateIsNull(rest), [&] { return results(loaded); },
      [&] {
        Value* mask = builder.is_masked() ? builder.mask() : nullptr;
        builder.set_mask(rest);
        Value* others = for_rest();
        builder.set_mask(mask);
        return results(stored != nullptr ? nullptr : builder.blend(rest, others, loaded));
      });
  return merged.empty() ? nullptr : merged.front();
}

}  // namespace anywarp::cpu
