#pragma once

#include "tools/cc/command_lines.h"

namespace anywarp::fc {

using cc::Arguments;
using cc::operator+;
using cc::operator+=;

// An nvfortran command line, checked.
struct Options {
  cc::Goal goal = cc::Goal::Program;  // or Object, Ptx, Help or Version
  Arguments inputs;
  std::string output;
  bool has_cuda_everywhere = false;  // and not only in .cuf files
  bool verbose = false;
  std::string optimisation = "-O2";
  Arguments flang_flags;
  Arguments device_flags;  // libNVVM's
  Arguments cc_flags;      // for the other languages, and for the link
};

// Throws Error for an unknown option or a missing input.
Options parse_options(const Arguments& command_line);

extern const char* const kHelpText;

}  // namespace anywarp::fc
