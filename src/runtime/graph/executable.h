#pragma once

#include "runtime/graph/graph.h"

namespace anywarp::runtime {

// Gives work to a stream, or to its capture.
void submit_work(const InContext<Stream>& stream, Work work);

// An instantiated graph. A launch queues its nodes one after another, without checking them again.
// All methods but launch() need the graphs' lock.
class Executable {
 public:
  Executable(const Graph& graph, uint64_t flags);

  // Our copy of the original graph's node. Changes to it apply to later launches.
  Node& edit(CUgraphNode original);
  // A child graph must keep its shape.
  void change(CUgraphNode original, Work work);
  // Takes the work of a graph of the same shape, or else changes nothing.
  CUgraphExecUpdateResultInfo update(Graph& graph);
  // Runs after the earlier launches, whatever their streams.
  void launch(const InContext<Stream>& stream);

  const uint64_t flags;

 private:
  struct Plan;

  std::shared_ptr<const Plan> plan();

  const std::shared_ptr<Graph> graph_;
  std::shared_ptr<const Plan> plan_;  // null after a change
  std::mutex launch_mutex_;
  SyncPoint last_launch_;
};

}  // namespace anywarp::runtime
