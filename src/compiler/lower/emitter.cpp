#include "compiler/lower/emitter.h"

#include "compiler/ir/editing.h"
#include "compiler/probes/sites.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace anywarp::lower {
namespace {

using Kind = Operand::Kind;

unsigned width_of(const llvm::Type* type) { return type->getPrimitiveSizeInBits(); }

// True for the usual register, written once before all its reads. LLVM promotes those in constant time.
bool is_always_written(const llvm::AllocaInst& slot, const llvm::DominatorTree& dominators) {
  const llvm::Instruction* only_store = nullptr;
  for (const llvm::User* user : slot.users()) {
    if (!llvm::isa<llvm::StoreInst>(user)) continue;
    if (only_store != nullptr) return false;
    only_store = llvm::cast<llvm::Instruction>(user);
  }
  return only_store != nullptr && llvm::all_of(slot.users(), [&](const llvm::User* user) {
           return user == only_store || dominators.dominates(only_store, llvm::cast<llvm::Instruction>(user));
         });
}

}  // namespace

ir::AddressSpace address_space_of(ptx::Space space) {
  switch (space) {
    case ptx::Space::Global: return ir::Global;
    case ptx::Space::Shared: return ir::Shared;
    case ptx::Space::Constant: return ir::Constant;
    case ptx::Space::Local: return ir::Local;
    case ptx::Space::Parameter: return ir::Parameter;
    default: return ir::Generic;
  }
}

Emitter::Emitter(Program& program, Routine& routine)
    : IRBuilder(program.module.getContext()),
      program_(program),
      routine_(routine),
      function_(routine.function),
      blocks_(routine.body.instructions.size() + 1) {
  SetInsertPoint(new_block());
  choose_register_types();
  registers_.resize(register_types_.size());
}

// clang declares every register as bits. Those that meet a float instruction become floats, to save casts.
void Emitter::choose_register_types() {
  const ptx::Body& body = routine_.body;
  for (const Type type : body.registers) register_types_.push_back(llvm_type(type));
  register_types_.push_back(getInt1Ty());
  for (const ptx::Instruction& instruction : body.instructions) {
    for (const Operand& operand : instruction.operands) {
      if (operand.kind == Kind::Register && class_of(operand.type) == ptx::TypeClass::Float &&
          bits_of(operand.type) == bits_of(body.registers[operand.index])) {
        register_types_[operand.index] = llvm_type(operand.type);
      }
    }
  }
}

llvm::ArrayRef<Operand> Emitter::elements(size_t index) const {
  if (operand(index).kind == Kind::List) return operand(index).elements;
  return operand(index);
}

void Emitter::reject(ErrorKind kind, std::string_view reason) const {
  ptx::fail_at(kind, instruction_->position, fmt::format("in '{:.200}': {}", instruction_->spelling, reason));
}

llvm::Type* Emitter::llvm_type(Type type) {
  if (type == Type::F32) return getFloatTy();
  if (type == Type::F64) return getDoubleTy();
  return getIntNTy(bits_of(type));
}

llvm::Type* Emitter::natural_type(const Operand& operand) {
  if (operand.kind == Kind::Register && width_of(register_types_[operand.index]) == bits_of(operand.type)) {
    return register_types_[operand.index];
  }
  return llvm_type(operand.type);
}

Value* Emitter::resize(Value* value, llvm::Type* type, bool is_signed) {
  if (width_of(value->getType()) != width_of(type)) {
    value = CreateBitCast(value, getIntNTy(width_of(value->getType())));
    value = CreateIntCast(value, getIntNTy(width_of(type)), is_signed);
  }
  return CreateBitCast(value, type);
}

Value* Emitter::address_of(const Operand& variable) {
  Value* start = to_integer(pointer_to(*variable.variable));
  if (variable.elements.empty()) return start;
  Value* index = CreateZExtOrTrunc(read(variable.elements[0]), start->getType());
  return CreateAdd(start, CreateMul(index, constant_like(index, variable.variable->element_bytes())));
}

