#pragma once

#include <deque>

#include "cudnn/convolution_model.h"

// Makes the descriptors of the graph API, and runs a graph of them.
class Builder {
 public:
  using Node = cudnnBackendDescriptor_t;

  Node create(cudnnBackendDescriptorType_t type) {
    return last_ =
               nodes_.emplace_back([type](Node* node) { return cudnnBackendCreateDescriptor(type, node); },
                                   cudnnBackendDestroyDescriptor);
  }
  // These two are for the newest descriptor.
  template <typename T>
  void set(int name, cudnnBackendAttributeType_t type, const std::vector<T>& values) const {
    CHECK_CUDA(cudnnBackendSetAttribute(last_, static_cast<cudnnBackendAttributeName_t>(name), type,
                                        values.size(), values.data()));
  }
  Node finalize() const {
    CHECK_CUDA(cudnnBackendFinalize(last_));
    return last_;
  }
  void set_integers(int name, const Shape& values) const {
    set(name, CUDNN_TYPE_INT64, std::vector<int64_t>(values.begin(), values.end()));
  }
  void link(int name, const std::vector<Node>& nodes) const {
    set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, nodes);
  }

  template <typename T>
  Node tensor(const Tensor<T>& like, bool is_virtual = false) {
    create(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
    const int id = nodes_.size();
    set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE,
        std::vector{is_virtual ? kType<Wide<T>> : kType<T>});
    set_integers(CUDNN_ATTR_TENSOR_DIMENSIONS, like.shape);
    set_integers(CUDNN_ATTR_TENSOR_STRIDES, like.steps);
    set_integers(CUDNN_ATTR_TENSOR_UNIQUE_ID, {id});
    set_integers(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, {16});
    set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, std::vector<char>{is_virtual});
    if (!is_virtual) ids_.push_back(id), pointers_.push_back(like.data());
    return finalize();
  }

  // The attributes of each direction are in one order, from that of alpha.
  template <typename T>
  Node convolution(cudnnBackendDescriptorType_t type, int alpha, const Geometry& geometry, Node x, Node w,
                   Node y) {
    create(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
    set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, std::vector{kType<Wide<T>>});
    set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, std::vector{CUDNN_CROSS_CORRELATION});
    set_integers(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, {2});
    set_integers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, geometry.pads);
    set_integers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, {geometry.after(0), geometry.after(1)});
    set_integers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, geometry.strides);
    set_integers(CUDNN_ATTR_CONVOLUTION_DILATIONS, geometry.dilations);
    const Node settings = finalize();
    create(type);
    set(alpha, sizeof(T) == 8 ? CUDNN_TYPE_DOUBLE : CUDNN_TYPE_FLOAT, std::vector<Wide<T>>{2});
    int name = alpha + 2;
    for (const Node node : {settings, w, x, y}) link(name++, {node});
    return finalize();
  }

  Node pointwise(cudnnPointwiseMode_t mode, Node x, Node b, Node y, float b_factor = 1) {
    create(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
    set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, std::vector{mode});
    set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, std::vector{CUDNN_DATA_FLOAT});
    const Node settings = finalize();
    create(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
    link(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, {settings});
    link(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, {x});
    if (b != nullptr) link(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, {b});
    link(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, {y});
    set(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2, CUDNN_TYPE_FLOAT, std::vector{b_factor});
    return finalize();
  }

  void drop_last_pointer() { pointers_.back() = nullptr; }

  void run(const std::vector<Node>& operations) {
    create(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
    set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, std::vector{dnn()});
    link(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations);
    const Node graph = finalize();
    create(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, std::vector{CUDNN_HEUR_MODE_A});
    link(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, {graph});
    const Node heuristics = finalize();
    Node configuration = create(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    int64_t count = 0, bytes = -1;
    CHECK_CUDA(cudnnBackendGetAttribute(heuristics, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                                        CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &count, &configuration));
    EXPECT_EQ(count, 1);
    create(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, std::vector{dnn()});
    link(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, {configuration});
    const Node plan = finalize();
    CHECK_CUDA(cudnnBackendGetAttribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1,
                                        nullptr, &bytes));
    const Buffer<char> work(bytes + 1);
    create(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    set_integers(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids_);
    set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, pointers_);
    set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, std::vector<void*>{work});
    CHECK_CUDA(cudnnBackendExecute(dnn(), plan, finalize()));
    synchronize();
  }

 private:
  std::deque<Owned<Node>> nodes_;
  Node last_ = nullptr;
  Shape ids_;
  std::vector<void*> pointers_;
};
