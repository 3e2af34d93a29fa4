#include "runtime/device/cpu/task_job.h"

#include "runtime/device/cpu/fault_guard.h"

namespace anywarp::runtime::cpu {

void TaskJob::work(const Seat& seat) {
  // Tasks are few and long, so no worker may wait for the first to end.
  if (tasks_.count > 1) hurry(seat);
  const std::optional<HardwareFault> fault = run_guarded([&] {
    for_each_chunk(seat, [this](uint64_t first, uint64_t count) {
      for (uint64_t index = first; index < first + count && !faults_.raised(); ++index)
        tasks_.run_one(index, faults_);
    });
  });
  if (fault) {
    faults_.raise({CUDA_ERROR_ILLEGAL_ADDRESS,
                   fmt::format("{} failed: illegal memory access at address {:#x}", tasks_.name,
                               fault->address.value_or(0)),
                   fault->address});
  }
  drop_unclaimed();
}

}  // namespace anywarp::runtime::cpu
