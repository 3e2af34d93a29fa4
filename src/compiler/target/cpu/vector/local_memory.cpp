#include "compiler/target/cpu/vector/local_memory.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include <map>

#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/memory_layout.h"
#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Value;

bool is_local_access(const llvm::Instruction& instruction) {
  return is_access(instruction) && space_of(instruction) == ir::Local;
}

unsigned size_of(const llvm::Instruction& access) {
  return access.getDataLayout().getTypeStoreSize(accessed_type(access));
}

// The widest unit in which lanes' local memory can be interleaved, or 0 if a generic pointer needs it in one
// piece.
unsigned interleaving_unit(llvm::Function& kernel) {
  unsigned unit = 1;
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (const auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction)) {
      if (cast->getSrcAddressSpace() == ir::Local || cast->getDestAddressSpace() == ir::Local) return 0;
    }
    if (!is_local_access(instruction)) continue;
    if (is_read_modify_write(instruction)) return 0;
    const unsigned size = size_of(instruction);
    if (!llvm::isPowerOf2_32(size) || llvm::getLoadStoreAlignment(&instruction).value() < size) return 0;
    unit = std::max(unit, size);
  }
  return unit;
}

// Lanes that access the same local address then touch neighbouring host addresses.
void interleave(llvm::Instruction& access, unsigned unit, unsigned lanes, Value* lane_start) {
  llvm::IRBuilder<> builder(&access);
  llvm::Use& pointer = *pointer_operand(access);
  Value* offset = builder.CreatePtrToInt(pointer.get(), builder.getInt32Ty());
  const llvm::Align alignment = std::min(llvm::getLoadStoreAlignment(&access), llvm::Align(unit));
  Value* within = alignment == unit ? builder.getInt32(0) : builder.CreateAnd(offset, unit - 1);
  Value* spread = builder.CreateMul(builder.CreateSub(offset, within), builder.getInt32(lanes));
  pointer.set(builder.CreateIntToPtr(builder.CreateAdd(builder.CreateAdd(lane_start, spread), within),
                                     pointer->getType()));
  llvm::setLoadStoreAlignment(&access, alignment);
}

// The size of the accesses that run most often. An array of small items is often filled by wider ones.
unsigned commonest_size(llvm::Function& kernel, unsigned widest) {
  constexpr unsigned kMaxPieces = 4;
  constexpr unsigned kMaxDepth = 8;
  const llvm::LoopInfo loops((llvm::DominatorTree(kernel)));
  std::map<unsigned, uint64_t, std::greater<>> weights = {{widest, 0}};
  for (const llvm::Instruction& access :
       llvm::make_filter_range(llvm::instructions(kernel), is_local_access)) {
    if (access.isAtomic() || accessed_type(access)->isPointerTy()) return widest;
    if (size_of(access) * kMaxPieces >= widest)
      weights[size_of(access)] += uint64_t{1}
                                  << (3 * std::min(loops.getLoopDepth(access.getParent()), kMaxDepth));
  }
  return llvm::max_element(weights, llvm::less_second())->first;
}

void split_access(llvm::Instruction& access, unsigned unit) {
  llvm::IRBuilder<> builder(&access);
  llvm::IntegerType* whole = builder.getIntNTy(8 * size_of(access));
  llvm::IntegerType* piece = builder.getIntNTy(8 * unit);
  const bool loads = llvm::isa<llvm::LoadInst>(access);
  Value* value =
      loads ? llvm::ConstantInt::get(whole, 0) : builder.CreateBitCast(access.getOperand(0), whole);
  for (unsigned offset = 0; offset < size_of(access); offset += unit) {
    Value* pointer = builder.CreatePtrAdd(pointer_operand(access)->get(), builder.getInt32(offset));
    if (loads) {
      Value* part = builder.CreateAlignedLoad(piece, pointer, llvm::Align(unit), access.isVolatile());
      value = builder.CreateOr(value, builder.CreateShl(builder.CreateZExt(part, whole), 8 * offset));
    } else {
      Value* part = builder.CreateTrunc(builder.CreateLShr(value, 8 * offset), piece);
      builder.CreateAlignedStore(part, pointer, llvm::Align(unit), access.isVolatile());
    }
  }
  ir::replace(access, loads ? builder.CreateBitCast(value, access.getType()) : nullptr);
}

}  // namespace

uint32_t place_local_variables(llvm::IRBuilderBase& builder, Value* group, Value* lane, unsigned lanes) {
  llvm::Function& kernel = *builder.GetInsertBlock()->getParent();
  const FrameLayout frame = lay_out_frame(kernel);
  unsigned unit = interleaving_unit(kernel);
  if (unit != 0 && frame.bytes != 0) unit = commonest_size(kernel, unit);
  for (llvm::Instruction* access : ir::instructions_of(kernel)) {
    if (unit != 0 && is_local_access(*access) && size_of(*access) > unit) split_access(*access, unit);
  }
  Value* lane_start =
      builder.CreateAdd(builder.CreateMul(group, builder.getInt32(lanes * frame.bytes)),
                        builder.CreateMul(lane, builder.getInt32(unit != 0 ? unit : frame.bytes)));
  for (const auto& [variable, offset] : frame.offsets) {
    Value* address = builder.getInt32(offset);
    if (unit == 0) address = builder.CreateAdd(lane_start, address);
    variable->replaceAllUsesWith(builder.CreateIntToPtr(address, variable->getType()));
  }
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    if (unit != 0 && is_local_access(instruction)) interleave(instruction, unit, lanes, lane_start);
  }
  return frame.bytes;
}

}  // namespace anywarp::cpu
