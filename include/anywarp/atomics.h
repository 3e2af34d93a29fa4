/* atomicAdd and its kin, each at device, _block and _system scope. Like CUDA's, they order no other access.
 */
#ifndef __ANYWARP_ATOMICS_H__
#define __ANYWARP_ATOMICS_H__

#include "../host_defines.h"

/* The device scope uses builtins, so that the compiler can tell shared memory from global. */
#define __ANYWARP_SCOPED_ATOMIC(name, T, instruction, reg)                                           \
  __ANYWARP_DEVICE T name(T* __p, T __value) {                                                       \
    T __old;                                                                                         \
    asm volatile(instruction " %0, [%1], %2;" : "=" reg(__old) : "l"(__p), reg(__value) : "memory"); \
    return __old;                                                                                    \
  }
#define __ANYWARP_ATOMIC(name, T, builtin, Operand, operation, reg)                                       \
  __ANYWARP_DEVICE T name(T* __p, T __value) {                                                            \
    return __builtin_bit_cast(                                                                            \
        T, __nvvm_atom_##builtin(reinterpret_cast<Operand*>(__p), __builtin_bit_cast(Operand, __value))); \
  }                                                                                                       \
  __ANYWARP_SCOPED_ATOMIC(name##_block, T, "atom.cta." operation, reg)                                    \
  __ANYWARP_SCOPED_ATOMIC(name##_system, T, "atom.sys." operation, reg)

#define __ANYWARP_SIGNLESS_ATOMIC(name, builtin, operation)                   \
  __ANYWARP_ATOMIC(name, int, builtin##_gen_i, int, operation "32", "r")      \
  __ANYWARP_ATOMIC(name, unsigned, builtin##_gen_i, int, operation "32", "r") \
  __ANYWARP_ATOMIC(name, unsigned long long, builtin##_gen_ll, long long, operation "64", "l")
#define __ANYWARP_BITWISE_ATOMIC(name, builtin, operation) \
  __ANYWARP_SIGNLESS_ATOMIC(name, builtin, operation)      \
  __ANYWARP_ATOMIC(name, long long, builtin##_gen_ll, long long, operation "64", "l")
#define __ANYWARP_ORDERING_ATOMIC(name, builtin)                                       \
  __ANYWARP_ATOMIC(name, int, builtin##_gen_i, int, #builtin ".s32", "r")              \
  __ANYWARP_ATOMIC(name, unsigned, builtin##_gen_ui, unsigned, #builtin ".u32", "r")   \
  __ANYWARP_ATOMIC(name, long long, builtin##_gen_ll, long long, #builtin ".s64", "l") \
  __ANYWARP_ATOMIC(name, unsigned long long, builtin##_gen_ull, unsigned long long, #builtin ".u64", "l")

__ANYWARP_SIGNLESS_ATOMIC(atomicAdd, add, "add.u")
__ANYWARP_ATOMIC(atomicAdd, float, add_gen_f, float, "add.f32", "f")
/* Source for older architectures defines its own. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__ANYWARP_ATOMIC(atomicAdd, double, add_gen_d, double, "add.f64", "d")
#endif
__ANYWARP_SIGNLESS_ATOMIC(atomicExch, xchg, "exch.b")
__ANYWARP_ATOMIC(atomicExch, float, xchg_gen_i, int, "exch.b32", "f")
__ANYWARP_BITWISE_ATOMIC(atomicAnd, and, "and.b")
__ANYWARP_BITWISE_ATOMIC(atomicOr, or, "or.b")
__ANYWARP_BITWISE_ATOMIC(atomicXor, xor, "xor.b")
__ANYWARP_ORDERING_ATOMIC(atomicMin, min)
__ANYWARP_ORDERING_ATOMIC(atomicMax, max)
__ANYWARP_ATOMIC(atomicInc, unsigned, inc_gen_ui, unsigned, "inc.u32", "r")
__ANYWARP_ATOMIC(atomicDec, unsigned, dec_gen_ui, unsigned, "dec.u32", "r")

#define __ANYWARP_ATOMIC_SUB(scope, T)                          \
  __ANYWARP_DEVICE T atomicSub##scope(T* __p, T __value) {      \
    return atomicAdd##scope(__p, static_cast<T>(0u - __value)); \
  }

/* The builtin for this would add a system-wide fence. */
#define __ANYWARP_ATOMIC_CAS(scope, T, instruction, reg)                 \
  __ANYWARP_DEVICE T atomicCAS##scope(T* __p, T __expected, T __value) { \
    T __old;                                                             \
    asm volatile(instruction " %0, [%1], %2, %3;"                        \
                 : "=" reg(__old)                                        \
                 : "l"(__p), reg(__expected), reg(__value)               \
                 : "memory");                                            \
    return __old;                                                        \
  }

#define __ANYWARP_SUB_AND_CAS(scope, atom)                              \
  __ANYWARP_ATOMIC_SUB(scope, int)                                      \
  __ANYWARP_ATOMIC_SUB(scope, unsigned)                                 \
  __ANYWARP_ATOMIC_CAS(scope, int, atom ".cas.b32", "r")                \
  __ANYWARP_ATOMIC_CAS(scope, unsigned, atom ".cas.b32", "r")           \
  __ANYWARP_ATOMIC_CAS(scope, unsigned long long, atom ".cas.b64", "l") \
  __ANYWARP_ATOMIC_CAS(scope, unsigned short, atom ".cas.b16", "h")

__ANYWARP_SUB_AND_CAS(, "atom")
__ANYWARP_SUB_AND_CAS(_block, "atom.cta")
__ANYWARP_SUB_AND_CAS(_system, "atom.sys")

#undef __ANYWARP_SUB_AND_CAS
#undef __ANYWARP_ATOMIC_CAS
#undef __ANYWARP_ATOMIC_SUB
#undef __ANYWARP_ORDERING_ATOMIC
#undef __ANYWARP_BITWISE_ATOMIC
#undef __ANYWARP_SIGNLESS_ATOMIC
#undef __ANYWARP_ATOMIC
#undef __ANYWARP_SCOPED_ATOMIC

#endif
