#include "api/cudnn/graph.h"

#include <cmath>

namespace anywarp::cudnn {
namespace {

using Value = Graph::Value;
using Step = Graph::Step;

Value value_of(const Node& tensor) {
  const std::vector<Size>&sizes = tensor[CUDNN_ATTR_TENSOR_DIMENSIONS].integers,
        &steps = tensor[CUDNN_ATTR_TENSOR_STRIDES].integers;
  if (sizes.size() != steps.size() || sizes.empty() || sizes.size() > kMostRank)
    reject(CUDA_ERROR_INVALID_VALUE, "a tensor has {} sizes and {} strides", sizes.size(), steps.size());
  if (tensor.integer(CUDNN_ATTR_TENSOR_IS_BY_VALUE) != 0)
    reject(CUDA_ERROR_NOT_SUPPORTED, "tensors that are passed by value are not supported");
  return {tensor.integer(CUDNN_ATTR_TENSOR_UNIQUE_ID),
          strided(static_cast<cudnnDataType_t>(tensor.integer(CUDNN_ATTR_TENSOR_DATA_TYPE)), sizes, steps),
          tensor.integer(CUDNN_ATTR_TENSOR_IS_VIRTUAL) != 0};
}

Value value_in(const Node& operation, Node::Name name) {
  return value_of(operation.child(name, CUDNN_BACKEND_TENSOR_DESCRIPTOR));
}

Sliding sliding_of(const Node& convolution) {
  return Sliding::of(convolution[CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES].integers,
                     convolution[CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS].integers,
                     convolution[CUDNN_ATTR_CONVOLUTION_POST_PADDINGS].integers,
                     convolution[CUDNN_ATTR_CONVOLUTION_DILATIONS].integers);
}

// A direction's attributes start with alpha, beta and the descriptor, and then have w, x and y.
Step convolution_step(const Node& operation, Direction direction, Node::Name alpha) {
  const auto name = [&](int after) { return static_cast<Node::Name>(alpha + after); };
  const Node& settings = operation.child(name(2), CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
  const Factors factors = {Scalar::of(operation.real(name(0), 1)), Scalar::of(operation.real(name(1), 0))};
  const Sliding sliding = sliding_of(settings);
  const bool flips = settings.integer(CUDNN_ATTR_CONVOLUTION_CONV_MODE) == CUDNN_CONVOLUTION;
  std::vector<Value> values;
  for (const int place : {1, 0, 2}) values.push_back(value_in(operation, name(3 + place)));
  [[maybe_unused]] const Convolution checked(direction, sliding, flips, values[0].layout, values[1].layout,
                                             values[2].layout);

  const int output = direction == Direction::Forward ? 2 : direction == Direction::BackwardData ? 0 : 1;
  std::swap(values[output], values[2]);
  return {values, [=](const Queue& queue, std::span<const Tensor> given) {
            std::array tensors = {given[0], given[1], given[2]};
            std::swap(tensors[output], tensors[2]);
            run(queue, Convolution(direction, sliding, flips, tensors[0], tensors[1], tensors[2]), factors);
          }};
}

Pointwise pointwise_of(const Node& settings) {
  using enum Function;
  const bool keeps_nan = settings.integer(CUDNN_ATTR_POINTWISE_NAN_PROPAGATION, CUDNN_PROPAGATE_NAN) != 0;
  const auto binary = [&](Function function) { return Pointwise{Pointwise::Binary, function, keeps_nan}; };
  const auto activation = [&](Function function, double k0 = 0, double k1 = 0, double k2 = 0) {
    return Pointwise{
        Pointwise::Activate, function, keeps_nan, {Scalar::of(k0), Scalar::of(k1), Scalar::of(k2)}};
  };
  switch (const Size mode = settings.integer(CUDNN_ATTR_POINTWISE_MODE)) {
    case CUDNN_POINTWISE_ADD: return binary(Add);
    case CUDNN_POINTWISE_SUB: return binary(Subtract);
    case CUDNN_POINTWISE_MUL: return binary(Multiply);
    case CUDNN_POINTWISE_DIV: return binary(Divide);
    case CUDNN_POINTWISE_MIN: return binary(Least);
    case CUDNN_POINTWISE_MAX: return binary(Greatest);
    case CUDNN_POINTWISE_SQRT: return binary(Root);
    case CUDNN_POINTWISE_IDENTITY: return activation(Identity);
    case CUDNN_POINTWISE_TANH_FWD: return activation(Tanh);
    case CUDNN_POINTWISE_SIGMOID_FWD: return activation(Sigmoid);
    case CUDNN_POINTWISE_ELU_FWD: return activation(Elu, settings.real(CUDNN_ATTR_POINTWISE_ELU_ALPHA, 1));
    case CUDNN_POINTWISE_SWISH_FWD:
      return activation(Swish, settings.real(CUDNN_ATTR_POINTWISE_SWISH_BETA, 1));
    case CUDNN_POINTWISE_RELU_FWD:
      return activation(Relu, settings.real(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP, 0),
                        settings.real(CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP, HUGE_VAL),
                        settings.real(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP_SLOPE, 0));
    default: reject(CUDA_ERROR_NOT_SUPPORTED, "pointwise mode {} is not supported", mode);
  }
}

Step pointwise_step(const Node& operation) {
  Pointwise work = pointwise_of(
      operation.child(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, CUDNN_BACKEND_POINTWISE_DESCRIPTOR));
  const double alpha1 = operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA1, 1);
  std::vector values = {value_in(operation, CUDNN_ATTR_OPERATION_POINTWISE_XDESC)};
  const double alpha2 = operation.real(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2, 1);
  if (work.function == Function::Add && alpha2 == 0) {
    // The second tensor need not exist then. What is left is the greater of the first and itself.
    work = {Pointwise::Binary, Function::Greatest, true, {Scalar::of(alpha1), Scalar::of(alpha1)}};
    values.push_back(values[0]);
  } else if (work.family == Pointwise::Binary) {
    values.push_back(work.function == Function::Root
                         ? values[0]
                         : value_in(operation, CUDNN_ATTR_OPERATION_POINTWISE_BDESC));
    work.k[0] = Scalar::of(alpha1);
    work.k[1] = Scalar::of(alpha2);
  } else if (alpha1 != 1) {
    reject(CUDA_ERROR_NOT_SUPPORTED, "an activation takes no factor");
  }
  const Value output = value_in(operation, CUDNN_ATTR_OPERATION_POINTWISE_YDESC);
  for (const Value& input : values) {
    check_stretches(input.layout, output.layout);
    check_types(input.layout, output.layout);
  }
  values.push_back(output);
  return {values, [work](const Queue& queue, std::span<const Tensor> tensors) {
            tensors.size() == 2 ? run(queue, work, {}, tensors[1], {tensors[0]})
                                : run(queue, work, {}, tensors[2], {tensors[0], tensors[1]});
          }};
}

Step step_of(const Node& operation) {
  switch (operation.type) {
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR:
      return convolution_step(operation, Direction::Forward, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA);
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR:
      return convolution_step(operation, Direction::BackwardData,
                              CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA);
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR:
      return convolution_step(operation, Direction::BackwardFilter,
                              CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA);
    default: return pointwise_step(operation.finalized_as(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR));
  }
}

std::shared_ptr<const Graph> graph_of(const std::vector<Node>& operations) {
  std::vector<Step> waiting;
  std::ranges::transform(operations, std::back_inserter(waiting), step_of);
  const auto makes = [](const std::vector<Step>& steps, const Value& value, const Step* but = nullptr) {
    return std::ranges::any_of(
        steps, [&](const Step& step) { return &step != but && step.values.back().id == value.id; });
  };
  auto graph = std::make_shared<Graph>();
  while (!waiting.empty()) {
    const auto next = std::ranges::find_if(waiting, [&](const Step& step) {
      return std::all_of(step.values.begin(), step.values.end() - 1, [&](const Value& input) {
        return input.is_virtual ? makes(graph->steps, input) : !makes(waiting, input, &step);
      });
    });
    if (next == waiting.end())
      reject(CUDA_ERROR_INVALID_VALUE, "the graph has a cycle, or a virtual tensor that nothing makes");
    graph->steps.push_back(std::move(*next));
    waiting.erase(next);
  }
  return graph;
}

void set(Node& node, Node::Name name, Node::Attribute attribute) {
  node.attributes[name] = std::make_shared<const Node::Attribute>(std::move(attribute));
}

void finalize_node(Node& node);

Node make_node(cudnnBackendDescriptorType_t type,
               std::initializer_list<std::pair<Node::Name, Node::Attribute>> attributes) {
  Node node;
  node.type = type;
  for (const auto& [name, attribute] : attributes) set(node, name, attribute);
  finalize_node(node);
  return node;
}

void finalize_node(Node& node) {
  node.check_complete();
  switch (node.type) {
    case CUDNN_BACKEND_TENSOR_DESCRIPTOR: value_of(node); break;
    case CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR: sliding_of(node); break;
    case CUDNN_BACKEND_POINTWISE_DESCRIPTOR: pointwise_of(node); break;
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR:
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR:
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR: step_of(node); break;
    case CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR: pointwise_step(node); break;
    case CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR:
      node.graph = graph_of(node[CUDNN_ATTR_OPERATIONGRAPH_OPS].nodes);
      set(node, CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT, {.integers = {1}});
      break;
    case CUDNN_BACKEND_ENGINE_DESCRIPTOR:
      if (node.integer(CUDNN_ATTR_ENGINE_GLOBAL_INDEX) != 0)
        reject(CUDA_ERROR_NOT_SUPPORTED, "the only engine is 0");
      node.graph =
          node.child(CUDNN_ATTR_ENGINE_OPERATION_GRAPH, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR).graph;
      break;
    case CUDNN_BACKEND_ENGINECFG_DESCRIPTOR:
      node.graph = node.child(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR).graph;
      set(node, CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE, {.integers = {0}});
      break;
    case CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR: {
      const Node engine =
          make_node(CUDNN_BACKEND_ENGINE_DESCRIPTOR,
                    {{CUDNN_ATTR_ENGINE_OPERATION_GRAPH, node[CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH]},
                     {CUDNN_ATTR_ENGINE_GLOBAL_INDEX, {.integers = {0}}}});
      set(node, CUDNN_ATTR_ENGINEHEUR_RESULTS,
          {.nodes = {make_node(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                               {{CUDNN_ATTR_ENGINECFG_ENGINE, {.nodes = {engine}}}})}});
      break;
    }
    case CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR:
      node.graph =
          node.child(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR).graph;
      set(node, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, {.integers = {0}});
      break;
    case CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR:
      if (node[CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS].integers.size() !=
          node[CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS].integers.size())
        reject(CUDA_ERROR_INVALID_VALUE, "the numbers of ids and of pointers differ");
      break;
    default: reject(CUDA_ERROR_NOT_SUPPORTED, "the engine has no knobs");
  }
  node.is_finalized = true;
}

}  // namespace

void finalize(const Backend& node) { finalize_node(*node); }

void execute(const Handle& handle, const Backend& plan, const Backend& variant_pack) {
  const Graph& graph = *plan->finalized_as(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR).graph;
  const Node& pack = variant_pack->finalized_as(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
  const std::vector<Size>& ids = pack[CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS].integers;
  const Queue queue = handle->queue();
  std::map<Size, Temporary> virtuals;
  const auto bind = [&](const Value& value) {
    if (value.is_virtual) {
      const Tensor layout =
          Tensor::packed(value.layout.compute(), value.layout.shape(), value.layout.has_channels_last());
      return virtuals.try_emplace(value.id, queue, layout).first->second.tensor;
    }
    const size_t place = std::ranges::find(ids, value.id) - ids.begin();
    const Size address = place < ids.size() ? pack[CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS].integers[place] : 0;
    if (address == 0)
      reject(CUDA_ERROR_INVALID_VALUE, "the variant pack has no pointer for tensor {}", value.id);
    return value.layout.at(reinterpret_cast<void*>(address));
  };
  // Nothing runs unless everything is there.
  std::vector<std::vector<Tensor>> bound;
  for (const Step& step : graph.steps)
    std::ranges::transform(step.values, std::back_inserter(bound.emplace_back()), bind);
  for (size_t i = 0; i < bound.size(); ++i) graph.steps[i].run(queue, bound[i]);
}

}  // namespace anywarp::cudnn
