#include "api/nccl/groups.h"

#include <algorithm>
#include <future>
#include <list>
#include <vector>

#include "api/library/host_view.h"
#include "api/nccl/reduction.h"

namespace anywarp::nccl {
namespace {

using namespace library;

struct Stream {
  CUcontext context;
  CUstream handle;

  bool operator==(const Stream&) const = default;
};

struct Request {
  std::shared_ptr<Communicator> communicator;
  Stream stream;
  Operation operation;
};

struct Group {
  int depth = 0;
  bool has_bad_call = false;
  std::vector<Request> requests;
  std::vector<std::function<void()>> tasks;
};

thread_local Group open_group;

// Stream 0 is that of the communicator's device, whichever is current.
class InContext {
 public:
  explicit InContext(CUcontext context) { check(cuCtxPushCurrent(context)); }
  InContext(const InContext&) = delete;
  InContext& operator=(const InContext&) = delete;
  ~InContext() {
    CUcontext popped = nullptr;
    cuCtxPopCurrent(&popped);
  }
};

void order(const Stream& earlier, const Stream& later) {
  const InContext first(earlier.context);
  CUevent event = nullptr;
  check(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  const std::unique_ptr<CUevent_st, decltype(&cuEventDestroy)> owner(event, cuEventDestroy);
  check(cuEventRecord(event, earlier.handle));
  const InContext second(later.context);
  check(cuStreamWaitEvent(later.handle, event, 0));
}

// The first that fails throws, once all have ended.
void run_at_once(std::span<const std::function<void()>> tasks) {
  std::vector<std::future<void>> running;
  for (const auto& task : tasks) running.push_back(std::async(std::launch::async, task));
  for (std::future<void>& task : running) task.get();
}

// What one communicator does in one group.
struct Batch {
  Batch(std::shared_ptr<Communicator> communicator, bool has_place)
      : turn(std::move(communicator), has_place) {}

  // A failure spoils the context, lest results that never came are taken for good. An abort does not.
  void run() const {
    try {
      turn.perform(operations);
    } catch (const Breakdown&) {
      if (!turn.owner().is_aborted_soon()) throw;
    }
  }

  Communicator::Turn turn;
  std::vector<Operation> operations;
};

Operation mapped(HostView& view, const Request& request) {
  const Communicator& communicator = *request.communicator;
  Operation operation = request.operation;
  const auto map = [&](const char* role, Access access, const void* memory, size_t bytes) {
    return view.map(role, access, static_cast<char*>(const_cast<void*>(memory)), bytes);
  };
  operation.input = map("the input", Access::Read, operation.input,
                        input_bytes(operation, communicator.rank, communicator.ranks));
  operation.output = map("the output", Access::Write, operation.output,
                         output_bytes(operation, communicator.rank, communicator.ranks));
  if (operation.factor_in_memory != nullptr)
    operation.factor_in_memory =
        map("the factor", Access::Read, operation.factor_in_memory, arithmetic_of(operation.type).bytes);
  return operation;
}

// One task in the first stream does it all, and the other streams are ordered round that.
void enqueue(std::span<const Request> requests) {
  std::vector<Stream> streams;
  for (const Request& request : requests) {
    if (std::ranges::count(streams, request.stream) == 0) streams.push_back(request.stream);
  }
  for (const Stream& other : std::span(streams).subspan(1)) order(other, streams[0]);
  const InContext context(streams[0].context);
  HostView view(Queue(streams[0].handle), true);
  const auto batches = std::make_shared<std::list<Batch>>();
  for (const Request& request : requests) {
    auto batch = std::ranges::find(*batches, request.communicator.get(),
                                   [](const Batch& other) { return &other.turn.owner(); });
    if (batch == batches->end())
      batch = batches->emplace(batch, request.communicator, !view.queue().is_capturing());
    batch->operations.push_back(mapped(view, request));
  }
  const auto run = [batches](uint64_t) {
    if (batches->size() == 1) return batches->front().run();
    std::vector<std::function<void()>> tasks;
    for (const Batch& batch : *batches) tasks.emplace_back([&batch] { batch.run(); });
    run_at_once(tasks);
  };
  view.run(1, run);
  for (const Stream& other : std::span(streams).subspan(1)) order(streams[0], other);
}

// Requests that share a communicator or a stream must run at once, since each may wait for the other's peers.
void enqueue_in_sets(const std::vector<Request>& requests) {
  std::vector<std::pair<const Communicator*, Stream>> links;
  std::vector<size_t> set_of_link;
  for (const Request& request : requests) {
    const std::pair<const Communicator*, Stream> link = {request.communicator.get(), request.stream};
    if (std::ranges::count(links, link) != 0) continue;
    const size_t set = links.size();
    for (size_t other = 0; other < set; ++other) {
      if (links[other].first == link.first || links[other].second == link.second)
        std::ranges::replace(set_of_link, size_t{set_of_link[other]}, set);
    }
    links.push_back(link);
    set_of_link.push_back(set);
  }
  std::map<size_t, std::vector<Request>> sets;
  for (const Request& request : requests) {
    const auto link =
        std::ranges::find(links, request.stream, [](const auto& other) { return other.second; });
    sets[set_of_link[link - links.begin()]].push_back(request);
  }
  for (const auto& [number, set] : sets) enqueue(set);
}

void check_buffer(const void* buffer, size_t bytes, const char* role) {
  if (bytes == 0) return;
  if (buffer == nullptr) api::reject_null(role);
  CUdeviceptr start = 0;
  size_t size = 0;
  unsigned type = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                      CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
  void* values[] = {&start, &size, &type};
  const auto last = reinterpret_cast<CUdeviceptr>(buffer) + bytes - 1;
  // Neighbouring mappings can form one buffer. Programs also run into an allocation's padding, as a GPU lets
  // them.
  constexpr CUdeviceptr kPadding = 255;
  for (auto address = reinterpret_cast<CUdeviceptr>(buffer); address <= last;
       address = (start + size + kPadding) & ~kPadding) {
    check(cuPointerGetAttributes(std::size(attributes), attributes, values, address));
    if (type == 0)
      reject(CUDA_ERROR_INVALID_VALUE, "{}, of {} bytes at {}, is not all in memory that CUDA knows", role,
             bytes, buffer);
  }
}

void validate(Communicator& communicator, Operation& operation, ncclRedOp_t reduction) {
  communicator.check();
  check_choice(operation.root, 0, communicator.ranks - 1, "rank");
  if (operation.count > SIZE_MAX / 16 / communicator.ranks)
    reject(CUDA_ERROR_INVALID_VALUE, "a count of {} is too large", operation.count);
  arithmetic_of(operation.type);
  communicator.set_reduction(operation, reduction);
  check_buffer(operation.input, input_bytes(operation, communicator.rank, communicator.ranks), "the input");
  check_buffer(operation.output, output_bytes(operation, communicator.rank, communicator.ranks),
               "the output");
}

}  // namespace

void start_group() { ++open_group.depth; }

void end_group() {
  if (open_group.depth == 0) refuse(ncclInvalidUsage, "no group has been started");
  if (--open_group.depth > 0) return;
  const Group group = std::exchange(open_group, {});
  if (group.has_bad_call)
    refuse(ncclInvalidUsage, "nothing in the group is done, since one of its calls failed");
  try {
    run_at_once(group.tasks);
  } catch (const Breakdown& breakdown) {
    refuse(breakdown.status, "{}", breakdown.what());
  }
  enqueue_in_sets(group.requests);
}

void issue(const Handle& communicator, CUstream stream, Operation operation, ncclRedOp_t reduction) {
  const bool had_bad_call = std::exchange(open_group.has_bad_call, open_group.depth > 0);
  validate(*communicator, operation, reduction);
  open_group.has_bad_call = had_bad_call;
  start_group();
  open_group.requests.push_back({communicator.shared(),
                                 {communicator->place.context, stream == CU_STREAM_LEGACY ? nullptr : stream},
                                 operation});
  end_group();
}

void issue_on_host(std::function<void()> task) {
  start_group();
  open_group.tasks.push_back(std::move(task));
  end_group();
}

}  // namespace anywarp::nccl
