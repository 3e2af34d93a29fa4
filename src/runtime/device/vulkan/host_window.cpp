#include "runtime/device/vulkan/host_window.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "contract/gpu_abi.h"
#include "runtime/device/cpu/mapping.h"
#include "runtime/device/vulkan/driver_threads.h"
#include "runtime/device/vulkan/settings.h"

namespace anywarp::runtime::vk {
namespace {

constexpr size_t kPageBytes = size_t{1} << gpu_abi::kPageShift;
constexpr int kReservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
// Left empty at each end, so that a pointer a little outside its array still counts as in the window.
constexpr size_t kMarginBytes = 32 * kPageBytes;

std::byte* require_pages(void* pages, size_t bytes) {
  if (pages == MAP_FAILED) {
    reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: the system refused {} bytes", bytes);
  }
  return static_cast<std::byte*>(pages);
}

}  // namespace

class HostWindow::Pages final : public Block {
 public:
  Pages(HostWindow& window, size_t size) : window_(window) {
    start = window.take(size, kPageBytes, 0);
    bytes = size;
  }

  void open() {
    const bool apart = settings().apart != 0 && window_.gpu_.adapter.is_software();
    place.on_host = require_pages(mmap(reinterpret_cast<void*>(start), bytes, PROT_READ | PROT_WRITE,
                                       (apart ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
                                  bytes);
    if (window_.gpu_.adapter.import_alignment == 0) return;
    if (apart) {
      second_view_ = require_pages(mremap(place.on_host, 0, bytes, MREMAP_MAYMOVE), bytes);
      hide_from_driver(place.on_host, bytes);
    }
    buffer_ = std::make_unique<Buffer>(window_.gpu_, apart ? second_view_ : place.on_host, bytes);
    place.buffer = buffer_->handle();
    place.on_device = buffer_->address();
    window_.lead(start, bytes, place.on_device);
  }

  ~Pages() override {
    if (window_.gpu_.abandoned) return;  // kernels may still be running
    buffer_.reset();
    window_.lead(start, bytes, start);
    if (second_view_ != nullptr) munmap(second_view_, bytes);
    if (mmap(reinterpret_cast<void*>(start), bytes, PROT_NONE, kReservation | MAP_FIXED, -1, 0) != MAP_FAILED)
      window_.give_back(start, bytes);
  }

 private:
  HostWindow& window_;
  std::byte* second_view_ = nullptr;
  std::unique_ptr<Buffer> buffer_;
};

std::unique_ptr<Block> HostWindow::create_block(size_t bytes) {
  auto pages = std::make_unique<Pages>(*this, bytes);
  pages->open();
  return pages;
}

// Programs reserve many times the device's memory. A limit on the address space may allow less.
void HostWindow::reserve() {
  size_t bytes = size_t{1} << 40;
  const auto attempt = [&] { return mmap(nullptr, bytes + kPageBytes, PROT_NONE, kReservation, -1, 0); };
  void* pages = attempt();
  for (; pages == MAP_FAILED && bytes >= 8 * kMarginBytes; pages = attempt()) {
    bytes /= 2;
  }
  range_ = {cpu::round_up(reinterpret_cast<Address>(require_pages(pages, bytes)), kPageBytes), bytes};
  const size_t table_bytes = (bytes / kPageBytes + 1) * sizeof(uint64_t);
  table_ = std::make_unique<Buffer>(gpu_, Placement::Upload, table_bytes);
  std::memset(table_->mapped(), 0, table_bytes);
  free_.give(range_.start + kMarginBytes, bytes - 2 * kMarginBytes);
  is_reserved_ = true;
}

Address HostWindow::take(size_t bytes, size_t alignment, Address wish) {
  const std::lock_guard lock(mutex_);
  if (!is_reserved_) reserve();
  const Address start =
      wish % alignment == 0 && free_.take_at(wish, bytes) ? wish : take_aligned(bytes, alignment);
  used_bytes_ = std::max<size_t>(used_bytes_, start + bytes + kMarginBytes - range_.start);
  return start;
}

Address HostWindow::take_aligned(size_t bytes, size_t alignment) {
  const size_t padded = bytes + alignment - kPageBytes;
  const std::optional<Address> first = free_.take(padded);
  if (!first)
    reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: there are no addresses left for {} bytes", bytes);
  free_.give(*first, padded);
  const Address start = cpu::round_up(*first, alignment);
  free_.take_at(start, bytes);
  return start;
}

void HostWindow::give_back(Address start, size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (range_.holds(start)) free_.give(start, bytes);
}

void HostWindow::lead(Address start, size_t bytes, Address on_device) {
  const std::lock_guard lock(mutex_);
  auto* entries = reinterpret_cast<uint64_t*>(table_->mapped());
  std::fill_n(entries + (start - range_.start) / kPageBytes, bytes / kPageBytes, on_device - start);
  moved_.erase(start);
  if (on_device != start) moved_.insert(start);
  needs_translation_ = !moved_.empty();
}

}  // namespace anywarp::runtime::vk
