#include "tools/cc/launch_brackets.h"

#include <algorithm>
#include <cctype>

namespace anywarp::cc {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr std::string_view kSpace = " \t\r\n";

// The position after the comment or literal that starts at `position`, or `position` if none does.
size_t skip_opaque(std::string_view text, size_t position) {
  const auto after = [&](std::string_view end) {
    return std::min(text.find(end, position + 2), text.size() - end.size()) + end.size();
  };
  const std::string_view rest = text.substr(position);
  if (rest.starts_with("//")) return after("\n");
  if (rest.starts_with("/*")) return after("*/");
  if (const size_t open = rest.starts_with("R\"") ? rest.find('(') : kNone; open != kNone) {
    return after(")" + std::string(rest.substr(2, open - 2)) + '"');
  }
  const bool separates_digits = position > 0 && std::isxdigit(static_cast<unsigned char>(text[position - 1]));
  if (rest[0] != '"' && (rest[0] != '\'' || separates_digits)) return position;
  size_t end = position + 1;
  while (end < text.size() && text[end] != rest[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// The position after three `bracket`s with only space between them, or kNone.
size_t match_three(std::string_view text, size_t position, char bracket) {
  for (int i = 0; i < 3; ++i) {
    if (i > 0) position = text.find_first_not_of(kSpace, position);
    if (position >= text.size() || text[position++] != bracket) return kNone;
  }
  return position;
}

// As in `friend ostream& operator<< <T>(...)`.
bool follows_operator(std::string_view text, size_t position) {
  const std::string_view before = text.substr(0, position);
  return before.substr(0, before.find_last_not_of(kSpace) + 1).ends_with("operator");
}

bool arguments_follow(std::string_view text, size_t position) {
  const size_t next = text.find_first_not_of(" \t\r\n\\", position);
  return next != kNone && text[next] == '(';
}

}  // namespace

std::string join_launch_brackets(std::string_view source) {
  std::string result(source);
  bool in_launch = false;
  for (size_t position = 0; position < source.size();) {
    if (const size_t end = skip_opaque(source, position); end != position) {
      position = end;
      continue;
    }
    const char bracket = in_launch ? '>' : '<';
    const size_t end = match_three(source, position, bracket);
    if (end == kNone || (in_launch ? !arguments_follow(source, end) : follows_operator(source, position))) {
      ++position;
      continue;
    }
    std::string space(source.substr(position, end - position));
    std::erase(space, bracket);
    result.replace(position, end - position, std::string(3, bracket) + space);
    in_launch = !in_launch;
    position = end;
  }
  return result;
}

}  // namespace anywarp::cc