Value* Emitter::read_as(const Operand& operand, llvm::Type* type) {
  Value* value = nullptr;
  switch (operand.kind) {
    case Kind::Immediate: return resize(getInt64(operand.value), type, false);
    case Kind::Function: return resize(getInt64(operand.function->address), type, false);
    case Kind::Special: value = read_special_register(*this, operand); break;
    case Kind::Variable: value = address_of(operand); break;
    default: value = load(slot(operand.index)); break;
  }
  if (operand.value != 0) {
    value = resize(value, getIntNTy(width_of(type)), false);
    value = CreateAdd(value, constant_like(value, operand.value));
  }
  value = resize(value, type, false);
  return operand.negated ? CreateNot(value) : value;
}

void Emitter::write(const Operand& operand, Value* value) {
  if (operand.kind != Kind::Register) return;
  store(resize(value, register_types_[operand.index], is_signed(operand.type)), slot(operand.index));
}

Value* Emitter::read_carry() { return load(slot(registers_.size() - 1)); }
void Emitter::write_carry(Value* carry) { store(carry, slot(registers_.size() - 1)); }

llvm::AllocaInst* Emitter::new_alloca(llvm::Type* type) {
  llvm::BasicBlock& entry = routine_.function->getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, ir::Local);
}

llvm::AllocaInst* Emitter::slot(uint32_t index) {
  if (registers_[index] == nullptr) registers_[index] = new_alloca(register_types_[index]);
  return registers_[index];
}

Value* Emitter::load(llvm::AllocaInst* slot) { return CreateLoad(slot->getAllocatedType(), slot); }

void Emitter::store(Value* value, llvm::AllocaInst* slot) {
  CreateStore(write_guard_ != nullptr ? CreateSelect(write_guard_, value, load(slot)) : value, slot);
}

llvm::AllocaInst* Emitter::allocate(uint64_t bytes, uint64_t alignment) {
  llvm::AllocaInst* memory = new_alloca(llvm::ArrayType::get(getInt8Ty(), bytes));
  memory->setAlignment(llvm::Align(alignment));
  return memory;
}

llvm::GlobalVariable* Emitter::global_for(const ptx::Variable& variable) {
  const bool is_shared = variable.space == ptx::Space::Shared;
  const bool is_dynamic = is_shared && variable.size == 0;
  if (variable.is_extern && !is_shared) {
    reject(ErrorKind::InvalidInput, fmt::format("the module does not define '{}'", variable.name));
  }
  llvm::GlobalVariable*& global = is_dynamic ? program_.dynamic_shared : program_.globals[&variable];
  if (global == nullptr) {
    // No PTX name has a dot, so a function's shared variable cannot take the name of a module's variable.
    const std::string name = fmt::format("{}{}", symbol_of(variable), is_shared ? ".shared" : "");
    global = new llvm::GlobalVariable(program_.module, llvm::ArrayType::get(getInt8Ty(), variable.size),
                                      false, llvm::GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                      llvm::GlobalValue::NotThreadLocal, address_space_of(variable.space));
  }
  global->setAlignment(std::max(global->getAlign().valueOrOne(), llvm::Align(variable.alignment)));
  return global;
}

Value* Emitter::pointer_to(const ptx::Variable& variable) {
  if (class_of(variable.type) == ptx::TypeClass::Opaque && !variable.is_reference()) {
    reject(ErrorKind::Unsupported, fmt::format("a .{} is supported only in .global", name_of(variable.type)));
  }
  if (variable.has_preset_fields) {
    reject(ErrorKind::Unsupported, fmt::format("'{}' has an initialiser, which is not supported for a .{}",
                                               variable.name, name_of(variable.type)));
  }
  if (variable.is_kernel_parameter) return to_pointer(getInt32(variable.offset), ir::Parameter);
  if (variable.space != ptx::Space::Local && variable.space != ptx::Space::Parameter)
    return global_for(variable);
  Value*& pointer = locals_[&variable];
  if (pointer == nullptr) pointer = allocate(variable.size, variable.alignment);
  return pointer;
}

