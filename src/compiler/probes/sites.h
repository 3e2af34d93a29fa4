#pragma once

#include <llvm/IR/IRBuilder.h>

#include "contract/probes.h"

// Adds the sites of contract/probes.h to a kernel's table, and the calls for them to its per-thread IR.
namespace anywarp::probes {

// Of the instruction that an access is a part of.
struct Part {
  uint32_t offset = 0;
  uint32_t whole_bytes = 0;
  bool is_async = false;
};

// Marks an access that instrumentation has added.
inline constexpr const char* kOwnAccessMetadata = "aw.probe";

void set_part(llvm::Instruction& access, const Part& part);
Part part_of(const llvm::Instruction& access);
Space space_numbered(unsigned address_space);
Site describe_access(const llvm::Instruction& access);

// Gives the site the location's file and line, and returns its number.
uint32_t add_site(Table& table, Site site, const llvm::DebugLoc& location);
// Returns the bits that mark a tag as the object's; 0 if there are too many.
uint64_t add_object(Table& table, Object object);

// Operands are widened to 64 bits, and missing ones are 0.
llvm::Value* call_probe(llvm::IRBuilderBase& builder, uint32_t site,
                        llvm::ArrayRef<llvm::Value*> operands = {});
void call_probe_if(llvm::IRBuilderBase& builder, llvm::Value* condition, uint32_t site,
                   llvm::ArrayRef<llvm::Value*> operands = {});
// Waits for the lanes of the warp that will come here too, and then calls the probe with them.
void call_probe_together(llvm::IRBuilderBase& builder, uint32_t site, llvm::Value* word);

llvm::Value* word_pointer(llvm::IRBuilderBase& builder, llvm::Value* index);
llvm::Value* own_word_pointer(llvm::IRBuilderBase& builder);
llvm::Value* generic_address(llvm::IRBuilderBase& builder, llvm::Value* pointer);
// Up to 64 bits of a value of any scalar type.
llvm::Value* as_word(llvm::IRBuilderBase& builder, llvm::Value* value);

}  // namespace anywarp::probes
