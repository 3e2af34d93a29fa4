#pragma once

// What the routines share. They are inlined into kernels, so they have no variables in memory.

#include "compiler/devlib/operations/operation.h"

#define ROUTINE extern "C"

using u8 = __UINT8_TYPE__;

// The address spaces are those of ir/thread_ir.h.
template <typename T>
HELPER T generic(u64 address) {
  return *reinterpret_cast<const T*>(address);
}

template <typename T>
HELPER auto* global(u64 address) {
  return reinterpret_cast<T __attribute__((address_space(1)))*>(address);
}

HELPER auto* shared(u32 base, u32 word) {
  return reinterpret_cast<u32 __attribute__((address_space(3)))*>(u64{base + 4 * word});
}
