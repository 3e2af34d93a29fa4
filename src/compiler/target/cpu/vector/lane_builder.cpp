#include "compiler/target/cpu/vector/lane_builder.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>

namespace anywarp::cpu {
namespace {

using llvm::Value;

constexpr unsigned kResultSlot = 1000;
constexpr unsigned kMaxElementBytes = 16;
constexpr llvm::Align kBufferAlignment = llvm::Align::Constant<64>();

}  // namespace

LaneBuilder::LaneBuilder(llvm::Function& function, unsigned lanes, const SimdUnit& simd)
    : IRBuilder(function.getContext()), function_(function), lanes_(lanes), simd_(simd) {
  // The entry block holds only variables, so that they can be added at any time.
  SetInsertPoint(new_block("variables"));
  llvm::BasicBlock* start = new_block("start");
  CreateBr(start);
  SetInsertPoint(start);
}

llvm::BasicBlock* LaneBuilder::new_block(const llvm::Twine& name) {
  return llvm::BasicBlock::Create(getContext(), name, &function_);
}

llvm::Type* LaneBuilder::widen(llvm::Type* type) {
  if (!type->isStructTy()) return llvm::FixedVectorType::get(type, lanes_);
  llvm::SmallVector<llvm::Type*> members;
  for (llvm::Type* member : type->subtypes()) members.push_back(widen(member));
  return llvm::StructType::get(getContext(), members);
}

Value* LaneBuilder::splat(Value* value) {
  if (!value->getType()->isStructTy()) return CreateVectorSplat(lanes_, value);
  Value* result = llvm::PoisonValue::get(widen(value->getType()));
  for (unsigned member = 0; member < value->getType()->getStructNumElements(); ++member) {
    result = CreateInsertValue(result, splat(CreateExtractValue(value, member)), member);
  }
  return result;
}

// An idle lane can hold poison, which must not spread to the other lanes' bits.
Value* LaneBuilder::to_bits(Value* booleans) { return CreateBitCast(CreateFreeze(booleans), mask_type()); }

Value* LaneBuilder::to_booleans(Value* bits) {
  if (simd_.has_mask_registers()) return CreateBitCast(bits, widen(getInt1Ty()));
  llvm::SmallVector<uint32_t, 32> lane_bits;
  for (unsigned lane = 0; lane < lanes_; ++lane) lane_bits.push_back(1U << lane);
  return CreateIsNotNull(CreateAnd(splat(CreateZExt(bits, getInt32Ty())),
                                   llvm::ConstantDataVector::get(getContext(), lane_bits)));
}

Value* LaneBuilder::blend(Value* bits, Value* chosen, Value* otherwise) {
  if (!chosen->getType()->isStructTy()) return CreateSelect(to_booleans(bits), chosen, otherwise);
  Value* result = chosen;
  for (unsigned member = 0; member < chosen->getType()->getStructNumElements(); ++member) {
    Value* blended = blend(bits, CreateExtractValue(chosen, member), CreateExtractValue(otherwise, member));
    result = CreateInsertValue(result, blended, member);
  }
  return result;
}

llvm::AllocaInst* LaneBuilder::variable(llvm::Type* type, llvm::Constant* initial) {
  llvm::IRBuilder<> entry(function_.getEntryBlock().getTerminator());
  llvm::AllocaInst* slot = entry.CreateAlloca(type);
  // A variable with only one store is the quickest to promote.
  if (initial != nullptr) entry.CreateStore(initial, slot);
  return slot;
}

llvm::AllocaInst* LaneBuilder::buffer(unsigned slot) {
  llvm::AllocaInst*& buffer = buffers_[slot];
  if (buffer == nullptr) {
    llvm::IRBuilder<> entry(function_.getEntryBlock().getTerminator());
    buffer = entry.CreateAlloca(llvm::ArrayType::get(getInt8Ty(), lanes_ * kMaxElementBytes));
    buffer->setAlignment(kBufferAlignment);
  }
  return buffer;
}

Value* LaneBuilder::spill(Value* vector, unsigned slot) {
  CreateAlignedStore(vector, buffer(slot), kBufferAlignment);
  return buffer(slot);
}

llvm::LoadInst* LaneBuilder::read_lane(Value* spilled, llvm::Type* type, Value* lane) {
  return CreateLoad(type, CreateGEP(type, spilled, CreateZExt(lane, getInt64Ty())));
}

Value* LaneBuilder::for_each_lane(llvm::function_ref<Value*(Value*)> body, bool is_hot) {
  const unsigned copies = is_hot && !is_masked() ? std::min(lanes_, 4U) : 1;
  Value* start = is_masked() ? CreateZExt(mask_, getInt32Ty()) : getInt32(0);
  llvm::BasicBlock* before = GetInsertBlock();
  llvm::BasicBlock* loop = new_block("lane");
  CreateBr(loop);
  SetInsertPoint(loop);
  llvm::PHINode* cursor = CreatePHI(getInt32Ty(), 2);
  cursor->addIncoming(start, before);

  Value* result = nullptr;
  for (unsigned copy = 0; copy < copies; ++copy) {
    Value* lane = is_masked() ? CreateBinaryIntrinsic(llvm::Intrinsic::cttz, cursor, getTrue())
                              : CreateNUWAdd(cursor, getInt32(copy));
    result = body(lane);
    if (result != nullptr)
      CreateStore(result, CreateGEP(result->getType(), buffer(kResultSlot), CreateZExt(lane, getInt64Ty())));
  }

  Value* next =
      is_masked() ? CreateAnd(cursor, CreateSub(cursor, getInt32(1))) : CreateAdd(cursor, getInt32(copies));
  cursor->addIncoming(next, GetInsertBlock());
  llvm::BasicBlock* done = new_block("lanes_done");
  CreateCondBr(CreateICmpNE(next, getInt32(is_masked() ? 0 : lanes_)), loop, done);
  SetInsertPoint(done);
  if (result == nullptr) return nullptr;
  return CreateAlignedLoad(widen(result->getType()), buffer(kResultSlot), kBufferAlignment);
}

// Volatile, or LLVM would extract the element from its register, which is slower.
Value* LaneBuilder::reload_lane(Value* spilled, llvm::Type* type, unsigned lane) {
  llvm::LoadInst* element = read_lane(spilled, type, getInt32(lane));
  element->setVolatile(true);
  return element;
}

Value* LaneBuilder::map_all_lanes(Value* inputs, llvm::function_ref<Value*(Value*)> body) {
  Value* spilled = spill(inputs, 0);
  Value* results = nullptr;
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    Value* result = body(reload_lane(spilled, inputs->getType()->getScalarType(), lane));
    if (results == nullptr) results = llvm::PoisonValue::get(widen(result->getType()));
    results = CreateInsertElement(results, result, lane);
  }
  return results;
}

