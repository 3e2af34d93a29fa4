#include "runtime/profile/traced_submit.h"

#include "runtime/profile/counting.h"
#include "support/tool_settings.h"
#include "support/trace.h"

namespace anywarp::runtime {
namespace {

// The marks own it, so it goes once the second has its time.
struct Span : trace::Event {
  Span() = default;
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span() {
    if (start != 0 && end != 0) trace::write(*this, "");
  }
};

// On the CPU, a kernel starts when it gets a worker, which may be well after its turn has come.
class StartWatch final : public LaunchWatch {
 public:
  explicit StartWatch(std::shared_ptr<Span> span) : span_(std::move(span)) {}

  std::unique_ptr<cpu::Watcher> watch(const cpu_abi::BlockContext& /*block*/,
                                      cpu::Workspace& /*workspace*/) override {
    if (!has_started_.exchange(true)) span_->start = trace::now();
    return nullptr;
  }

 private:
  const std::shared_ptr<Span> span_;
  std::atomic<bool> has_started_ = false;
};

struct Describer {
  trace::Event& event;
  const AllocationMap& allocations;

  const char* side(const Rows& rows) const {
    const std::optional<Allocation> allocation = allocations.find(rows.start);
    return allocation && !allocation->is_host_memory() ? "device" : "host";
  }

  void set(trace::Kind kind, std::string text, uint64_t bytes = 0) const {
    event.kind = kind;
    event.text = std::move(text);
    event.values[0] = bytes;
  }

  void operator()(const Launch& launch) const {
    set(trace::Kind::Kernel, launch.kernel->name);
    std::ranges::copy(launch.block, std::ranges::copy(launch.grid, event.values.begin()).out);
  }
  void operator()(const Copy& copy) const {
    set(trace::Kind::Transfer, fmt::format("copy {} to {}", side(copy.from), side(copy.to)), copy.to.bytes());
  }
  void operator()(const Fill& fill) const { set(trace::Kind::Transfer, "fill", fill.to.bytes()); }
  void operator()(const Tasks& tasks) const { set(trace::Kind::Library, tasks.name); }
  void operator()(const HipCall& call) const { set(trace::Kind::Library, call.name); }
  void operator()(const auto& /*other*/) const {}
};

}  // namespace

uint64_t submit_for_profile(Queue& queue, Command command, CUdevice ordinal, const Device& device,
                            uint64_t stream, const AllocationMap& allocations) {
  if (!trace::is_on()) {
    if (auto* launch = std::get_if<Launch>(&command.action)) launch->watch = count_launch(*launch);
    return queue.submit(std::move(command));
  }
  static std::atomic<uint64_t> last_id = 0;
  const auto span = std::make_shared<Span>();
  std::visit(Describer{*span, allocations}, command.action);
  if (span->text.empty()) return queue.submit(std::move(command));
  span->device = ordinal;
  span->has_own_clock = device.capabilities().is_host ? 0 : 1;
  span->track = stream;
  span->id = ++last_id;
  span->queued = trace::now();
  trace::write(*span, span->text);
  if (auto* launch = std::get_if<Launch>(&command.action); launch != nullptr && device.capabilities().is_host)
    launch->watch = std::make_shared<StartWatch>(span);
  queue.submit({Mark{&span->start}, span});
  queue.submit(std::move(command));
  return queue.submit({Mark{&span->end}, span});
}

}  // namespace anywarp::runtime
