#pragma once

#include "runtime/check/checker.h"

namespace anywarp::check {

// Which other operations come before one, as one thread has found out so far.
class StreamOrder {
 public:
  StreamOrder(Checker& checker, Operation& operation) : checker_(checker), operation_(operation) {
    is_earlier_[0] = true;
  }

  bool is_earlier(uint32_t number) {
    return is_earlier_[number] || number == operation_.number || look_up(number);
  }
  // Never for the operation's own.
  bool is_known_earlier(uint32_t number) const { return is_earlier_[number]; }
  // For one whose flag a kernel has read.
  void acquire(uint32_t number);
  // Whether the two records conflict: `ours` is this operation's, and `theirs` is not earlier.
  bool conflicts(Record ours, Record theirs) const;
  Finding describe_race(Record ours, bool we_write, Record theirs, bool they_write, const Region& region,
                        Address address) const;
  std::string key(Record ours, Record theirs) const;

 private:
  bool look_up(uint32_t number);

  Checker& checker_;
  Operation& operation_;
  std::array<bool, kOperations> is_earlier_ = {};
  std::map<uint32_t, std::shared_ptr<const Operation>> others_;  // those that are not
};

}  // namespace anywarp::check
