#pragma once

#include "runtime/check/launch_check.h"
#include "runtime/check/meetings.h"
#include "runtime/check/races.h"

namespace anywarp::check {

// What a worker does in a launch with the probes of Checks.
class ThreadWatcher final : public BasicWatcher {
 public:
  ThreadWatcher(Checker& checker, Operation& operation, const cpu_abi::BlockContext& block,
                runtime::cpu::Workspace& workspace, const std::function<void()>& on_waiting);

  uint64_t probe(uint32_t thread, uint32_t site, uint64_t a, uint64_t b, uint64_t c) override;
  void begin_block() override;
  void note_deadlock(const std::string& description) override { meetings_.report_deadlock(description); }
  bool keep_polling(uint32_t thread) override;

  void on_barrier() override;
  void on_arrival(uint32_t warp, uint32_t barrier) override { order_.arrive(warp, barrier); }
  void on_named_barrier(uint32_t barrier, uint32_t arrived, uint32_t waiting) override;
  void on_exchange(uint32_t warp, uint32_t lanes, bool is_whole_warp) override;
  void on_exit(uint32_t thread, bool is_last_of_warp) override;

 private:
  // A site and, for an access, where its last one was. Its function is the quickest that suits that.
  struct alignas(64) Cached : cpu_abi::Probe {
    ThreadWatcher* watcher = nullptr;
    Address start = 0;
    uint64_t limit = 0;  // on the offset from there
    uint64_t object = 0;
    uint32_t low_bits = 0;  // that must be 0 in the address
    uint32_t number = 0;
    uint32_t cells = 0;
    unsigned shift = 0;  // from bytes to cells
    Record place_and_bytes = 0;
    Shadow::View shadow = {};
    Window window = {};

    // With the mask moved to the access's bytes in its word.
    template <bool kIsWholeCell>
    Record bits_for(Address address) const {
      return kIsWholeCell ? place_and_bytes
                          : (place_and_bytes & ~kAllBytes) | (place_and_bytes & kAllBytes) << address % 4;
    }
    bool holds(Address address, uint64_t tag) const {
      return address - start < limit && tag == object && (address & low_bits) == 0;
    }
  };
  struct Tagged {
    uint32_t bytes;
    uint64_t tag;
  };
  struct Poll {
    uint32_t site = probes::kNoSite;
    Address address = 0;
    uint64_t value = 0;  // before an atomic
  };

  template <bool kIsShared, bool kIsLoad, bool kIsOneCell>
  static uint64_t access_quickly(cpu_abi::Probe* probe, uint32_t thread, Address address, uint64_t object,
                                 uint64_t bits);
  template <bool kIsShared>
  static uint64_t read_word(cpu_abi::Probe* probe, uint32_t thread, Address address, uint64_t object,
                            uint64_t bits);
  static uint64_t reach_barrier(cpu_abi::Probe* probe, uint32_t thread, uint64_t /*a*/, uint64_t /*b*/,
                                uint64_t /*c*/);
  static uint64_t reach_collective(cpu_abi::Probe* probe, uint32_t thread, uint64_t members, uint64_t source,
                                   uint64_t tag);
  static uint64_t access_in_full(cpu_abi::Probe* probe, uint32_t thread, Address address, uint64_t object,
                                 uint64_t bits);
  Address access(uint32_t thread, uint32_t number, Address address, uint64_t object, uint64_t bits);
  void cache(uint32_t number, Window window, uint64_t object);
  void note_strong_access(uint32_t thread, uint32_t number, Address address, uint64_t bits);
  Address harmless_address(const probes::Site& site, Address address);
  void forget_windows() override;

  uint64_t tag_at(Address address, uint32_t bytes) const;
  void erase_tags(Address address, uint32_t bytes);
  void keep_tag(uint32_t thread, const probes::Site& site, Address address, uint64_t tag);
  void check_printed(uint32_t thread, const probes::Site& site, const char* format, Address arguments);
  void report_use(uint32_t thread, const probes::Site& site, uint64_t tag);

  runtime::cpu::Workspace& workspace_;
  Races races_;
  BlockOrder& order_;
  Meetings meetings_;
  std::vector<Cached> cached_;
  uint64_t removals_ = 0;
  std::map<Address, Tagged> tags_;  // of the values in shared and local memory
  std::vector<Poll> polls_;
  bool has_progressed_ = true;
  const bool has_copies_;
  alignas(16) std::array<std::byte, 16> scrap_ = {};
};

}  // namespace anywarp::check
