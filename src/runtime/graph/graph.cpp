#include "runtime/graph/graph.h"

#include <algorithm>
#include <queue>

namespace anywarp::runtime {
namespace {

struct Tables {
  std::recursive_mutex mutex;
  HandleTable<CUgraph, Graph*> graphs{"graph", CUDA_ERROR_INVALID_VALUE};
  HandleTable<CUgraphNode, Node*> nodes{"graph node", CUDA_ERROR_INVALID_VALUE};
  std::unordered_map<CUgraph, std::shared_ptr<Graph>> of_program;
};

Tables& tables() {
  static auto* const instance = new Tables;
  return *instance;
}

struct NodeKind {
  CUgraphNodeType type;
  const char* name;
};

// In the order of Work's alternatives.
constexpr std::array<NodeKind, std::variant_size_v<Work>> kKinds = {{
    {CU_GRAPH_NODE_TYPE_KERNEL, "kernel"},
    {CU_GRAPH_NODE_TYPE_MEMCPY, "memcpy"},
    {CU_GRAPH_NODE_TYPE_MEMSET, "memset"},
    {CU_GRAPH_NODE_TYPE_HOST, "host"},
    {CU_GRAPH_NODE_TYPE_GRAPH, "child graph"},
    {CU_GRAPH_NODE_TYPE_EMPTY, "empty"},
    {CU_GRAPH_NODE_TYPE_WAIT_EVENT, "event wait"},
    {CU_GRAPH_NODE_TYPE_EVENT_RECORD, "event record"},
    {CU_GRAPH_NODE_TYPE_MEM_ALLOC, "allocation"},
    {CU_GRAPH_NODE_TYPE_MEM_FREE, "free"},
    {CU_GRAPH_NODE_TYPE_CONDITIONAL, "conditional"},
    {CU_GRAPH_NODE_TYPE_KERNEL, "library kernel"},
}};

bool is_memory_work(const Work& work) {
  return std::holds_alternative<AllocateWork>(work) || std::holds_alternative<FreeWork>(work);
}

void inherit(KernelWork& next, KernelWork& old) {
  copy_attributes(next, old);
  if (next.launch.parameters.size() != old.launch.parameters.size()) return;
  // The program may still hold pointers to the old arguments.
  std::ranges::copy(next.launch.parameters, old.launch.parameters.begin());
  next.launch.parameters.swap(old.launch.parameters);
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_graphs() { return std::unique_lock(tables().mutex); }

CUgraphNodeType type_of(const Work& work) { return kKinds[work.index()].type; }
const char* name_of(const Work& work) { return kKinds[work.index()].name; }

std::span<std::shared_ptr<Graph>> graphs_in(Work& work) {
  if (auto* child = std::get_if<ChildWork>(&work)) return {&child->graph, 1};
  if (auto* conditional = std::get_if<ConditionalWork>(&work)) return conditional->bodies;
  return {};
}

void copy_attributes(KernelWork& to, const KernelWork& from) {
  if (from.launch.cooperative) to.function.kernel->check_resident(to.launch);
  to.launch.cooperative = from.launch.cooperative;
  to.launch.priority = from.launch.priority;
  to.access_policy = from.access_policy;
}

Node& Node::at(CUgraphNode handle) { return *tables().nodes.at(handle); }

Node::Node(Graph& graph, Work work)
    : handle(tables().nodes.insert(this)), graph(graph), work(std::move(work)) {}

Node::~Node() { tables().nodes.take(handle); }

void Node::reject_type() const {
  reject(CUDA_ERROR_INVALID_VALUE, "the call is not for a node of type '{}'", name_of(work));
}

void Node::change(Work other) {
  if (other.index() != work.index() || is_memory_work(work)) reject_type();
  if (auto* kernel = std::get_if<KernelWork>(&other)) inherit(*kernel, as<KernelWork>());
  work = std::move(other);
}

void** Node::arguments() {
  auto& kernel = as<KernelWork>();
  arguments_.clear();
  for (const ptx::ParameterLayout& parameter : kernel.function.kernel->signature().parameters) {
    arguments_.push_back(kernel.launch.parameters.data() + parameter.offset);
  }
  return arguments_.data();
}

Graph& Graph::at(CUgraph handle) { return *tables().graphs.at(handle); }

CUgraph Graph::give_to_program(std::shared_ptr<Graph> graph) {
  CUgraph handle = graph->handle;
  tables().of_program.emplace(handle, std::move(graph));
  return handle;
}

std::shared_ptr<Graph> Graph::take_from_program(CUgraph handle) {
  auto entry = tables().of_program.extract(at(handle).handle);
  if (!entry) reject(CUDA_ERROR_INVALID_VALUE, "the graph belongs to a child graph node or to a capture");
  return std::move(entry.mapped());
}

Graph::Graph() : handle(tables().graphs.insert(this)) {}

// The last owner need not hold the lock.
Graph::~Graph() {
  const auto lock = lock_graphs();
  tables().graphs.take(handle);
  nodes_.clear();
}

Node& Graph::node(CUgraphNode node_handle) const {
  Node& found = Node::at(node_handle);
  if (&found.graph != this) reject(CUDA_ERROR_INVALID_VALUE, "the node belongs to another graph");
  return found;
}

Node& Graph::copy_of(CUgraphNode original) const {
  const auto found = copies_.find(original);
  if (found == copies_.end()) {
    reject(CUDA_ERROR_INVALID_VALUE, "the node was not in the graph when that was cloned or instantiated");
  }
  return Node::at(found->second);
}

Node& Graph::add(Work work, std::span<const CUgraphNode> dependencies) {
  std::vector<Node*> before;
  for (CUgraphNode dependency : dependencies) before.push_back(&node(dependency));
  std::vector<Node*> sorted = before;
  std::ranges::sort(sorted);
  if (std::ranges::adjacent_find(sorted) != sorted.end())
    reject(CUDA_ERROR_INVALID_VALUE, "a dependency is listed twice");
  Node& added = nodes_.emplace_back(*this, std::move(work));
  for (Node* dependency : before) dependency->dependents.push_back(&added);
  added.dependencies = std::move(before);
  return added;
}

void Graph::remove(Node& node) {
  for (Node* other : node.dependencies) std::erase(other->dependents, &node);
  for (Node* other : node.dependents) std::erase(other->dependencies, &node);
  nodes_.remove_if([&](const Node& other) { return &other == &node; });
}

void Graph::connect(Node& from, Node& to) {
  if (&from == &to) reject(CUDA_ERROR_INVALID_VALUE, "a node cannot depend on itself");
  if (std::ranges::count(to.dependencies, &from) != 0)
    reject(CUDA_ERROR_INVALID_VALUE, "the dependency exists already");
  to.dependencies.push_back(&from);
  from.dependents.push_back(&to);
}

void Graph::disconnect(Node& from, Node& to) {
  if (std::erase(to.dependencies, &from) == 0)
    reject(CUDA_ERROR_INVALID_VALUE, "there is no such dependency");
  std::erase(from.dependents, &to);
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  copy->user_objects = user_objects;
  copy->conditions = conditions;
  for (const Node& node : nodes_) {
    Node& added = copy->add(node.work, {});
    for (std::shared_ptr<Graph>& inner : graphs_in(added.work)) inner = inner->clone();
    copy->copies_.emplace(node.handle, added.handle);
  }
  for (const Node& node : nodes_) {
    Node& twin = copy->copy_of(node.handle);
    for (const Node* other : node.dependencies) twin.dependencies.push_back(&copy->copy_of(other->handle));
    for (const Node* other : node.dependents) twin.dependents.push_back(&copy->copy_of(other->handle));
  }
  return copy;
}

void Graph::check_clonable() const {
  for (const Node& node : nodes_) {
    if (const auto* child = std::get_if<ChildWork>(&node.work)) child->graph->check_clonable();
    if (!is_memory_work(node.work) && !std::holds_alternative<ConditionalWork>(node.work)) continue;
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "a graph with a node of type '{}' can be moved into a node, but not cloned", name_of(node.work));
  }
}

// Of the nodes that are ready, the oldest goes first, so that captured work keeps the order of its calls.
std::vector<Node*> Graph::in_order() {
  const auto is_newer = [](const Node* a, const Node* b) { return a->handle > b->handle; };
  std::priority_queue<Node*, std::vector<Node*>, decltype(is_newer)> ready;
  for (Node& node : nodes_) {
    if (node.dependencies.empty()) ready.push(&node);
  }
  std::unordered_map<const Node*, size_t> satisfied;
  std::vector<Node*> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (Node* next : order.back()->dependents) {
      if (++satisfied[next] == next->dependencies.size()) ready.push(next);
    }
  }
  if (order.size() != nodes_.size())
    reject(CUDA_ERROR_INVALID_VALUE, "the graph's dependencies form a cycle");
  return order;
}

}  // namespace anywarp::runtime
