#include "api/cudart/arrays.h"

namespace anywarp::cudart {
namespace {

CUDA_ARRAY3D_DESCRIPTOR describe_array(const cudaChannelFormatDesc* channels, cudaExtent extent,
                                       unsigned flags) {
  const TexelFormat format = format_of(required(channels, "the channel format"));
  return {extent.width, extent.height, extent.depth, format.driver_name, format.channels, flags};
}

}  // namespace

TexelFormat format_of(const cudaChannelFormatDesc& c) {
  if (c.f == cudaChannelFormatKindNV12 || (c.f > cudaChannelFormatKindSignedNormalized16X4 &&
                                           c.f <= cudaChannelFormatKindUnsignedNormalized1010102)) {
    reject(CUDA_ERROR_NOT_SUPPORTED, "{}", kOtherFormats);
  }
  const unsigned count = c.y == 0 ? 1 : c.z == 0 ? 2 : 4;
  for (TexelFormat format : kTexelFormats) {
    if (!format.is_normalized) format.channels = count;
    const cudaChannelFormatDesc known = channels_of(format);
    if (std::tie(c.x, c.y, c.z, c.w, c.f) == std::tie(known.x, known.y, known.z, known.w, known.f))
      return format;
  }
  reject(
      as_result(cudaErrorInvalidChannelDescriptor),
      "no format of kind {} has channels of {}, {}, {} and {} bits: there must be 1, 2 or 4, all of one size",
      static_cast<int>(c.f), c.x, c.y, c.z, c.w);
}

cudaChannelFormatDesc channels_of(const TexelFormat& format) {
  const auto bits = [&](unsigned channel) {
    return static_cast<int>(channel < format.channels ? format.bits : 0);
  };
  return {bits(0), bits(1), bits(2), bits(3), format.runtime_name};
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  forward(cuArray3DGetDescriptor, &shape, array);
  return shape;
}

TexelFormat format_of(CUarray array) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(array);
  return texel_format(shape.Format, shape.NumChannels);
}

void cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                       unsigned flags) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = describe_array(format, extent, flags);
  forward(cuArray3DCreate, reinterpret_cast<CUarray*>(array), &shape);
}

void cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                     unsigned flags) {
  cudart::cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

void cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned levels, unsigned flags) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = describe_array(format, extent, flags);
  forward(cuMipmappedArrayCreate, reinterpret_cast<CUmipmappedArray*>(mipmap), &shape, levels);
}

void cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  forward(cuMipmappedArrayGetLevel, reinterpret_cast<CUarray*>(array), to_driver(mipmap), level);
}

void cudaFreeArray(cudaArray_t array) {
  if (array != nullptr) forward(cuArrayDestroy, to_driver(array));
}

void cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  if (mipmap != nullptr) forward(cuMipmappedArrayDestroy, to_driver(mipmap));
}

void cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(to_driver(array));
  if (format != nullptr) cudart::cudaGetChannelDesc(format, array);
  if (extent != nullptr) *extent = {shape.Width, shape.Height, shape.Depth};
  if (flags != nullptr) *flags = shape.Flags;
}

void cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  required(format) = channels_of(format_of(to_driver(array)));
}

}  // namespace anywarp::cudart

ANYWARP_EXPORT cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                           cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}
