// Moves, addresses, loads, stores, atomics and fences.

#include "compiler/lower/float_formats.h"

namespace anywarp::lower {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

// A device function's parameters are in local memory.
ir::AddressSpace accessed_space(const Emitter& e) {
  const ir::AddressSpace space = address_space_of(e.instruction().space);
  const bool in_function = !e.routine().source.is_kernel && !e.has(Modifier::EntryParameter);
  return space == ir::Parameter && in_function ? ir::Local : space;
}

ir::AddressSpace space_of(const Value* pointer) {
  return static_cast<ir::AddressSpace>(pointer->getType()->getPointerAddressSpace());
}

Value* pointer_for(Emitter& e, const Operand& address, uint64_t displacement = 0) {
  return pointer_in(e, accessed_space(e), address, displacement);
}

uint64_t element_bytes(const Emitter& e) { return bits_of(e.type()) / 8; }

// PTX requires a vector to be aligned as a whole.
llvm::Align alignment_of(const Emitter& e, size_t element) {
  return llvm::commonAlignment(llvm::Align(element_bytes(e) * e.instruction().vector_size),
                               element * element_bytes(e));
}

template <typename Access>
Access& as_element(const Emitter& e, Access* access, size_t element) {
  e.note_part(access, element * element_bytes(e), e.instruction().vector_size * element_bytes(e));
  return *access;
}

// A cluster is one block here, but the wider scope is always safe.
llvm::SyncScope::ID scope_of(Emitter& e) {
  if (e.has(Modifier::Sys)) return llvm::SyncScope::System;
  return e.getContext().getOrInsertSyncScopeID(e.has(Modifier::Cta) ? ir::kBlockScope : ir::kDeviceScope);
}

AtomicOrdering ordering_of(const Emitter& e, AtomicOrdering otherwise) {
  if (e.has(Modifier::Relaxed)) return AtomicOrdering::Monotonic;
  if (e.has(Modifier::Acquire)) return AtomicOrdering::Acquire;
  if (e.has(Modifier::Release)) return AtomicOrdering::Release;
  if (e.has(Modifier::AcqRel)) return AtomicOrdering::AcquireRelease;
  return e.has(Modifier::Sc) ? AtomicOrdering::SequentiallyConsistent : otherwise;
}

template <typename Access>
void set_semantics(Emitter& e, Access& access) {
  access.setVolatile(e.has(Modifier::Volatile) || e.has(Modifier::Mmio) || e.has(Modifier::Cv));
  const AtomicOrdering ordering = ordering_of(e, AtomicOrdering::NotAtomic);
  if (ordering == AtomicOrdering::NotAtomic) return;
  access.setAtomic(ordering, scope_of(e));
}

bool is_read_only(ir::AddressSpace space) { return space == ir::Constant || space == ir::Parameter; }

Value* writable_pointer(Emitter& e, const Operand& address, uint64_t displacement = 0) {
  Value* pointer = pointer_for(e, address, displacement);
  if (is_read_only(space_of(pointer))) e.reject(ErrorKind::InvalidInput, "this memory is read-only");
  return pointer;
}

AtomicRMWInst::BinOp atomic_operation(const Emitter& e) {
  if (e.has(Modifier::Add)) return is_float(e.type()) ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
  if (e.has(Modifier::Min)) return is_signed(e.type()) ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
  if (e.has(Modifier::Max)) return is_signed(e.type()) ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
  if (e.has(Modifier::And)) return AtomicRMWInst::And;
  if (e.has(Modifier::Or)) return AtomicRMWInst::Or;
  if (e.has(Modifier::Xor)) return AtomicRMWInst::Xor;
  if (e.has(Modifier::Inc)) return AtomicRMWInst::UIncWrap;
  return e.has(Modifier::Dec) ? AtomicRMWInst::UDecWrap : AtomicRMWInst::Xchg;
}

// Returns the value that memory held.
Value* compare_and_swap(Emitter& e, Value* pointer, Value* expected, Value* replacement) {
  const AtomicOrdering ordering = ordering_of(e, AtomicOrdering::Monotonic);
  Value* outcome =
      e.CreateAtomicCmpXchg(pointer, expected, replacement, alignment_of(e, 0), ordering,
                            llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope_of(e));
  return e.CreateExtractValue(outcome, 0);
}

Value* add_short_floats(Emitter& e, Value* a, Value* b) {
  const Type type = element_of(e.type());
  llvm::SmallVector<Value*, 2> sums;
  for (unsigned i = 0; i < element_count(e.type()); ++i) {
    Value* first = widen(e, extract_element(e, a, e.type(), i), type);
    Value* sum = e.CreateFAdd(first, widen(e, extract_element(e, b, e.type(), i), type));
    sums.push_back(narrow(e, sum, type, RoundingMode::Nearest));
  }
  return join_elements(e, sums);
}

// The first attempt guesses that memory holds zero.
Value* add_short_floats_atomically(Emitter& e, Value* pointer, Value* addend) {
  llvm::BasicBlock* before = e.GetInsertBlock();
  llvm::BasicBlock* attempt = e.insert_block();
  e.CreateBr(attempt);
  e.SetInsertPoint(attempt);
  llvm::PHINode* expected = e.CreatePHI(addend->getType(), 2);
  Value* found = compare_and_swap(e, pointer, expected, add_short_floats(e, expected, addend));
  expected->addIncoming(e.constant_like(addend, 0), before);
  expected->addIncoming(found, attempt);
  e.leave_if(e.CreateICmpNE(found, expected), attempt);
  return found;
}

// The address is operand `first`, and the value follows it.
Value* update_atomically(Emitter& e, size_t first) {
  Value* pointer = writable_pointer(e, e.operand(first));
  Value* value = e.read(first + 1);
  if (is_short_float(e.type())) return add_short_floats_atomically(e, pointer, value);
  return e.CreateAtomicRMW(atomic_operation(e), pointer, value, alignment_of(e, 0),
                           ordering_of(e, AtomicOrdering::Monotonic), scope_of(e));
}

void write_elements(Emitter& e, llvm::ArrayRef<Value*> values) {
  for (const auto& [destination, value] : llvm::zip(e.elements(0), values)) e.write(destination, value);
}

// PTX promises only that each element is indivisible, but GPUs move up to 16 bytes at once, and CUB's scans
// rely on that to pass a value with its status.
bool is_indivisible_vector(const Emitter& e) {
  const bool is_watched = e.has(Modifier::Volatile) || e.has(Modifier::Cv) ||
                          ordering_of(e, AtomicOrdering::NotAtomic) != AtomicOrdering::NotAtomic;
  const ir::AddressSpace space = accessed_space(e);
  const bool has_parts = e.instruction().vector_size > 1 || e.type() == Type::B128;
  return is_watched && (space == ir::Global || space == ir::Generic) && has_parts &&
         element_bytes(e) * e.instruction().vector_size <= 16;
}

template <typename Access>
void make_indivisible(Emitter& e, Access& access) {
  set_semantics(e, access);
  if (!access.isAtomic()) access.setAtomic(AtomicOrdering::Monotonic);
}

llvm::Type* whole_vector_type(Emitter& e) {
  return e.getIntNTy(bits_of(e.type()) * e.instruction().vector_size);
}

void load_whole_vector(Emitter& e) {
  llvm::LoadInst* whole =
      e.CreateAlignedLoad(whole_vector_type(e), pointer_for(e, e.operand(1)), alignment_of(e, 0));
  make_indivisible(e, *whole);
  llvm::SmallVector<Value*, 4> values;
  for (const auto& [i, destination] : llvm::enumerate(e.elements(0))) {
    Value* bits = e.CreateTrunc(e.CreateLShr(whole, i * bits_of(e.type())), e.getIntNTy(bits_of(e.type())));
    values.push_back(e.CreateBitCast(bits, e.natural_type(destination)));
  }
  write_elements(e, values);
}

void store_whole_vector(Emitter& e) {
  Value* whole = llvm::Constant::getNullValue(whole_vector_type(e));
  for (const auto& [i, source] : llvm::enumerate(e.elements(1))) {
    Value* bits = e.CreateBitCast(e.read_as(source, e.natural_type(source)), e.getIntNTy(bits_of(e.type())));
    whole = e.CreateOr(e.CreateShl(e.CreateZExt(bits, whole->getType()), i * bits_of(e.type())), whole);
  }
  make_indivisible(e, *e.CreateAlignedStore(whole, writable_pointer(e, e.operand(0)), alignment_of(e, 0)));
}

}  // namespace

