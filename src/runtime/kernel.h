#pragma once

#include <atomic>
#include <exception>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "compiler/ptx/module_interface.h"
#include "runtime/device/device.h"
#include "runtime/specialisation.h"

namespace anywarp::runtime {

class Module;

struct KernelResources {
  uint32_t static_shared_bytes = 0;
  uint32_t dynamic_shared_offset = 0;
  uint32_t local_bytes = 0;
};

// What a kernel's code for one block shape takes of a processor.
struct Footprint {
  // Off AMD's GPUs this is nominal, since programs divide by it: the register file then holds the largest
  // block.
  uint32_t registers = 32;
  uint32_t local_bytes = 0;
  uint32_t resident_blocks = 1;
};

// One entry of a module, compiled when it is first needed. Thread-safe.
class Kernel {
 public:
  Kernel(const Module& module, const ptx::KernelSignature& signature)
      : module_(module), signature_(signature) {}

  const ptx::KernelSignature& signature() const { return signature_; }
  uint32_t max_block_threads() const;
  // May run the compiler, and throws its errors.
  KernelResources resources();
  // Of the code for a row of threads, or for the shape that the kernel requires. Without a count, of a usual
  // block.
  Footprint footprint(uint32_t threads = 0, uint32_t dynamic_shared_bytes = 0);
  uint32_t max_dynamic_shared_bytes();
  void set_max_dynamic_shared_bytes(int bytes);

  // Checks the shape and the shared memory against the kernel's limits, and fills in launch.kernel.
  void prepare(Launch& launch);
  // Never runs the compiler.
  void check_shape(const Extent& grid, const Extent& block) const;
  // For a launch that was prepared earlier: the memory allocated since may call for other code.
  void refresh(Launch& launch);
  // Checks that all the blocks of a cooperative launch can run at once.
  void check_resident(const Launch& launch);

  std::atomic<int> preferred_carveout = -1;

 private:
  struct Variant {
    std::unique_ptr<LoadedKernel> code;
    KernelMetadata metadata;
    bool may_meet_host_addresses = false;  // other than in its parameters
    std::exception_ptr error;  // kept, so that a loop of failing launches does not compile each time
  };

  void check_dynamic_shared(uint32_t bytes);
  void check_resources(const KernelResources& resources) const;
  const LoadedKernel& code_for(const Launch& launch);
  Specialisation gpu_specialisation(const Extent& block, uint32_t dynamic_shared_bytes,
                                    uint32_t device_bytes);
  bool is_given_host_memory(const Launch& launch) const;
  const LoadedKernel& vulkan_code_for(const Launch& launch, const vulkan::Target& target);
  const LoadedKernel& amd_code_for(const Launch& launch, const amd::Chip& chip);
  bool has_to_make_do(const Specialisation& wanted);
  CompileOptions options_of(const Specialisation& specialisation) const;
  const Variant& variant_for(Specialisation wanted);
  Variant compile(const Specialisation& specialisation);
  KernelBindings bind(const KernelMetadata& metadata) const;

  const Module& module_;
  const ptx::KernelSignature& signature_;
  std::mutex mutex_;
  std::map<Specialisation, Variant> variants_;
  std::map<Specialisation, std::future<KernelImage>> coming_;
  std::optional<KernelResources> resources_;
  std::atomic<int> dynamic_shared_limit_ = -1;  // negative until the program sets it
};

}  // namespace anywarp::runtime
