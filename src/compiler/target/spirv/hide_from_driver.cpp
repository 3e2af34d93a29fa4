#include "compiler/target/spirv/hide_from_driver.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/soft_float.h"
#include "compiler/target/gpu/launch_record.h"

namespace anywarp::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

Value* bits_of(llvm::IRBuilderBase& builder, Value* value) {
  return builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits()));
}

Value* hide(llvm::IRBuilderBase& builder, Value* value) {
  Value* bits = bits_of(builder, value);
  Value* zero =
      builder.CreateZExtOrTrunc(gpu::read_header(builder, &gpu_abi::LaunchHeader::zero), bits->getType());
  return builder.CreateBitCast(builder.CreateAdd(bits, zero), value->getType());
}

void hide_operands(Instruction& instruction, llvm::function_ref<bool(const Value*)> wanted) {
  llvm::IRBuilder<> builder(&instruction);
  for (llvm::Use& operand : instruction.operands()) {
    if (!operand->getType()->isIntegerTy(1) && wanted(operand)) operand.set(hide(builder, operand));
  }
}

bool is_flushed(const Kernel& kernel, const llvm::Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  if (bits == 32 && kernel.metadata.flushes_subnormals) return true;
  return bits >= 32 && !(bits == 64 ? kernel.device.f64 : kernel.device.f32).keeps_subnormals;
}

// A negation or a magnitude may flush a subnormal too, which matters unless only arithmetic uses it.
void change_sign_by_bits(Instruction& instruction) {
  using namespace llvm::PatternMatch;
  const bool negates = instruction.getOpcode() == Instruction::FNeg;
  const auto is_arithmetic = [](const llvm::User* user) {
    return float_operation(*llvm::cast<Instruction>(user)) != FloatOperation::None;
  };
  if ((!negates && !match(&instruction, m_FAbs(m_Value()))) ||
      llvm::all_of(instruction.users(), is_arithmetic))
    return;
  llvm::IRBuilder<> builder(&instruction);
  Value* bits = bits_of(builder, instruction.getOperand(0));
  const llvm::APInt sign = llvm::APInt::getSignMask(bits->getType()->getIntegerBitWidth());
  ir::replace(instruction,
              builder.CreateBitCast(negates ? builder.CreateXor(bits, sign) : builder.CreateAnd(bits, ~sign),
                                    instruction.getType()));
}

bool is_tested(const Value& bits, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 3;
  return llvm::any_of(bits.users(), [&](const llvm::User* user) {
    return llvm::isa<llvm::ICmpInst>(user) ||
           (depth < kMaxDepth && user->getType()->isIntegerTy() && is_tested(*user, depth + 1));
  });
}

// A test of a float's bits would become a comparison of floats, which takes a subnormal for zero.
void hide_tested_bits(Instruction& cast) {
  if (!llvm::isa<llvm::BitCastInst>(cast) || !cast.getType()->isIntegerTy() || !is_tested(cast)) return;
  llvm::IRBuilder<> builder(cast.getNextNode());
  Value* hidden = hide(builder, &cast);
  cast.replaceUsesWithIf(hidden, [&](const llvm::Use& use) { return use.getUser() != hidden; });
}

// A division with an operand that the driver finds to be 0 would give 0, or garbage.
void hide_zeros(Instruction& division) {
  if (division.getOpcode() != Instruction::FDiv) return;
  hide_operands(division, [](const Value* operand) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(operand);
    return constant == nullptr || constant->isZero();
  });
}

// These are what the driver would do word by word.
void hide_words(Instruction& instruction) {
  if (instruction.getType()->getScalarSizeInBits() != 64) return;
  if (instruction.isBitwiseLogicOp() || llvm::isa<llvm::ZExtInst>(instruction)) {
    hide_operands(instruction, [](const Value*) { return true; });
  } else if (llvm::isa<llvm::SelectInst>(instruction)) {
    hide_operands(instruction, llvm::IsaPred<llvm::Constant>);
  }
}

// Empty if the branch has a loop, or is far longer than the 8 instructions that the driver counts as short.
llvm::SmallVector<Instruction*> short_branch(llvm::BasicBlock* start, const llvm::BasicBlock* merge,
                                             const Constructs& constructs) {
  constexpr size_t kMaxInstructions = 64;
  llvm::SmallVector<Instruction*> instructions;
  llvm::SmallSetVector<llvm::BasicBlock*, 8> blocks;
  blocks.insert(start);
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i] == merge) continue;
    llvm::append_range(instructions, llvm::make_pointer_range(*blocks[i]));
    if (instructions.size() > kMaxInstructions || constructs.lookup(blocks[i]).latch != nullptr) return {};
    blocks.insert_range(llvm::successors(blocks[i]));
  }
  return instructions;
}

void hide_address(Instruction& load) {
  llvm::IRBuilder<> builder(&load);
  llvm::Use& pointer = *pointer_operand(load);
  Value* zero = builder.CreateAnd(call(builder, Operation::SubgroupLane),
                                  gpu::read_header(builder, &gpu_abi::LaunchHeader::zero));
  Value* address = builder.CreateAdd(address_of(load), builder.CreateZExt(zero, builder.getInt64Ty()));
  pointer.set(builder.CreateIntToPtr(address, pointer->getType()));
}

}  // namespace

void hide_from_driver(Kernel& kernel) {
  for (const auto step : {change_sign_by_bits, hide_tested_bits, hide_zeros}) {
    for (Instruction* instruction : ir::instructions_of(kernel.function)) {
      if (is_flushed(kernel, instruction->getType())) step(*instruction);
    }
  }
  if (!kernel.device.fails_to_join_words) return;
  for (Instruction* instruction : ir::instructions_of(kernel.function)) hide_words(*instruction);
}

void hide_uniform_addresses(const Constructs& constructs, Kernel& kernel) {
  if (!kernel.device.runs_skipped_branches) return;
  expose_addresses(kernel.function);
  llvm::SetVector<Instruction*> loads;
  for (llvm::BasicBlock& block : kernel.function) {
    const Construct construct = constructs.lookup(&block);
    if (construct.merge == nullptr || construct.latch != nullptr) continue;
    for (llvm::BasicBlock* start : llvm::successors(&block)) {
      for (Instruction* instruction : short_branch(start, construct.merge, constructs)) {
        if (llvm::isa<llvm::LoadInst>(instruction) && space_of(*instruction) == ir::Global)
          loads.insert(instruction);
      }
    }
  }
  for (Instruction* load : loads) hide_address(*load);
}

}  // namespace anywarp::spirv
