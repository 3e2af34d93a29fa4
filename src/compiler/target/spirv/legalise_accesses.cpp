#include "compiler/target/spirv/legalise_accesses.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/gpu/launch_record.h"

namespace anywarp::spirv {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;

unsigned bits_of(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSizeInBits(accessed_type(access));
}

// Rewrites one access in terms of the word, or the two, that hold it.
class WordAccess : llvm::IRBuilder<> {
 public:
  explicit WordAccess(Instruction& access)
      : IRBuilder(&access),
        access_(access),
        type_(accessed_type(access)),
        bits_(bits_of(access)),
        address_(address_of(access)) {
    if (bits_ >= 32) return;
    shift_ = CreateShl(CreateAnd(CreateTrunc(address_, getInt32Ty()), 3), 3);
    address_ = CreateAnd(address_, llvm::ConstantInt::getSigned(address_->getType(), -4));
  }

  void load() {
    Value* bits = CreateLoad(getInt32Ty(), word(0), access_.isVolatile());
    if (bits_ == 64) {
      Value* high = CreateZExt(CreateLoad(getInt32Ty(), word(1), access_.isVolatile()), getInt64Ty());
      bits = CreateOr(CreateShl(high, 32), CreateZExt(bits, getInt64Ty()));
    }
    ir::replace(access_, extract(bits));
  }

  void store() {
    Value* value = access_.getOperand(0);
    if (bits_ == 64) {
      Value* bits = CreateBitOrPointerCast(value, getInt64Ty());
      CreateStore(CreateTrunc(bits, getInt32Ty()), word(0), access_.isVolatile());
      CreateStore(CreateTrunc(CreateLShr(bits, 32), getInt32Ty()), word(1), access_.isVolatile());
    } else if (space_of(access_) == ir::Local) {
      CreateStore(insert(CreateLoad(getInt32Ty(), word(0)), value), word(0));
    } else {
      // Other threads may be writing the rest of the word.
      update(AtomicOrdering::Monotonic, [&](Value*) { return value; });
    }
    access_.eraseFromParent();
  }

  void modify(AtomicRMWInst& atomic) {
    ir::replace(atomic, update(atomic.getOrdering(), [&](Value* old) {
                  return llvm::buildAtomicRMWValue(atomic.getOperation(), *this, old, atomic.getValOperand());
                }));
  }

  void swap(llvm::AtomicCmpXchgInst& atomic) {
    Value* found = update(atomic.getSuccessOrdering(), [&](Value* old) {
      return CreateSelect(CreateICmpEQ(old, atomic.getCompareOperand()), atomic.getNewValOperand(), old);
    });
    Value* pair = CreateInsertValue(llvm::PoisonValue::get(atomic.getType()), found, 0);
    ir::replace(atomic, CreateInsertValue(pair, CreateICmpEQ(found, atomic.getCompareOperand()), 1));
  }

 private:
  Value* word(unsigned index) {
    Value* address =
        index == 0 ? address_ : CreateAdd(address_, llvm::ConstantInt::get(address_->getType(), 4));
    return pointer_to(*this, address, space_of(access_));
  }

  llvm::Type* integer() { return type_->isIntegerTy() ? type_ : getIntNTy(bits_); }

  Value* extract(Value* whole) {
    return CreateBitOrPointerCast(
        CreateTrunc(shift_ != nullptr ? CreateLShr(whole, shift_) : whole, integer()), type_);
  }

  Value* insert(Value* whole, Value* part) {
    part = CreateZExt(CreateBitOrPointerCast(part, integer()), whole->getType());
    if (shift_ == nullptr) return part;
    Value* rest =
        CreateAnd(whole, CreateNot(CreateShl(getInt32(llvm::maskTrailingOnes<uint32_t>(bits_)), shift_)));
    return CreateOr(rest, CreateShl(part, shift_));
  }

  // Returns the value that was replaced.
  Value* update(AtomicOrdering ordering, llvm::function_ref<Value*(Value*)> next) {
    const llvm::SyncScope::ID scope = llvm::getAtomicSyncScopeID(&access_).value_or(llvm::SyncScope::System);
    llvm::LoadInst* first = CreateLoad(getIntNTy(std::max(bits_, 32U)), word(0));
    first->setAtomic(AtomicOrdering::Monotonic, scope);
    Value* seen = first;
    ir::repeat_until(*this, seen, [&] {
      Value* expected = seen;
      Value* wanted = insert(expected, next(extract(expected)));
      seen = CreateExtractValue(
          CreateAtomicCmpXchg(word(0), expected, wanted, {}, ordering, AtomicOrdering::Monotonic, scope), 0);
      return CreateICmpEQ(seen, expected);
    });
    return extract(seen);
  }

