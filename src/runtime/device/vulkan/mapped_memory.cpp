#include "runtime/device/vulkan/mapped_memory.h"

#include <algorithm>

#include "contract/gpu_abi.h"

namespace anywarp::runtime::vk {
namespace {

static_assert(VirtualMemory::kGranularity == size_t{1} << gpu_abi::kPageShift);

struct OwnPages final : Pages {
  explicit OwnPages(std::unique_ptr<Piece> piece) : piece(std::move(piece)) {}
  std::unique_ptr<Piece> piece;
};

// A whole allocation of the driver's, so that another process can have it and nothing else.
struct SharedPages final : Pages {
  template <typename... Source>
  explicit SharedPages(const Gpu& gpu, Source... source) : buffer(gpu, std::move(source)...) {}
  Buffer buffer;
};

Place place_of(const Pages& pages) {
  if (const auto* own = dynamic_cast<const OwnPages*>(&pages)) return own->piece->place();
  const Buffer& buffer = static_cast<const SharedPages&>(pages).buffer;
  return {buffer.handle(), 0, buffer.address()};
}

// Calls add(row, rows, column, width) for boxes that cover the rows, and cross no block's end on either side.
template <typename Add>
void cut(const Allocator& allocator, const Rows& to, const Rows& from, Add add) {
  const auto room = [&](const Rows& rows, size_t row, size_t column) {
    const Address address = rows.start + row * rows.pitch + column;
    const size_t bytes = allocator.window().range().holds(address) ? allocator.bytes_after(address) : 0;
    return bytes != 0 ? bytes : SIZE_MAX / 2;
  };
  const auto whole_rows = [&](const Rows& rows, size_t row) {
    const size_t bytes = room(rows, row, 0);
    return bytes < rows.width ? 0 : (bytes - rows.width) / std::max(rows.pitch, rows.width) + 1;
  };
  for (size_t row = 0; row < to.height;) {
    const size_t rows = std::min({whole_rows(to, row), whole_rows(from, row), to.height - row});
    if (rows != 0) add(row, rows, 0, to.width);
    for (size_t column = 0; rows == 0 && column < to.width;) {
      const size_t width = std::min({room(to, row, column), room(from, row, column), to.width - column});
      add(row, 1, std::exchange(column, column + width), width);
    }
    row += std::max<size_t>(rows, 1);
  }
}

}  // namespace

Address MappedMemory::reserve(size_t bytes, size_t alignment, Address wish) {
  return allocator_.window().take(bytes, alignment, wish);
}

void MappedMemory::unreserve(Address start, size_t bytes) { allocator_.window().give_back(start, bytes); }

std::unique_ptr<Pages> MappedMemory::create(size_t bytes) {
  return std::make_unique<OwnPages>(allocator_.allocate(Pool::Device, bytes));
}

void MappedMemory::map(Address start, size_t bytes, const Pages& pages) {
  if (!allocator_.window().range().holds(start))
    reject(CUDA_ERROR_INVALID_VALUE, "{:#x} was reserved before the device was lost", start);
  auto block = std::make_unique<Block>();
  block->start = start;
  block->bytes = bytes;
  block->place = place_of(pages);
  const std::lock_guard lock(mutex_);
  mappings_[start] = {place_of(pages), bytes, allocator_.enter(std::move(block))};
}

void MappedMemory::unmap(Address start, size_t bytes) {
  set_access(start, bytes, CU_MEM_ACCESS_FLAGS_PROT_NONE);
  const std::lock_guard lock(mutex_);
  mappings_.erase(mappings_.lower_bound(start), mappings_.lower_bound(start + bytes));
}

void MappedMemory::set_access(Address start, size_t bytes, CUmemAccess_flags access) {
  const std::lock_guard lock(mutex_);
  for (auto next = mappings_.lower_bound(start); next != mappings_.end() && next->first < start + bytes;
       ++next) {
    const auto& [address, mapping] = *next;
    allocator_.window().lead(address, mapping.bytes,
                             access != CU_MEM_ACCESS_FLAGS_PROT_NONE ? mapping.place.on_device : address);
  }
}

std::unique_ptr<Memory> MappedMemory::open(const SharedName& name, size_t bytes) {
  return allocator_.import(fetch(name), name.offset, bytes);
}

std::unique_ptr<Pages> MappedMemory::create_pages(size_t bytes) {
  return std::make_unique<SharedPages>(gpu_, Placement::Shareable, bytes);
}

int MappedMemory::export_pages(const Pages& pages) {
  return wrap(static_cast<const SharedPages&>(pages).buffer.pack()).release();
}

std::pair<std::unique_ptr<Pages>, size_t> MappedMemory::import_pages(int descriptor) {
  Parcel parcel = unwrap(descriptor);
  const size_t bytes = parcel.label.bytes;
  return {std::make_unique<SharedPages>(gpu_, std::move(parcel)), bytes};
}

std::vector<Command> split_at_mappings(const Allocator& allocator, Command& command) {
  const auto* copy = std::get_if<Copy>(&command.action);
  const auto* fill = std::get_if<Fill>(&command.action);
  if (copy == nullptr && fill == nullptr) return {};
  const Rows& to = copy != nullptr ? copy->to : fill->to;
  const Rows& from = copy != nullptr ? copy->from : to;
  const AddressRange window = allocator.window().range();
  if (to.bytes() == 0 || !(window.holds(to.start) || window.holds(from.start))) return {};
  std::vector<Command> parts;
  cut(allocator, to, from, [&](size_t row, size_t rows, size_t column, size_t width) {
    const auto box = [&](const Rows& of) {
      return Rows{of.start + row * of.pitch + column, width, rows, of.pitch};
    };
    if (copy != nullptr) {
      parts.push_back({Copy{box(to), box(from), copy->is_from_snapshot}});
    } else {
      parts.push_back({Fill{box(to), fill->value, fill->element_bytes}});
    }
  });
  command.action = std::move(parts.back().action);
  parts.pop_back();
  return parts;
}

}  // namespace anywarp::runtime::vk