Value* Emitter::to_pointer(Value* address, ir::AddressSpace space, uint64_t offset) {
  address = CreateZExtOrTrunc(address, getIntPtrTy(program_.module.getDataLayout(), space));
  if (offset != 0) address = CreateAdd(address, constant_like(address, offset));
  return CreateIntToPtr(address, getPtrTy(space));
}

Value* Emitter::to_integer(Value* pointer) {
  return CreatePtrToInt(pointer, program_.module.getDataLayout().getIntPtrType(pointer->getType()));
}

llvm::BasicBlock* Emitter::new_block() { return llvm::BasicBlock::Create(getContext(), "", function_); }

llvm::BasicBlock* Emitter::insert_block() {
  llvm::BasicBlock* block = new_block();
  block->moveAfter(GetInsertBlock());
  return block;
}

void Emitter::leave_if(Value* condition, llvm::BasicBlock* target) {
  llvm::BasicBlock* rest = insert_block();
  CreateCondBr(condition, target, rest);
  SetInsertPoint(rest);
}

void Emitter::when(Value* condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock* rest = insert_block();
  leave_if(CreateNot(condition), rest);
  body();
  CreateBr(rest);
  SetInsertPoint(rest);
}

void Emitter::repeat(Value* count, llvm::MutableArrayRef<Value*> values,
                     llvm::function_ref<void(Value*)> step) {
  llvm::BasicBlock* before = GetInsertBlock();
  llvm::BasicBlock* loop = insert_block();
  CreateBr(loop);
  SetInsertPoint(loop);
  const auto carry = [&](Value* initial) {
    llvm::PHINode* phi = CreatePHI(initial->getType(), 2);
    phi->addIncoming(initial, before);
    return phi;
  };
  llvm::PHINode* index = carry(getInt32(0));
  const auto phis = llvm::to_vector(llvm::map_range(values, carry));
  llvm::copy(phis, values.begin());
  step(index);
  Value* next = CreateAdd(index, getInt32(1));
  index->addIncoming(next, GetInsertBlock());
  for (const auto& [phi, value] : llvm::zip(phis, values)) phi->addIncoming(value, GetInsertBlock());
  leave_if(CreateICmpULT(next, count), loop);
}

llvm::BasicBlock* Emitter::block_at(size_t instruction) {
  if (blocks_[instruction] == nullptr) blocks_[instruction] = new_block();
  return blocks_[instruction];
}

llvm::BasicBlock* Emitter::exit_block() {
  if (routine_.source.is_kernel) return return_block();
  if (exit_block_ == nullptr) {
    const InsertPointGuard restore(*this);
    SetInsertPoint(exit_block_ = new_block());
    CreateRet(getTrue());
  }
  return exit_block_;
}

Value* Emitter::call(ir::Intrinsic intrinsic, llvm::ArrayRef<Value*> operands) {
  return ir::call(*this, intrinsic, operands);
}

Value* Emitter::call_library(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<Value*> operands) {
  return ir::call_pure(*this, llvm::Twine(ir::kLibraryPrefix) + name, result, operands);
}

void Emitter::note_part(llvm::Instruction* access, uint32_t offset, uint32_t whole_bytes,
                        bool is_async) const {
  if (program_.probes != nullptr) probes::set_part(*access, {offset, whole_bytes, is_async});
}

Value* Emitter::constant_like(Value* model, uint64_t value) {
  return getInt(llvm::APInt(64, value).sextOrTrunc(width_of(model->getType())));
}

void Emitter::promote_registers() {
  llvm::DominatorTree dominators(*routine_.function);
  std::erase(registers_, nullptr);
  llvm::SmallVector<llvm::AllocaInst*> starting_at_zero;
  for (llvm::AllocaInst* slot : registers_) {
    if (!is_always_written(*slot, dominators)) starting_at_zero.push_back(slot);
  }
  SetInsertPoint(routine_.function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (llvm::AllocaInst* slot : starting_at_zero) {
    CreateStore(llvm::Constant::getNullValue(slot->getAllocatedType()), slot);
  }
  llvm::PromoteMemToReg(registers_, dominators);
}

}  // namespace anywarp::lower
