#include "runtime/device/cpu/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runtime/failure.h"

namespace anywarp::runtime::cpu {

Mapping::Mapping(size_t bytes, size_t guard_bytes, size_t alignment, uintptr_t place)
    : size_(round_up(bytes, getpagesize())) {
  reserved_ = size_ + 2 * guard_bytes + alignment;
  start_ = mmap(reinterpret_cast<void*>(place), reserved_, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start_ != MAP_FAILED) {
    data_ =
        reinterpret_cast<std::byte*>(round_up(reinterpret_cast<uintptr_t>(start_) + guard_bytes, alignment));
    if (set_accessible(true)) return;
  }
  const int reason = errno;
  if (start_ != MAP_FAILED) munmap(start_, reserved_);
  reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: the system refused {} bytes ({})", bytes,
         std::strerror(reason));
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(start_, other.start_);
  std::swap(reserved_, other.reserved_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Mapping::~Mapping() {
  if (start_ != nullptr) munmap(start_, reserved_);
}

void Mapping::prefer_huge_pages() const { madvise(data_, size_, MADV_HUGEPAGE); }

bool Mapping::set_accessible(bool accessible) const {
  return mprotect(data_, size_, accessible ? PROT_READ | PROT_WRITE : PROT_NONE) == 0;
}

}  // namespace anywarp::runtime::cpu
