#pragma once

namespace llvm {
class Function;
}

namespace anywarp::cpu {

// nvcc unrolls a loop into a *remainder* of up to U - 1 iterations, and then a *main* loop of U at a time.
// Lanes with different remainders fall out of step, and the copies take long to compile. Where the main
// loop's body is shown to be U times the remainder's, this lets the remainder run all the iterations. The
// tests that decide how many there are stay as they were. Returns whether it changed the function, which then
// needs its loops normalised.
bool reroll_loops(llvm::Function& kernel);

}  // namespace anywarp::cpu
