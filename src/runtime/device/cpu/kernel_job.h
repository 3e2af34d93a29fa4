#pragma once

#include "contract/cpu_abi.h"
#include "runtime/device/cpu/job.h"
#include "runtime/device/cpu/turns.h"
#include "runtime/device/device.h"

namespace anywarp::runtime::cpu {

// A launch. Its items are the blocks of the grid, or sets of joined ones, with x counting fastest.
class KernelJob final : public Job {
 public:
  // Both arguments must outlive the job.
  KernelJob(const Launch& launch, FaultSignal& faults);
  void work(const Seat& seat) override;

 private:
  class Runner;

  // The item to run in place of that one.
  uint64_t shuffled(uint64_t item) const;

  const Launch& launch_;
  FaultSignal& faults_;
  const uint64_t grid_id_;
  std::optional<uint64_t> seed_;
  std::optional<Turns> turns_;  // if its blocks run one at a time
  // Its size, and the word at which the blocks of a cooperative launch meet.
  alignas(64) std::array<uint32_t, 2> grid_workspace_ = {cpu_abi::kGridWorkspaceBytes, 0};
};

}  // namespace anywarp::runtime::cpu
