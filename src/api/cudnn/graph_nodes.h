#pragma once

#include "api/cudnn/descriptors.h"

// The descriptors of the graph API, which are bags of attributes. attributes.def lists those.
namespace anywarp::cudnn {

struct Graph;

struct Node : Descriptor {
  using Name = cudnnBackendAttributeName_t;

  // Numbers and pointers are widened, and descriptors are copied.
  struct Attribute {
    std::vector<Size> integers = {};
    std::vector<double> reals = {};
    std::vector<Node> nodes = {};
  };

  // An attribute that is not set is empty.
  const Attribute& operator[](Name name) const;
  Size integer(Name name, Size otherwise = 0) const;
  double real(Name name, double otherwise) const;
  // Rejects one of another type.
  const Node& child(Name name, cudnnBackendDescriptorType_t wanted) const;
  const Node& finalized_as(cudnnBackendDescriptorType_t wanted) const;
  void check_complete() const;

  cudnnBackendDescriptorType_t type = {};
  bool is_finalized = false;
  std::map<Name, std::shared_ptr<const Attribute>> attributes;
  std::shared_ptr<const Graph> graph;  // from an operation graph, through to a plan
};
using Backend = library::Handle<cudnnBackendDescriptor_t, Node>;

void create_node(cudnnBackendDescriptorType_t type, cudnnBackendDescriptor_t* descriptor);
void set_attribute(const Backend& node, cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                   Size count, const void* values);
// A descriptor is copied into one that the program has created.
void get_attribute(const Backend& node, cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                   Size room, int64_t* count, void* values);

}  // namespace anywarp::cudnn
