#pragma once

#include "compiler/analysis/polling_loops.h"
#include "compiler/target/gpu/kernel.h"
#include "contract/gpu_abi.h"

namespace anywarp::gpu {

// Replaces printf with the routine that writes its report.
void lower_prints(Kernel& kernel);

// Makes a thread exit after a trap or a failed assertion. One call of each is left, for lower_failures.
void gather_failures(Kernel& kernel);
void lower_failures(Kernel& kernel);

struct Spin {
  const llvm::Loop* loop = nullptr;
  bool has_barriers = false;  // which make its rounds slow
};

// Makes a thread fail once it has polled for too long, and exit if another has failed.
void bound_spins(Kernel& kernel, llvm::ArrayRef<Spin> spins);

void report_failure(Kernel& kernel, llvm::IRBuilderBase& builder, gpu_abi::Failure failure);

}  // namespace anywarp::gpu
