#pragma once

namespace llvm {
class Module;
}

namespace anywarp::cc {

// For optimised device code. PTX gives an instruction one line, so this makes it the most telling: the user's
// own for code that was inlined from a library, and that of a nearby use for an access that has been moved
// and has none.
void settle_lines(llvm::Module& module);

// For device code with -G. clang does not describe `extern __shared__` arrays, since it sees no definition.
void describe_dynamic_shared_arrays(llvm::Module& module);

}  // namespace anywarp::cc
