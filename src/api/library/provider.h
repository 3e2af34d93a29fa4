#pragma once

#include <string>

namespace anywarp::library {

// Opens a module in lib/anywarp for good, and returns its symbol `anywarpProvider_v1`. A provider is a module
// so that a program that never calls it never loads it. With `prefers_own_symbols`, its dependencies are not
// bound to the program's copies. Returns null and sets `why` if it cannot be loaded.
const void* open_provider(const char* file, std::string& why, bool prefers_own_symbols = false);

}  // namespace anywarp::library
