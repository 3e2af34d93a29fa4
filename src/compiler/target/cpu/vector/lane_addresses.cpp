#include "compiler/target/cpu/vector/lane_addresses.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/block_context.h"
#include "compiler/target/cpu/vector/group_layout.h"

namespace anywarp::cpu {

using llvm::Value;

SpaceBases::SpaceBases(LaneBuilder& builder) {
  Value* context = builder.function().getArg(Context);
  for (const unsigned space : {ir::Shared, ir::Constant, ir::Parameter}) {
    bases_[space] = read_space_base(builder, context, space);
  }
  bases_[ir::Local] = read_local_base(builder, context);
}

Value* SpaceBases::displaced(LaneBuilder& builder, unsigned space, int64_t offset) const {
  Value* base = of(space);
  return base != nullptr ? builder.CreateAdd(base, builder.getInt64(offset)) : builder.getInt64(offset);
}

LaneReader::LaneReader(LaneBuilder& builder, LaneValues& values, Value* value, unsigned slot)
    : builder_(builder), values_(values), value_(value) {
  const Certainty certainty = values.shape(value).certainty;
  if (certainty > Certainty::Likely) spilled_ = builder.spill(values.recompute(value), slot);
}

Value* LaneReader::at(Value* lane) const {
  return spilled_ != nullptr ? builder_.read_lane(spilled_, value_->getType(), lane)
                             : values_.recompute_lane(value_, lane);
}

OperandReaders::OperandReaders(LaneBuilder& builder, LaneValues& values,
                               llvm::User::const_op_range operands) {
  for (const llvm::Use& operand : operands)
    readers_.emplace_back(builder, values, operand, operand.getOperandNo());
}

LaneBuilder::Values OperandReaders::at(Value* lane) const {
  LaneBuilder::Values operands;
  for (const LaneReader& reader : readers_) operands.push_back(reader.at(lane));
  return operands;
}

LaneAddresses::LaneAddresses(LaneBuilder& builder, LaneValues& values, const SpaceBases& bases,
                             const llvm::Instruction& access)
    : LaneAddresses(
          builder, values, split_displacement(address_of(access)).root,
          bases.displaced(builder, space_of(access), split_displacement(address_of(access)).displacement)) {}

LaneAddresses::LaneAddresses(LaneBuilder& builder, LaneValues& values, Value* root, Value* start)
    : builder_(builder), values_(values), start_(start), index_(root) {
  if (root->getType()->isIntegerTy(64) && values.shape(root).certainty > Certainty::Likely)
    peel_uniform_terms();
}

void LaneAddresses::peel_uniform_terms() {
  using namespace llvm::PatternMatch;
  constexpr uint64_t kMaxFactor = 256;
  constexpr unsigned kMaxTerms = 16;
  for (unsigned terms = 0; terms < kMaxTerms; ++terms) {
    Value* left = nullptr;
    Value* right = nullptr;
    uint64_t constant = 0;
    if (match(index_, m_Add(m_Value(left), m_Value(right)))) {
      if (values_.shape(left).is_uniform()) std::swap(left, right);
      if (!values_.shape(right).is_uniform()) return;
      start_ =
          builder_.CreateAdd(start_, builder_.CreateMul(values_.first(right), builder_.getInt64(scale_)));
    } else if (scale_ == 1 && match(index_, m_Shl(m_Value(left), m_ConstantInt(constant))) && constant <= 8) {
      scale_ <<= constant;
    } else if (scale_ == 1 && match(index_, m_Mul(m_Value(left), m_ConstantInt(constant))) &&
               constant <= kMaxFactor) {
      scale_ = constant;
    } else {
      if (match(index_, m_ZExtOrSExt(m_Value(left))) && left->getType()->isIntegerTy(32)) {
        is_unsigned_ = llvm::isa<llvm::ZExtInst>(index_);
        index_ = left;
      }
      return;
    }
    index_ = left;
  }
}

Value* LaneAddresses::pointers_for(Value* indices) {
  Value* start = start_;
  // Hardware extends indices by their sign, so unsigned ones are counted from the middle of their range.
  if (is_unsigned_) {
    constexpr uint64_t kMiddle = uint64_t{1} << 31;
    indices = builder_.CreateXor(indices, kMiddle);
    start = builder_.CreateAdd(start, builder_.getInt64(kMiddle * scale_));
  }
  return builder_.CreateGEP(llvm::ArrayType::get(builder_.getInt8Ty(), scale_),
                            builder_.CreateIntToPtr(start, builder_.getPtrTy()), indices);
}

Value* LaneAddresses::stays_in_range(Value* index, uint64_t bytes) {
  Value* last = builder_.CreateAdd(index, llvm::ConstantInt::get(index->getType(), bytes / scale_));
  return is_unsigned_ ? builder_.CreateICmpULE(index, last) : builder_.CreateICmpSLE(index, last);
}

Value* LaneAddresses::for_each(llvm::function_ref<Value*(Value*, Value*)> body, bool is_hot) {
  const LaneReader index(builder_, values_, index_, 0);
  return builder_.for_each_lane([&](Value* lane) { return body(lane, pointers_for(index.at(lane))); },
                                is_hot);
}

}  // namespace anywarp::cpu
