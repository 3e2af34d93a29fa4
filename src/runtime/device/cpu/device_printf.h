#pragma once

#include <string>

namespace anywarp::runtime::cpu {

struct PrintedText {
  std::string text;
  int arguments = 0;  // how many were read, which is what printf returns in a kernel
};

// Formats a kernel's printf. `arguments` holds the promoted values, each aligned to its size.
// It holds no lock while it reads the kernel's pointers, so a bad one is an ordinary kernel fault.
PrintedText format_device_printf(const char* format, const void* arguments);

}  // namespace anywarp::runtime::cpu
