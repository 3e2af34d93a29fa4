#pragma once

#include "runtime/device/device.h"

namespace anywarp::runtime {

// Memory that has no address of its own, freed on destruction.
class Pages {
 public:
  virtual ~Pages() = default;
};

// A device's addresses and its memory, managed apart. Sizes and addresses are multiples of kGranularity.
// Thread-safe. The core validates everything first.
class VirtualMemory {
 public:
  static constexpr size_t kGranularity = 2 << 20;

  virtual ~VirtualMemory() = default;
  // Addresses with nothing behind them, at `wish` if that is free.
  virtual Address reserve(size_t bytes, size_t alignment, Address wish) = 0;
  virtual void unreserve(Address start, size_t bytes) = 0;
  virtual std::unique_ptr<Pages> create(size_t bytes) = 0;
  // The range starts out inaccessible.
  virtual void map(Address start, size_t bytes, const Pages& pages) = 0;
  virtual void unmap(Address start, size_t bytes) = 0;
  virtual void set_access(Address start, size_t bytes, CUmemAccess_flags access) = 0;
};

}  // namespace anywarp::runtime
