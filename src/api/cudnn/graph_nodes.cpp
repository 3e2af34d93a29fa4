#include "api/cudnn/graph_nodes.h"

namespace anywarp::cudnn {
namespace {

struct Rule {
  cudnnBackendDescriptorType_t descriptor;
  Node::Name name;
  cudnnBackendAttributeType_t type;
  bool is_required;
  const char* text;
};

#define RULE(descriptor, name, type, is_required)                                              \
  {CUDNN_BACKEND_##descriptor##_DESCRIPTOR, CUDNN_ATTR_##name, CUDNN_TYPE_##type, is_required, \
   "CUDNN_ATTR_" #name},
#define REQUIRED(...) RULE(__VA_ARGS__, true)
#define OPTIONAL(...) RULE(__VA_ARGS__, false)
constexpr Rule kRules[] = {
#include "api/cudnn/attributes.def"
};

void check_attribute(const Node& node, Node::Name name, cudnnBackendAttributeType_t type) {
  const Rule* rule = std::ranges::find(kRules, name, &Rule::name);
  if (rule == std::end(kRules))
    reject(CUDA_ERROR_NOT_SUPPORTED, "attribute {} is not supported", static_cast<int>(name));
  if (rule->descriptor != node.type)
    reject(CUDA_ERROR_INVALID_VALUE, "this descriptor has no {}", rule->text);
  if (rule->type != (type == CUDNN_TYPE_FLOAT ? CUDNN_TYPE_DOUBLE : type))
    reject(CUDA_ERROR_INVALID_VALUE, "{} has type {}, not {}", rule->text, static_cast<int>(rule->type),
           static_cast<int>(type));
}

// Calls use(values), with the array as its own type and the attribute's list for that.
template <typename Attribute, typename Use>
void with_lists(cudnnBackendAttributeType_t type, void* values, Attribute& attribute, Use use) {
  switch (type) {
    case CUDNN_TYPE_FLOAT: return use(static_cast<float*>(values), attribute.reals);
    case CUDNN_TYPE_DOUBLE: return use(static_cast<double*>(values), attribute.reals);
    case CUDNN_TYPE_BOOLEAN: return use(static_cast<uint8_t*>(values), attribute.integers);
    case CUDNN_TYPE_INT64:
    case CUDNN_TYPE_HANDLE:
    case CUDNN_TYPE_VOID_PTR: return use(static_cast<int64_t*>(values), attribute.integers);
    default: return use(static_cast<int*>(values), attribute.integers);
  }
}

}  // namespace

void create_node(cudnnBackendDescriptorType_t type, cudnnBackendDescriptor_t* descriptor) {
  // Programs make room for knobs before they learn that there are none.
  const bool is_for_a_list =
      type >= CUDNN_BACKEND_INTERMEDIATE_INFO_DESCRIPTOR && type <= CUDNN_BACKEND_LAYOUT_INFO_DESCRIPTOR;
  if (!is_for_a_list && std::ranges::count(kRules, type, &Rule::descriptor) == 0)
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "descriptors of type {} are not supported: a graph has only convolutions and pointwise operations",
           static_cast<int>(type));
  Backend::create(descriptor);
  Backend(*descriptor)->type = type;
}

void set_attribute(const Backend& node, cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                   Size count, const void* values) {
  if (node->is_finalized)
    library::refuse(CUDNN_STATUS_NOT_INITIALIZED, "the descriptor is already finalized");
  check_attribute(*node, name, type);
  check_at_least(count, 0, "the count");
  if (count > 0 && values == nullptr) api::reject_null("the array of values");
  auto attribute = std::make_shared<Node::Attribute>();
  if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
    for (const Backend child : std::span(static_cast<const cudnnBackendDescriptor_t*>(values), count))
      attribute->nodes.push_back(child->finalized_as(child->type));
  } else {
    with_lists(type, const_cast<void*>(values), *attribute,
               [&](const auto* first, auto& list) { list.assign(first, first + count); });
  }
  node->attributes[name] = std::move(attribute);
}

void get_attribute(const Backend& node, cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                   Size room, int64_t* count, void* values) {
  check_attribute(node->finalized_as(node->type), name, type);
  const Node::Attribute& attribute = (*node)[name];
  const Size all = attribute.integers.size() + attribute.reals.size() + attribute.nodes.size(),
             given = values != nullptr ? std::clamp<Size>(room, 0, all) : 0;
  if (type == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
    for (Size i = 0; i < given; ++i)
      *Backend(static_cast<cudnnBackendDescriptor_t*>(values)[i]) = attribute.nodes[i];
  } else {
    with_lists(type, values, attribute,
               [&](auto* first, const auto& list) { std::copy_n(list.begin(), given, first); });
  }
  if (count != nullptr) *count = given > 0 ? given : all;
}

const Node::Attribute& Node::operator[](Name name) const {
  static const Attribute& none = *new Attribute;
  const auto found = attributes.find(name);
  return found != attributes.end() ? *found->second : none;
}

Size Node::integer(Name name, Size otherwise) const {
  return (*this)[name].integers.empty() ? otherwise : (*this)[name].integers[0];
}

double Node::real(Name name, double otherwise) const {
  return (*this)[name].reals.empty() ? otherwise : (*this)[name].reals[0];
}

const Node& Node::child(Name name, cudnnBackendDescriptorType_t wanted) const {
  if ((*this)[name].nodes.empty())
    reject(CUDA_ERROR_INVALID_VALUE, "{} is not set", std::ranges::find(kRules, name, &Rule::name)->text);
  return (*this)[name].nodes[0].finalized_as(wanted);
}

const Node& Node::finalized_as(cudnnBackendDescriptorType_t wanted) const {
  if (type != wanted)
    reject(CUDA_ERROR_INVALID_VALUE, "a descriptor has type {}, and must have type {}",
           static_cast<int>(type), static_cast<int>(wanted));
  if (!is_finalized)
    library::refuse(CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED, "a descriptor has not been finalized");
  return *this;
}

void Node::check_complete() const {
  for (const Rule& rule : kRules) {
    if (rule.descriptor == type && rule.is_required && !attributes.contains(rule.name))
      reject(CUDA_ERROR_INVALID_VALUE, "{} is not set", rule.text);
  }
}

}  // namespace anywarp::cudnn
