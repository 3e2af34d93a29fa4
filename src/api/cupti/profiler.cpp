#include "api/cupti/profiler.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "api/cupti/buffers.h"

namespace anywarp::cupti {
namespace {

uint64_t wall_clock() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

struct ThreadState {
  uint64_t start = 0;
  uint32_t correlation = 0;  // of the call that is under way
  bool has_queued_work = false;
  std::vector<std::pair<CUpti_ExternalCorrelationKind, uint64_t>> external_ids;
};

// Never destroyed, since a thread's destructors can still make calls.
ThreadState& thread_state() {
  static thread_local auto* const state = new ThreadState;
  return *state;
}

struct Work {
  std::shared_ptr<runtime::QueuedWork> queued;
  CUpti_ActivityKind kind;
  uint32_t correlation;
};

struct Subscriber {
  CUpti_CallbackFunc callback = nullptr;
  void* user_data = nullptr;
  std::set<CUpti_CallbackId> wanted;
};

struct Profiler final : runtime::Observer {
  void call_began() override {
    ThreadState& thread = thread_state();
    thread.correlation = ++last_correlation;
    thread.has_queued_work = false;
    thread.start = trace::now();
  }

  void call_ended(const char* function, int result) override {
    ThreadState& thread = thread_state();
    const uint32_t correlation = std::exchange(thread.correlation, 0);
    std::optional<CallId> call = find_call(function);
    // On a GPU, a library's function would have launched a kernel.
    if (!call && thread.has_queued_work) call = find_call("cudaLaunchKernel");
    if (!call) return;
    const uint64_t end = trace::now();
    buffers.reserve();
    const std::lock_guard lock(mutex);
    const auto choice = chosen_calls.find(*call);
    if (choice != chosen_calls.end() ? !choice->second : !kinds.contains(call->kind)) return;
    if (kinds.contains(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION)) {
      std::map<CUpti_ExternalCorrelationKind, uint64_t> latest;
      for (const auto& [kind, id] : thread.external_ids) latest[kind] = id;
      for (const auto& [kind, id] : latest)
        calls.push_back({.external = {CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION, kind, id, correlation, 0}});
    }
    calls.push_back({.call = {call->kind, call->number, thread.start, end, static_cast<uint32_t>(getpid()),
                              static_cast<uint32_t>(pthread_self()), correlation,
                              static_cast<uint32_t>(std::abs(result))}});
  }

  void work_queued(std::shared_ptr<runtime::QueuedWork> queued) override {
    ThreadState& thread = thread_state();
    thread.has_queued_work = true;
    CUpti_ActivityKind kind = kind_of(*queued);
    const std::lock_guard lock(mutex);
    if (kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL && !kinds.contains(kind))
      kind = CUPTI_ACTIVITY_KIND_KERNEL;
    if (kinds.contains(kind)) works.push_back({std::move(queued), kind, thread.correlation});
  }

  void context_created(CUcontext context) override {
    call_back(CUPTI_CBID_RESOURCE_CONTEXT_CREATED, context);
  }
  void context_ending(CUcontext context) override {
    call_back(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING, context);
  }

  void call_back(CUpti_CallbackId id, CUcontext context) {
    std::unique_lock lock(mutex);
    const Subscriber copy = subscriber;
    lock.unlock();
    const CUpti_ResourceData data = {context, {}, nullptr};
    if (copy.wanted.contains(id)) copy.callback(copy.user_data, CUPTI_CB_DOMAIN_RESOURCE, id, &data);
  }

  Moment now() const { return {trace::now(), clock()}; }

  // Work that has not ended stays.
  std::vector<Record> take_records() {
    const TimeScale scale = {origin, now()};
    std::vector<Record> records = std::exchange(calls, {});
    for (Record& record : records) {
      if (record.any.kind == CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION) continue;
      record.call.start = scale(record.call.start);
      record.call.end = scale(record.call.end);
    }
    std::vector<Work> ended;
    for (Work& work : std::exchange(works, {}))
      (std::atomic_ref(work.queued->end) != 0 ? ended : works).push_back(std::move(work));
    // A GPU has its own clock. It is set so that nothing starts before it was queued.
    std::map<uint32_t, int64_t> offsets;
    for (const Work& work : ended) {
      const runtime::QueuedWork& queued = *work.queued;
      const auto lead = queued.has_own_clock != 0 ? static_cast<int64_t>(queued.queued - queued.start) : 0;
      int64_t& offset = offsets.try_emplace(queued.device, lead).first->second;
      offset = std::max(offset, lead);
    }
    for (const auto& [queued, kind, correlation] : ended) {
      const int64_t offset = offsets[queued->device];
      records.push_back(
          describe(*queued, kind, correlation, scale(queued->start + offset), scale(queued->end + offset)));
    }
    return records;
  }

  void tell_runtime() {
    const bool wants_a_call =
        std::ranges::any_of(chosen_calls, [](const auto& choice) { return choice.second; });
    api::driver_extension().observers->of_activity = kinds.empty() && !wants_a_call ? nullptr : this;
    api::driver_extension().observers->of_contexts = subscriber.wanted.empty() ? nullptr : this;
  }

