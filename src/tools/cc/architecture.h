#pragma once

#include <string_view>
#include <vector>

// Architectures are numbers: 75 stands for sm_75 and compute_75.
namespace anywarp::cc {

// What anywarp's devices report.
constexpr int kDeviceArchitecture = 80;

// The values of -arch and -gencode. Both throw Error for a malformed one.
int parse_architecture(std::string_view name);
int parse_code_specification(std::string_view specification);

// The one architecture to compile for: the highest that the devices can run, or else their own.
int choose_architecture(const std::vector<int>& requested);

// The PTX target for an architecture. Older ones only set __CUDA_ARCH__, since the headers need Volta's
// instructions.
int ptx_target(int architecture);

}  // namespace anywarp::cc
