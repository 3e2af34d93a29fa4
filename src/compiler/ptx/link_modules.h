#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Links PTX modules as text, for separately compiled device code. It uses no LLVM.
namespace anywarp::ptx {

struct LinkInput {
  std::string name;  // for messages
  std::string_view text;
  // A library's member. It is left out if it defines a name again, and its undefined names are an error only
  // if a module that is not optional needs it.
  bool optional = false;
};

// Returns one module with the inputs' functions and variables. The first of several weak definitions wins,
// unless there is a strong one. A name private to an input gets a suffix if another input has it too.
// Throws Error for bad PTX, and for a name that is defined twice or undefined.
std::string link_modules(std::span<const LinkInput> inputs);

// The demangled names that a module uses and leaves undefined, apart from those that the device supplies.
std::vector<std::string> undefined_symbols(std::string_view text);

}  // namespace anywarp::ptx