Value* pointer_in(Emitter& e, ir::AddressSpace space, const Operand& address, uint64_t displacement) {
  const Operand& base = address.elements[0];
  const uint64_t offset = address.value + displacement;
  if (base.kind != Operand::Kind::Variable) return e.to_pointer(e.read(base), space, offset);
  Value* variable = e.pointer_to(*base.variable);
  if (!base.elements.empty()) return e.to_pointer(e.read(base), space_of(variable), offset);
  if (offset == 0) return variable;
  // An alloca whose address never becomes an integer can be turned into registers.
  if (space_of(variable) == ir::Local) return e.CreatePtrAdd(variable, e.getInt32(offset));
  return e.to_pointer(e.to_integer(variable), space_of(variable), offset);
}

Value* shared_offset(Emitter& e, const Operand& address) {
  Value* pointer = pointer_for(e, address);
  if (space_of(pointer) != ir::Generic && space_of(pointer) != ir::Shared) {
    e.reject(ErrorKind::InvalidInput, "the address is not in shared memory");
  }
  return e.to_integer(e.CreateAddrSpaceCast(pointer, e.getPtrTy(ir::Shared)));
}

void lower_mov(Emitter& e) {
  llvm::SmallVector<Value*, 4> values;
  for (const auto& [destination, source] : llvm::zip(e.elements(0), e.elements(1))) {
    values.push_back(e.read_as(source, e.natural_type(destination)));
  }
  write_elements(e, values);
}

