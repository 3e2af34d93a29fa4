#pragma once

#include "runtime/device/device.h"

namespace anywarp::runtime::cpu {

// A kernel's shared object, loaded into this process.
class CpuKernel final : public LoadedKernel {
 public:
  // Opens the cached file, which gives debuggers and profilers its symbols, or else a copy in memory.
  CpuKernel(const KernelImage& image, KernelBindings bindings);
  CpuKernel(const CpuKernel&) = delete;
  CpuKernel& operator=(const CpuKernel&) = delete;
  ~CpuKernel() override;

  const KernelMetadata& metadata() const { return metadata_; }
  const KernelBindings& bindings() const { return bindings_; }
  template <typename Entry>
  Entry entry() const {
    return reinterpret_cast<Entry>(entry_);
  }

 private:
  const KernelMetadata metadata_;
  const KernelBindings bindings_;
  void* library_ = nullptr;
  void* entry_ = nullptr;
};

}  // namespace anywarp::runtime::cpu
