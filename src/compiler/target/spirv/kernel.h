#pragma once

#include "compiler/target/gpu/kernel.h"
#include "compiler/target/gpu/operations.h"
#include "compiler/target/gpu/structured_builder.h"

namespace anywarp::spirv {

using gpu::Construct;
using gpu::Constructs;
using gpu::Operation;
using gpu::pointer_to;

struct Kernel : gpu::Kernel {
  Kernel(llvm::Function& function, const CompileOptions& options, const vulkan::Options& variant,
         KernelMetadata& metadata)
      : gpu::Kernel(function, options, variant.target, metadata), device(variant.target) {
    dynamic_shared_capacity = variant.dynamic_shared_capacity;
    translates_addresses = variant.translates_addresses;
  }

  const vulkan::Target& device;
};

}  // namespace anywarp::spirv
