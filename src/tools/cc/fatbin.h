#pragma once

#include <string>
#include <string_view>

namespace anywarp::cc {

// The PTX ISA that `anywarp cc` emits.
constexpr int kPtxMajorVersion = 8;
constexpr int kPtxMinorVersion = 7;

// A fatbin container with one uncompressed PTX entry.
std::string make_fatbin(std::string_view ptx, int target);

}  // namespace anywarp::cc
