#include "runtime/kernel.h"

#include <cstdio>

#include "runtime/device/limits.h"
#include "runtime/module.h"
#include "support/debug_options.h"

namespace anywarp::runtime {
namespace {

// A program that sweeps block sizes should not pay for a compile at each.
constexpr size_t kSpecialisedShapes = 8;

std::string show(const Extent& extent) { return fmt::format("{}x{}x{}", extent[0], extent[1], extent[2]); }

Extent generalise(Extent block) {
  for (uint32_t& size : block) size = size == 1 ? 1 : 0;
  return block;
}

ModeRequest requested_mode() {
  if (debug_options().thread_mode) return ModeRequest::Threads;
  return debug_options().require_vector ? ModeRequest::Vector : ModeRequest::Automatic;
}

KernelResources resources_in(const KernelMetadata& metadata) {
  return {metadata.static_shared_bytes, metadata.dynamic_shared_offset, metadata.local_bytes};
}

void trace_mode(const std::string& name, const Extent& block, const KernelMetadata& metadata) {
  const std::string mode = metadata.mode == ExecutionMode::Vector
                               ? fmt::format("vector mode, {} lanes", metadata.lanes)
                               : "thread mode: " + metadata.mode_reason;
  std::fputs(fmt::format("anywarp: kernel {} block {}: {}\n", name, show(block), mode).c_str(), stderr);
}

}  // namespace

uint32_t Kernel::max_block_threads() const {
  const Extent& required = signature_.required_block;
  const uint32_t declared =
      required[0] != 0 ? required[0] * required[1] * required[2] : signature_.max_threads;
  return declared != 0 ? std::min(declared, limits::kBlockThreads) : limits::kBlockThreads;
}

KernelResources Kernel::resources() {
  const std::lock_guard lock(mutex_);
  if (!resources_) {
    const KernelMetadata metadata =
        module_.compile({.kernel = signature_.name, .describe_only = true}).compiled.metadata;
    check_resources(resources_in(metadata));
    resources_ = resources_in(metadata);
  }
  return *resources_;
}

uint32_t Kernel::max_dynamic_shared_bytes() {
  const int chosen = dynamic_shared_limit_;
  return chosen >= 0 ? chosen : limits::kSharedBytes - resources().static_shared_bytes;
}

void Kernel::set_max_dynamic_shared_bytes(int bytes) {
  const uint32_t room = limits::kSharedBytesOptIn - resources().static_shared_bytes;
  if (bytes < 0 || static_cast<uint32_t>(bytes) > room) {
    reject(CUDA_ERROR_INVALID_VALUE, "kernel {} can have from 0 to {} bytes of dynamic shared memory, not {}",
           signature_.name, room, bytes);
  }
  dynamic_shared_limit_ = bytes;
}

void Kernel::prepare(Launch& launch) {
  check_shape(launch.grid, launch.block);
  if (launch.cooperative) check_resident(launch.grid);
  launch.kernel = &code_for_block(launch.block);
  if (launch.dynamic_shared_bytes != 0 && launch.dynamic_shared_bytes > max_dynamic_shared_bytes()) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "kernel {} was given {} bytes of dynamic shared memory, but its limit is {}; "
           "cudaFuncAttributeMaxDynamicSharedMemorySize raises that, up to {} bytes in all",
           signature_.name, launch.dynamic_shared_bytes, max_dynamic_shared_bytes(),
           limits::kSharedBytesOptIn);
  }
}

void Kernel::check_resident(const Extent& grid) const {
  const uint32_t processors = module_.device().capabilities().processors;
  if (uint64_t{grid[0]} * grid[1] * grid[2] <= processors) return;
  reject(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
         "kernel {} cannot run cooperatively with a grid of {} blocks: the device holds {} at once",
         signature_.name, show(grid), processors);
}

void Kernel::check_shape(const Extent& grid, const Extent& block) const {
  const std::string& name = signature_.name;
  if (!limits::is_valid_grid(grid)) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "kernel {} cannot run with a grid of {} blocks: a grid is from 1x1x1 to {}", name, show(grid),
           show(limits::kGridSize));
  }
  if (!limits::is_valid_block(block)) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "kernel {} cannot run with a block of {} threads: a block is from 1x1x1 to {}, with at most {} in "
           "all",
           name, show(block), show(limits::kBlockSize), limits::kBlockThreads);
  }
  if (signature_.required_block[0] != 0 && block != signature_.required_block) {
    reject(CUDA_ERROR_INVALID_VALUE, "kernel {} requires a block of {} threads, not {}", name,
           show(signature_.required_block), show(block));
  }
  if (block[0] * block[1] * block[2] > max_block_threads()) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "kernel {} cannot run with a block of {} threads: its launch bounds allow {}", name, show(block),
           max_block_threads());
  }
}

void Kernel::check_resources(const KernelResources& resources) const {
  const auto check = [&](const char* what, uint32_t bytes, uint32_t limit) {
    if (bytes <= limit) return;
    reject(CUDA_ERROR_INVALID_PTX, "kernel {} has {} bytes of {}, and the limit is {}", signature_.name,
           bytes, what, limit);
  };
  check("static shared memory", resources.dynamic_shared_offset, limits::kSharedBytes);
  check("local memory", resources.local_bytes, limits::kLocalBytes);
  check("parameters", signature_.parameter_bytes, limits::kParameterBytes);
}

const LoadedKernel& Kernel::code_for_block(const Extent& block) {
  const std::lock_guard lock(mutex_);
  auto found = variants_.find(block);
  const Extent shape = variants_.size() < kSpecialisedShapes ? block : generalise(block);
  if (found == variants_.end()) found = variants_.find(shape);
  if (found == variants_.end()) {
    Variant variant;
    try {
      variant.code = compile(shape);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::System) throw;
      variant.error = std::current_exception();
    }
    found = variants_.emplace(shape, std::move(variant)).first;
  }
  if (found->second.error) std::rethrow_exception(found->second.error);
  return *found->second.code;
}

std::unique_ptr<LoadedKernel> Kernel::compile(const Extent& block) {
  const KernelImage image =
      module_.compile({.kernel = signature_.name, .block = block, .mode = requested_mode()});
  const KernelMetadata& metadata = image.compiled.metadata;
  check_resources(resources_in(metadata));
  resources_ = resources_in(metadata);
  if (debug_options().trace_kernels) trace_mode(signature_.name, block, metadata);
  return module_.device().load(image, bind(metadata));
}

KernelBindings Kernel::bind(const KernelMetadata& metadata) const {
  KernelBindings bindings = {
      signature_.name, module_.variables().constant_bank(), module_.variables().constant_bytes(), {}};
  for (const std::string& name : metadata.variables) {
    const ModuleVariables::Variable* variable = module_.variables().find(name);
    if (variable == nullptr) {
      fail(ErrorKind::InvalidInput, "kernel {} uses the variable {}, which its module does not define",
           signature_.name, name);
    }
    bindings.variables.push_back(variable->address);
  }
  return bindings;
}

}  // namespace anywarp::runtime
