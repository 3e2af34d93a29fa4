#pragma once

namespace llvm {
class Function;
}

namespace anywarp::cpu {

// nvcc carries a half2 round a loop as two 16-bit values, which lanes would part and join in each iteration.
// This makes one phi of each such pair. It must precede InstCombine, which disguises them and then removes
// the joins.
void join_halves(llvm::Function& kernel);

}  // namespace anywarp::cpu
