#pragma once

#include <cstdint>

namespace anywarp::runtime::cpu {

// While it lives, this thread's processor treats subnormal inputs and results as zeros, if `flushes`.
class SubnormalMode {
 public:
  explicit SubnormalMode(bool flushes) : flushes_(flushes) {
    if (flushes_) write_control(read_control() | kFlushBits);
  }
  SubnormalMode(const SubnormalMode&) = delete;
  SubnormalMode& operator=(const SubnormalMode&) = delete;
  ~SubnormalMode() {
    if (flushes_) write_control(read_control() & ~kFlushBits);
  }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlushBits = 0x8040;  // MXCSR's FTZ and DAZ
  static uint64_t read_control() { return __builtin_ia32_stmxcsr(); }
  static void write_control(uint64_t bits) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(bits)); }
#else
  static constexpr uint64_t kFlushBits = 1U << 24;  // FPCR's FZ
  static uint64_t read_control() {
    uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void write_control(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#endif

  bool flushes_;
};

}  // namespace anywarp::runtime::cpu
