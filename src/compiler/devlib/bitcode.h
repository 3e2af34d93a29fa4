#pragma once

#include <string_view>

namespace anywarp {

// The functions in operations/, as one LLVM module. The build generates the definition.
std::string_view device_library_bitcode();

}  // namespace anywarp
