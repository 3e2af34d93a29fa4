#include "runtime/graph/executable.h"

#include <algorithm>
#include <set>

#include "runtime/graph/capture.h"

namespace anywarp::runtime {
namespace {

// Queues one node's work.
struct Submitter {
  Context& context;
  Stream& stream;

  void operator()(KernelWork work) const {
    context.submit(stream, {std::move(work.launch), std::move(work.function.object)});
  }
  void operator()(const CopyWork& work) const {
    for (const Command& command : work.commands) context.submit(stream, command);
  }
  void operator()(const FillWork& work) const {
    if (work.fill.to.bytes() != 0) context.submit(stream, {work.fill});
  }
  void operator()(const HostWork& work) const {
    context.submit_host_call(stream, [work](CUresult status) {
      if (status == CUDA_SUCCESS) work.function(work.user_data);
    });
  }
  void operator()(const WaitWork& work) const {
    if (const auto recording = work.event->latest()) context.submit(stream, {Wait{recording->point}});
  }
  void operator()(const RecordWork& work) const { work.event->record(context, stream); }
  void operator()(const AllocateWork& work) const { work.memory->set_live(true); }
  void operator()(const FreeWork& work) const {
    work.memory->set_live(false);
    context.submit(stream, {Mark{}, work.memory});
  }
  void operator()(const EmptyWork& /*work*/) const {}
  // A plan holds a child's nodes instead.
  void operator()(const ChildWork& /*work*/) const {}
};

// Nodes pair up in the order of their creation, and so do their dependencies.
CUgraphExecUpdateResultInfo compare_shapes(Graph& ours, Graph& theirs) {
  if (ours.nodes().size() != theirs.nodes().size())
    return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, nullptr, nullptr};
  std::unordered_map<const Node*, Node*> partner;
  auto next = ours.nodes().begin();
  for (const Node& node : theirs.nodes()) partner[&node] = &*next++;
  for (Node& node : theirs.nodes()) {
    Node& old = *partner[&node];
    if (node.dependencies.size() != old.dependencies.size())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node.handle, nullptr};
    for (size_t i = 0; i < node.dependencies.size(); ++i) {
      if (partner[node.dependencies[i]] == old.dependencies[i]) continue;
      return {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node.handle, node.dependencies[i]->handle};
    }
    if (node.work.index() != old.work.index())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, node.handle, nullptr};
    if (const auto* child = std::get_if<ChildWork>(&node.work)) {
      const auto inner = compare_shapes(*old.as<ChildWork>().graph, *child->graph);
      if (inner.result != CU_GRAPH_EXEC_UPDATE_SUCCESS) return inner;
    }
  }
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS, nullptr, nullptr};
}

void copy_work(Graph& ours, Graph& theirs) {
  ours.user_objects = theirs.user_objects;
  auto old = ours.nodes().begin();
  for (const Node& node : theirs.nodes()) {
    if (const auto* child = std::get_if<ChildWork>(&node.work)) {
      copy_work(*old->as<ChildWork>().graph, *child->graph);
    } else {
      old->work = node.work;
    }
    ++old;
  }
}

}  // namespace

void submit_work(const InContext<Stream>& stream, Work work) {
  if (capture_work(*stream.context, *stream, work)) return;
  std::visit(Submitter{*stream.context, *stream}, std::move(work));
}

struct Executable::Plan {
  std::vector<Work> steps;
  std::vector<std::shared_ptr<void>> user_objects;

  void append(Graph& graph) {
    for (const auto& [handle, object] : graph.user_objects) user_objects.push_back(object.resource);
    for (const Node* node : graph.in_order()) {
      if (const auto* child = std::get_if<ChildWork>(&node->work)) {
        append(*child->graph);
      } else if (node->enabled) {
        steps.push_back(node->work);
      }
    }
  }

  void check(const Context& context, bool frees_on_launch) const {
    std::set<const GraphMemory*> allocated;
    for (const Work& step : steps) {
      if (const auto* kernel = std::get_if<KernelWork>(&step)) {
        if (kernel->function.context.get() == &context) continue;
        reject(CUDA_ERROR_INVALID_VALUE, "the graph's kernel {} belongs to another context than the stream",
               kernel->function.kernel->signature().name);
      }
      if (const auto* allocate = std::get_if<AllocateWork>(&step)) {
        allocated.insert(allocate->memory.get());
        if (frees_on_launch || !allocate->memory->is_live()) continue;
        reject(CUDA_ERROR_INVALID_VALUE,
               "the memory at {:#x} from the graph's last launch has not been freed",
               allocate->memory->address());
      }
      const auto* free = std::get_if<FreeWork>(&step);
      if (free != nullptr && !allocated.contains(free->memory.get()) && !free->memory->is_live()) {
        reject(CUDA_ERROR_INVALID_VALUE, "the graph frees {:#x}, which is not allocated",
               free->memory->address());
      }
    }
  }
};

Executable::Executable(const Graph& graph, uint64_t flags) : flags(flags), graph_(graph.clone()) { plan(); }

Node& Executable::edit(CUgraphNode original) {
  plan_ = nullptr;
  return graph_->copy_of(original);
}

void Executable::change(CUgraphNode original, Work work) {
  Node& node = edit(original);
  if (const auto* child = std::get_if<ChildWork>(&work)) {
    if (compare_shapes(*node.as<ChildWork>().graph, *child->graph).result != CU_GRAPH_EXEC_UPDATE_SUCCESS) {
      reject(CUDA_ERROR_INVALID_VALUE, "the new child graph has other nodes or dependencies than the old");
    }
  }
  node.change(std::move(work));
}

CUgraphExecUpdateResultInfo Executable::update(Graph& graph) {
  const CUgraphExecUpdateResultInfo outcome = compare_shapes(*graph_, graph);
  if (outcome.result != CU_GRAPH_EXEC_UPDATE_SUCCESS) return outcome;
  plan_ = nullptr;
  copy_work(*graph_, graph);
  return outcome;
}

std::shared_ptr<const Executable::Plan> Executable::plan() {
  const auto lock = lock_graphs();
  if (!plan_) {
    auto made = std::make_shared<Plan>();
    made->append(*graph_);
    plan_ = std::move(made);
  }
  return plan_;
}

void Executable::launch(const InContext<Stream>& stream) {
  Context& context = *stream.context;
  forbid_capture(context, *stream, "launching a graph");
  const std::lock_guard lock(launch_mutex_);
  const std::shared_ptr<const Plan> current = plan();
  current->check(context, (flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0);
  if (last_launch_.queue) context.submit(*stream, {Wait{last_launch_}});
  for (const Work& step : current->steps) std::visit(Submitter{context, *stream}, step);
  last_launch_ = context.submit(*stream, {Mark{}, current});
}

}  // namespace anywarp::runtime
