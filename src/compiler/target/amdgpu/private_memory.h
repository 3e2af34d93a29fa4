#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace anywarp::amd {

// Puts local memory, whose addresses must be exposed, in one variable of that many bytes. A small one is a
// vector, which LLVM keeps in registers even where it is indexed at run time.
void place_private_memory(llvm::Function& entry, uint32_t bytes);

}  // namespace anywarp::amd
