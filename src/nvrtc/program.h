#pragma once

#include <nvrtc.h>

#include <map>
#include <string>
#include <vector>

namespace anywarp::nvrtc {

struct Program {
  std::string name;
  std::string source;
  std::map<std::string, std::string> headers;        // by the name that #include uses
  std::map<std::string, std::string> lowered_names;  // by expression; empty until compiled
  bool compiled = false;
  std::string log;
  std::string ptx;
};

// Runs `anywarp cc`, so that LLVM stays out of this process. The log says why it failed.
nvrtcResult compile(Program& program, const std::vector<std::string>& options);

}  // namespace anywarp::nvrtc
