#include "runtime/device/cpu/cpu_virtual_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace anywarp::runtime::cpu {
namespace {

constexpr int kReservation = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void require(bool succeeded, size_t bytes) {
  if (!succeeded)
    reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: the system refused {} bytes ({})", bytes,
           std::strerror(errno));
}

void* pointer(Address address) { return reinterpret_cast<void*>(address); }

struct FilePages final : Pages {
  FilePages(Heap& heap, size_t bytes) : heap(heap), bytes(bytes) { heap.charge(bytes); }
  ~FilePages() override {
    if (file >= 0)
      fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, static_cast<off_t>(bytes));
    heap.refund(bytes);
  }

  Heap& heap;
  size_t bytes;
  int file = -1;
  off_t offset = 0;
};

// All pages are parts of one sparse file in memory, since a process may have few descriptors.
class CpuVirtualMemory final : public VirtualMemory {
 public:
  explicit CpuVirtualMemory(Heap& heap) : heap_(heap) {}
  ~CpuVirtualMemory() override {
    if (file_ >= 0) close(file_);
  }

  Address reserve(size_t bytes, size_t alignment, Address wish) override {
    void* padded = mmap(pointer(wish), bytes + alignment, PROT_NONE, kReservation, -1, 0);
    require(padded != MAP_FAILED, bytes);
    const auto first = reinterpret_cast<Address>(padded);
    const Address start = round_up(first, alignment);
    if (start != first) munmap(padded, start - first);
    munmap(pointer(start + bytes), first + alignment - start);
    return start;
  }

  void unreserve(Address start, size_t bytes) override { munmap(pointer(start), bytes); }

  std::unique_ptr<Pages> create(size_t bytes) override {
    auto pages = std::make_unique<FilePages>(heap_, bytes);
    const std::lock_guard lock(mutex_);
    if (file_ < 0) file_ = memfd_create("anywarp-pages", MFD_CLOEXEC);
    require(file_ >= 0 && ftruncate(file_, size_ + static_cast<off_t>(bytes)) == 0, bytes);
    pages->file = file_;
    pages->offset = std::exchange(size_, size_ + static_cast<off_t>(bytes));
    return pages;
  }

  void map(Address start, size_t bytes, const Pages& pages) override {
    const auto& part = static_cast<const FilePages&>(pages);
    require(
        mmap(pointer(start), bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, part.file, part.offset) != MAP_FAILED,
        bytes);
  }

  void unmap(Address start, size_t bytes) override {
    require(mmap(pointer(start), bytes, PROT_NONE, kReservation | MAP_FIXED, -1, 0) != MAP_FAILED, bytes);
  }

  void set_access(Address start, size_t bytes, CUmemAccess_flags access) override {
    const int readable = access != CU_MEM_ACCESS_FLAGS_PROT_NONE ? PROT_READ : PROT_NONE;
    const int writable = access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ? PROT_WRITE : PROT_NONE;
    require(mprotect(pointer(start), bytes, readable | writable) == 0, bytes);
  }

 private:
  Heap& heap_;
  std::mutex mutex_;
  int file_ = -1;
  off_t size_ = 0;
};

}  // namespace

std::unique_ptr<VirtualMemory> make_virtual_memory(Heap& heap) {
  return std::make_unique<CpuVirtualMemory>(heap);
}

}  // namespace anywarp::runtime::cpu
