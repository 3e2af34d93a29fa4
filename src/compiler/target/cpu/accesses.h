#pragma once

#include <llvm/IR/IRBuilder.h>

// Loads, stores and atomics, seen alike.
namespace anywarp::cpu {

// Null for an instruction that is no access.
llvm::Use* pointer_operand(llvm::Instruction& instruction);
bool is_access(const llvm::Instruction& instruction);
unsigned space_of(const llvm::Instruction& access);
bool is_read_modify_write(const llvm::Instruction& instruction);

bool holds_host_addresses(unsigned space);
// Whether only the worker that runs the block can reach the space.
bool is_private_to_worker(unsigned space);

// Makes each access's pointer an inttoptr of its own, so that address_of works.
void expose_addresses(llvm::Function& function);
// Whether the instruction is one of those pointers.
bool is_exposed_pointer(llvm::Instruction& instruction);
// An i64 host address, or an i32 offset in the access's space.
llvm::Value* address_of(const llvm::Instruction& access);

struct DisplacedValue {
  llvm::Value* root = nullptr;
  int64_t displacement = 0;
};

// Splits small constants off a sum. A valid offset is far from wrapping, so its parts may be extended apart.
DisplacedValue split_displacement(llvm::Value* address);

// `base` is the space's host address, or null if `address` is a host address.
llvm::Value* host_pointer(llvm::IRBuilderBase& builder, llvm::Value* base, llvm::Value* address,
                          int64_t displacement = 0);

}  // namespace anywarp::cpu
