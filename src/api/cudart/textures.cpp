#include <algorithm>
#include <bit>

#include "api/cudart/arrays.h"

namespace anywarp::cudart {
namespace {

CUDA_RESOURCE_DESC translate(const cudaResourceDesc* resource) {
  const auto& in = required(resource, "the resource's description").res;
  CUDA_RESOURCE_DESC out = {};
  out.resType = static_cast<CUresourcetype>(resource->resType);
  if (resource->resType == cudaResourceTypeLinear) {
    const TexelFormat format = format_of(in.linear.desc);
    out.res.linear = {address_of(in.linear.devPtr), format.driver_name, format.channels,
                      in.linear.sizeInBytes};
  } else if (resource->resType == cudaResourceTypePitch2D) {
    const TexelFormat format = format_of(in.pitch2D.desc);
    out.res.pitch2D = {address_of(in.pitch2D.devPtr),
                       format.driver_name,
                       format.channels,
                       in.pitch2D.width,
                       in.pitch2D.height,
                       in.pitch2D.pitchInBytes};
  } else if (resource->resType == cudaResourceTypeMipmappedArray) {
    out.res.mipmap = {to_driver(in.mipmap.mipmap)};
  } else {
    out.res.array = {to_driver(in.array.array)};
  }
  return out;
}

TexelFormat format_in(const CUDA_RESOURCE_DESC& resource) {
  const auto& in = resource.res;
  CUarray base_level = nullptr;
  switch (resource.resType) {
    case CU_RESOURCE_TYPE_LINEAR: return texel_format(in.linear.format, in.linear.numChannels);
    case CU_RESOURCE_TYPE_PITCH2D: return texel_format(in.pitch2D.format, in.pitch2D.numChannels);
    case CU_RESOURCE_TYPE_ARRAY: return format_of(in.array.hArray);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
      forward(cuMipmappedArrayGetLevel, &base_level, in.mipmap.hMipmappedArray, 0);
      return format_of(base_level);
  }
  reject(CUDA_ERROR_INVALID_VALUE, "there is no resource type {}", static_cast<int>(resource.resType));
}

cudaResourceDesc resource_of(CUresult (*query)(CUDA_RESOURCE_DESC*, unsigned long long),
                             unsigned long long object) {
  CUDA_RESOURCE_DESC resource = {};
  forward(query, &resource, object);
  const auto& in = resource.res;
  cudaResourceDesc out = {};
  out.resType = static_cast<cudaResourceType>(resource.resType);
  if (out.resType == cudaResourceTypeLinear) {
    out.res.linear = {reinterpret_cast<void*>(in.linear.devPtr), channels_of(format_in(resource)),
                      in.linear.sizeInBytes};
  } else if (out.resType == cudaResourceTypePitch2D) {
    out.res.pitch2D = {reinterpret_cast<void*>(in.pitch2D.devPtr), channels_of(format_in(resource)),
                       in.pitch2D.width, in.pitch2D.height, in.pitch2D.pitchInBytes};
  } else if (out.resType == cudaResourceTypeMipmappedArray) {
    out.res.mipmap = {reinterpret_cast<cudaMipmappedArray_t>(in.mipmap.hMipmappedArray)};
  } else {
    out.res.array = {reinterpret_cast<cudaArray_t>(in.array.hArray)};
  }
  return out;
}

// The fields that the two APIs' descriptions of sampling share.
template <typename To, typename From>
To with_shared_fields(const From& from) {
  To to = {};
  const auto assign = [](auto& field, auto value) {
    field = static_cast<std::decay_t<decltype(field)>>(value);
  };
  for (int axis = 0; axis < 3; ++axis) assign(to.addressMode[axis], from.addressMode[axis]);
  assign(to.filterMode, from.filterMode);
  assign(to.mipmapFilterMode, from.mipmapFilterMode);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

constexpr std::array<std::pair<int cudaTextureDesc::*, unsigned>, 4> kSwitches = {{
    {&cudaTextureDesc::normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES},
    {&cudaTextureDesc::sRGB, CU_TRSF_SRGB},
    {&cudaTextureDesc::disableTrilinearOptimization, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
    {&cudaTextureDesc::seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP},
}};

CUDA_TEXTURE_DESC translate(const cudaTextureDesc& sampling) {
  auto out = with_shared_fields<CUDA_TEXTURE_DESC>(sampling);
  if (static_cast<unsigned>(sampling.readMode) > cudaReadModeNormalizedFloat) {
    reject(CUDA_ERROR_INVALID_VALUE, "there is no read mode {}", static_cast<int>(sampling.readMode));
  }
  if (sampling.readMode == cudaReadModeElementType) out.flags = CU_TRSF_READ_AS_INTEGER;
  for (const auto& [field, flag] : kSwitches) out.flags |= sampling.*field != 0 ? flag : 0;
  return out;
}

// The runtime API has codes of its own for these mistakes.
void check_reading(const cudaTextureDesc& sampling, const TexelFormat& format, CUresourcetype type) {
  if (format.kind == ChannelKind::Float || format.is_normalized) return;
  if (sampling.readMode == cudaReadModeNormalizedFloat) {
    if (format.bits == 32)
      reject(as_result(cudaErrorInvalidNormSetting), "32-bit integers cannot be read as normalised floats");
  } else if (sampling.filterMode == cudaFilterModeLinear && type != CU_RESOURCE_TYPE_LINEAR) {
    reject(as_result(cudaErrorInvalidFilterSetting), "a texture that gives integers cannot be filtered");
  }
}

}  // namespace

void cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                             const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  const CUDA_RESOURCE_DESC driver_resource = translate(resource);
  const CUDA_TEXTURE_DESC driver_sampling = translate(required(sampling, "the texture's description"));
  const auto driver_view =
      view != nullptr ? std::bit_cast<CUDA_RESOURCE_VIEW_DESC>(*view) : CUDA_RESOURCE_VIEW_DESC{};
  const bool is_reinterpreted = driver_view.format != CU_RES_VIEW_FORMAT_NONE;
  check_reading(*sampling, is_reinterpreted ? viewed_format(driver_view.format) : format_in(driver_resource),
                driver_resource.resType);
  forward(cuTexObjectCreate, texture, &driver_resource, &driver_sampling,
          view != nullptr ? &driver_view : nullptr);
}

void cudaDestroyTextureObject(cudaTextureObject_t texture) { forward(cuTexObjectDestroy, texture); }

void cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t texture) {
  required(resource) = resource_of(cuTexObjectGetResourceDesc, texture);
}

void cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling, cudaTextureObject_t texture) {
  CUDA_TEXTURE_DESC in = {};
  forward(cuTexObjectGetTextureDesc, &in, texture);
  required(sampling) = with_shared_fields<cudaTextureDesc>(in);
  sampling->readMode =
      (in.flags & CU_TRSF_READ_AS_INTEGER) != 0 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  for (const auto& [field, flag] : kSwitches) sampling->*field = (in.flags & flag) != 0;
}

void cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view, cudaTextureObject_t texture) {
  CUDA_RESOURCE_VIEW_DESC in = {};
  forward(cuTexObjectGetResourceViewDesc, &in, texture);
  required(view) = std::bit_cast<cudaResourceViewDesc>(in);
}

void cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc* format, int device) {
  check_device(device);
  const TexelFormat texel = format_of(required(format, "the channel format"));
  check(cuDeviceGetTexture1DLinearMaxWidth(width, texel.driver_name, texel.channels, device));
}

void cudaCreateSurfaceObject(cudaSurfaceObject_t* surface, const cudaResourceDesc* resource) {
  const CUDA_RESOURCE_DESC driver_resource = translate(resource);
  forward(cuSurfObjectCreate, surface, &driver_resource);
}

void cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { forward(cuSurfObjectDestroy, surface); }

void cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t surface) {
  required(resource) = resource_of(cuSurfObjectGetResourceDesc, surface);
}

}  // namespace anywarp::cudart
