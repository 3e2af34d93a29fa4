#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "runtime/device/device.h"

namespace anywarp::runtime {

// Compiled kernels on disk, shared between processes. A file is the code, which can be loaded in place, then
// its metadata and a checksum. No method fails: a damaged entry is a miss, and a refused write is dropped.
class KernelCache {
 public:
  // An empty folder turns the cache off.
  KernelCache(std::filesystem::path folder, uint64_t limit_bytes)
      : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  // From ANYWARP_CACHE_DIR, else XDG_CACHE_HOME, else HOME.
  static std::filesystem::path default_folder();
  // From ANYWARP_CACHE_MB.
  static uint64_t default_limit_bytes();

  // A key is a digest.
  std::optional<KernelImage> find(const std::string& key) const;
  // Returns the entry's path, or nothing.
  std::string store(const std::string& key, const CompiledKernel& kernel);

 private:
  std::filesystem::path path_of(const std::string& key) const { return folder_ / (key + ".so"); }
  void evict_least_recently_used() const;

  const std::filesystem::path folder_;
  const uint64_t limit_bytes_;
  // Listing the folder is slow, so a process does it at its first write, and then only now and again.
  std::atomic<int64_t> bytes_until_eviction_ = 0;
};

}  // namespace anywarp::runtime