  std::atomic<uint32_t> last_correlation = 0;
  std::atomic<size_t> dropped = 0;
  Buffers buffers;
  std::mutex mutex;  // for the rest
  CUpti_TimestampCallbackFunc clock = wall_clock;
  Moment origin = now();
  std::set<CUpti_ActivityKind> kinds;
  std::map<CallId, bool> chosen_calls;
  Subscriber subscriber;
  std::vector<Record> calls;  // in the runtime's time
  std::vector<Work> works;
};

Profiler& profiler() {
  static auto* const instance = new Profiler;
  return *instance;
}

void change(const auto& action) {
  const std::lock_guard lock(profiler().mutex);
  action(profiler());
  profiler().tell_runtime();
}

CUpti_SubscriberHandle subscriber_handle() { return reinterpret_cast<CUpti_SubscriberHandle>(&profiler()); }

Subscriber& subscriber_at(Profiler& self, CUpti_SubscriberHandle handle) {
  if (handle != subscriber_handle() || self.subscriber.callback == nullptr)
    reject(CUDA_ERROR_INVALID_VALUE, "there is no such subscriber");
  return self.subscriber;
}

void check_external_kind(CUpti_ExternalCorrelationKind kind) {
  check_choice(kind, CUPTI_EXTERNAL_CORRELATION_KIND_UNKNOWN, CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM2,
               "kind of external identifier");
}

}  // namespace

void get_timestamp(uint64_t* timestamp) {
  change([&](const Profiler& self) { required(timestamp) = self.clock(); });
}

void finalize() {
  change([](Profiler& self) {
    self.kinds.clear();
    self.chosen_calls.clear();
    self.calls.clear();
    self.works.clear();
    self.subscriber = {};
  });
  profiler().buffers.set_source(nullptr, nullptr);
}

void set_buffer_source(CUpti_BuffersCallbackRequestFunc request, CUpti_BuffersCallbackCompleteFunc complete) {
  if (request == nullptr || complete == nullptr) api::reject_null("a callback");
  profiler().buffers.set_source(request, complete);
}

void set_clock(CUpti_TimestampCallbackFunc clock) {
  if (clock == nullptr) api::reject_null("the callback");
  change([&](Profiler& self) {
    self.clock = clock;
    self.origin = self.now();
  });
}

void enable(CUpti_ActivityKind kind) {
  constexpr CUpti_ActivityKind kKinds[] = {
      CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_KERNEL,
      CUPTI_ACTIVITY_KIND_DRIVER, CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
      CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION,
      // The pauses that NVIDIA's profiler reports with this one do not happen.
      CUPTI_ACTIVITY_KIND_OVERHEAD};
  if (std::ranges::count(kKinds, kind) == 0)
    refuse(CUPTI_ERROR_NOT_COMPATIBLE, "there are no records of kind {}", static_cast<int>(kind));
  change([&](Profiler& self) { self.kinds.insert(kind); });
}

void disable(CUpti_ActivityKind kind) {
  change([&](Profiler& self) {
    self.kinds.erase(kind);
    std::erase_if(self.chosen_calls, [&](const auto& choice) { return choice.first.kind == kind; });
  });
}

void enable_runtime_call(CUpti_CallbackId id, uint8_t is_wanted) {
  change([&](Profiler& self) { self.chosen_calls[{CUPTI_ACTIVITY_KIND_RUNTIME, id}] = is_wanted != 0; });
}

void enable_driver_call(CUpti_CallbackId id, uint8_t is_wanted) {
  change([&](Profiler& self) { self.chosen_calls[{CUPTI_ACTIVITY_KIND_DRIVER, id}] = is_wanted != 0; });
}

void push_external_id(CUpti_ExternalCorrelationKind kind, uint64_t id) {
  check_external_kind(kind);
  thread_state().external_ids.emplace_back(kind, id);
}

void pop_external_id(CUpti_ExternalCorrelationKind kind, uint64_t* id) {
  check_external_kind(kind);
  auto& ids = thread_state().external_ids;
  const auto found =
      std::find_if(ids.rbegin(), ids.rend(), [&](const auto& entry) { return entry.first == kind; });
  if (found == ids.rend()) refuse(CUPTI_ERROR_QUEUE_EMPTY, "");
  if (id != nullptr) *id = found->second;
  ids.erase(std::prev(found.base()));
}

void flush(Unused /*flags*/) {
  if (!profiler().buffers.has_source()) refuse(CUPTI_ERROR_INVALID_OPERATION, "");
  std::vector<Record> records;
  bool has_more = false;
  change([&](Profiler& self) {
    records = self.take_records();
    has_more = !self.works.empty();
  });
  profiler().dropped += profiler().buffers.deliver(records);
  if (has_more) profiler().buffers.reserve();
}

void take_dropped_count(Unused /*context*/, Unused /*stream*/, size_t* count) {
  required(count) = profiler().dropped.exchange(0);
}

void subscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback, void* user_data) {
  if (callback == nullptr) api::reject_null("the callback");
  change([&](Profiler& self) {
    if (self.subscriber.callback != nullptr)
      refuse(CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED, "there is a subscriber already");
    required(subscriber) = subscriber_handle();
    self.subscriber = {callback, user_data, {}};
  });
}

void unsubscribe(CUpti_SubscriberHandle subscriber) {
  change([&](Profiler& self) { subscriber_at(self, subscriber) = {}; });
}

void enable_callback(uint32_t is_wanted, CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain,
                     CUpti_CallbackId id) {
  const bool exists =
      domain == CUPTI_CB_DOMAIN_RESOURCE &&
      (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED || id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  change([&](Profiler& self) {
    std::set<CUpti_CallbackId>& wanted = subscriber_at(self, subscriber).wanted;
    if (is_wanted == 0) {
      if (exists) wanted.erase(id);
      return;
    }
    if (!exists) reject(CUDA_ERROR_NOT_SUPPORTED, "only the start and the end of a context have callbacks");
    wanted.insert(id);
  });
}

void enable_domain(uint32_t is_wanted, CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain) {
  enable_callback(is_wanted, subscriber, domain, CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  enable_callback(is_wanted, subscriber, domain, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
}

}  // namespace anywarp::cupti
