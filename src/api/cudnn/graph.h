#pragma once

#include <functional>

#include "api/cudnn/convolution.h"
#include "api/cudnn/graph_nodes.h"

// What the descriptors of the graph API mean. A graph has one engine, which runs its operations in turn.
namespace anywarp::cudnn {

struct Graph {
  struct Value {
    Size id;
    Tensor layout;
    bool is_virtual;
  };

  struct Step {
    std::vector<Value> values;  // the output is last
    std::function<void(const Queue&, std::span<const Tensor>)> run;
  };

  std::vector<Step> steps;  // each after those that make its inputs
};

void finalize(const Backend& node);
void execute(const Handle& handle, const Backend& plan, const Backend& variant_pack);

}  // namespace anywarp::cudnn
