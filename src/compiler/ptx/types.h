#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace anywarp::ptx {

// clang-format off
enum class Type : uint8_t {
  Pred,
  B1, B8, B16, B32, B64, B128,
  U2, U4, U8, U16, U32, U64,
  S2, S4, S8, S16, S32, S64,
  F32, F64,
  F16, F16x2, BF16, BF16x2, TF32,
  TexRef, SamplerRef, SurfRef,
};
// clang-format on

// A ShortFloat is a format with less precision than f32, or a pair of them. Bit registers hold it.
enum class TypeClass { Predicate, Bits, Unsigned, Signed, Float, ShortFloat, Opaque };

std::optional<Type> type_named(std::string_view name);  // without the dot
std::string_view name_of(Type type);
TypeClass class_of(Type type);
unsigned bits_of(Type type);
std::optional<Type> type_with(TypeClass type_class, unsigned bits);

inline bool is_signed(Type type) { return class_of(type) == TypeClass::Signed; }
inline bool is_integer(Type type) { return is_signed(type) || class_of(type) == TypeClass::Unsigned; }
inline bool is_short_float(Type type) { return class_of(type) == TypeClass::ShortFloat; }
inline bool is_float(Type type) { return class_of(type) == TypeClass::Float || is_short_float(type); }
inline bool is_pair(Type type) { return type == Type::F16x2 || type == Type::BF16x2; }
// The type of each half of a pair; any other type is its own element.
Type element_of(Type type);

enum class Space : uint8_t { Generic, Register, Global, Shared, Constant, Local, Parameter };

// Takes a name without the dot, and ignores a qualifier such as "::cta".
std::optional<Space> space_named(std::string_view name);
std::string_view name_of(Space space);

// 4 for "v4".
std::optional<unsigned> vector_size_named(std::string_view name);

}  // namespace anywarp::ptx
