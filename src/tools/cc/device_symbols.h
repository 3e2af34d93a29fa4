#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anywarp::cc {

// The demangled names of the functions and variables that clang's PTX uses and leaves undefined, apart from
// those that PTX leaves to the device.
std::vector<std::string> undefined_device_symbols(std::string_view ptx);

// The demangled names of the writable variables that several files may define, such as inline ones.
std::vector<std::string> weak_device_variables(std::string_view ptx);

}  // namespace anywarp::cc
