#include "runtime/kernel.h"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "runtime/device/compute_capability.h"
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
                  !variant.meets_host_memory        ? ""
                  : metadata.amd.has_device_atomics ? ", with atomics for host memory"
                                                    : ", translating host addresses")
          .c_str(),
      stderr);
}

// HIP takes a pair of RDNA's compute units to have the LDS of one, and holds cooperative launches to that.
uint32_t resident_blocks(amd::Chip chip, const KernelMetadata& metadata, uint32_t threads,
                         uint32_t dynamic_shared_bytes) {
  chip.processor_lds_bytes = chip.block_lds_bytes;
  return amd::resident_blocks(chip, metadata.amd.resources, threads,
                              metadata.amd.takes_dynamic_lds ? dynamic_shared_bytes : 0);
}

[[noreturn]] void reject_grid(const std::string& kernel, const Extent& grid, uint32_t most_blocks) {
  reject(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
         "kernel {} cannot run cooperatively with a grid of {} blocks: the device holds {} at once", kernel,
         show(grid), most_blocks);
}

// A GPU of this capability would have run other code than this PTX, and the program expects that code's
// results.
void refuse_stub(const std::string& kernel, uint32_t target) {
  const auto [major, minor] = reported_compute_capability();
  if (static_cast<int>(target) <= 10 * major + minor) return;
  reject(
      CUDA_ERROR_NO_BINARY_FOR_GPU,
      "kernel {} ignores its arguments, so its body seems to have been compiled out of its PTX, which is for "
      "sm_{}; use a build with PTX for sm_80. If it is meant to do nothing, set "
      "ANYWARP_COMPUTE_CAPABILITY={}.{}",
      kernel, target, target / 10, target % 10);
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

Footprint Kernel::footprint(uint32_t threads, uint32_t dynamic_shared_bytes) {
  if (module_.device().target().amd == nullptr) return {.local_bytes = resources().local_bytes};
  const amd::Chip& chip = *module_.device().target().amd;
  if (threads == 0) threads = std::min(max_block_threads(), limits::kUsualBlockThreads);
  // A search for the best size asks about every multiple of a warp, which should not take a compile each.
  const Extent row = {std::min(std::bit_ceil(threads), max_block_threads()), 1, 1};
  const Specialisation wanted =
      gpu_specialisation(signature_.required_block[0] != 0 ? signature_.required_block : row,
                         dynamic_shared_bytes, chip.block_lds_bytes);
  const std::lock_guard lock(mutex_);
  const KernelMetadata& metadata = variant_for(wanted).metadata;
  const amd::Resources& used = metadata.amd.resources;
  return {std::max(used.vector_registers, 1U), std::max(used.private_bytes, metadata.local_bytes),
          resident_blocks(chip, metadata, threads, dynamic_shared_bytes)};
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
  if (signature_.is_stub) refuse_stub(signature_.name, module_.target_sm());
  check_shape(launch.grid, launch.block);
  if (launch.cooperative) check_resident(launch);
  launch.kernel = &code_for(launch);
  check_dynamic_shared(launch.dynamic_shared_bytes);
}

void Kernel::refresh(Launch& launch) {
  if (module_.device().host_addresses().bytes != 0) launch.kernel = &code_for(launch);
}

void Kernel::check_dynamic_shared(uint32_t bytes) {
  if (bytes != 0 && bytes > max_dynamic_shared_bytes()) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "kernel {} was given {} bytes of dynamic shared memory, but its limit is {}; "
           "cudaFuncAttributeMaxDynamicSharedMemorySize raises that, up to {} bytes in all",
           signature_.name, bytes, max_dynamic_shared_bytes(), limits::kSharedBytesOptIn);
  }
}

void Kernel::check_resident(const Launch& launch) {
  const Target target = module_.device().target();
  uint32_t blocks = module_.device().capabilities().processors;
  if (target.vulkan != nullptr && !target.vulkan->interleaves_workgroups) blocks = 1;
  if (target.amd != nullptr)
    blocks *= footprint(limits::volume(launch.block), launch.dynamic_shared_bytes).resident_blocks;
  if (limits::volume(launch.grid) > blocks) reject_grid(signature_.name, launch.grid, blocks);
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
  const Target target = module_.device().target();
  if (target.vulkan != nullptr) return vulkan_code_for(launch, *target.vulkan);
  if (target.amd != nullptr) return amd_code_for(launch, *target.amd);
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
  return options_for(signature_.name, specialisation, module_.device().target());
}

Specialisation Kernel::gpu_specialisation(const Extent& block, uint32_t dynamic_shared_bytes,
                                          uint32_t device_bytes) {
  if (dynamic_shared_bytes == 0) return {block};
  check_dynamic_shared(dynamic_shared_bytes);
  return {block, shared_capacity_for(dynamic_shared_bytes, resources().dynamic_shared_offset, device_bytes)};
}

bool Kernel::is_given_host_memory(const Launch& launch) const {
  const Device& device = module_.device();
  const AddressRange range = device.host_addresses();
  return range.bytes != 0 && may_hold_address(launch.parameters, [&](Address word) {
           return range.holds(word) && device.is_host_memory(word);
         });
}

const LoadedKernel& Kernel::amd_code_for(const Launch& launch, const amd::Chip& chip) {
  Specialisation wanted = gpu_specialisation(launch.block, launch.dynamic_shared_bytes, chip.block_lds_bytes);
  const std::lock_guard lock(mutex_);
  const Variant& plain = variant_for(wanted);
  wanted.meets_host_memory = plain.metadata.amd.has_device_atomics &&
                             module_.device().host_addresses().bytes != 0 &&
                             (plain.may_meet_host_addresses || is_given_host_memory(launch));
  if (!launch.cooperative) return *variant_for(wanted).code;

  // The program has sized its grid by the code for a row of threads, which may need fewer registers than
  // this.
  const uint32_t processors = module_.device().capabilities().processors;
  const uint32_t needed = (limits::volume(launch.grid) + processors - 1) / processors;
  const auto held = [&] {
    return resident_blocks(chip, variant_for(wanted).metadata, limits::volume(launch.block),
                           launch.dynamic_shared_bytes);
  };
  if (held() < needed) wanted.resident_blocks = needed;
  if (held() < needed) reject_grid(signature_.name, launch.grid, held() * processors);
  return *variant_for(wanted).code;
}

const LoadedKernel& Kernel::vulkan_code_for(const Launch& launch, const vulkan::Target& target) {
  Specialisation wanted = gpu_specialisation(launch.block, launch.dynamic_shared_bytes, target.shared_bytes);
  const AddressRange window = module_.device().host_addresses();
  const bool is_given_one = is_given_host_memory(launch);
  const bool can_translate = module_.device().capabilities().maps_host_memory;
  if (is_given_one && !can_translate) {
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "kernel {} was given pinned memory, which this Vulkan driver cannot map; copy it, or use the CPU",
           signature_.name);
  }
  const std::lock_guard lock(mutex_);
  wanted.meets_host_memory =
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
  code->name = signature_.name;
  code->roles = metadata.roles;
  code->static_shared_bytes = metadata.static_shared_bytes;
  return {std::move(code), metadata, metadata.gpu.loads_addresses || has_managed_variable, nullptr};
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
