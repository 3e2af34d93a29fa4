#include "shrink.h"

#include <span>

namespace anywarp::fuzz {
namespace {

// Tries to remove all the statements at once, and failing that each half. Returns whether any went.
bool remove_some(Kernel& kernel, std::span<const Kernel::Range> statements,
                 const std::function<bool(const std::string&)>& still_fails) {
  Kernel smaller = kernel;
  for (const auto& [begin, end] : statements) {
    for (size_t line = begin; line < end; ++line) smaller.lines[line].clear();
  }
  if (smaller.lines == kernel.lines) return false;
  if (still_fails(smaller.text())) {
    kernel.lines = std::move(smaller.lines);
    return true;
  }
  if (statements.size() == 1) return false;
  const size_t half = statements.size() / 2;
  const bool from_first = remove_some(kernel, statements.first(half), still_fails);
  return remove_some(kernel, statements.subspan(half), still_fails) || from_first;
}

}  // namespace

Kernel shrink(Kernel kernel, const std::function<bool(const std::string&)>& still_fails) {
  while (remove_some(kernel, kernel.statements, still_fails)) {
  }
  return kernel;
}

}  // namespace anywarp::fuzz
