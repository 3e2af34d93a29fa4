#pragma once

#include "compiler/target/spirv/kernel.h"

namespace anywarp::spirv {

// Turns each load of the launch record into reads of push constants, or if it cannot, of the record's copy in
// global memory. It adds no control flow.
void push_record_words(Kernel& kernel);

}  // namespace anywarp::spirv
