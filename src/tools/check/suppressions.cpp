#include "tools/check/suppressions.h"

#include <fnmatch.h>

#include <algorithm>
#include <sstream>

#include "support/error.h"
#include "support/files.h"

namespace anywarp::check {
namespace {

// Only * and ? are special, since C++ names have brackets.
bool matches(const std::string& pattern, const std::string& text) {
  std::string escaped;
  for (const char c : pattern) escaped.append(c == '[' || c == '\\' ? "\\" : "").push_back(c);
  return !text.empty() && fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

// With or without its result, its template arguments and its parameters.
bool names_function(const std::string& pattern, const std::string& name) {
  return std::ranges::any_of(std::array{"", "void "}, [&](const std::string& start) {
    return std::ranges::any_of(std::array{"", "(*", "<*"},
                               [&](const char* end) { return matches(start + pattern + end, name); });
  });
}

// By any ending of its path, with or without the line.
bool names_place(const std::string& pattern, const Remark& remark) {
  return std::ranges::any_of(
      std::array{remark.file, fmt::format("{}:{}", remark.file, remark.line)}, [&](const std::string& place) {
        return !remark.file.empty() && (matches(pattern, place) || matches("*/" + pattern, place));
      });
}

}  // namespace

void Suppressions::read(const std::string& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    fail(ErrorKind::InvalidInput, "{} is UTF-16; save it as UTF-8", path);
  if (constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf"; text.starts_with(kByteOrderMark))
    text.erase(0, kByteOrderMark.size());
  std::istringstream lines(text);
  size_t number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    std::istringstream words(line);
    Rule rule;
    if (!(words >> rule.kind) || rule.kind.starts_with('#')) continue;
    if (rule.kind != "*" && std::ranges::count(kKinds, rule.kind, &KindInfo::name) == 0) {
      std::string names;
      for (const KindInfo& kind : kKinds) names.append(", ").append(kind.name);
      fail(ErrorKind::InvalidInput, "{}:{}: '{}' is no kind of finding; they are *{}", path, number,
           rule.kind, names);
    }
    std::getline(words >> std::ws, rule.pattern);
    rule.pattern.erase(std::min(rule.pattern.find(" #"), rule.pattern.size()));
    rule.pattern.erase(rule.pattern.find_last_not_of(" \t\r") + 1);
    if (rule.pattern.empty() || rule.pattern.starts_with('#'))
      fail(ErrorKind::InvalidInput, "{}:{}: a kernel, a function, a file or * must follow '{}'", path, number,
           rule.kind);
    rules_.push_back(std::move(rule));
  }
}

bool Suppressions::cover(const Report& report) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    if (rule.kind != "*" && rule.kind != info(report.kind).name) return false;
    return rule.pattern == "*" || names_function(rule.pattern, report.kernel) ||
           std::ranges::any_of(report.remarks, [&](const Remark& remark) {
             return names_place(rule.pattern, remark) || names_function(rule.pattern, remark.function);
           });
  });
}

}  // namespace anywarp::check
