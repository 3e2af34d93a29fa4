#include "runtime/graph/executable.h"

#include <algorithm>
#include <set>

#include "runtime/device/device_runtime.h"
#include "runtime/graph/capture.h"

namespace anywarp::runtime {
namespace {

// Queues one node's work.
struct Submitter {
  Context& context;
  Stream& stream;

  void operator()(KernelWork work) const {
    std::function<void()> sequel;
    if (work.start_runtime != nullptr) {
      work.launch.runtime = work.start_runtime(work.function);
      sequel = [runtime = work.launch.runtime] { runtime->finish(); };
    }
    context.submit(stream, {std::move(work.launch), std::move(work.function.object)}, std::move(sequel));
  }
  void operator()(const CopyWork& work) const {
    for (const Command& command : work.commands) context.submit(stream, command);
  }
  void operator()(const FillWork& work) const {
    if (work.fill.to.bytes() != 0) context.submit(stream, {work.fill});
  }
  void operator()(const TaskWork& work) const {
    // All of a process's devices are of one kind.
    std::visit([&](const auto& call) { context.submit(stream, {call}); }, work.call);
  }
  void operator()(const HostWork& work) const {
    context.submit_host_call(stream, [work](CUresult status) {
      if (status == CUDA_SUCCESS) work.function(work.user_data);
    });
  }
  void operator()(const WaitWork& work) const { work.event->hold(context, stream); }
  void operator()(const RecordWork& work) const { work.event->record(context, stream); }
  void operator()(const AllocateWork& work) const { work.memory->set_live(true); }
  void operator()(const FreeWork& work) const {
    work.memory->set_live(false);
    context.submit(stream, {Mark{}, work.memory});
  }
  void operator()(const EmptyWork& /*work*/) const {}
  // A plan sees to the graphs in these two.
  void operator()(const ChildWork& /*work*/) const {}
  void operator()(const ConditionalWork& /*work*/) const {}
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
    const auto graphs = graphs_in(node.work);
    if (graphs.size() != graphs_in(old.work).size())
      return {CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, node.handle, nullptr};
    for (size_t i = 0; i < graphs.size(); ++i) {
      const auto inner = compare_shapes(*graphs_in(old.work)[i], *graphs[i]);
      if (inner.result != CU_GRAPH_EXEC_UPDATE_SUCCESS) return inner;
    }
  }
  return {CU_GRAPH_EXEC_UPDATE_SUCCESS, nullptr, nullptr};
}

void copy_work(Graph& ours, Graph& theirs) {
  ours.user_objects = theirs.user_objects;
  ours.conditions = theirs.conditions;
  auto old = ours.nodes().begin();
  for (const Node& node : theirs.nodes()) {
    Work work = node.work;
    const auto graphs = graphs_in(work);
    for (size_t i = 0; i < graphs.size(); ++i) {
      copy_work(*graphs_in(old->work)[i], *graphs[i]);
      graphs[i] = graphs_in(old->work)[i];
    }
    (old++)->work = std::move(work);
  }
}

void check_allowed_in_body(const Work& work) {
  constexpr CUgraphNodeType kAllowed[] = {CU_GRAPH_NODE_TYPE_KERNEL, CU_GRAPH_NODE_TYPE_MEMCPY,
                                          CU_GRAPH_NODE_TYPE_MEMSET, CU_GRAPH_NODE_TYPE_EMPTY,
                                          CU_GRAPH_NODE_TYPE_CONDITIONAL};
  if (std::ranges::count(kAllowed, type_of(work)) != 0) return;
  reject(CUDA_ERROR_INVALID_VALUE, "a conditional node's body cannot have a node of type '{}'",
         name_of(work));
}

// A node's work, with child graphs flattened.
struct Step {
  Work work;
  std::vector<std::vector<Step>> bodies;  // of a conditional node
};

void submit_steps(Context& context, Stream& stream, std::span<const Step> steps);

// Which body to run; there may be none of that number.
size_t choose_body(const ConditionalWork& work) {
  const unsigned value = work.condition->value;
  if (work.type == CU_GRAPH_COND_TYPE_SWITCH) return value;
  return value != 0 ? 0 : 1;
}

void run_conditional(const Step& step, SideStream& side) {
  const auto& work = std::get<ConditionalWork>(step.work);
  for (size_t body = choose_body(work); body < step.bodies.size(); body = choose_body(work)) {
    submit_steps(side.context, side.stream, step.bodies[body]);
    if (!side.wait() || work.type != CU_GRAPH_COND_TYPE_WHILE) return;
  }
}

// The steps must outlive their work.
void submit_steps(Context& context, Stream& stream, std::span<const Step> steps) {
  for (const Step& step : steps) {
    if (step.bodies.empty()) {
      Work work = step.work;
      if (auto* kernel = std::get_if<KernelWork>(&work)) kernel->function.kernel->refresh(kernel->launch);
      std::visit(Submitter{context, stream}, std::move(work));
      continue;
    }
    context.submit(stream, {HostCall{[&context, &step] {
                     SideStream::run(context, [&](SideStream& side) { run_conditional(step, side); });
                   }}});
  }
}

void check_kernels(std::span<const Step> steps, const Context& context) {
  for (const Step& step : steps) {
    for (const std::vector<Step>& body : step.bodies) check_kernels(body, context);
    const auto* kernel = std::get_if<KernelWork>(&step.work);
    if (kernel == nullptr || kernel->function.context.get() == &context) continue;
    reject(CUDA_ERROR_INVALID_VALUE, "the graph's kernel {} belongs to another context than the stream",
           kernel->function.kernel->signature().name);
  }
}

}  // namespace

