/* Stands in for the C library's header under NVRTC, where the functions are built in. */
#ifndef __ANYWARP_FREESTANDING_MATH_H__
#define __ANYWARP_FREESTANDING_MATH_H__

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define NAN __builtin_nanf("")

#endif
