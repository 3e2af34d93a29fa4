#pragma once

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/types.h"

namespace anywarp::ptx {

// The value of a literal or a constant expression, before its use gives it a type.
struct Constant {
  enum class Kind : uint8_t { Signed, Unsigned, Single, Double };
  Kind kind = Kind::Signed;
  uint64_t bits = 0;

  bool is_integer() const { return kind == Kind::Signed || kind == Kind::Unsigned; }
};

inline constexpr std::string_view kWarpSizeName = "WARP_SZ";

Constant parse_constant(Lexer& lexer);
// The "+ 8" or "- 8" that may follow a name. 0 if there is none.
uint64_t parse_offset(Lexer& lexer);
// One integer literal from 0 to `limit`.
uint64_t parse_count(Lexer& lexer, std::string_view description, uint64_t limit = UINT32_MAX);

// The constant's bits as a value of `type`. Empty if a float is given for an integer, or the reverse.
std::optional<uint64_t> bits_as(Constant constant, Type type);

}  // namespace anywarp::ptx