Value* LaneBuilder::permute(Value* vector, Value* sources) {
  const unsigned width = simd_.lanes;
  if (simd_.level == SimdLevel::Basic || lanes_ < width) {
    Value* spilled = spill(vector, 1);
    return map_all_lanes(sources, [&](Value* source) { return read_lane(spilled, getInt32Ty(), source); });
  }
  const auto one_register = [&](Value* whole, unsigned start) {
    return CreateShuffleVector(whole, llvm::createSequentialMask(start, width, 0));
  };
  const llvm::Intrinsic::ID within_register = simd_.level == SimdLevel::Avx2
                                                  ? llvm::Intrinsic::x86_avx2_permd
                                                  : llvm::Intrinsic::x86_avx512_permvar_si_512;
  Values results;
  for (unsigned target = 0; target < lanes_; target += width) {
    Value* indices = one_register(sources, target);
    Value* result = nullptr;
    for (unsigned start = 0; start < lanes_; start += width) {
      Value* moved = CreateIntrinsic(within_register, {}, {one_register(vector, start), indices});
      Value* is_from_here = CreateICmpSGE(indices, llvm::ConstantInt::get(indices->getType(), start));
      result = result == nullptr ? moved : CreateSelect(is_from_here, moved, result);
    }
    results.push_back(result);
  }
  return concatenate(results);
}

Value* LaneBuilder::concatenate(llvm::ArrayRef<Value*> parts) {
  llvm::Type* type = parts.front()->getType();
  if (type->isVectorTy()) return parts.size() == 1 ? parts.front() : llvm::concatenateVectors(*this, parts);
  Value* whole = llvm::PoisonValue::get(llvm::FixedVectorType::get(type, parts.size()));
  for (const auto [index, part] : llvm::enumerate(parts)) whole = CreateInsertElement(whole, part, index);
  return whole;
}

Value* LaneBuilder::in_parts(unsigned parts, llvm::ArrayRef<Value*> vectors,
                             llvm::function_ref<Value*(llvm::ArrayRef<Value*>)> body) {
  if (parts == 1) return body(vectors);
  Values results;
  for (unsigned part = 0; part < parts; ++part) {
    Values operands;
    for (Value* vector : vectors) {
      const unsigned length = llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements() / parts;
      operands.push_back(CreateShuffleVector(vector, llvm::createSequentialMask(part * length, length, 0)));
    }
    results.push_back(body(operands));
  }
  return concatenate(results);
}

void LaneBuilder::branch_usually(Value* condition, llvm::BasicBlock* usual, llvm::BasicBlock* rare) {
  CreateCondBr(CreateFreeze(condition), usual, rare,
               llvm::MDBuilder(getContext()).createLikelyBranchWeights());
}

LaneBuilder::Values LaneBuilder::either(Value* condition, llvm::function_ref<Values()> usual,
                                        llvm::function_ref<Values()> rare) {
  if (condition == getTrue()) return usual();
  llvm::BasicBlock* usual_block = new_block("usual");
  llvm::BasicBlock* rare_block = new_block("rare");
  llvm::BasicBlock* merge = new_block("merge");
  branch_usually(condition, usual_block, rare_block);

  const auto emit_arm = [&](llvm::BasicBlock*& block, llvm::function_ref<Values()> arm) {
    SetInsertPoint(block);
    Values values = arm();
    block = GetInsertBlock();
    CreateBr(merge);
    return values;
  };
  Values merged = emit_arm(usual_block, usual);
  const Values rare_values = emit_arm(rare_block, rare);
  SetInsertPoint(merge);
  for (auto [value, rare_value] : llvm::zip_equal(merged, rare_values)) {
    llvm::PHINode* phi = CreatePHI(value->getType(), 2);
    phi->addIncoming(value, usual_block);
    phi->addIncoming(rare_value, rare_block);
    value = phi;
  }
  return merged;
}

}  // namespace anywarp::cpu
