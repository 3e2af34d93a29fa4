#include "runtime/context.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "runtime/device/kernel_heap.h"
#include "runtime/device/kernel_output.h"
#include "runtime/device/limits.h"
#include "runtime/graph/capture.h"
#include "runtime/profile/observer.h"
#include "runtime/profile/traced_submit.h"
#include "support/tool_settings.h"

namespace anywarp::runtime {
namespace {

constexpr uint64_t kMaxOutstanding = 4096;

thread_local bool in_host_call = false;

uint64_t next_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

void block_until(const SyncPoint& point) {
  if (in_host_call) reject(CUDA_ERROR_NOT_PERMITTED, "a stream's host function may not wait for the device");
  point.queue->wait(point.ticket);
}

}  // namespace

Stream::Stream(std::shared_ptr<Queue> queue, unsigned flags)
    : id(next_id()), flags(flags), queue_(std::move(queue)) {}

Context::Context(CUcontext handle, CUdevice ordinal, Device& device, const AllocationMap& allocations,
                 unsigned flags)
    : handle(handle),
      ordinal(ordinal),
      id(next_id()),
      flags(flags),
      device_(device),
      allocations_(allocations),
      heap_(std::make_shared<KernelHeap>(device, limits_[CU_LIMIT_MALLOC_HEAP_SIZE])),
      legacy_(std::make_shared<Stream>(device.create_queue(faults_), 0)) {}

size_t Context::limit(CUlimit which) const {
  if (static_cast<size_t>(which) >= limits_.size()) {
    reject(CUDA_ERROR_UNSUPPORTED_LIMIT, "the device has no limit number {}", static_cast<int>(which));
  }
  return limits_[which];
}

void Context::set_limit(CUlimit which, size_t value) {
  if (limit(which) == value) return;
  if (which == CU_LIMIT_STACK_SIZE && value > limits::kLocalBytes) {
    reject(CUDA_ERROR_INVALID_VALUE, "a thread's stack cannot exceed {} bytes", limits::kLocalBytes);
  }
  if (which == CU_LIMIT_MALLOC_HEAP_SIZE) heap_->resize(value);
  limits_[which] = value;
}

std::shared_ptr<Stream> Context::create_stream(unsigned stream_flags) {
  auto stream = std::make_shared<Stream>(device_.create_queue(faults_), stream_flags);
  const std::lock_guard lock(mutex_);
  streams_.push_back(stream);
  return stream;
}

void Context::destroy_stream(Stream& stream) {
  abandon_captures(*this, &stream);
  const std::lock_guard lock(mutex_);
  stream.destroyed_ = true;
  std::erase_if(streams_, [](const auto& other) { return other->destroyed_ && other->is_idle(); });
}

SyncPoint Context::submit(Stream& stream, Command command, std::function<void()> sequel) {
  if (auto* launch = std::get_if<Launch>(&command.action)) {
    launch->heap = heap_;
    launch->print_bytes = limits_[CU_LIMIT_PRINTF_FIFO_SIZE];
  }
  if (capture_command(*this, stream, command)) return {stream.queue_, 0};
  if (auto* tasks = std::get_if<Tasks>(&command.action);
      tasks != nullptr && (tasks->may_block || !device_.capabilities().is_host)) {
    const char* name = tasks->may_block ? tasks->name : nullptr;
    command.action = HostCall{[faults = faults_, tasks = std::move(*tasks)] {
                                for (uint64_t index = 0; index < tasks.count && !faults->raised(); ++index)
                                  tasks.run_one(index, *faults);
                              },
                              name};
  }
  std::unique_lock lock(mutex_);
  order_with_legacy_stream(stream);
  if (std::optional<Command> copy = stream.input_copies_.protect(command, device_, allocations_))
    enqueue(stream, std::move(*copy));
  const std::shared_ptr<const void> owner = sequel ? command.owner : nullptr;
  stream.last_ticket_ = enqueue(stream, std::move(command));
  if (sequel) stream.last_ticket_ = stream.queue_->submit({HostCall{std::move(sequel)}, owner});
  SyncPoint point = stream.end();
  lock.unlock();
  point.queue->settle(point.ticket);
  if (point.ticket > kMaxOutstanding && !point.queue->reached(point.ticket - kMaxOutstanding)) {
    block_until({point.queue, point.ticket - kMaxOutstanding / 2});
  }
  return point;
}

uint64_t Context::enqueue(Stream& stream, Command command) {
  const Tool tool = tool_settings().tool;
  if (tool != Tool::Profile && tool != Tool::Count && observers.of_activity == nullptr)
    return stream.queue_->submit(std::move(command));
  return submit_for_profile(*stream.queue_, std::move(command), *this,
                            &stream == legacy_.get() ? 0 : stream.id, allocations_);
}

void Context::order_with_legacy_stream(Stream& stream) {
  const auto wait_for = [&](const Stream& other, uint64_t& seen) {
    if (std::exchange(seen, other.last_ticket_) != other.last_ticket_ && !other.is_idle()) {
      stream.queue_->submit({Wait{other.end()}});
    }
  };
  if (&stream != legacy_.get()) {
    if (stream.is_blocking()) wait_for(*legacy_, stream.seen_of_legacy_);
    return;
  }
  for (const auto& other : streams_) {
    if (other->is_blocking()) wait_for(*other, other->seen_by_legacy_);
  }
}

void Context::submit_host_call(Stream& stream, std::function<void(CUresult)> function) {
  submit(stream, {HostCall{[faults = faults_, function = std::move(function)] {
           flush_kernel_output();
           in_host_call = true;
           function(faults->raised() ? faults->fault().code : CUDA_SUCCESS);
           in_host_call = false;
         }}});
}

// What synchronising with `before` waits for; with null, everything.
std::vector<SyncPoint> Context::unfinished_work(const Stream* before) {
  std::vector<SyncPoint> points;
  const auto add = [&](const Stream& stream) {
    if (!stream.is_idle()) points.push_back(stream.end());
  };
  const std::lock_guard lock(mutex_);
  add(before != nullptr ? *before : *legacy_);
  if (before != nullptr && before != legacy_.get()) return points;
  for (const auto& stream : streams_) {
    if (before == nullptr || stream->is_blocking()) add(*stream);
  }
  return points;
}

bool Context::is_idle(Stream& stream) {
  forbid_capture(*this, stream, "a query");
  const bool idle = std::ranges::all_of(
      unfinished_work(&stream), [](const SyncPoint& point) { return point.queue->query(point.ticket); });
  flush_kernel_output();
  throw_if_faulted();
  return idle;
}

void Context::wait(const SyncPoint& point) {
  block_until(point);
  flush_kernel_output();
  throw_if_faulted();
}

void Context::synchronize(Stream& stream) {
  forbid_capture(*this, stream, "waiting");
  for (const SyncPoint& point : unfinished_work(&stream)) block_until(point);
  flush_kernel_output();
  throw_if_faulted();
}

void Context::synchronize() {
  drain();
  throw_if_faulted();
}

void Context::drain() {
  for (const SyncPoint& point : unfinished_work(nullptr)) block_until(point);
  flush_kernel_output();
}

void Context::run_while_idle(const std::function<void()>& action) {
  for (;;) {
    drain();
    const std::lock_guard lock(mutex_);
    if (legacy_->is_idle() && std::ranges::all_of(streams_, &Stream::is_idle)) return action();
  }
}

void Context::poll_until(const std::function<bool()>& ready) const {
  while (!ready() && !is_faulted()) std::this_thread::sleep_for(std::chrono::microseconds(20));
}

void Context::throw_if_faulted() {
  if (!faults_->raised()) return;
  const Fault& fault = faults_->fault();
  if (fault_reported_.exchange(true)) throw Failure(fault.code, "");
  flush_kernel_output();
  if (!fault.address) throw Failure(fault.code, fault.message);
  reject(fault.code, "{}, {}", fault.message, allocations_.describe_surroundings(*fault.address));
}

bool Context::set_peer_access(const Context& peer, bool enabled) {
  const std::lock_guard lock(mutex_);
  return enabled ? peers_.insert(peer.id).second : peers_.erase(peer.id) != 0;
}

bool Context::has_peer_access(const Context& peer) {
  const std::lock_guard lock(mutex_);
  return peers_.contains(peer.id);
}

void SideStream::run(Context& context, const std::function<void(SideStream&)>& body) {
  std::shared_ptr<Stream> stream;
  try {
    stream = context.create_stream(CU_STREAM_NON_BLOCKING);
    SideStream side = {context, *stream};
    body(side);
  } catch (const Failure& failure) {
    context.raise({failure.code(), failure.what()});
  } catch (const Error& error) {
    context.raise({code_for(error.kind()), error.what()});
  } catch (const std::exception& error) {
    context.raise({CUDA_ERROR_UNKNOWN, error.what()});
  }
  if (!stream) return;
  SideStream{context, *stream}.wait();
  context.destroy_stream(*stream);
}

bool SideStream::wait() {
  block_until(context.submit(stream, {Mark{}}));
  return !context.is_faulted();
}

}  // namespace anywarp::runtime