void submit_work(const InContext<Stream>& stream, Work work) {
  if (capture_work(*stream.context, *stream, work)) return;
  std::visit(Submitter{*stream.context, *stream}, std::move(work));
}

struct Executable::Plan {
  std::vector<Step> steps;
  std::vector<std::shared_ptr<void>> user_objects;
  std::vector<std::shared_ptr<Condition>> conditions;

  void append(Graph& graph, std::vector<Step>& list) {
    for (const auto& [handle, object] : graph.user_objects) user_objects.push_back(object.resource);
    conditions.insert(conditions.end(), graph.conditions.begin(), graph.conditions.end());
    for (const Node* node : graph.in_order()) {
      if (const auto* child = std::get_if<ChildWork>(&node->work)) {
        append(*child->graph, list);
      } else if (const auto* conditional = std::get_if<ConditionalWork>(&node->work)) {
        list.push_back(step_of(*conditional));
      } else if (node->enabled) {
        list.push_back({node->work, {}});
      }
    }
  }

  // It holds no graph, since a worker may drop the plan and must not take the graphs' lock.
  Step step_of(const ConditionalWork& work) {
    if (std::ranges::count(conditions, work.condition) == 0)
      reject(CUDA_ERROR_INVALID_VALUE, "a conditional node's handle was created for another graph");
    Step step = {ConditionalWork{work.condition, work.type, {}, nullptr}, {}};
    for (const std::shared_ptr<Graph>& body : work.bodies) {
      append(*body, step.bodies.emplace_back());
      for (const Step& inner : step.bodies.back()) check_allowed_in_body(inner.work);
    }
    return step;
  }

  // Kernels name a condition by its handle, so two executables would share its value.
  void claim_conditions(const std::shared_ptr<Graph>& user) const {
    for (const std::shared_ptr<Condition>& condition : conditions) {
      if (const auto other = condition->user.lock(); other && other != user)
        reject(CUDA_ERROR_NOT_SUPPORTED,
               "a graph with conditional handles can have only one executable at a time");
      condition->user = user;
    }
  }

  void reset_conditions() const {
    for (const std::shared_ptr<Condition>& condition : conditions) {
      if (condition->value_at_launch) condition->value = *condition->value_at_launch;
    }
  }

  void check_memory(bool frees_on_launch) const {
    std::set<const GraphMemory*> allocated;
    for (const auto& [step, bodies] : steps) {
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
    made->append(*graph_, made->steps);
    made->claim_conditions(graph_);
    plan_ = std::move(made);
  }
  return plan_;
}

void Executable::launch(const InContext<Stream>& stream) {
  Context& context = *stream.context;
  forbid_capture(context, *stream, "launching a graph");
  const std::lock_guard lock(launch_mutex_);
  const std::shared_ptr<const Plan> current = plan();
  check_kernels(current->steps, context);
  current->check_memory((flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0);
  if (last_launch_.queue) context.submit(*stream, {Wait{last_launch_}});
  if (!current->conditions.empty())
    context.submit(*stream, {HostCall{[plan = current.get()] { plan->reset_conditions(); }}});
  submit_steps(context, *stream, current->steps);
  last_launch_ = context.submit(*stream, {Mark{}, current});
}

}  // namespace anywarp::runtime
