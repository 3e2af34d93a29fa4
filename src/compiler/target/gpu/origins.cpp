#include "compiler/target/gpu/origins.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::gpu {
namespace {

using llvm::Instruction;

constexpr unsigned kTagged = Origins::Shared | Origins::Local;

bool can_hold_address(const llvm::Value& value) {
  const llvm::Type* type = value.getType();
  return type->isIntegerTy(64) || (type->isPointerTy() && type->getPointerAddressSpace() <= ir::Global);
}

// One term of a sum that is a shared or local address makes the other an offset.
unsigned sum_of(unsigned one, unsigned other) {
  if (one == 0 || other == 0) return 0;
  const unsigned both = one | other;
  const bool has_base = (one & ~kTagged) == 0 || (other & ~kTagged) == 0;
  return has_base && (both & Origins::Mixed) == 0 ? both & kTagged : both;
}

bool is_harmless(const llvm::Use& use) {
  auto& user = *llvm::cast<Instruction>(use.getUser());
  return pointer_operand(user) == &use || llvm::isa<llvm::ICmpInst, llvm::AddrSpaceCastInst>(user) ||
         ir::called_intrinsic(user) == ir::Intrinsic::IsInSpace;
}

}  // namespace

Origins::Origins(llvm::Function& kernel) {
  const llvm::ReversePostOrderTraversal<const llvm::Function*> order(&kernel);
  for (bool changed = true; changed;) {
    changed = false;
    for (const llvm::BasicBlock* block : order) {
      for (const Instruction& instruction : *block) {
        if (!can_hold_address(instruction)) continue;
        const unsigned bits = bits_of(&instruction) | derive(instruction);
        changed |= std::exchange(bits_[&instruction], bits) != bits;
      }
    }
  }
  for (const auto [value, bits] : bits_) {
    for (const llvm::Use& use : value->uses()) {
      if (!is_harmless(use)) escaped_ |= bits & kTagged & ~bits_.lookup(use.getUser());
    }
  }
}

unsigned Origins::spaces_of(const llvm::Value* value) const {
  const unsigned spaces = (bits_of(value) & (Plain | kTagged)) | (is_untraced(value) ? Plain | escaped_ : 0);
  return spaces != 0 ? spaces : Plain;
}

unsigned Origins::bits_of(const llvm::Value* value) const {
  return llvm::isa<Instruction>(value) && can_hold_address(*value) ? bits_.lookup(value) : Plain;
}

unsigned Origins::derive(const Instruction& instruction) const {
  const auto operand = [&](unsigned index) { return bits_of(instruction.getOperand(index)); };
  const auto* constant =
      llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  unsigned all = 0;
  for (const llvm::Value* input : instruction.operand_values())
    all |= can_hold_address(*input) ? bits_of(input) : 0;
  switch (instruction.getOpcode()) {
    case Instruction::AddrSpaceCast: {
      const unsigned from = llvm::cast<llvm::AddrSpaceCastInst>(instruction).getSrcAddressSpace();
      return from == ir::Shared ? Shared : from == ir::Local ? Local : operand(0);
    }
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::GetElementPtr:
    case Instruction::Freeze: return operand(0);
    case Instruction::PHI:
    case Instruction::Select: return all;
    case Instruction::Add:
    case Instruction::Or: return sum_of(operand(0), operand(1));
    case Instruction::Load: return space_of(instruction) == ir::Parameter ? Plain : Loaded;
    case Instruction::Sub:
      if ((operand(1) & ~Plain) == 0) return operand(0);
      break;
    case Instruction::And:
      if (constant != nullptr && constant->getValue().countl_one() >= 32) return operand(0);
      if (constant != nullptr && constant->getValue().countl_zero() >= 32) return Plain;
      break;
    case Instruction::Shl:
      if (constant != nullptr && constant->getZExtValue() >= 32) return Loaded;
      [[fallthrough]];
    case Instruction::Mul:
      if (constant != nullptr && (all & kTagged) == 0 && constant->getSExtValue() > 1) return Plain;
      break;
    default:
      if (!instruction.isBinaryOp() && !llvm::isa<llvm::CallInst>(instruction)) return Loaded;
  }
  return (all & ~Plain) == 0 ? Plain : Mixed;
}

}  // namespace anywarp::gpu
