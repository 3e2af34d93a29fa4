#pragma once

#include <string>

namespace anywarp::cpu {

// The processor to generate code for, in LLVM's terms.
struct CpuModel {
  std::string triple;
  std::string name;
  std::string features;
};

CpuModel host_model();

}  // namespace anywarp::cpu
