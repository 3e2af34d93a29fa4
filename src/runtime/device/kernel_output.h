#pragma once

#include <string_view>

// What kernels print is held until the program synchronises, so that it follows what the host printed first.
namespace anywarp::runtime {

// Writes early, rather than drop text, once a megabyte is waiting.
void append_kernel_output(std::string_view text);
void flush_kernel_output();

}  // namespace anywarp::runtime
