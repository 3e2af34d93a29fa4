#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "api/library/handles.h"
#include "api/nccl/collectives.h"
#include "api/nccl/network.h"

namespace anywarp::nccl {

struct Place {
  CUcontext context;
  CUdevice device;
};

// One rank. Thread-safe.
class Communicator {
 public:
  static constexpr const char* kNoun = "communicator";
  static constexpr ncclResult_t kBadHandle = ncclInvalidArgument;

  // A place in the order in which the communicator's work runs, whatever its streams. It holds up those after
  // it until it has run or is destroyed.
  class Turn {
   public:
    // Work in a graph has no place, and only excludes other work.
    Turn(std::shared_ptr<Communicator> owner, bool has_place);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    // Throws Breakdown if the communicator fails, or has failed.
    void perform(std::span<const Operation> operations) const;
    Communicator& owner() const { return *owner_; }

   private:
    const std::shared_ptr<Communicator> owner_;
    uint64_t number_ = 0;
  };

  Communicator(std::unique_ptr<Engine> engine, int rank, int ranks, Place place,
               std::optional<Endpoint> address)
      : rank(rank), ranks(ranks), place(place), address(address), engine_(std::move(engine)) {}

  ncclResult_t status();
  // Ends the call if it has failed.
  void check();
  void wait_until_idle();
  void abort();
  // Gives a program that watches for failures the time to abort.
  bool is_aborted_soon();

  ncclRedOp_t add_reduction(const Operation& settings);
  void remove_reduction(ncclRedOp_t reduction);
  // Resolves an operator that the program has made.
  void set_reduction(Operation& operation, ncclRedOp_t reduction);

  const int rank, ranks;
  const Place place;
  const std::optional<Endpoint> address;  // where the others reach it, unless all are in this process

 private:
  void fail(const Breakdown& breakdown);

  const std::unique_ptr<Engine> engine_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<uint64_t> turns_;
  uint64_t last_turn_ = 0;
  bool is_busy_ = false;
  bool is_aborted_ = false;
  std::optional<Breakdown> failure_;
  std::map<int, Operation> reductions_;
  int last_reduction_ = ncclNumOps;
};

using Handle = library::Handle<ncclComm_t, Communicator>;

// Why a communicator of this process last failed.
std::string last_failure();

}  // namespace anywarp::nccl
