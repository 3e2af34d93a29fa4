#pragma once

namespace anywarp::runtime {

struct ComputeCapability {
  int major;
  int minor;
};

// That of limits.h, unless ANYWARP_COMPUTE_CAPABILITY gives another for a program that insists on one. Only
// the reported number changes.
ComputeCapability reported_compute_capability();

}  // namespace anywarp::runtime
