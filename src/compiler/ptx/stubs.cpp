#include "compiler/ptx/stubs.h"

#include <algorithm>

namespace anywarp::ptx {
namespace {

// `lexer` is after the token.
bool does_work(const Function& kernel, std::string_view name, Lexer& lexer) {
  if (name == "atom" || name == "red" || name == "sust" || name == "nanosleep") return true;
  if (name == "st") return !lexer.at(".param") && !lexer.at(".local");
  if (name == "call") {
    while (!lexer.at(";") && !lexer.at(TokenKind::End)) {
      if (lexer.at("vprintf") || lexer.at("__assertfail")) return false;
      lexer.take();
    }
    return true;
  }
  return std::ranges::find(kernel.parameters, name, &Variable::name) != kernel.parameters.end();
}

}  // namespace

bool is_stub(const Function& kernel) {
  if (kernel.parameters.empty() || !kernel.body) return false;
  Lexer lexer = *kernel.body;
  int depth = 0;
  do {
    const Token token = lexer.take();
    if (token.kind == TokenKind::Name && does_work(kernel, token.text, lexer)) return false;
    depth += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
  } while (depth > 0 && !lexer.at(TokenKind::End));
  return true;
}

}  // namespace anywarp::ptx
