#include "compiler/ptx/constants.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "compiler/ptx/limits.h"

namespace anywarp::ptx {
namespace {

using Kind = Constant::Kind;

struct BinaryOperator {
  std::string_view text;
  int precedence;
};

constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"||", 1},
    {"&&", 2},
    {"|", 3},
    {"^", 4},
    {"&", 5},
    {"==", 6},
    {"!=", 6},
    {"<", 7},
    {">", 7},
    {"<=", 7},
    {">=", 7},
    {"<<", 8},
    {">>", 8},
    {"+", 9},
    {"-", 9},
    {"*", 10},
    {"/", 10},
    {"%", 10},
});

Constant truth(bool value) { return {Kind::Signed, value ? 1U : 0U}; }
Constant real(double value) { return {Kind::Double, std::bit_cast<uint64_t>(value)}; }

double as_double(Constant constant) {
  switch (constant.kind) {
    case Kind::Signed: return static_cast<double>(static_cast<int64_t>(constant.bits));
    case Kind::Unsigned: return static_cast<double>(constant.bits);
    case Kind::Single: return std::bit_cast<float>(static_cast<uint32_t>(constant.bits));
    default: return std::bit_cast<double>(constant.bits);
  }
}

template <typename Number, typename Format>
Number read_digits(const Token& token, std::string_view digits, Format format) {
  Number value = 0;
  const char* end = digits.data() + digits.size();
  const std::from_chars_result result = std::from_chars(std::to_address(digits.begin()), end, value, format);
  if (result.ec == std::errc::result_out_of_range) invalid(token.position, "the number is out of range");
  if (result.ec != std::errc() || result.ptr != end) {
    invalid(token.position, "'{:.80}' is not a number", token.text);
  }
  return value;
}

Constant read_literal(const Token& token) {
  std::string_view text = token.text;
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | ('a' - 'A') : 0;
  if (prefix == 'f' || prefix == 'd') {
    const size_t digits = prefix == 'f' ? 8 : 16;
    if (text.size() != digits + 2) invalid(token.position, "expected {} hexadecimal digits", digits);
    return {prefix == 'f' ? Kind::Single : Kind::Double, read_digits<uint64_t>(token, text.substr(2), 16)};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    return real(read_digits<double>(token, text, std::chars_format::general));
  }
  const bool has_suffix = text.ends_with('U');
  if (has_suffix) text.remove_suffix(1);
  int base = text.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  const auto bits = read_digits<uint64_t>(token, text, base);
  return {has_suffix || bits > INT64_MAX ? Kind::Unsigned : Kind::Signed, bits};
}

template <typename Number>
std::optional<Constant> compare(std::string_view op, Number a, Number b) {
  if (op == "==") return truth(a == b);
  if (op == "!=") return truth(a != b);
  if (op == "<") return truth(a < b);
  if (op == ">") return truth(a > b);
  if (op == "<=") return truth(a <= b);
  if (op == ">=") return truth(a >= b);
  return std::nullopt;
}

Constant apply_to_floats(const Token& op, double a, double b) {
  if (const std::optional<Constant> result = compare(op.text, a, b)) return *result;
  switch (op.text[0]) {
    case '+': return real(a + b);
    case '-': return real(a - b);
    case '*': return real(a * b);
    case '/': return real(a / b);
    default: invalid(op.position, "'{}' needs integers", op.text);
  }
}

uint64_t divide(const Token& op, Kind kind, uint64_t a, uint64_t b) {
  if (b == 0) invalid(op.position, "division by zero in a constant expression");
  if (op.text == "%") return a % b;
  if (kind == Kind::Unsigned) return a / b;
  return b == UINT64_MAX ? -a : static_cast<int64_t>(a) / static_cast<int64_t>(b);
}

uint64_t shift_right(Constant value, uint64_t amount) {
  if (value.kind == Kind::Signed) return static_cast<int64_t>(value.bits) >> std::min<uint64_t>(amount, 63);
  return amount < 64 ? value.bits >> amount : 0;
}

Kind common_kind(Constant a, Constant b) { return a.kind == Kind::Unsigned ? a.kind : b.kind; }

Constant apply(const Token& op, Constant left, Constant right) {
  if (!left.is_integer() || !right.is_integer())
    return apply_to_floats(op, as_double(left), as_double(right));
  const Kind kind = common_kind(left, right);
  const uint64_t a = left.bits;
  const uint64_t b = right.bits;
  const auto comparison = kind == Kind::Signed ? compare<int64_t>(op.text, a, b) : compare(op.text, a, b);
  if (comparison) return *comparison;
  if (op.text == "&&") return truth(a != 0 && b != 0);
  if (op.text == "||") return truth(a != 0 || b != 0);
  switch (op.text[0]) {
    case '+': return {kind, a + b};
    case '-': return {kind, a - b};
    case '*': return {kind, a * b};
    case '&': return {kind, a & b};
    case '|': return {kind, a | b};
    case '^': return {kind, a ^ b};
    case '<': return {left.kind, b < 64 ? a << b : 0};
    case '>': return {left.kind, shift_right(left, b)};
    default: return {kind, divide(op, kind, a, b)};
  }
}

