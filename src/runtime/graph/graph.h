#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <variant>
#include <vector>

#include "runtime/graph/condition.h"
#include "runtime/graph/graph_memory.h"
#include "runtime/platform.h"

// Graphs, as programs build and inspect them. A node's work is checked, and its kernel compiled, when it is
// made.
namespace anywarp::runtime {

// One lock guards all graphs, nodes and captures. It is recursive, and is never held while waiting for a
// device.
std::unique_lock<std::recursive_mutex> lock_graphs();

class Graph;

struct KernelWork {
  CUfunction handle = nullptr;
  Function function;
  Launch launch;
  CUaccessPolicyWindow access_policy = {};
  // Makes launch.runtime, which each run needs anew.
  std::shared_ptr<DeviceRuntime> (*start_runtime)(const Function&) = nullptr;
};
struct CopyWork {
  CUDA_MEMCPY3D description;
  std::vector<Command> commands;
};
struct FillWork {
  Fill fill;
};
struct HostWork {
  CUhostFn function;
  void* user_data;
};
struct TaskWork {
  std::variant<Tasks, HipCall> call;
};
struct ChildWork {
  std::shared_ptr<Graph> graph;
};
struct EmptyWork {};
struct WaitWork {
  CUevent handle;
  std::shared_ptr<Event> event;
};
struct RecordWork {
  CUevent handle;
  std::shared_ptr<Event> event;
};
struct AllocateWork {
  std::shared_ptr<GraphMemory> memory;
};
struct FreeWork {
  std::shared_ptr<GraphMemory> memory;
};
struct ConditionalWork {
  std::shared_ptr<Condition> condition;
  CUgraphConditionalNodeType type;
  std::vector<std::shared_ptr<Graph>> bodies;
  std::shared_ptr<std::vector<CUgraph>> handles;  // of the original's bodies; the program points into it
};

using Work = std::variant<KernelWork, CopyWork, FillWork, HostWork, ChildWork, EmptyWork, WaitWork,
                          RecordWork, AllocateWork, FreeWork, ConditionalWork, TaskWork>;

CUgraphNodeType type_of(const Work& work);
const char* name_of(const Work& work);
// A child node's graph, or a conditional node's bodies.
std::span<std::shared_ptr<Graph>> graphs_in(Work& work);
// Throws when the launch cannot have them.
void copy_attributes(KernelWork& to, const KernelWork& from);

class Node {
 public:
  // Throws for a stale handle.
  static Node& at(CUgraphNode handle);

  Node(Graph& graph, Work work);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  // Throws when the node is of another type.
  template <typename Kind>
  Kind& as() {
    Kind* kind = std::get_if<Kind>(&work);
    if (kind == nullptr) reject_type();
    return *kind;
  }
  // The type must stay the same. A kernel keeps its attributes.
  void change(Work other);
  // A kernel's arguments. The list stays valid until the node gets another kernel.
  void** arguments();

  const CUgraphNode handle;
  Graph& graph;
  Work work;
  std::vector<Node*> dependencies;
  std::vector<Node*> dependents;
  bool enabled = true;

 private:
  [[noreturn]] void reject_type() const;

  std::vector<void*> arguments_;
};

class Graph {
 public:
  // Throws for a stale handle.
  static Graph& at(CUgraph handle);
  // The program's graphs last until it destroys them.
  static CUgraph give_to_program(std::shared_ptr<Graph> graph);
  static std::shared_ptr<Graph> take_from_program(CUgraph handle);

  Graph();
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  // In the order of their creation.
  std::list<Node>& nodes() { return nodes_; }
  // Throws for a node of another graph.
  Node& node(CUgraphNode handle) const;
  // In a clone, the copy of the original's node.
  Node& copy_of(CUgraphNode original) const;

  Node& add(Work work, std::span<const CUgraphNode> dependencies);
  void remove(Node& node);
  void connect(Node& from, Node& to);
  void disconnect(Node& from, Node& to);

  std::shared_ptr<Graph> clone() const;
  // Throws if it has nodes that the program may not clone.
  void check_clonable() const;
  // Each node after its dependencies. Throws for a cycle.
  std::vector<Node*> in_order();

  const CUgraph handle;
  struct Reference {
    std::shared_ptr<void> resource;
    uint64_t count = 0;
  };
  std::map<CUuserObject, Reference> user_objects;
  std::vector<std::shared_ptr<Condition>> conditions;

 private:
  std::list<Node> nodes_;
  std::unordered_map<CUgraphNode, CUgraphNode> copies_;
};

}  // namespace anywarp::runtime
