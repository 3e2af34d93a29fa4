#pragma once

#include <cstddef>
#include <string_view>

// How an object carries relocatable device code. Its fatbin's PTX begins with the marker and an id. Its
// constructor calls the registration function with that id as a suffix, which the device link defines.
namespace anywarp::cc {

constexpr std::string_view kRelocatableMarker = "// anywarp relocatable module ";
constexpr size_t kModuleIdLength = 16;
constexpr std::string_view kRegisterLinkedModule = "__cudaRegisterLinkedBinary";

}  // namespace anywarp::cc