void lower_pack(Emitter& e) {
  llvm::SmallVector<Value*, 4> parts;
  for (const Operand& part : e.elements(1)) parts.push_back(e.read(part));
  e.write(0, join_elements(e, parts));
}

void lower_unpack(Emitter& e) {
  Value* whole = e.read(1);
  for (const auto& [i, part] : llvm::enumerate(e.elements(0))) {
    if (part.kind == Operand::Kind::Sink) continue;
    e.write(part, i == 0 ? whole : e.CreateLShr(whole, i * bits_of(part.type)));
  }
}

void lower_cvta(Emitter& e) {
  const Operand& source = e.operand(1);
  ir::AddressSpace from = address_space_of(e.instruction().space);
  ir::AddressSpace to = ir::Generic;
  if (e.has(Modifier::To)) {
    std::swap(from, to);
  } else if (source.kind == Operand::Kind::Variable) {
    from = space_of(e.pointer_to(*source.variable));
  }
  e.write(0, e.to_integer(e.CreateAddrSpaceCast(e.to_pointer(e.read(source), from), e.getPtrTy(to))));
}

void lower_isspacep(Emitter& e) {
  e.write(0,
          e.call(ir::Intrinsic::IsInSpace, {e.read(1), e.getInt32(address_space_of(e.instruction().space))}));
}

// A policy is only ever a hint, so any value serves.
void lower_cache_policy(Emitter& e) { e.write(0, e.getInt64(0)); }

// No destination is written before the last load: one may be the address register.
void lower_ld(Emitter& e) {
  if (is_indivisible_vector(e)) return load_whole_vector(e);
  llvm::SmallVector<Value*, 4> values;
  for (const auto& [i, destination] : llvm::enumerate(e.elements(0))) {
    Value* pointer = pointer_for(e, e.operand(1), i * element_bytes(e));
    llvm::LoadInst* load = e.CreateAlignedLoad(e.natural_type(destination), pointer, alignment_of(e, i));
    set_semantics(e, as_element(e, load, i));
    if (e.has(Modifier::Nc) || is_read_only(space_of(pointer))) {
      load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(e.getContext(), {}));
    }
    values.push_back(load);
  }
  write_elements(e, values);
}

void lower_st(Emitter& e) {
  if (is_indivisible_vector(e)) return store_whole_vector(e);
  for (const auto& [i, source] : llvm::enumerate(e.elements(1))) {
    Value* pointer = writable_pointer(e, e.operand(0), i * element_bytes(e));
    set_semantics(e, as_element(e,
                                e.CreateAlignedStore(e.read_as(source, e.natural_type(source)), pointer,
                                                     alignment_of(e, i)),
                                i));
  }
}

void lower_atom(Emitter& e) { e.write(0, update_atomically(e, 1)); }
void lower_red(Emitter& e) { update_atomically(e, 0); }

void lower_compare_and_swap(Emitter& e) {
  e.write(0, compare_and_swap(e, writable_pointer(e, e.operand(1)), e.read(2), e.read(3)));
}

void lower_alloca(Emitter& e) {
  constexpr uint64_t kLeastAlignment = 16;
  constexpr uint64_t kMaxAlignment = 1 << 23;
  const uint64_t alignment = e.operand(2).is_present() ? e.operand(2).value : kLeastAlignment;
  if (!llvm::isPowerOf2_64(alignment) || alignment > kMaxAlignment) {
    e.reject(ErrorKind::InvalidInput, "the alignment must be a power of two, up to 2^23");
  }
  Value* wanted = e.CreateZExt(e.read(1), e.getInt64Ty());
  Value* bytes = e.CreateBinaryIntrinsic(llvm::Intrinsic::umin, wanted, e.getInt64(UINT32_MAX));
  e.write(0, e.call(ir::Intrinsic::StackAllocate, {e.CreateTrunc(bytes, e.getInt32Ty()),
                                                   e.getInt32(std::max(alignment, kLeastAlignment))}));
}

void lower_stacksave(Emitter& e) { e.write(0, e.call(ir::Intrinsic::StackSave)); }

void lower_stackrestore(Emitter& e) {
  e.call(ir::Intrinsic::StackRestore, e.CreateTrunc(e.read(0), e.getInt32Ty()));
}

void lower_fence(Emitter& e) {
  const bool is_membar = e.opcode() == "membar";
  e.CreateFence(
      ordering_of(e, is_membar ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::AcquireRelease),
      scope_of(e));
}

}  // namespace anywarp::lower
