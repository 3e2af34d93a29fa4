#pragma once

#include "contract/gpu_abi.h"
#include "runtime/device/hip/allocator.h"

namespace anywarp::runtime::hip {

// A kernel's code object, loaded as a HIP module.
class Code final : public LoadedKernel {
 public:
  Code(Gpu& gpu, const CompiledKernel& kernel, KernelBindings bindings);

  static const Code& of(const Launch& launch) { return static_cast<const Code&>(*launch.kernel); }
  void* function() const { return function_; }

  const KernelMetadata metadata;
  const KernelBindings bindings;

 private:
  Handle module_;
  void* function_ = nullptr;
};

// What must last until a command is over.
using Keepsakes = std::vector<std::shared_ptr<const void>>;

// Issues one queue's launches, which take turns with the memory that it has for them. The queue's lock guards
// it.
class Launcher {
 public:
  Launcher(Gpu& gpu, Allocator& allocator) : gpu_(gpu), allocator_(allocator) {}

  void issue(const Launch& launch, void* stream, Address status, uint32_t tag, Keepsakes& kept);

 private:
  uint64_t provide_scratch(const Launch& launch, gpu_abi::LaunchHeader& header, Keepsakes& kept);
  void reset_counters(const Launch& launch, gpu_abi::LaunchHeader& header, void* stream);
  void provide_heap(const Launch& launch, gpu_abi::LaunchHeader& header);
  Address upload_record(void* stream, Keepsakes& kept);
  void dispatch(const Launch& launch, const gpu_abi::LaunchHeader& header, void* stream);

  Gpu& gpu_;
  Allocator& allocator_;
  std::vector<std::byte> record_;
  std::shared_ptr<Memory> scratch_;
  uint64_t scratch_bytes_ = 0;
  std::unique_ptr<Memory> counters_;
};

}  // namespace anywarp::runtime::hip
