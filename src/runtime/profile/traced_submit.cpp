#include "runtime/profile/traced_submit.h"

#include "runtime/profile/counting.h"
#include "runtime/profile/observer.h"
#include "support/tool_settings.h"
#include "support/trace.h"

namespace anywarp::runtime {
namespace {

// The marks own it, so it goes once the second has its time.
struct Span : QueuedWork {
  Span() = default;
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span() {
    if (trace::is_on() && start != 0 && end != 0) trace::write(*this, "");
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
  QueuedWork& event;
  const AllocationMap& allocations;

  QueuedWork::Memory memory_of(const Rows& rows) const {
    using enum QueuedWork::Memory;
    const std::optional<Allocation> allocation = allocations.find(rows.start);
    if (!allocation) return Pageable;
    return allocation->is_host_memory() ? Pinned : allocation->kind == MemoryKind::Managed ? Managed : Device;
  }

  static const char* side(QueuedWork::Memory memory) {
    return memory < QueuedWork::Memory::Device ? "host" : "device";
  }

  void set(trace::Kind kind, std::string text, uint64_t bytes = 0) const {
    event.kind = kind;
    event.text = std::move(text);
    event.values[0] = bytes;
  }

  void operator()(const Launch& launch) const {
    set(trace::Kind::Kernel, launch.kernel->name);
    std::ranges::copy(launch.block, std::ranges::copy(launch.grid, event.values.begin()).out);
    event.static_shared_bytes = launch.kernel->static_shared_bytes;
    event.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  }
  void operator()(const Copy& copy) const {
    event.from = memory_of(copy.from);
    event.to = memory_of(copy.to);
    set(trace::Kind::Transfer, fmt::format("copy {} to {}", side(event.from), side(event.to)),
        copy.to.bytes());
  }
  void operator()(const Fill& fill) const {
    event.to = memory_of(fill.to);
    event.fill_value = fill.value;
    set(trace::Kind::Transfer, "fill", fill.to.bytes());
  }
  void operator()(const Tasks& tasks) const { set(trace::Kind::Library, tasks.name); }
  void operator()(const HostCall& call) const {
    set(trace::Kind::Library, call.name != nullptr ? call.name : "");
  }
  void operator()(const HipCall& call) const { set(trace::Kind::Library, call.name); }
  void operator()(const auto& /*other*/) const {}
};

}  // namespace

uint64_t submit_for_profile(Queue& queue, Command command, const Context& context, uint64_t stream,
                            const AllocationMap& allocations) {
  Device& device = context.device();
  auto* const launch = std::get_if<Launch>(&command.action);
  if (launch != nullptr && tool_settings().tool == Tool::Count && device.target().is_cpu())
    launch->watch = count_launch(*launch);
  Observer* const observer = observers.of_activity;
  if (!trace::is_on() && observer == nullptr) return queue.submit(std::move(command));
  static std::atomic<uint64_t> last_id = 0;
  const auto span = std::make_shared<Span>();
  std::visit(Describer{*span, allocations}, command.action);
  if (span->text.empty()) return queue.submit(std::move(command));
  span->device = context.ordinal;
  span->context = context.id;
  span->has_own_clock = device.capabilities().is_host ? 0 : 1;
  span->track = stream;
  span->id = ++last_id;
  span->queued = trace::now();
  if (trace::is_on()) trace::write(*span, span->text);
  if (observer != nullptr) observer->work_queued(span);
  if (launch != nullptr && launch->watch == nullptr && device.capabilities().is_host)
    launch->watch = std::make_shared<StartWatch>(span);
  queue.submit({Mark{&span->start}, span});
  queue.submit(std::move(command));
  return queue.submit({Mark{&span->end}, span});
}

}  // namespace anywarp::runtime