Constant negate(Constant value) {
  if (value.is_integer()) return {value.kind, -value.bits};
  return {value.kind, value.bits ^ uint64_t{1} << (value.kind == Kind::Single ? 31 : 63)};
}

uint64_t integer_bits(Constant value, Position position) {
  if (!value.is_integer()) invalid(position, "expected an integer");
  return value.bits;
}

Constant parse_conditional(Lexer& lexer, unsigned depth);

Constant parse_unary(Lexer& lexer, unsigned depth) {
  const Position position = lexer.position();
  if (lexer.at(TokenKind::Number)) return read_literal(lexer.take());
  if (depth > kMaxNesting) invalid(position, "the expression is nested over {} deep", kMaxNesting);
  const auto integer_operand = [&] { return integer_bits(parse_unary(lexer, depth + 1), position); };
  if (lexer.accept(kWarpSizeName)) return {Kind::Signed, 32};
  if (lexer.accept("+")) return parse_unary(lexer, depth + 1);
  if (lexer.accept("-")) return negate(parse_unary(lexer, depth + 1));
  if (lexer.accept("!")) return truth(integer_operand() == 0);
  if (lexer.accept("~")) return {Kind::Unsigned, ~integer_operand()};
  if (!lexer.accept("(")) lexer.fail_expected("a value");
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const Kind kind = lexer.take().text == ".s64" ? Kind::Signed : Kind::Unsigned;
    lexer.expect(")");
    return {kind, integer_operand()};
  }
  const Constant value = parse_conditional(lexer, depth + 1);
  lexer.expect(")");
  return value;
}

Constant parse_binary(Lexer& lexer, int lowest_precedence, unsigned depth) {
  Constant left = parse_unary(lexer, depth);
  while (true) {
    const auto* row = std::ranges::find(kBinaryOperators, lexer.peek().text, &BinaryOperator::text);
    if (row == kBinaryOperators.end() || row->precedence < lowest_precedence) return left;
    const Token op = lexer.take();
    left = apply(op, left, parse_binary(lexer, row->precedence + 1, depth + 1));
  }
}

Constant parse_conditional(Lexer& lexer, unsigned depth) {
  const Position position = lexer.position();
  if (depth > kMaxNesting) invalid(position, "the expression is nested over {} deep", kMaxNesting);
  const Constant condition = parse_binary(lexer, 0, depth);
  if (!lexer.accept("?")) return condition;
  const Constant first = parse_conditional(lexer, depth + 1);
  lexer.expect(":");
  const Constant second = parse_conditional(lexer, depth + 1);
  if (first.is_integer() != second.is_integer()) invalid(position, "'?:' mixes an integer and a float");
  const Constant chosen = integer_bits(condition, position) != 0 ? first : second;
  return {chosen.is_integer() ? common_kind(first, second) : chosen.kind, chosen.bits};
}

}  // namespace

Constant parse_constant(Lexer& lexer) { return parse_conditional(lexer, 0); }

uint64_t parse_offset(Lexer& lexer) {
  const Position position = lexer.position();
  if (!lexer.accept("+") && !lexer.at("-")) return 0;
  return integer_bits(parse_constant(lexer), position);
}

uint64_t parse_count(Lexer& lexer, std::string_view description, uint64_t limit) {
  const Token token = lexer.expect(TokenKind::Number, description);
  const uint64_t count = integer_bits(read_literal(token), token.position);
  if (count > limit) invalid(token.position, "expected {} of at most {}", description, limit);
  return count;
}

std::optional<uint64_t> bits_as(Constant constant, Type type) {
  const unsigned width = bits_of(type);
  if (constant.is_integer()) {
    if (class_of(type) == TypeClass::Float) return std::nullopt;
    if (type == Type::Pred) return constant.bits != 0 ? 1 : 0;
    return width < 64 ? constant.bits & ((uint64_t{1} << width) - 1) : constant.bits;
  }
  if (is_integer(type) || is_short_float(type)) return std::nullopt;
  if (width == (constant.kind == Kind::Single ? 32 : 64)) return constant.bits;
  if (type == Type::F32) return std::bit_cast<uint32_t>(static_cast<float>(as_double(constant)));
  if (type == Type::F64) return std::bit_cast<uint64_t>(as_double(constant));
  return std::nullopt;
}

}  // namespace anywarp::ptx
