#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/uniformity.h"
#include "contract/compile_protocol.h"

namespace anywarp::gpu {

// A kernel on its way to a GPU, with what its passes have decided.
struct Kernel {
  Kernel(llvm::Function& function, const CompileOptions& options, const Target& target,
         KernelMetadata& metadata);

  // Gives the workgroup whole warps, each made of whole subgroups or lying within one. The invocations that
  // are no threads exit at once.
  void lay_out_warps();

  bool has_native_warps() const { return warp_lanes <= target.subgroup_lanes; }
  // Where subgroups are independent, its Agreement::Warp is about a subgroup.
  Uniformity uniformity(const ControlFlow& flow) const {
    return {flow, linear_ids, target.has_independent_subgroups ? target.subgroup_lanes : 32};
  }
  // The index in the workgroup of the invocation that runs this thread.
  llvm::Value* invocation(llvm::IRBuilderBase& builder) const;

  llvm::Function& function;
  const CompileOptions& options;
  const Target& target;
  KernelMetadata& metadata;
  uint32_t dynamic_shared_capacity = 0;
  bool translates_addresses = false;

  uint32_t threads;
  uint32_t linear_ids;  // with those of the invocations that are no threads
  uint32_t warp_lanes;  // those that exist
  bool has_warp_layout = false;

  // Places in the device's shared memory, after the program's own.
  struct {
    uint32_t program = 0;    // the bytes of that, if it has its place here
    uint32_t counters = 0;   // two words, for votes of the workgroup
    uint32_t block_id = 0;   // one word, if the kernel counts its blocks
    uint32_t scheduler = 0;  // in thread mode
    uint32_t exchange = 0;   // for warps wider than a subgroup: two sets of slots, of a word per invocation
    uint32_t exchange_slots = 0;
    uint32_t end = 0;
  } shared;
  uint32_t private_bytes = 0;  // local memory that is not in scratch
};

llvm::Value* pointer_to(llvm::IRBuilderBase& builder, llvm::Value* address, unsigned space);
llvm::Value* load_invariant(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* pointer);

// Calls a function of routines/. link_routines inlines those that are called.
llvm::Value* call_routine(llvm::IRBuilderBase& builder, const char* name, llvm::Type* result,
                          llvm::ArrayRef<llvm::Value*> operands);
void link_routines(llvm::Module& module);

}  // namespace anywarp::gpu
