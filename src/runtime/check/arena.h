#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "runtime/device/device.h"

namespace anywarp::check {

using runtime::Address;

// Addresses for allocations, far apart and seldom reused, so that a stray or a late access meets no other.
// While the arena is open, the gaps can be read and written too, which lets a faulty kernel go on.
// Thread-safe.
class Arena {
 public:
  // It starts out closed. Throws CUDA_ERROR_OUT_OF_MEMORY, like take.
  Arena();

  // `prepare` gets the address, and may write there.
  Address take(size_t bytes, const std::function<void(Address)>& prepare);
  void give_back(Address start);
  bool holds(Address address) const { return address - base_ < reserved_; }
  // Whether opening it makes the address accessible.
  bool is_in_use(Address address);

  // It is open while there have been more calls of the first.
  void open();
  void close();
  // Lets a faulting host thread go on. It lasts until the next close().
  void open_for_now();

 private:
  int protection() const;
  void protect(Address start, Address end, int access) const;

  Address base_ = 0;
  size_t reserved_ = 0;
  std::mutex mutex_;
  std::map<Address, Address> slots_;  // whole pages, from start to end
  Address next_ = 0;
  Address end_of_use_ = 0;
  size_t taken_ = 0;
  size_t openings_ = 0;
  bool is_open_for_now_ = false;
};

}  // namespace anywarp::check
