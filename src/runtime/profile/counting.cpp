#include "runtime/profile/counting.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <mutex>
#include <unordered_map>

#include "runtime/device/cpu/cpu_kernel.h"
#include "runtime/device/cpu/lanes.h"
#include "support/trace.h"

namespace anywarp::runtime {
namespace {

using cpu::for_each_lane;
using probes::SiteKind;
using Counters = std::array<uint64_t, trace::kCounters>;

// As on NVIDIA's GPUs.
constexpr uint64_t kSectorBytes = 32;
constexpr uint32_t kBanks = 32;
constexpr uint32_t kBankBytes = 4;
constexpr uint32_t kLanes = cpu_abi::kWarpLanes;

// The sectors that have been read, and those that have been written.
class Footprint {
 public:
  void add(uint64_t sector, bool is_write) {
    pages_[sector / kSectors * 2 + (is_write ? 1 : 0)].set(sector % kSectors);
  }
  void add(const Footprint& other) {
    for (const auto& [page, sectors] : other.pages_) pages_[page] |= sectors;
  }
  uint64_t bytes() const {
    uint64_t count = 0;
    for (const auto& [page, sectors] : pages_) count += sectors.count();
    return count * kSectorBytes;
  }

 private:
  static constexpr size_t kSectors = 2048;
  std::unordered_map<uint64_t, std::bitset<kSectors>> pages_;
};

// The different numbers among a warp's.
class Distinct {
 public:
  // Returns whether it is new.
  bool add(uint64_t number) {
    if (std::find(numbers_.rend() - size_, numbers_.rend(), number) != numbers_.rend()) return false;
    numbers_[size_++] = number;
    return true;
  }
  uint32_t size() const { return size_; }

 private:
  std::array<uint64_t, kLanes> numbers_;
  uint32_t size_ = 0;
};

class LaunchCount final : public LaunchWatch {
 public:
  explicit LaunchCount(const cpu::CpuKernel& kernel) : table(kernel.metadata().probes), name_(kernel.name) {}
  ~LaunchCount() override {
    for (const auto& [place, counters] : lines_)
      trace::write({.kind = trace::Kind::Counts, .id = place.second, .values = counters},
                   name_ + '\0' + table.files[place.first]);
    Counters whole = {};
    whole[trace::kDistinctBytes] = footprint_.bytes();
    trace::write({.kind = trace::Kind::Counts, .values = whole}, name_ + '\0');
  }

  std::unique_ptr<cpu::Watcher> watch(const cpu_abi::BlockContext& block, cpu::Workspace& workspace) override;

  void add(const std::vector<Counters>& by_site, const Footprint& footprint) {
    const std::lock_guard lock(mutex_);
    footprint_.add(footprint);
    for (size_t site = 0; site < by_site.size(); ++site) {
      if (by_site[site] == Counters()) continue;
      Counters& line = lines_[{table.sites[site].file, table.sites[site].line}];
      std::ranges::transform(line, by_site[site], line.begin(), std::plus());
    }
  }

  const probes::Table table;

 private:
  const std::string name_;
  std::mutex mutex_;
  std::map<std::pair<uint32_t, uint32_t>, Counters> lines_;
  Footprint footprint_;
};

class Counter final : public cpu::Watcher {
 public:
  Counter(LaunchCount& launch, const cpu_abi::BlockContext& block, const cpu::Workspace& workspace)
      : Watcher(launch.table.sites.size()),
        launch_(launch),
        block_(block),
        workspace_(workspace),
        counts_(launch.table.sites.size()) {}
  ~Counter() override { launch_.add(counts_, footprint_); }

  uint64_t* words() override { return words_.data(); }

  // The first lane of those that are together counts for them all.
  uint64_t probe(uint32_t thread, uint32_t number, uint64_t together, uint64_t /*b*/,
                 uint64_t /*c*/) override {
    const probes::Site& site = launch_.table.sites[number];
    Counters& counts = counts_[number];
    const auto lanes = static_cast<uint32_t>(together);
    if (site.kind == SiteKind::Arithmetic) {
      counts[trace::kOperations] += site.count;
      counts[trace::kDoubleOperations] += site.is_for_doubles ? site.count : 0;
    } else if (thread % kLanes == static_cast<uint32_t>(std::countr_zero(lanes))) {
      const uint64_t* words = &words_[thread / kLanes * kLanes];
      site.kind == SiteKind::Branch ? count_branch(words, lanes, counts)
                                    : count_access(site, words, lanes, counts);
    }
    return 0;
  }

