#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/lower/program.h"

namespace anywarp::lower {

using llvm::Value;
using ptx::Modifier;
using ptx::Operand;
using ptx::Type;

ir::AddressSpace address_space_of(ptx::Space space);

// An IRBuilder for one function, that also reads and writes the operands of the current PTX instruction.
// An operand of type f32 or f64 is a float or a double. All others are integers.
class Emitter : public llvm::IRBuilder<> {
 public:
  // Starts in a new entry block.
  Emitter(Program& program, Routine& routine);

  const Program& program() const { return program_; }
  const Routine& routine() const { return routine_; }

  void begin(const ptx::Instruction& instruction) { instruction_ = &instruction; }
  // While a guard is set and false, writes leave their registers unchanged.
  void set_write_guard(Value* guard) { write_guard_ = guard; }

  const ptx::Instruction& instruction() const { return *instruction_; }
  std::string_view opcode() const { return instruction_->form->opcode; }
  bool has(Modifier modifier) const { return instruction_->has(modifier); }
  Type type(size_t index = 0) const { return instruction_->types[index]; }
  const Operand& operand(size_t index) const { return instruction_->operands[index]; }
  // The operands of a vector, or the one operand of a scalar.
  llvm::ArrayRef<Operand> elements(size_t index) const;
  [[noreturn]] void reject(ErrorKind kind, std::string_view reason) const;

  llvm::Type* llvm_type(Type type);
  // For instructions that only move bits: a float type if the operand's register holds floats.
  llvm::Type* natural_type(const Operand& operand);

  Value* read(size_t index) { return read(operand(index)); }
  Value* read(const Operand& operand) { return read_as(operand, llvm_type(operand.type)); }
  Value* read_as(const Operand& operand, llvm::Type* type);
  void write(size_t index, Value* value) { write(operand(index), value); }
  // Extends a narrow value as the operand's type says. Ignores a sink or an absent operand.
  void write(const Operand& operand, Value* value);

  Value* read_carry();
  void write_carry(Value* carry);

  // A pointer in the variable's own space.
  Value* pointer_to(const ptx::Variable& variable);
  void bind(const ptx::Variable& variable, Value* pointer) { locals_[&variable] = pointer; }
  llvm::AllocaInst* allocate(uint64_t bytes, uint64_t alignment);
  Value* to_pointer(Value* address, ir::AddressSpace space, uint64_t offset = 0);
  Value* to_integer(Value* pointer);

  llvm::BasicBlock* new_block();
  // A new block, placed after the current one.
  llvm::BasicBlock* insert_block();
  // Goes on in a new block if `condition` is false.
  void leave_if(Value* condition, llvm::BasicBlock* target);
  // Emits `body` under a condition, and goes on after it.
  void when(Value* condition, llvm::function_ref<void()> body);
  // A loop that runs step(index) for each index below `count`, which is at least 1. Each step updates
  // `values` for the next.
  void repeat(Value* count, llvm::MutableArrayRef<Value*> values, llvm::function_ref<void(Value*)> step);
  // The block that starts at an instruction. One past the last instruction, it returns from the function.
  llvm::BasicBlock* block_at(size_t instruction);
  llvm::BasicBlock* existing_block_at(size_t instruction) const { return blocks_[instruction]; }
  llvm::BasicBlock* return_block() { return block_at(routine_.body.instructions.size()); }
  llvm::BasicBlock* exit_block();

  Value* call(ir::Intrinsic intrinsic, llvm::ArrayRef<Value*> operands = {});
  // `name` lacks ir::kLibraryPrefix.
  Value* call_library(const llvm::Twine& name, llvm::Type* result, llvm::ArrayRef<Value*> operands);
  // Calls the warp function of that name. `body` defines it at the first call, without using registers.
  using Values = llvm::SmallVector<Value*, 8>;
  Values call_warp_function(const std::string& name, llvm::ArrayRef<Value*> operands,
                            llvm::function_ref<Values(llvm::ArrayRef<Value*>)> body);
  // Tells probes which instruction an access is a part of.
  void note_part(llvm::Instruction* access, uint32_t offset, uint32_t whole_bytes,
                 bool is_async = false) const;
  Value* constant_like(Value* model, uint64_t value);

  // Turns the registers into SSA values. Call it last.
  void promote_registers();

 private:
  void choose_register_types();
  llvm::AllocaInst* new_alloca(llvm::Type* type);
  llvm::AllocaInst* slot(uint32_t index);
  Value* load(llvm::AllocaInst* slot);
  void store(Value* value, llvm::AllocaInst* slot);
  Value* address_of(const Operand& variable);
  Value* resize(Value* value, llvm::Type* type, bool is_signed);
  llvm::Function* define_warp_function(const std::string& name, llvm::ArrayRef<Value*> operands,
                                       llvm::function_ref<Values(llvm::ArrayRef<Value*>)> body);
  llvm::GlobalVariable* global_for(const ptx::Variable& variable);

  Program& program_;
  Routine& routine_;
  llvm::Function* function_;  // the routine's, or a warp function
  const ptx::Instruction* instruction_ = nullptr;
  Value* write_guard_ = nullptr;
  std::vector<llvm::Type*> register_types_;  // the carry flag is last
  std::vector<llvm::AllocaInst*> registers_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::BasicBlock* exit_block_ = nullptr;
  llvm::DenseMap<const ptx::Variable*, Value*> locals_;
};

Value* read_special_register(Emitter& e, const Operand& operand);
Value* lane_id(Emitter& e);
// A pointer in `space`, or in the space of the variable that the address names.
Value* pointer_in(Emitter& e, ir::AddressSpace space, const Operand& address, uint64_t displacement = 0);
// The offset of an address that is in shared memory, whether or not the instruction says so.
Value* shared_offset(Emitter& e, const Operand& address);

// Adds the four products of the words' bytes, which are signed as their types are.
Value* add_byte_products(Emitter& e, Value* sum, Value* a, Value* b, Type a_type, Type b_type);

// One function per handler in instructions.def.
#define ANYWARP_SET(name, choices)
#define ANYWARP_PURE(handler, notation) void lower_##handler(Emitter& e);
#define ANYWARP_EFFECT(handler, notation) void lower_##handler(Emitter& e);
#define ANYWARP_JUMP(handler, notation) void lower_##handler(Emitter& e);
#define ANYWARP_UNSUPPORTED(notation)
#include "compiler/ptx/instructions.def"

}  // namespace anywarp::lower
