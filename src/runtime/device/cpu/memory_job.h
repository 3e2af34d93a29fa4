#pragma once

#include <variant>

#include "runtime/device/cpu/job.h"
#include "runtime/device/device.h"

namespace anywarp::runtime::cpu {

using Transfer = std::variant<Copy, Fill>;

// Whether a transfer is over sooner than a worker could start it.
bool is_small(const Transfer& transfer);
void run_transfer(const Transfer& transfer);

// A copy or fill, cut into pieces for the workers.
class MemoryJob final : public Job {
 public:
  explicit MemoryJob(const Transfer& transfer);
  void work(const Seat& seat) override;

 private:
  MemoryJob(const Transfer& transfer, size_t piece_bytes);

  const Transfer transfer_;
  const size_t piece_bytes_;
};

}  // namespace anywarp::runtime::cpu