 private:
  static void count_branch(const uint64_t* conditions, uint32_t lanes, Counters& counts) {
    Distinct ways;
    for_each_lane(lanes, [&](uint32_t lane) { ways.add(conditions[lane]); });
    ++counts[trace::kBranches];
    counts[trace::kDivergentBranches] += ways.size() > 1 ? 1 : 0;
  }

  bool is_global(Address address) const {
    const auto is_in = [&](const std::byte* start, size_t bytes) {
      return address - reinterpret_cast<Address>(start) < bytes;
    };
    return !workspace_.is_near_stack(address) && !is_in(block_.constants, block_.constant_bytes) &&
           !is_in(block_.parameters, block_.parameter_bytes);
  }

  void count_access(const probes::Site& site, const uint64_t* addresses, uint32_t lanes, Counters& counts) {
    uint32_t shared = 0;
    uint32_t global = 0;
    for_each_lane(lanes, [&](uint32_t lane) {
      if (workspace_.is_near_shared(addresses[lane])) {
        shared |= 1U << lane;
      } else if (is_global(addresses[lane])) {
        global |= 1U << lane;
      }
    });
    if (shared != 0) count_shared(site, addresses, shared, counts);
    if (global != 0) count_global(site, addresses, global, counts);
  }

  void count_global(const probes::Site& site, const uint64_t* addresses, uint32_t lanes, Counters& counts) {
    Distinct places;
    Distinct sectors;
    for_each_lane(lanes, [&](uint32_t lane) {
      const uint64_t sector = addresses[lane] / kSectorBytes;
      if (!places.add(addresses[lane]) || !sectors.add(sector)) return;
      if (site.kind != SiteKind::Store) footprint_.add(sector, false);
      if (site.kind != SiteKind::Load) footprint_.add(sector, true);
    });
    const uint64_t bytes = std::popcount(lanes) * site.vector_bytes;
    counts[trace::kBytesRead] += site.kind != SiteKind::Store ? bytes : 0;
    counts[trace::kBytesWritten] += site.kind != SiteKind::Load ? bytes : 0;
    counts[trace::kSectors] += sectors.size();
    counts[trace::kLeastSectors] += (places.size() * site.vector_bytes + kSectorBytes - 1) / kSectorBytes;
  }

  // Accesses of 8 bytes go half a warp at a time, and those of 16 a quarter. Lanes share a word without
  // conflict.
  static void count_shared(const probes::Site& site, const uint64_t* addresses, uint32_t lanes,
                           Counters& counts) {
    const uint32_t unit = std::max(site.vector_bytes, kBankBytes);
    const uint32_t group = kBanks * kBankBytes / unit;
    ++counts[trace::kSharedAccesses];
    for (uint32_t first = 0; first < kLanes; first += group) {
      Distinct units;
      std::array<uint32_t, kBanks> turns = {};
      for_each_lane(lanes & (~0U >> (kLanes - group) << first), [&](uint32_t lane) {
        if (units.add(addresses[lane] / unit)) ++turns[addresses[lane] / unit % group];
      });
      counts[trace::kBankConflicts] += std::max(std::ranges::max(turns), 1U) - 1;
    }
  }

  LaunchCount& launch_;
  const cpu_abi::BlockContext& block_;
  const cpu::Workspace& workspace_;
  std::vector<Counters> counts_;
  Footprint footprint_;
  std::array<uint64_t, cpu_abi::kMaxBlockThreads> words_ = {};
};

std::unique_ptr<cpu::Watcher> LaunchCount::watch(const cpu_abi::BlockContext& block,
                                                 cpu::Workspace& workspace) {
  return std::make_unique<Counter>(*this, block, workspace);
}

}  // namespace

std::shared_ptr<LaunchWatch> count_launch(const Launch& launch) {
  const auto& kernel = static_cast<const cpu::CpuKernel&>(*launch.kernel);
  return kernel.metadata().probes.instrumentation == Instrumentation::Counts
             ? std::make_shared<LaunchCount>(kernel)
             : nullptr;
}

}  // namespace anywarp::runtime
