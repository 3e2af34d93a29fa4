#pragma once

#include <map>
#include <shared_mutex>

#include "runtime/device/hip/gpu.h"

namespace anywarp::runtime::hip {

enum class Pool {
  Device,
  Host,     // pinned, and coherent with running kernels
  Staging,  // the same, but never given to the program
};

// Memory that is let go while the GPU is busy is kept, and serves later requests. Thread-safe.
class Allocator {
 public:
  explicit Allocator(Gpu& gpu) : gpu_(gpu) {}

  std::unique_ptr<Memory> allocate(Pool pool, size_t bytes);
  std::unique_ptr<Memory> register_memory(Address start, size_t bytes);
  size_t free_bytes() const;

  struct Place {
    Pool pool;
    size_t bytes_after;
  };
  // Empty for pageable memory.
  std::optional<Place> locate(Address address) const;
  // Holds all of the pool Host, and the address after it.
  AddressRange host_addresses() const;

 private:
  struct Block {
    Pool pool;
    void* base;  // as HIP gave it
    AddressRange range;
  };

  Block take(Pool pool, size_t bytes);
  Result ask_hip(Pool pool, size_t bytes, void** base) const;
  void free_now(const Block& block) const;
  void release(const Block& block);
  void free_spares();
  void enter(Pool pool, AddressRange range);
  void leave(Address start);

  Gpu& gpu_;
  mutable std::shared_mutex mutex_;
  std::map<Pool, std::map<Address, size_t>> live_;
  std::multimap<std::pair<Pool, size_t>, Block> spares_;
};

}  // namespace anywarp::runtime::hip
