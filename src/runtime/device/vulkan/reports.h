#pragma once

#include <map>

#include "contract/gpu_abi.h"
#include "runtime/device/vulkan/batch.h"

namespace anywarp::runtime::vk {

// Fetches text from device memory, after all that has been submitted. For one thread.
class StringReader {
 public:
  StringReader(Gpu& gpu, Allocator& allocator) : batch_(gpu, allocator), timeline_(gpu) {}

  // Text that is in no allocation reads as "(?)".
  const std::string& read(Address address);
  void forget() { known_.clear(); }

 private:
  std::string fetch(Address address);

  Batch batch_;
  Timeline timeline_;
  uint64_t fetches_ = 0;
  std::map<Address, std::string> known_;
};

// The status of one context's launches in one batch.
class Reports {
 public:
  Reports(Batch& batch, std::shared_ptr<FaultSignal> faults, size_t capacity);

  Address address() const { return place_.on_device; }
  bool serves(const FaultSignal& faults) const { return faults_.get() == &faults; }
  const FaultSignal& faults() const { return *faults_; }
  bool has_failure() const { return status().failure != gpu_abi::Failure::None; }
  // Makes the kernels leave their polling loops.
  void cancel() const;
  // When the batch has finished: prints, and raises the fault. A launch's tag is its index in `kernels`.
  void deliver(const std::vector<const std::string*>& kernels, StringReader& strings) const;

 private:
  gpu_abi::Status& status() const { return *reinterpret_cast<gpu_abi::Status*>(place_.on_host); }

  std::shared_ptr<FaultSignal> faults_;
  uint32_t capacity_;
  Place place_;
};

}  // namespace anywarp::runtime::vk
