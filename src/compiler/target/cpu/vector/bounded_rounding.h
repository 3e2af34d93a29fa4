#pragma once

namespace llvm {
class Function;
}

namespace anywarp::cpu {

// Without AVX-512, a multiply-add that rounds up or down goes through doubles. If the addend is known to
// dwarf the product, floats are enough. That is how code takes a floor, as in NVIDIA's expf.
void simplify_bounded_rounding(llvm::Function& kernel);

}  // namespace anywarp::cpu
