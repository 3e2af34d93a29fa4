#include <algorithm>
#include <bit>

#include "api/common/texel_formats.h"
#include "api/driver/driver.h"

namespace anywarp::driver {
namespace {

using Shape = CUDA_ARRAY3D_DESCRIPTOR;
using Size = std::array<size_t, 3>;

bool has_layers_or_faces(const Shape& shape) {
  return (shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) != 0;
}

// The largest size of an array of the same kind.
Size limit_for(const Shape& shape, bool is_mipmap) {
  using namespace image_limits;
  const bool is_layered = (shape.Flags & CUDA_ARRAY3D_LAYERED) != 0;
  if ((shape.Flags & CUDA_ARRAY3D_CUBEMAP) != 0) {
    return {TEXTURECUBEMAP_WIDTH, TEXTURECUBEMAP_WIDTH, is_layered ? 6 * TEXTURECUBEMAP_LAYERED_LAYERS : 6};
  }
  if (is_layered) return {TEXTURE2D_LAYERED_WIDTH, TEXTURE2D_LAYERED_HEIGHT, TEXTURE2D_LAYERED_LAYERS};
  if (shape.Depth > TEXTURE3D_DEPTH) {
    return {TEXTURE3D_WIDTH_ALTERNATE, TEXTURE3D_HEIGHT_ALTERNATE, TEXTURE3D_DEPTH_ALTERNATE};
  }
  if (shape.Depth != 0) return {TEXTURE3D_WIDTH, TEXTURE3D_HEIGHT, TEXTURE3D_DEPTH};
  if (is_mipmap) return {TEXTURE2D_MIPMAPPED_WIDTH, TEXTURE2D_MIPMAPPED_HEIGHT, 0};
  if ((shape.Flags & CUDA_ARRAY3D_TEXTURE_GATHER) != 0)
    return {TEXTURE2D_GATHER_WIDTH, TEXTURE2D_GATHER_HEIGHT, 0};
  return {TEXTURE2D_WIDTH, TEXTURE2D_HEIGHT, 0};
}

// Null for a shape that makes sense.
const char* fault_of(const Shape& shape) {
  const bool is_layered = (shape.Flags & CUDA_ARRAY3D_LAYERED) != 0;
  if (shape.Width == 0) return "the width is 0";
  if (has_layers_or_faces(shape) && shape.Depth == 0) return "the depth counts layers or faces, and is 0";
  if (!is_layered && shape.Height == 0 && shape.Depth != 0) return "it has a depth but no height";
  if ((shape.Flags & CUDA_ARRAY3D_CUBEMAP) != 0 && (shape.Width != shape.Height || shape.Depth % 6 != 0)) {
    return "each cube has 6 square faces";
  }
  if ((shape.Flags & CUDA_ARRAY3D_TEXTURE_GATHER) != 0 && (shape.Height == 0 || shape.Depth != 0)) {
    return "only 2D arrays allow gathering";
  }
  return nullptr;
}

void check_shape(const Shape& shape, bool is_mipmap) {
  if ((shape.Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING | CUDA_ARRAY3D_DEPTH_TEXTURE |
                      CUDA_ARRAY3D_VIDEO_ENCODE_DECODE)) != 0) {
    reject(CUDA_ERROR_NOT_SUPPORTED, "sparse, deferred, depth and video arrays are not supported");
  }
  check_flags(shape.Flags, CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_CUBEMAP |
                               CUDA_ARRAY3D_TEXTURE_GATHER | CUDA_ARRAY3D_COLOR_ATTACHMENT);
  const auto refuse = [&](std::string_view reason) {
    reject(CUDA_ERROR_INVALID_VALUE, "the array cannot be {} x {} x {}: {}", shape.Width, shape.Height,
           shape.Depth, reason);
  };
  if (const char* fault = fault_of(shape)) refuse(fault);
  const Size limit = limit_for(shape, is_mipmap);
  if (shape.Width > limit[0] || shape.Height > limit[1] || shape.Depth > limit[2]) {
    refuse(fmt::format("the limit is {} x {} x {}", limit[0], limit[1], limit[2]));
  }
}

// It has no memory yet.
Array plan_array(const Shape* shape, bool is_mipmap) {
  required(shape, "the array's description");
  const size_t texel_bytes = texel_format(shape->Format, shape->NumChannels).bytes();
  check_shape(*shape, is_mipmap);
  return {current_context()->handle, *shape, texel_bytes, 0, is_mipmap};
}

// It starts where the given level ends.
Array next_level(Array level) {
  const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
  level.start += level.bytes();
  halve(level.shape.Width);
  halve(level.shape.Height);
  if (!has_layers_or_faces(level.shape)) halve(level.shape.Depth);
  return level;
}

Address allocate(size_t bytes) {
  CUdeviceptr address = 0;
  driver::cuMemAlloc(&address, bytes);
  return address;
}

ImageTables& images() { return Platform::get().images; }

}  // namespace

void cuArray3DCreate(CUarray* array, const Shape* shape) {
  required(array);
  Array planned = plan_array(shape, false);
  planned.start = allocate(planned.bytes());
  *array = images().arrays.insert(planned);
}

void cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  required(shape, "the array's description");
  const Shape full = {shape->Width, shape->Height, 0, shape->Format, shape->NumChannels, 0};
  driver::cuArray3DCreate(array, &full);
}

void cuArray3DGetDescriptor(Shape* shape, CUarray array) {
  required(shape) = images().arrays.at(array).shape;
}

void cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  const Shape full = images().arrays.at(array).shape;
  required(shape) = {full.Width, full.Height, full.Format, full.NumChannels};
}

void cuArrayDestroy(CUarray array) {
  const Array doomed = images().arrays.at(array);
  if (doomed.is_mipmap_level)
    reject(CUDA_ERROR_INVALID_VALUE, "a level is freed only with its mipmapped array");
  driver::cuMemFree(doomed.start);
  images().arrays.take(array);
}

void cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const Shape* shape, unsigned levels) {
  required(mipmap);
  std::vector<Array> planned = {plan_array(shape, true)};
  const size_t longest =
      std::max({shape->Width, shape->Height, has_layers_or_faces(*shape) ? 0 : shape->Depth});
  while (planned.size() < std::min<size_t>(levels, std::bit_width(longest)))
    planned.push_back(next_level(planned.back()));
  const Address start = allocate(planned.back().start + planned.back().bytes());
  Mipmap made = {planned[0].context, {}};
  for (Array& level : planned) {
    level.start += start;
    made.levels.push_back(images().arrays.insert(level));
  }
  *mipmap = images().mipmaps.insert(std::move(made));
}

void cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray mipmap, unsigned level) {
  const std::vector<CUarray> levels = images().mipmaps.at(mipmap).levels;
  if (level >= levels.size())
    reject(CUDA_ERROR_INVALID_VALUE, "there is no level {}; the array has {}", level, levels.size());
  required(array) = levels[level];
}

void cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
  driver::cuMemFree(images().arrays.at(images().mipmaps.at(mipmap).levels[0]).start);
  for (CUarray level : images().mipmaps.take(mipmap).levels) images().arrays.take(level);
}

}  // namespace anywarp::driver
