#include "runtime/kernel.h"

#include <algorithm>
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

KernelResources resources_in(const KernelMetadata& metadata) {
  return {metadata.static_shared_bytes, metadata.dynamic_shared_offset, metadata.local_bytes};
}

void trace_mode(const std::string& name, const Specialisation& variant, const KernelMetadata& metadata) {
  std::fputs(
      fmt::format("anywarp: kernel {} block {}: {}{}\n", name, show(variant.block), describe_mode(metadata),
                  variant.translates_addresses ? ", translating host addresses" : "")
          .c_str(),
      stderr);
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
    std::optional<KernelImage> image = module_.find_cached(options_of(kAnyBlock));
    if (!image) image = module_.compile({.kernel = signature_.name, .describe_only = true});
    const KernelMetadata& metadata = image->compiled.metadata;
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
  launch.kernel = &code_for(launch);
  check_dynamic_shared(launch.dynamic_shared_bytes);
}

void Kernel::refresh(Launch& launch) {
  if (module_.device().translated_addresses().bytes != 0) launch.kernel = &code_for(launch);
}

void Kernel::check_dynamic_shared(uint32_t bytes) {
  if (bytes != 0 && bytes > max_dynamic_shared_bytes()) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "kernel {} was given {} bytes of dynamic shared memory, but its limit is {}; "
           "cudaFuncAttributeMaxDynamicSharedMemorySize raises that, up to {} bytes in all",
           signature_.name, bytes, max_dynamic_shared_bytes(), limits::kSharedBytesOptIn);
  }
}

void Kernel::check_resident(const Extent& grid) const {
  const vulkan::Target* target = module_.device().vulkan_target();
  const uint32_t processors =
      target != nullptr && !target->interleaves_workgroups ? 1 : module_.device().capabilities().processors;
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

const LoadedKernel& Kernel::code_for(const Launch& launch) {
  if (const vulkan::Target* target = module_.device().vulkan_target())
    return vulkan_code_for(launch, *target);
  const std::lock_guard lock(mutex_);
  Specialisation wanted = {
      .block = launch.block,
      .may_join_blocks = may_join_blocks(launch, module_.device().capabilities().processors)};
  if (variants_.size() >= kSpecialisedShapes && !variants_.contains(wanted))
    wanted = {generalise(launch.block)};
  return *variant_for(has_to_make_do(wanted) ? kAnyBlock : wanted).code;
}

// With code for any block in the cache, as `anywarp precompile` leaves it, a launch need not wait for the
// compiler.
bool Kernel::has_to_make_do(const Specialisation& wanted) {
  if (variants_.contains(wanted)) return false;
  if (const auto coming = coming_.find(wanted); coming != coming_.end())
    return coming->second.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (!module_.find_cached(options_of(kAnyBlock)) || module_.find_cached(options_of(wanted))) return false;
  module_.record_launch({signature_.name, wanted});
  coming_.emplace(wanted, module_.compile_later(options_of(wanted)));
  return true;
}

CompileOptions Kernel::options_of(const Specialisation& specialisation) const {
  return options_for(signature_.name, specialisation, module_.device().vulkan_target());
}

const LoadedKernel& Kernel::vulkan_code_for(const Launch& launch, const vulkan::Target& target) {
  Specialisation wanted = {launch.block};
  if (launch.dynamic_shared_bytes != 0) {
    check_dynamic_shared(launch.dynamic_shared_bytes);
    wanted.dynamic_shared_capacity = shared_capacity_for(
        launch.dynamic_shared_bytes, resources().dynamic_shared_offset, target.shared_bytes);
  }
  const AddressRange window = module_.device().translated_addresses();
  const bool is_given_one = window.bytes != 0 && may_point_into(launch.parameters, window);
  const bool can_translate = module_.device().capabilities().maps_host_memory;
  if (is_given_one && !can_translate) {
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "kernel {} was given pinned memory, which this Vulkan driver cannot map; copy it, or use the CPU",
           signature_.name);
  }
  const std::lock_guard lock(mutex_);
  wanted.translates_addresses =
      is_given_one || (window.bytes != 0 && can_translate && variant_for(wanted).may_meet_host_addresses);
  return *variant_for(wanted).code;
}

const Kernel::Variant& Kernel::variant_for(Specialisation wanted) {
  auto found = variants_.find(wanted);
  if (found == variants_.end()) {
    Variant variant;
    try {
      variant = compile(wanted);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::System) throw;
      variant.error = std::current_exception();
    }
    found = variants_.emplace(wanted, std::move(variant)).first;
  }
  if (found->second.error) std::rethrow_exception(found->second.error);
  return found->second;
}

Kernel::Variant Kernel::compile(const Specialisation& specialisation) {
  if (specialisation != kAnyBlock) module_.record_launch({signature_.name, specialisation});
  auto coming = coming_.extract(specialisation);
  const KernelImage image = coming ? coming.mapped().get() : module_.compile(options_of(specialisation));
  const KernelMetadata& metadata = image.compiled.metadata;
  check_resources(resources_in(metadata));
  resources_ = resources_in(metadata);
  if (debug_options().trace_kernels) trace_mode(signature_.name, specialisation, metadata);
  const bool has_managed_variable = std::ranges::any_of(metadata.variables, [&](const std::string& name) {
    const ModuleVariables::Variable* variable = module_.variables().find(name);
    return variable != nullptr && variable->is_managed;
  });
  std::unique_ptr<LoadedKernel> code = module_.device().load(image, bind(metadata));
  code->roles = metadata.roles;
  return {std::move(code), metadata.vulkan.loads_addresses || has_managed_variable, nullptr};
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