  Instruction& access_;
  llvm::Type* type_;
  unsigned bits_;
  Value* address_;
  Value* shift_ = nullptr;  // within the word
};

bool is_native(const vulkan::Target& target, const AtomicRMWInst& atomic) {
  if (atomic.getOperation() != AtomicRMWInst::FAdd) {
    return bits_of(atomic) >= 32 && atomic.getType()->isIntegerTy() &&
           atomic.getOperation() <= AtomicRMWInst::UMin && atomic.getOperation() != AtomicRMWInst::Nand;
  }
  const vulkan::FloatTraits& format = bits_of(atomic) == 32 ? target.f32 : target.f64;
  // In PTX too, adding a float to global memory flushes subnormals.
  if (space_of(atomic) == ir::Global)
    return format.adds_to_buffers && (bits_of(atomic) == 32 || format.keeps_subnormals);
  return format.adds_to_shared && format.keeps_subnormals && target.has_shared_views;
}

// Fences stand in for the ordering of a load or store that cannot be atomic.
void make_volatile(Instruction& access) {
  const auto weaken = [](auto& plain, Instruction* fence_before) {
    if (llvm::isStrongerThanMonotonic(plain.getOrdering()))
      llvm::IRBuilder<>(fence_before).CreateFence(plain.getOrdering(), plain.getSyncScopeID());
    plain.setAtomic(AtomicOrdering::NotAtomic);
    plain.setVolatile(true);
  };
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) weaken(*load, load->getNextNode());
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) weaken(*store, store);
}

void legalise(const vulkan::Target& target, Instruction& access) {
  const unsigned space = space_of(access);
  if (auto* atomic = llvm::dyn_cast<AtomicRMWInst>(&access)) {
    if (!is_native(target, *atomic)) WordAccess(access).modify(*atomic);
  } else if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) {
    if (bits_of(access) < 32) WordAccess(access).swap(*swap);
  } else if (bits_of(access) != 32) {
    if (access.isAtomic() && bits_of(access) < 32) make_volatile(access);
    if (space != ir::Local && (space != ir::Shared || target.has_shared_views)) return;
    if (llvm::isa<llvm::LoadInst>(access))
      WordAccess(access).load();
    else
      WordAccess(access).store();
  }
}

// The lock is released inside the loop, where lanes that run in step cannot keep its holder waiting.
void lock_round(Instruction& access) {
  make_volatile(access);
  llvm::IRBuilder<> builder(&access);
  Value* index = builder.CreateAnd(builder.CreateLShr(address_of(access), 4), gpu_abi::kLocks - 1);
  Value* locks = gpu::read_header(builder, &gpu_abi::LaunchHeader::locks);
  Value* lock = pointer_to(builder, builder.CreateAdd(locks, builder.CreateShl(index, 2)), ir::Global);
  const auto set_lock = [&](uint32_t value, AtomicOrdering ordering) {
    return builder.CreateAtomicRMW(AtomicRMWInst::Xchg, lock, builder.getInt32(value), {}, ordering);
  };
  const bool is_load = llvm::isa<llvm::LoadInst>(access);
  ir::Values results = {builder.getInt32(0)};
  if (is_load) results.push_back(llvm::Constant::getNullValue(access.getType()));
  ir::repeat_until(builder, {}, [&] {
    results = ir::when(builder, builder.CreateIsNull(set_lock(1, AtomicOrdering::Acquire)), results, [&] {
      Value* copy = builder.Insert(access.clone());
      ir::Values done = {set_lock(0, AtomicOrdering::Release)};
      if (is_load) done.push_back(copy);
      return done;
    });
    return builder.CreateIsNotNull(results[0]);
  });
  ir::replace(access, is_load ? results[1] : nullptr);
}

}  // namespace

void lock_wide_accesses(Kernel& kernel) {
  expose_addresses(kernel.function);
  for (Instruction* access : ir::instructions_of(kernel.function)) {
    if (is_access(*access) && access->isAtomic() && space_of(*access) == ir::Global && bits_of(*access) > 64)
      lock_round(*access);
  }
}

void legalise_accesses(Kernel& kernel) {
  for (Instruction* access : ir::instructions_of(kernel.function)) {
    if (!is_access(*access) || space_of(*access) != ir::Local) continue;
    if (auto* atomic = llvm::dyn_cast<AtomicRMWInst>(access))
      llvm::lowerAtomicRMWInst(atomic);
    else if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(access))
      llvm::lowerAtomicCmpXchgInst(swap);
  }
  expose_addresses(kernel.function);
  for (Instruction* access : ir::instructions_of(kernel.function)) {
    if (is_access(*access)) legalise(kernel.device, *access);
  }
}

}  // namespace anywarp::spirv
