#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>

#include "runtime/device/free_ranges.h"
#include "runtime/device/vulkan/block.h"
#include "runtime/device/vulkan/buffer.h"

namespace anywarp::runtime::vk {

// The host addresses of pinned, managed and virtual memory, and the page table by which kernels reach them
// (gpu_abi.h). Thread-safe. Never destroyed.
class HostWindow {
 public:
  explicit HostWindow(const Gpu& gpu) : gpu_(gpu) {}

  // `bytes` is a multiple of the page size. Where the driver imports no host memory, only the host reaches
  // it.
  std::unique_ptr<Block> create_block(size_t bytes);

  // Whole pages with nothing behind them, at `wish` if that is free.
  Address take(size_t bytes, size_t alignment, Address wish);
  void give_back(Address start, size_t bytes);
  // Makes the pages stand for those at `on_device`.
  void lead(Address start, size_t bytes, Address on_device);

  // These are 0 before the first block.
  AddressRange range() const { return is_reserved_ ? range_ : AddressRange{}; }
  // The part that has been given out so far, which fewer numbers fall into by chance.
  AddressRange used_range() const { return {range().start, used_bytes_}; }
  Address page_table() const { return is_reserved_ ? table_->address() : 0; }
  // Whether some block's device address differs from its host address.
  bool needs_translation() const { return needs_translation_; }

 private:
  class Pages;

  void reserve();
  Address take_aligned(size_t bytes, size_t alignment);

  const Gpu& gpu_;
  std::mutex mutex_;
  std::atomic<bool> is_reserved_ = false;
  AddressRange range_;
  std::unique_ptr<Buffer> table_;
  FreeRanges free_;
  std::atomic<size_t> used_bytes_ = 0;
  std::set<Address> moved_;
  std::atomic<bool> needs_translation_ = false;
};

}  // namespace anywarp::runtime::vk
