/* Fetches from texture objects. Each function can return its result, or store it through a first argument. */
#ifndef __TEXTURE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__

#include "texture_types.h"

#if defined(__cplusplus) && defined(__CUDA__)

/* The types that a fetch can give. A channel that the type lacks is never loaded. */
struct __anywarp_texel {
  unsigned __bits[4];
};

#define __ANYWARP_TEXEL_AS(type, ...) \
  __ANYWARP_DEVICE void __anywarp_unpack(type* __result, __anywarp_texel __texel) { *__result = __VA_ARGS__; }
#define __ANYWARP_CHANNEL(scalar, word, index) \
  static_cast<scalar>(__builtin_bit_cast(word, __texel.__bits[index]))
#define __ANYWARP_TEXEL_FAMILY(name, ...)                                                             \
  __ANYWARP_TEXEL_AS(decltype(name##1 ::x), __ANYWARP_CHANNEL(__VA_ARGS__, 0))                        \
  __ANYWARP_TEXEL_AS(name##1, {__ANYWARP_CHANNEL(__VA_ARGS__, 0)})                                    \
  __ANYWARP_TEXEL_AS(name##2, {__ANYWARP_CHANNEL(__VA_ARGS__, 0), __ANYWARP_CHANNEL(__VA_ARGS__, 1)}) \
  __ANYWARP_TEXEL_AS(name##4, {__ANYWARP_CHANNEL(__VA_ARGS__, 0), __ANYWARP_CHANNEL(__VA_ARGS__, 1),  \
                               __ANYWARP_CHANNEL(__VA_ARGS__, 2), __ANYWARP_CHANNEL(__VA_ARGS__, 3)})

__ANYWARP_TEXEL_AS(char, __ANYWARP_CHANNEL(char, int, 0))
__ANYWARP_TEXEL_FAMILY(char, signed char, int)
__ANYWARP_TEXEL_FAMILY(uchar, unsigned char, int)
__ANYWARP_TEXEL_FAMILY(short, short, int)
__ANYWARP_TEXEL_FAMILY(ushort, unsigned short, int)
__ANYWARP_TEXEL_FAMILY(int, int, int)
__ANYWARP_TEXEL_FAMILY(uint, unsigned, int)
__ANYWARP_TEXEL_FAMILY(float, float, float)

#undef __ANYWARP_TEXEL_FAMILY
#undef __ANYWARP_CHANNEL
#undef __ANYWARP_TEXEL_AS

/* The instruction's result type does not convert, so one type serves for all. In `text`, %4 is the texture.
 */
#define __ANYWARP_FETCH(opcode, text, ...)                                             \
  __asm__(opcode " {%0, %1, %2, %3}, " text ";"                                        \
          : "=r"(__texel.__bits[0]), "=r"(__texel.__bits[1]), "=r"(__texel.__bits[2]), \
            "=r"(__texel.__bits[3])                                                    \
          : "l"(__texture), __VA_ARGS__)

#define __ANYWARP_LIST(...) __VA_ARGS__
#define __ANYWARP_TEXTURE_FUNCTION(name, parameters, arguments, ...)                                    \
  template <class __T>                                                                                  \
  __ANYWARP_DEVICE void name(__T* __result, cudaTextureObject_t __texture, __ANYWARP_LIST parameters) { \
    __anywarp_texel __texel;                                                                            \
    __VA_ARGS__;                                                                                        \
    __anywarp_unpack(__result, __texel);                                                                \
  }                                                                                                     \
  template <class __T>                                                                                  \
  __ANYWARP_DEVICE __T name(cudaTextureObject_t __texture, __ANYWARP_LIST parameters) {                 \
    __T __result;                                                                                       \
    name(&__result, __texture, __ANYWARP_LIST arguments);                                               \
    return __result;                                                                                    \
  }

/* The plain form, and those with a level and with gradients. The last arguments are the four coordinates: PTX
   ignores those that the geometry lacks. */
#define __ANYWARP_TEXTURE_FUNCTIONS(name, geometry, gradient, parameters, arguments, ...)              \
  __ANYWARP_TEXTURE_FUNCTION(                                                                          \
      name, parameters, arguments,                                                                     \
      __ANYWARP_FETCH("tex." geometry ".v4.u32.f32", "[%4, {%5, %6, %7, %8}]", __VA_ARGS__))           \
  __ANYWARP_TEXTURE_FUNCTION(name##Lod, (__ANYWARP_LIST parameters, float __level),                    \
                             (__ANYWARP_LIST arguments, __level),                                      \
                             __ANYWARP_FETCH("tex.level." geometry ".v4.u32.f32",                      \
                                             "[%4, {%5, %6, %7, %8}], %9", __VA_ARGS__, "f"(__level))) \
  __ANYWARP_TEXTURE_FUNCTION(                                                                          \
      name##Grad, (__ANYWARP_LIST parameters, gradient __dx, gradient __dy),                           \
      (__ANYWARP_LIST arguments, __dx, __dy),                                                          \
      __ANYWARP_FETCH("tex.grad." geometry ".v4.u32.f32",                                              \
                      "[%4, {%5, %6, %7, %8}], " __ANYWARP_GRADIENT_TEXT_##gradient, __VA_ARGS__,      \
                      __ANYWARP_GRADIENT_##gradient(__dx), __ANYWARP_GRADIENT_##gradient(__dy)))
#define __ANYWARP_GRADIENT_float(v) "f"(v)
#define __ANYWARP_GRADIENT_float2(v) "f"(v.x), "f"(v.y)
#define __ANYWARP_GRADIENT_float4(v) "f"(v.x), "f"(v.y), "f"(v.z)
#define __ANYWARP_GRADIENT_TEXT_float "{%9}, {%10}"
#define __ANYWARP_GRADIENT_TEXT_float2 "{%9, %10}, {%11, %12}"
#define __ANYWARP_GRADIENT_TEXT_float4 "{%9, %10, %11, %11}, {%12, %13, %14, %14}"

__ANYWARP_TEXTURE_FUNCTIONS(tex1D, "1d", float, (float __x), (__x), "f"(__x), "f"(__x), "f"(__x), "f"(__x))
__ANYWARP_TEXTURE_FUNCTIONS(tex2D, "2d", float2, (float __x, float __y), (__x, __y), "f"(__x), "f"(__y),
                            "f"(__y), "f"(__y))
__ANYWARP_TEXTURE_FUNCTIONS(tex3D, "3d", float4, (float __x, float __y, float __z), (__x, __y, __z), "f"(__x),
                            "f"(__y), "f"(__z), "f"(__z))
__ANYWARP_TEXTURE_FUNCTIONS(texCubemap, "cube", float4, (float __x, float __y, float __z), (__x, __y, __z),
                            "f"(__x), "f"(__y), "f"(__z), "f"(__z))
__ANYWARP_TEXTURE_FUNCTIONS(tex1DLayered, "a1d", float, (float __x, int __layer), (__x, __layer),
                            "r"(__layer), "f"(__x), "f"(__x), "f"(__x))
__ANYWARP_TEXTURE_FUNCTIONS(tex2DLayered, "a2d", float2, (float __x, float __y, int __layer),
                            (__x, __y, __layer), "r"(__layer), "f"(__x), "f"(__y), "f"(__y))
__ANYWARP_TEXTURE_FUNCTIONS(texCubemapLayered, "acube", float4,
                            (float __x, float __y, float __z, int __layer), (__x, __y, __z, __layer),
                            "r"(__layer), "f"(__x), "f"(__y), "f"(__z))

__ANYWARP_TEXTURE_FUNCTION(tex1Dfetch, (int __x), (__x),
                           __ANYWARP_FETCH("tex.1d.v4.u32.s32", "[%4, {%5}]", "r"(__x)))

/* One channel of each of the four texels that filtering would blend. */
#define __ANYWARP_GATHER(channel) \
  __ANYWARP_FETCH("tld4." channel ".2d.v4.u32.f32", "[%4, {%5, %6}]", "f"(__x), "f"(__y))
__ANYWARP_TEXTURE_FUNCTION(tex2Dgather, (float __x, float __y, int __channel), (__x, __y, __channel),
                           if (__channel == 1) __ANYWARP_GATHER("g");
                           else if (__channel == 2) __ANYWARP_GATHER("b");
                           else if (__channel == 3) __ANYWARP_GATHER("a"); else __ANYWARP_GATHER("r"))
__ANYWARP_TEXTURE_FUNCTION(tex2Dgather, (float __x, float __y), (__x, __y), __ANYWARP_GATHER("r"))

#undef __ANYWARP_GATHER
#undef __ANYWARP_GRADIENT_TEXT_float4
#undef __ANYWARP_GRADIENT_TEXT_float2
#undef __ANYWARP_GRADIENT_TEXT_float
#undef __ANYWARP_GRADIENT_float4
#undef __ANYWARP_GRADIENT_float2
#undef __ANYWARP_GRADIENT_float
#undef __ANYWARP_TEXTURE_FUNCTIONS
#undef __ANYWARP_TEXTURE_FUNCTION
#undef __ANYWARP_LIST
#undef __ANYWARP_FETCH

#endif
#endif
