#include "runtime/device/hip/allocator.h"

#include <algorithm>

namespace anywarp::runtime::hip {
namespace {

class Piece final : public Memory {
 public:
  Piece(Address address, std::function<void()> release) : address_(address), release_(std::move(release)) {}
  Piece(const Piece&) = delete;
  Piece& operator=(const Piece&) = delete;
  ~Piece() override { release_(); }

  Address address() const override { return address_; }

 private:
  Address address_;
  std::function<void()> release_;
};

}  // namespace

std::unique_ptr<Memory> Allocator::allocate(Pool pool, size_t bytes) {
  const Block block = take(pool, std::max<size_t>(bytes, 1));
  enter(pool, block.range);
  return std::make_unique<Piece>(block.range.start, [this, block] { release(block); });
}

Allocator::Block Allocator::take(Pool pool, size_t bytes) {
  {
    const std::lock_guard lock(mutex_);
    const auto spare = spares_.lower_bound({pool, bytes});
    if (spare != spares_.end() && spare->second.pool == pool &&
        spare->second.range.bytes - bytes <= bytes / 4)
      return spares_.extract(spare).mapped();
  }
  // HIP promises less alignment than CUDA gives, though in practice it hands out whole pages.
  for (size_t slack = 0;; slack = limits::kAlignment) {
    void* base = nullptr;
    Result result = ask_hip(pool, bytes + slack, &base);
    if (result == kOutOfMemory) {
      free_spares();
      result = ask_hip(pool, bytes + slack, &base);
    }
    if (result == kOutOfMemory)
      reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: {} bytes were asked for", bytes);
    gpu_.hip.check(result, "allocate memory");
    const auto start = reinterpret_cast<Address>(base);
    const Block block = {pool, base, {start + -start % limits::kAlignment, bytes}};
    if (block.range.start - start <= slack) return block;
    free_now(block);
  }
}

Result Allocator::ask_hip(Pool pool, size_t bytes, void** base) const {
  const Library& hip = gpu_.enter();
  return pool == Pool::Device ? hip.Malloc(base, bytes)
                              : hip.HostMalloc(base, bytes, kHostPortable | kHostMapped | kHostCoherent);
}

// Nobody is left to tell of a failure.
void Allocator::free_now(const Block& block) const {
  (block.pool == Pool::Device ? gpu_.hip.Free : gpu_.hip.HostFree)(block.base);
}

void Allocator::release(const Block& block) {
  leave(block.range.start);
  std::unique_lock lock(mutex_);
  const bool is_first = spares_.empty();
  spares_.emplace(std::pair(block.pool, block.range.bytes), block);
  lock.unlock();
  if (is_first) gpu_.when_idle([this] { free_spares(); });
}

void Allocator::free_spares() {
  std::unique_lock lock(mutex_);
  const auto spares = std::exchange(spares_, {});
  lock.unlock();
  for (const auto& [size, block] : spares) free_now(block);
}

// The program may free its memory as soon as it has unregistered it, so that cannot be put off.
std::unique_ptr<Memory> Allocator::register_memory(Address start, size_t bytes) {
  const Library& hip = gpu_.enter();
  if (locate(start)) return nullptr;  // the core reports the overlap
  hip.check(hip.HostRegister(pointer(start), bytes, kHostPortable | kHostMapped), "register memory");
  void* mapped = nullptr;
  const Result result = hip.HostGetDevicePointer(&mapped, pointer(start), 0);
  if (result != kSuccess) hip.HostUnregister(pointer(start));
  hip.check(result, "map registered memory");
  const auto alias = reinterpret_cast<Address>(mapped);
  for (const Address address : {start, alias}) enter(Pool::Host, {address, bytes});
  return std::make_unique<Piece>(alias, [this, start, alias] {
    for (const Address address : {start, alias}) leave(address);
    if (!Library::is_closed) gpu_.hip.HostUnregister(pointer(start));
  });
}

size_t Allocator::free_bytes() const {
  size_t free = 0, total = 0;
  gpu_.enter().check(gpu_.hip.MemGetInfo(&free, &total), "measure the free memory");
  const std::shared_lock lock(mutex_);
  for (const auto& [size, block] : spares_) free += block.pool == Pool::Device ? block.range.bytes : 0;
  return free;
}

void Allocator::enter(Pool pool, AddressRange range) {
  const std::lock_guard lock(mutex_);
  live_[pool][range.start] = range.bytes;
}

void Allocator::leave(Address start) {
  const std::lock_guard lock(mutex_);
  for (auto& [pool, ranges] : live_) ranges.erase(start);
}

std::optional<Allocator::Place> Allocator::locate(Address address) const {
  const std::shared_lock lock(mutex_);
  for (const auto& [pool, ranges] : live_) {
    const auto next = ranges.upper_bound(address);
    if (next == ranges.begin()) continue;
    const auto [start, bytes] = *std::prev(next);
    if (address - start < bytes) return Place{pool, start + bytes - address};
  }
  return std::nullopt;
}

AddressRange Allocator::host_addresses() const {
  const std::shared_lock lock(mutex_);
  const auto host = live_.find(Pool::Host);
  if (host == live_.end() || host->second.empty()) return {};
  const Address start = host->second.begin()->first;
  const auto [last, bytes] = *host->second.rbegin();
  return {start, last + bytes + 1 - start};
}

}  // namespace anywarp::runtime::hip
