#pragma once

namespace anywarp {

// The words of ANYWARP_DEBUG.
struct DebugOptions {
  bool thread_mode = false;     // "threads": run every kernel in thread mode
  bool require_vector = false;  // "vector": fail a kernel that would fall back to thread mode
  bool joins_blocks = false;    // "join": let narrow blocks share vectors, however small the grid
  bool only_avx2 = false;       // "avx2": generate code as if the processor had nothing newer
  bool only_sse2 = false;       // "sse2": the same
  bool dump_ir = false;         // "ir": print the IR after each pass
  bool dump_assembly = false;   // "asm": print the machine code
  bool verify = false;          // "verify": check the IR after each pass
  bool time_passes = false;     // "time": print each pass's duration
  bool trace_api = false;       // "api": print each API call and its result
  bool trace_kernels = false;   // "kernels": print each kernel's mode when it is loaded
  bool no_cache = false;        // "nocache": neither read nor write the kernel cache

  // Whether the user wants to watch or steer the compiler, which a cache hit would prevent.
  bool bypasses_cache() const {
    return no_cache || only_avx2 || only_sse2 || dump_ir || dump_assembly || verify || time_passes;
  }
};

// Read once per process. An unknown word gets a warning that lists the known ones.
const DebugOptions& debug_options();

}  // namespace anywarp
