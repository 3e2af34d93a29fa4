#include "compiler/ptx/explicit_rounding.h"

#include "compiler/ptx/lexer.h"

namespace anywarp::ptx {

std::string with_explicit_rounding(std::string_view text) {
  std::string result;
  const char* copied = text.data();
  for (Lexer lexer(text); !lexer.at(TokenKind::End);) {
    const std::string_view name = lexer.take().text;
    if (name != "mul") continue;
    bool is_float = false;
    bool is_rounded = false;
    while (lexer.at(TokenKind::Dotted)) {
      const std::string_view modifier = lexer.take().text;
      is_float |= modifier.starts_with(".f") || modifier.starts_with(".bf");
      is_rounded |= modifier.starts_with(".r");
    }
    if (!is_float || is_rounded) continue;
    result.append(copied, name.end()).append(".rn");
    copied = name.end();
  }
  return result.append(copied, text.end());
}

}  // namespace anywarp::ptx
