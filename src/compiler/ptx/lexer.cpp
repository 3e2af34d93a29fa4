#include "compiler/ptx/lexer.h"

#include <algorithm>
#include <array>

#include "compiler/ptx/limits.h"

namespace anywarp::ptx {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kPunctuation = "{}[]()<>,;:=+-*/%&|^~!?@";
constexpr std::array<std::string_view, 8> kTwoCharacterOperators = {
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

void fail_at(ErrorKind kind, Position position, std::string_view message) {
  fail(kind, "PTX line {}, column {}: {}", position.line, position.column, message);
}

Lexer::Lexer(std::string_view text) : text_(text.substr(0, text.find('\0'))) {
  if (text_.size() > kMaxModuleBytes) unsupported({1, 1}, "the module is over {} bytes", kMaxModuleBytes);
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  advance();
}

Token Lexer::take() {
  const Token token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expected(fmt::format("'{}'", text));
}

Token Lexer::expect(TokenKind kind, std::string_view description) {
  if (!at(kind)) fail_expected(description);
  return take();
}

void Lexer::fail_expected(std::string_view description) const {
  if (at(TokenKind::End)) invalid(position(), "expected {}, found the end of the text", description);
  invalid(position(), "expected {}, found '{:.80}'", description, token_.text);
}

// As a modifier, the word follows an opcode. The cursor is never at the text's start here.
bool Lexer::at_static_declaration() const {
  const std::string_view rest = text_.substr(cursor_);
  if (is_word(text_[cursor_ - 1]) || !(rest.starts_with(".global") || rest.starts_with(".const")))
    return false;
  return std::string_view("\r\n;{}:/").find(text_[text_.find_last_not_of(" \t", cursor_ - 1)]) !=
         std::string_view::npos;
}

std::vector<Lexer> Lexer::skip_braces() {
  std::vector<Lexer> declarations;
  if (!at("{")) fail_expected("'{'");
  for (size_t depth = 1; depth > 0;) {
    switch (char_at(cursor_)) {
      case '\0': invalid(position(), "this '{{' is never closed");
      case '{': ++depth; break;
      case '}': --depth; break;
      case '"': scan_string(); continue;
      case '.':
        if (at_static_declaration()) declarations.emplace_back(*this).advance();
        break;
      case '/':
        if (skip_comment()) continue;
        break;
      default: break;
    }
    step();
  }
  advance();
  return declarations;
}

void Lexer::skip_statement() {
  while (!accept(";")) {
    if (at(TokenKind::End)) fail_expected("';'");
    advance();
  }
}

void Lexer::step() {
  const char c = text_[cursor_++];
  if (c != '\n' && (c != '\r' || char_at(cursor_) == '\n')) return;
  ++line_;
  line_start_ = cursor_;
}

// The line markers that a C preprocessor leaves count as comments.
bool Lexer::skip_comment() {
  const std::string_view rest = text_.substr(cursor_);
  if (rest.starts_with("//") || rest.starts_with("#line") ||
      (rest.starts_with("# ") && is_digit(char_at(cursor_ + 2)))) {
    cursor_ += std::min(rest.find_first_of("\r\n"), rest.size());
    return true;
  }
  if (!rest.starts_with("/*")) return false;
  const size_t close = rest.find("*/", 2);
  if (close == std::string_view::npos) invalid(here(), "this comment is never closed");
  for (size_t i = 0; i < close + 2; ++i) step();
  return true;
}

void Lexer::skip_space() {
  do {
    while (is_space(char_at(cursor_))) step();
  } while (skip_comment());
}

void Lexer::scan_string() {
  const Position start = here();
  for (++cursor_; char_at(cursor_) != '"'; ++cursor_) {
    if (char_at(cursor_) == '\\') ++cursor_;
    if (char_at(cursor_) == '\0' || char_at(cursor_) == '\n') invalid(start, "this string is never closed");
  }
  ++cursor_;
}

void Lexer::scan_number() {
  const char second = char_at(cursor_ + 1);
  const bool decimal = !is_letter(second) || second == 'e' || second == 'E';
  while (is_word(char_at(cursor_)) || (decimal && char_at(cursor_) == '.')) {
    const char c = text_[cursor_++];
    const bool sign_follows = char_at(cursor_) == '+' || char_at(cursor_) == '-';
    if (decimal && (c == 'e' || c == 'E') && sign_follows) ++cursor_;
  }
}

void Lexer::scan_word() {
  do ++cursor_;
  while (is_word(char_at(cursor_)));
}

TokenKind Lexer::scan_token() {
  const char c = char_at(cursor_);
  const char next = char_at(cursor_ + 1);
  if (c == '\0') return TokenKind::End;
  // ".5" is a number, but the ".2d" of "tex.2d" is a modifier.
  const bool follows_word = cursor_ > 0 && is_word(text_[cursor_ - 1]);
  if (is_digit(c) || (c == '.' && is_digit(next) && !follows_word)) {
    scan_number();
    return TokenKind::Number;
  }
  if (is_word(c) || (c == '%' && is_word(next))) {
    scan_word();
    return TokenKind::Name;
  }
  if (c == '.' && is_word(next)) {
    for (scan_word(); text_.substr(cursor_).starts_with("::"); scan_word()) ++cursor_;
    return TokenKind::Dotted;
  }
  if (c == '"') {
    scan_string();
    return TokenKind::String;
  }
  if (kPunctuation.find(c) == std::string_view::npos) {
    if (c > ' ' && c <= '~') invalid(here(), "unexpected character '{}'", c);
    invalid(here(), "unexpected byte 0x{:02x}", static_cast<unsigned char>(c));
  }
  cursor_ += 1 + std::ranges::count(kTwoCharacterOperators, text_.substr(cursor_, 2));
  return TokenKind::Punctuation;
}

void Lexer::advance() {
  skip_space();
  const size_t start = cursor_;
  token_.position = here();
  token_.kind = scan_token();
  token_.text = text_.substr(start, cursor_ - start);
}

}  // namespace anywarp::ptx
