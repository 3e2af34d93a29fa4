#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tools/cc/options.h"

namespace anywarp::cc {

// How an option's value divides into items.
enum class ValueKind {
  None,
  Single,
  List,   // at commas
  Paths,  // at commas, unless the whole value names a file
  Words,  // at commas and spaces, with quotes, as nvcc hands it to a shell
};

struct OptionRow {
  std::string_view long_name;   // follows "--"
  std::string_view short_name;  // follows "-"; the value may touch a one-letter name
  ValueKind value;
  // Runs once per item, and throws Error for a bad one. Null for an option that has no effect.
  void (*apply)(Options& options, const std::string& item);
  std::string_view help;
};

std::span<const OptionRow> option_table();

}  // namespace anywarp::cc
