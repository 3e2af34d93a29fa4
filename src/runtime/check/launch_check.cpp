#include "runtime/check/launch_check.h"

#include "runtime/check/thread_watcher.h"
#include "runtime/device/cpu/threading.h"
#include "support/demangle.h"

namespace anywarp::check {
namespace {

using runtime::cpu::now_nanoseconds;

class LaunchCheck final : public runtime::LaunchWatch {
 public:
  LaunchCheck(Checker& checker, Operation& operation, std::function<void()> on_waiting)
      : checker_(checker), operation_(operation), on_waiting_(std::move(on_waiting)) {
    seed = tool_settings().seed;
  }

  std::unique_ptr<runtime::cpu::Watcher> watch(const cpu_abi::BlockContext& block,
                                               runtime::cpu::Workspace& workspace) override {
    if (operation_.kernel->table.instrumentation == Instrumentation::Checks)
      return std::make_unique<ThreadWatcher>(checker_, operation_, block, workspace, on_waiting_);
    return std::make_unique<BasicWatcher>(checker_, operation_, block, workspace, on_waiting_);
  }

 private:
  Checker& checker_;
  Operation& operation_;
  const std::function<void()> on_waiting_;
};

}  // namespace

std::shared_ptr<runtime::LaunchWatch> watch_launch(Checker& checker, Operation& operation,
                                                   std::function<void()> on_waiting) {
  return std::make_shared<LaunchCheck>(checker, operation, std::move(on_waiting));
}

BasicWatcher::BasicWatcher(Checker& checker, Operation& operation, const cpu_abi::BlockContext& block,
                           runtime::cpu::Workspace& workspace, const std::function<void()>& on_waiting)
    : Watcher(operation.kernel->table.sites.size()),
      findings_(checker, operation, block),
      bounds_(findings_, workspace),
      sites_(operation.kernel->table.sites),
      words_(operation.kernel->table.instrumentation == Instrumentation::Checks ? cpu_abi::kMaxBlockThreads
                                                                                : 2 * sites_.size()),
      on_waiting_(on_waiting) {
  const std::lock_guard lock(checker.mutex);
  pulse_ = checker.pulses.emplace(checker.pulses.end());
}

BasicWatcher::~BasicWatcher() {
  const std::lock_guard lock(findings_.checker.mutex);
  findings_.checker.pulses.erase(pulse_);
}

// Leaves the roots for which all the accesses would stay in their windows.
uint64_t BasicWatcher::probe(uint32_t thread, uint32_t site, uint64_t root, uint64_t object,
                             uint64_t /*unused*/) {
  const Address base = bounds_.base_of(sites_[site].space);
  int64_t below = INT64_MAX;
  int64_t above = INT64_MAX;
  for (const probes::Site& member : std::span(sites_).subspan(site + 1, sites_[site].count)) {
    const Address address = base + root + member.displacement;
    const Window window = bounds_.resolve(thread, member, address, object);
    if (window.bytes == 0) above = -1;
    below = std::min<int64_t>(below, address - window.start);
    above = std::min<int64_t>(above, window.start + window.bytes - member.bytes - address);
  }
  if (above < 0) return 0;
  words_[2 * site] = root - below;
  words_[2 * site + 1] = below + above + 1;
  return 0;
}

bool BasicWatcher::keep_polling(uint32_t /*thread*/) {
  // Blocks that wait only for each other are soon done.
  constexpr uint64_t kLongNanoseconds = 50'000'000;
  const uint64_t now = now_nanoseconds();
  if (first_poll_ == 0) first_poll_ = now;
  if (now - first_poll_ > kLongNanoseconds) on_waiting_();
  return true;
}

bool BasicWatcher::is_stalled(bool has_progressed) {
  Checker& checker = findings_.checker;
  const std::lock_guard lock(checker.mutex);
  const uint64_t now = now_nanoseconds();
  const uint64_t patience = tool_settings().patience_milliseconds * 1'000'000;
  const bool is_awaited = checker.host_waits != 0 || now - checker.last_query < patience / 2;
  pulse_->last_seen = now;
  if (has_progressed || !is_awaited || checker.busy_commands != 0) {
    pulse_->idle_since = 0;
  } else if (pulse_->idle_since == 0) {
    pulse_->idle_since = now;
  }
  return std::ranges::all_of(checker.pulses, [&](const Checker::Pulse& pulse) {
    return pulse.idle_since != 0 && now - pulse.idle_since > patience && now - pulse.last_seen < patience / 2;
  });
}

Address BasicWatcher::allocate(runtime::KernelHeap& heap, size_t bytes) {
  return findings_.checker.kernel_blocks.allocate(
      heap, {.bytes = bytes, .kernel = demangle(findings_.kernel.symbol)});
}

bool BasicWatcher::release(runtime::KernelHeap& heap, uint32_t /*thread*/, Address address) {
  forget_windows();
  return findings_.checker.kernel_blocks.release(heap, address);
}

}  // namespace anywarp::check
