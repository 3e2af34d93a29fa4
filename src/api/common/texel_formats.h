#pragma once

#include <cuda_runtime_api.h>

#include <array>

#include "runtime/failure.h"

// The formats that arrays and textures can have, under both APIs' names, and how large they can be.
namespace anywarp::api {

enum class ChannelKind { Unsigned, Signed, Float };

struct TexelFormat {
  CUarray_format driver_name;
  cudaChannelFormatKind runtime_name;
  ChannelKind kind;
  unsigned bits;
  unsigned channels = 0;  // in the table, 0 unless the name says how many
  bool is_normalized = false;

  size_t bytes() const { return size_t{channels} * bits / 8; }
};

#define ANYWARP_NORMALIZED(prefix, kind, bits, channels)       \
  {CU_AD_FORMAT_##prefix##NORM_INT##bits##X##channels,         \
   cudaChannelFormatKind##kind##Normalized##bits##X##channels, \
   ChannelKind::kind,                                          \
   bits,                                                       \
   channels,                                                   \
   true}
#define ANYWARP_NORMALIZED_FAMILY(...) \
  ANYWARP_NORMALIZED(__VA_ARGS__, 1), ANYWARP_NORMALIZED(__VA_ARGS__, 2), ANYWARP_NORMALIZED(__VA_ARGS__, 4)

// The first eight are in the order of the resource views' formats.
inline constexpr auto kTexelFormats = std::to_array<TexelFormat>({
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, ChannelKind::Unsigned, 8},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, ChannelKind::Signed, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, ChannelKind::Unsigned, 16},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, ChannelKind::Signed, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, ChannelKind::Unsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, ChannelKind::Signed, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, ChannelKind::Float, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, ChannelKind::Float, 32},
    ANYWARP_NORMALIZED_FAMILY(U, Unsigned, 8),
    ANYWARP_NORMALIZED_FAMILY(U, Unsigned, 16),
    ANYWARP_NORMALIZED_FAMILY(S, Signed, 8),
    ANYWARP_NORMALIZED_FAMILY(S, Signed, 16),
});

#undef ANYWARP_NORMALIZED_FAMILY
#undef ANYWARP_NORMALIZED

inline constexpr const char* kOtherFormats = "block-compressed, video and 10-bit formats are not supported";

inline TexelFormat texel_format(CUarray_format name, unsigned channels) {
  for (TexelFormat format : kTexelFormats) {
    if (format.driver_name != name) continue;
    if (format.is_normalized ? channels != format.channels
                             : channels != 1 && channels != 2 && channels != 4) {
      runtime::reject(CUDA_ERROR_INVALID_VALUE, "the format cannot have {} channels", channels);
    }
    format.channels = channels;
    return format;
  }
  if (name == CU_AD_FORMAT_UNORM_INT_101010_2 ||
      (name >= CU_AD_FORMAT_BC1_UNORM && name <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar)) {
    runtime::reject(CUDA_ERROR_NOT_SUPPORTED, "{}", kOtherFormats);
  }
  runtime::reject(CUDA_ERROR_INVALID_VALUE, "there is no array format {:#x}", static_cast<unsigned>(name));
}

inline TexelFormat viewed_format(CUresourceViewFormat name) {
  const unsigned rank = name - CU_RES_VIEW_FORMAT_UINT_1X8;
  if (name < CU_RES_VIEW_FORMAT_UINT_1X8 || name > CU_RES_VIEW_FORMAT_UNSIGNED_BC7) {
    runtime::reject(CUDA_ERROR_INVALID_VALUE, "there is no view format {:#x}", static_cast<unsigned>(name));
  }
  if (name > CU_RES_VIEW_FORMAT_FLOAT_4X32) runtime::reject(CUDA_ERROR_NOT_SUPPORTED, "{}", kOtherFormats);
  return texel_format(kTexelFormats[rank / 3].driver_name, 1U << rank % 3);
}

namespace image_limits {
#define ANYWARP_IMAGE_LIMIT(name, field, value) inline constexpr size_t name = value;
#include "api/common/image_limits.def"
}  // namespace image_limits

}  // namespace anywarp::api
