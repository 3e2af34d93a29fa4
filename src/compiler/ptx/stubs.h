#pragma once

#include "compiler/ptx/module.h"

namespace anywarp::ptx {

// Whether a kernel looks like what is left when `#if __CUDA_ARCH__` has removed its body: it has parameters,
// reads none of them, and at most prints or fails. It reads no further than the first sign of real work.
bool is_stub(const Function& kernel);

}  // namespace anywarp::ptx
