#include "compiler/ptx/types.h"

#include <algorithm>
#include <array>

namespace anywarp::ptx {
namespace {

struct TypeRow {
  std::string_view name;
  TypeClass type_class;
  unsigned bits;
};

using enum TypeClass;

// In the order of Type.
constexpr auto kTypes = std::to_array<TypeRow>({
    {"pred", Predicate, 1},     {"b1", Bits, 1},           {"b8", Bits, 8},
    {"b16", Bits, 16},          {"b32", Bits, 32},         {"b64", Bits, 64},
    {"b128", Bits, 128},        {"u2", Unsigned, 2},       {"u4", Unsigned, 4},
    {"u8", Unsigned, 8},        {"u16", Unsigned, 16},     {"u32", Unsigned, 32},
    {"u64", Unsigned, 64},      {"s2", Signed, 2},         {"s4", Signed, 4},
    {"s8", Signed, 8},          {"s16", Signed, 16},       {"s32", Signed, 32},
    {"s64", Signed, 64},        {"f32", Float, 32},        {"f64", Float, 64},
    {"f16", ShortFloat, 16},    {"f16x2", ShortFloat, 32}, {"bf16", ShortFloat, 16},
    {"bf16x2", ShortFloat, 32}, {"tf32", ShortFloat, 32},  {"texref", Opaque, 64},
    {"samplerref", Opaque, 64}, {"surfref", Opaque, 64},
});
static_assert(kTypes.size() == static_cast<size_t>(Type::SurfRef) + 1);

// In the order of Space.
constexpr std::array<std::string_view, 7> kSpaces = {"generic", "reg",   "global", "shared",
                                                     "const",   "local", "param"};

template <typename Matches>
std::optional<Type> find_type(Matches matches) {
  const auto* row = std::ranges::find_if(kTypes, matches);
  if (row == kTypes.end()) return std::nullopt;
  return static_cast<Type>(row - kTypes.begin());
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  return find_type([&](const TypeRow& row) { return row.name == name; });
}

std::optional<Type> type_with(TypeClass type_class, unsigned bits) {
  return find_type([&](const TypeRow& row) { return row.type_class == type_class && row.bits == bits; });
}

std::string_view name_of(Type type) { return kTypes[static_cast<size_t>(type)].name; }
TypeClass class_of(Type type) { return kTypes[static_cast<size_t>(type)].type_class; }
unsigned bits_of(Type type) { return kTypes[static_cast<size_t>(type)].bits; }

Type element_of(Type type) {
  if (!is_pair(type)) return type;
  return type == Type::F16x2 ? Type::F16 : Type::BF16;
}

std::optional<Space> space_named(std::string_view name) {
  const auto* row = std::find(kSpaces.begin() + 1, kSpaces.end(), name.substr(0, name.find("::")));
  if (row == kSpaces.end()) return std::nullopt;
  return static_cast<Space>(row - kSpaces.begin());
}

std::string_view name_of(Space space) { return kSpaces[static_cast<size_t>(space)]; }

std::optional<unsigned> vector_size_named(std::string_view name) {
  if (name != "v2" && name != "v4" && name != "v8") return std::nullopt;
  return name[1] - '0';
}

}  // namespace anywarp::ptx
