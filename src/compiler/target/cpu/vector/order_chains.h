#pragma once

namespace llvm {
class Function;
}

namespace anywarp::cpu {

// A tiled product updates all its accumulators for one step before the next. If they outnumber the registers,
// each update then costs a load and a store. This moves the multiply-adds so that `batch` accumulators at a
// time go through all the steps of an unrolled loop. The order within each sum stays.
void order_chains(llvm::Function& kernel, unsigned batch);

}  // namespace anywarp::cpu
