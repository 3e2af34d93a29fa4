#include "runtime/device/hip/transfers.h"

#include <algorithm>

#include "runtime/device/cpu/memory_job.h"

namespace anywarp::runtime::hip {
namespace {

enum class Side { Device, Pinned, Pageable, PartlyRegistered };

Side side_of(const Allocator& allocator, const Rows& rows) {
  const std::optional<Allocator::Place> place = allocator.locate(rows.start);
  if (!place) return Side::Pageable;
  if (place->bytes_after < rows.span()) return Side::PartlyRegistered;
  return place->pool == Pool::Device ? Side::Device : Side::Pinned;
}

}  // namespace

bool is_asynchronous(const Allocator& allocator, const Copy& copy) {
  const auto [nearer, farther] = std::minmax({side_of(allocator, copy.to), side_of(allocator, copy.from)});
  return nearer == Side::Device && farther <= Side::Pinned;
}

void issue_copy(const Gpu& gpu, const Copy& copy, void* stream) {
  const Library& hip = gpu.enter();
  const auto& [to, from, is_from_snapshot] = copy;
  hip.check(to.height == 1
                ? hip.MemcpyAsync(pointer(to.start), pointer(from.start), to.width, kCopyByAddress, stream)
                : hip.Memcpy2DAsync(pointer(to.start), to.pitch, pointer(from.start), from.pitch, to.width,
                                    to.height, kCopyByAddress, stream),
            "copy memory");
}

// HIP refuses a range that runs out of a registered one, so that goes through a buffer.
void run_copy(const Gpu& gpu, const Allocator& allocator, const Copy& copy, void* stream) {
  const bool to_is_split = side_of(allocator, copy.to) == Side::PartlyRegistered;
  const bool from_is_split = side_of(allocator, copy.from) == Side::PartlyRegistered;
  std::vector<std::byte> buffer(to_is_split || from_is_split ? copy.to.bytes() : 0);
  const Rows between = {reinterpret_cast<Address>(buffer.data()), copy.to.width, copy.to.height,
                        copy.to.width};
  if (from_is_split) cpu::run_transfer(Copy{between, copy.from});
  if (!to_is_split || !from_is_split) {
    issue_copy(gpu, {to_is_split ? between : copy.to, from_is_split ? between : copy.from}, stream);
    gpu.hip.check(gpu.hip.StreamSynchronize(stream), "copy memory");
  }
  if (to_is_split) cpu::run_transfer(Copy{copy.to, between});
}

void issue_fill(const Gpu& gpu, const Fill& fill, void* stream) {
  const Library& hip = gpu.enter();
  const auto& [to, value, element_bytes] = fill;
  void* start = pointer(to.start);
  const auto number = static_cast<int>(value);
  if (element_bytes == 1) {
    return hip.check(to.height == 1 ? hip.MemsetD8Async(start, value, to.width, stream)
                                    : hip.Memset2DAsync(start, to.pitch, number, to.width, to.height, stream),
                     "fill memory");
  }
  const size_t count = to.width / element_bytes;
  hip.check(element_bytes == 2 ? hip.MemsetD16Async(start, value, count, stream)
                               : hip.MemsetD32Async(start, number, count, stream),
            "fill memory");
  // HIP fills rows only with bytes, so the rows that are done are copied to as many more.
  for (size_t done = 1; done < to.height; done *= 2) {
    const size_t rows = std::min(done, to.height - done);
    issue_copy(gpu,
               {{to.start + done * to.pitch, to.width, rows, to.pitch}, {to.start, to.width, rows, to.pitch}},
               stream);
  }
}

}  // namespace anywarp::runtime::hip
