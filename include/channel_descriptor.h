/* cudaCreateChannelDesc<T>(): the format of an array whose elements are of type T. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus

inline cudaChannelFormatDesc __anywarp_channels(int __count, size_t __bytes, cudaChannelFormatKind __kind) {
  const int __bits = static_cast<int>(8 * __bytes);
  const cudaChannelFormatDesc __format = {__bits, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0,
                                          __count > 3 ? __bits : 0, __kind};
  return __format;
}

/* Arrays cannot hold the types that are not listed below. */
template <class __T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __anywarp_channels(0, 0, cudaChannelFormatKindNone);
}

#define __ANYWARP_CHANNELS(type, count, kind)                     \
  template <>                                                     \
  inline cudaChannelFormatDesc cudaCreateChannelDesc<type>() {    \
    return __anywarp_channels(count, sizeof(type) / count, kind); \
  }
#define __ANYWARP_CHANNEL_FAMILY(scalar, name, kind) \
  __ANYWARP_CHANNELS(scalar, 1, kind)                \
  __ANYWARP_CHANNELS(name##1, 1, kind)               \
  __ANYWARP_CHANNELS(name##2, 2, kind)               \
  __ANYWARP_CHANNELS(name##4, 4, kind)

__ANYWARP_CHANNELS(char, 1, CHAR_MIN < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__ANYWARP_CHANNEL_FAMILY(signed char, char, cudaChannelFormatKindSigned)
__ANYWARP_CHANNEL_FAMILY(unsigned char, uchar, cudaChannelFormatKindUnsigned)
__ANYWARP_CHANNEL_FAMILY(short, short, cudaChannelFormatKindSigned)
__ANYWARP_CHANNEL_FAMILY(unsigned short, ushort, cudaChannelFormatKindUnsigned)
__ANYWARP_CHANNEL_FAMILY(int, int, cudaChannelFormatKindSigned)
__ANYWARP_CHANNEL_FAMILY(unsigned int, uint, cudaChannelFormatKindUnsigned)
__ANYWARP_CHANNEL_FAMILY(float, float, cudaChannelFormatKindFloat)

#undef __ANYWARP_CHANNEL_FAMILY
#undef __ANYWARP_CHANNELS

/* For the normalised kinds, which go 1, 2 and 4 channels of 8 bits, then of 16, unsigned and then signed. */
template <cudaChannelFormatKind __kind>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  const int __rank = __kind - cudaChannelFormatKindUnsignedNormalized8X1;
  if (__rank < 0 || __kind > cudaChannelFormatKindSignedNormalized16X4)
    return __anywarp_channels(0, 0, __kind);
  return __anywarp_channels(__rank % 3 == 2 ? 4 : __rank % 3 + 1, __rank / 3 % 2 == 0 ? 1 : 2, __kind);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __anywarp_channels(1, 2, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __anywarp_channels(2, 2, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __anywarp_channels(4, 2, cudaChannelFormatKindFloat);
}

#endif
#endif
