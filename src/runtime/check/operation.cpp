#include "runtime/check/operation.h"

#include <algorithm>
#include <bit>
#include <map>

namespace anywarp::check {

void Clock::raise(size_t queue, uint64_t ticket) {
  if (queue >= tickets_.size()) tickets_.resize(queue + 1);
  tickets_[queue] = std::max(tickets_[queue], ticket);
}

bool Clock::join(const Clock& other) {
  bool has_changed = false;
  for (size_t queue = 0; queue < other.tickets_.size(); ++queue) {
    has_changed |= other.at(queue) > at(queue);
    raise(queue, other.at(queue));
  }
  return has_changed;
}

KernelFacts::KernelFacts(std::string symbol, const KernelMetadata& metadata)
    : symbol(std::move(symbol)),
      table(metadata.probes),
      dynamic_shared_offset(metadata.dynamic_shared_offset) {
  std::map<std::tuple<uint32_t, uint32_t, probes::SiteKind, bool, bool, bool>, uint32_t> known;
  for (const probes::Site& site : table.sites) {
    const bool has_place = site.kind <= probes::SiteKind::Atomic || site.kind == probes::SiteKind::Collective;
    if (!has_place) {
      places.push_back(0);
      continue;
    }
    // Without lines, or with too many, accesses of one kind share a place.
    constexpr size_t kReserve = 64;
    const bool has_room = sites.size() < kPlaces - kReserve;
    auto key = std::tuple(site.file, site.line, site.kind, site.is_strong, site.is_for_block, site.is_async);
    if (!has_room && !known.contains(key)) std::get<0>(key) = std::get<1>(key) = UINT32_MAX;
    const auto [entry, is_new] = known.try_emplace(key, sites.size());
    if (is_new) sites.push_back(places.size());
    places.push_back(entry->second);
  }
  peeks.resize(sites.size());
}

void Operation::set_launch(std::shared_ptr<const KernelFacts> facts, const runtime::Launch& launch) {
  constexpr int kLeastTimeBits = 6;
  constexpr int kMostTimeBits = 30;
  kernel = std::move(facts);
  grid = launch.grid;
  block = launch.block;
  const int thread_bits = std::bit_width(runtime::limits::volume(block) - 1);
  const int block_bits = std::bit_width(runtime::limits::volume(grid) - 1);
  thread_shift =
      std::clamp(static_cast<int>(kIdentityBits) - thread_bits - block_bits, kLeastTimeBits, kMostTimeBits);
  block_shift = thread_shift + thread_bits;
  releases = std::make_unique<ReleaseLog>();
}

Record Operation::identify(uint64_t block_index, uint32_t thread) const {
  return Record{number} << kOperationShift | (block_index << block_shift & (kByMany - 1)) |
         Record{thread} << thread_shift;
}

std::string Operation::who(Record record) const {
  if (!kernel) return what;
  return fmt::format("thread {} of block {}", show_coordinates(thread_of(record), block),
                     show_coordinates(block_of(record), grid));
}

Note Operation::note(Record record, std::string text) const {
  return kernel ? kernel->note(kernel->site_at(place_of(record)), std::move(text))
                : submitted.note(std::move(text));
}

std::string Operation::key(Record record) const {
  if (!kernel) return submitted.key();
  const probes::Site& site = kernel->site_at(place_of(record));
  return fmt::format("{} {}:{}", kernel->symbol, kernel->table.files[site.file], site.line);
}

std::string show_coordinates(uint64_t index, const runtime::Extent& extent) {
  return fmt::format("({},{},{})", index % extent[0], index / extent[0] % extent[1],
                     index / extent[0] / extent[1]);
}

}  // namespace anywarp::check
