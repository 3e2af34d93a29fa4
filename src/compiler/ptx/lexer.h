#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace anywarp::ptx {

// Both count from 1. A column counts bytes.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;
};

[[noreturn]] void fail_at(ErrorKind kind, Position position, std::string_view message);

template <typename... Args>
[[noreturn]] void invalid(Position position, fmt::format_string<Args...> format, Args&&... args) {
  fail_at(ErrorKind::InvalidInput, position, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void unsupported(Position position, fmt::format_string<Args...> format, Args&&... args) {
  fail_at(ErrorKind::Unsupported, position, fmt::format(format, std::forward<Args>(args)...));
}

// Dotted is a directive or a modifier, with its dot. A String's text has its quotes.
enum class TokenKind { End, Name, Dotted, Number, String, Punctuation };

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view text;
  Position position;
};

// Splits text into tokens, one ahead of the parser. Tokens point into the text. A copy is a bookmark.
class Lexer {
 public:
  // The text ends at its first NUL, if it has one.
  explicit Lexer(std::string_view text);

  const Token& peek() const { return token_; }
  Position position() const { return token_.position; }
  bool at(std::string_view text) const { return token_.text == text; }
  bool at(TokenKind kind) const { return token_.kind == kind; }

  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect(TokenKind kind, std::string_view description);
  [[noreturn]] void fail_expected(std::string_view description) const;

  // Passes a '{' and everything up to its '}', much faster than token by token.
  // Returns a bookmark at each .global or .const declaration on the way.
  std::vector<Lexer> skip_braces();
  // Passes the next ';'.
  void skip_statement();

 private:
  char char_at(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  Position here() const { return {line_, static_cast<uint32_t>(cursor_ - line_start_ + 1)}; }
  bool at_static_declaration() const;
  void step();
  bool skip_comment();
  void skip_space();
  void scan_string();
  void scan_number();
  void scan_word();
  TokenKind scan_token();
  void advance();

  std::string_view text_;
  size_t cursor_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
  Token token_;
};

}  // namespace anywarp::ptx
