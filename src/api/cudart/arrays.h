#pragma once

#include "api/common/texel_formats.h"
#include "api/cudart/cudart.h"

// The runtime API's arrays, formats and 3D copies in the driver's terms.
namespace anywarp::cudart {

inline CUarray to_driver(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}
inline CUmipmappedArray to_driver(cudaMipmappedArray_const_t mipmap) {
  return reinterpret_cast<CUmipmappedArray>(const_cast<cudaMipmappedArray_t>(mipmap));
}

TexelFormat format_of(const cudaChannelFormatDesc& channels);
TexelFormat format_of(CUarray array);
cudaChannelFormatDesc channels_of(const TexelFormat& format);
CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array);

CUDA_MEMCPY3D to_driver(const cudaMemcpy3DParms& copy);

}  // namespace anywarp::cudart
