// 3D memory, and copies to and from arrays.

#include <algorithm>

#include "api/cudart/arrays.h"

namespace anywarp::cudart {
namespace {

// Empty for a call that blocks.
using Ordering = std::optional<cudaStream_t>;

// One side of a copy: an array, or else pitched memory.
struct Place {
  cudaArray_const_t array = nullptr;
  cudaPitchedPtr memory = {};
  cudaPos position = {};  // x is in bytes
};

Place in_array(cudaArray_const_t array, size_t x, size_t y) {
  if (array == nullptr) reject(CUDA_ERROR_INVALID_HANDLE, "the array is null");
  return {array, {}, {x, y, 0}};
}

Place in_memory(const void* pointer, size_t pitch) {
  return {nullptr, {const_cast<void*>(pointer), pitch, 0, 0}, {}};
}

// `device_kind` is the one kind, besides cudaMemcpyDeviceToDevice, that has this side on the device.
CUmemorytype memory_type(const Place& place, cudaExtent box, cudaMemcpyKind kind,
                         cudaMemcpyKind device_kind) {
  const bool on_device = kind == device_kind || kind == cudaMemcpyDeviceToDevice;
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault ||
      (place.array != nullptr && !on_device && kind != cudaMemcpyDefault)) {
    reject(as_result(cudaErrorInvalidMemcpyDirection), "the copy cannot have the direction {}",
           static_cast<int>(kind));
  }
  if (place.array != nullptr) return CU_MEMORYTYPE_ARRAY;
  if ((box.height > 1 || box.depth > 1) && box.width > place.memory.pitch) {
    reject(as_result(cudaErrorInvalidPitchValue), "the width, {}, exceeds the pitch, {}", box.width,
           place.memory.pitch);
  }
  return on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
}

CUDA_MEMCPY3D describe_box(const Place& to, const Place& from, cudaExtent box, cudaMemcpyKind kind) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the memory types are set below
  CUDA_MEMCPY3D c = {};
  const auto fields_of = [&](const Place& place, cudaMemcpyKind device_kind) {
    return std::tuple(memory_type(place, box, kind, device_kind), to_driver(place.array),
                      address_of(place.memory.ptr), place.memory.pitch, place.memory.ysize, place.position.x,
                      place.position.y, place.position.z);
  };
  std::tie(c.dstMemoryType, c.dstArray, c.dstDevice, c.dstPitch, c.dstHeight, c.dstXInBytes, c.dstY, c.dstZ) =
      fields_of(to, cudaMemcpyHostToDevice);
  std::tie(c.srcMemoryType, c.srcArray, c.srcDevice, c.srcPitch, c.srcHeight, c.srcXInBytes, c.srcY, c.srcZ) =
      fields_of(from, cudaMemcpyDeviceToHost);
  c.WidthInBytes = box.width;
  c.Height = box.height;
  c.Depth = box.depth;
  return c;
}

void run(const CUDA_MEMCPY3D& copy, Ordering stream) {
  if (stream) return forward(cuMemcpy3DAsync, &copy, *stream);
  forward(cuMemcpy3D, &copy);
}

void copy_rows(const Place& to, const Place& from, size_t width, size_t height, cudaMemcpyKind kind,
               Ordering stream = {}) {
  run(describe_box(to, from, {width, height, 1}, kind), stream);
}

// Walks through an array as if its rows were joined, or through memory, which is one endless row.
class Cursor {
 public:
  Cursor(const Place& place, size_t bytes) : place_(place) {
    if (place.array == nullptr) return;
    const CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(to_driver(place.array));
    const size_t rows = std::max<size_t>(shape.Height, 1);
    const cudaPos& at = place.position;
    width_ = shape.Width * texel_format(shape.Format, shape.NumChannels).bytes();
    if (at.x >= width_ || at.y >= rows || bytes > (rows - at.y) * width_ - at.x) {
      reject(CUDA_ERROR_INVALID_VALUE, "the array has {} bytes x {}, so {} bytes do not fit from ({}, {})",
             width_, rows, bytes, at.x, at.y);
    }
  }

  size_t left_in_row() const { return width_ - place_.position.x; }
  bool starts_rows_of(size_t bytes) const {
    return place_.array == nullptr || (place_.position.x == 0 && width_ == bytes);
  }

  Place take(size_t width, size_t height) {
    Place taken = place_;
    taken.memory.pitch = width;
    const size_t end = place_.position.x + width * height;
    place_.position = {end % width_, place_.position.y + end / width_, 0};
    return taken;
  }

 private:
  Place place_;
  size_t width_ = SIZE_MAX;
};

void copy_bytes(const Place& to, const Place& from, size_t bytes, cudaMemcpyKind kind, Ordering stream = {}) {
  if (bytes == 0) return;
  Cursor writer(to, bytes);
  Cursor reader(from, bytes);
  while (bytes != 0) {
    const size_t width = std::min({bytes, writer.left_in_row(), reader.left_in_row()});
    const size_t height = writer.starts_rows_of(width) && reader.starts_rows_of(width) ? bytes / width : 1;
    copy_rows(writer.take(width, height), reader.take(width, height), width, height, kind, stream);
    bytes -= width * height;
  }
}

// An absurd count must stay absurd, and not wrap round.
size_t product(size_t a, size_t b) {
  size_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? SIZE_MAX : result;
}

// 0 for memory, whose positions are in bytes.
size_t element_bytes(cudaArray_t array, const cudaPitchedPtr& memory, const char* role) {
  if ((array == nullptr) == (memory.ptr == nullptr))
    reject(CUDA_ERROR_INVALID_VALUE, "the {} must be either an array or a pointer", role);
  return array != nullptr ? format_of(to_driver(array)).bytes() : 0;
}

CUDA_MEMCPY3D describe_peer_copy(const cudaMemcpy3DPeerParms* copy) {
  const cudaMemcpy3DPeerParms& c = required(copy, "the copy's description");
  check_device(c.srcDevice);
  check_device(c.dstDevice);
  return to_driver(cudaMemcpy3DParms{c.srcArray, c.srcPos, c.srcPtr, c.dstArray, c.dstPos, c.dstPtr, c.extent,
                                     cudaMemcpyDeviceToDevice});
}

void fill_box(const cudaPitchedPtr& to, int value, cudaExtent box, Ordering stream) {
  if (box.width == 0 || box.height == 0) return;
  if (box.depth > 1 && box.height > to.ysize)
    reject(CUDA_ERROR_INVALID_VALUE, "{} rows do not fit in slices of {}", box.height, to.ysize);
  if (box.height == to.ysize && box.depth != 0) box = {box.width, product(box.height, box.depth), 1};
  // The last slice goes first, so that a box which overruns its allocation fills nothing.
  for (size_t slice = box.depth; slice-- != 0;) {
    void* start = reinterpret_cast<void*>(address_of(to.ptr) + slice * to.ysize * to.pitch);
    if (stream) {
      cudart::cudaMemset2DAsync(start, to.pitch, value, box.width, box.height, *stream);
    } else {
      cudart::cudaMemset2D(start, to.pitch, value, box.width, box.height);
    }
  }
}

}  // namespace

CUDA_MEMCPY3D to_driver(const cudaMemcpy3DParms& c) {
  const size_t to_bytes = element_bytes(c.dstArray, c.dstPtr, "destination");
  const size_t from_bytes = element_bytes(c.srcArray, c.srcPtr, "source");
  if (to_bytes != 0 && from_bytes != 0 && to_bytes != from_bytes) {
    reject(CUDA_ERROR_INVALID_VALUE, "the arrays' elements differ: they have {} and {} bytes", to_bytes,
           from_bytes);
  }
  const auto in_bytes = [](size_t count, size_t element) {
    return product(count, std::max<size_t>(element, 1));
  };
  return describe_box(
      {c.dstArray, c.dstPtr, {in_bytes(c.dstPos.x, to_bytes), c.dstPos.y, c.dstPos.z}},
      {c.srcArray, c.srcPtr, {in_bytes(c.srcPos.x, from_bytes), c.srcPos.y, c.srcPos.z}},
      {in_bytes(c.extent.width, std::max(to_bytes, from_bytes)), c.extent.height, c.extent.depth}, c.kind);
}

void cudaMalloc3D(cudaPitchedPtr* memory, cudaExtent extent) {
  required(memory) = {nullptr, 0, extent.width, extent.height};
  cudart::cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, product(extent.height, extent.depth));
}

void cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) { fill_box(to, value, extent, {}); }
void cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream) {
  fill_box(to, value, extent, stream);
}

void cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  run(to_driver(required(copy, "the copy's description")), {});
}
void cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  run(to_driver(required(copy, "the copy's description")), stream);
}
void cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) { run(describe_peer_copy(copy), {}); }
void cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  run(describe_peer_copy(copy), stream);
}

void cudaMemcpy2DToArray(cudaArray_t to, size_t to_x, size_t to_y, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  copy_rows(in_array(to, to_x, to_y), in_memory(from, from_pitch), width, height, kind);
}

void cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t to_x, size_t to_y, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  copy_rows(in_array(to, to_x, to_y), in_memory(from, from_pitch), width, height, kind, stream);
}

void cudaMemcpy2DFromArray(void* to, size_t to_pitch, cudaArray_const_t from, size_t from_x, size_t from_y,
                           size_t width, size_t height, cudaMemcpyKind kind) {
  copy_rows(in_memory(to, to_pitch), in_array(from, from_x, from_y), width, height, kind);
}

void cudaMemcpy2DFromArrayAsync(void* to, size_t to_pitch, cudaArray_const_t from, size_t from_x,
                                size_t from_y, size_t width, size_t height, cudaMemcpyKind kind,
                                cudaStream_t stream) {
  copy_rows(in_memory(to, to_pitch), in_array(from, from_x, from_y), width, height, kind, stream);
}

void cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                              size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  copy_rows(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, kind);
}

void cudaMemcpyToArray(cudaArray_t to, size_t to_x, size_t to_y, const void* from, size_t bytes,
                       cudaMemcpyKind kind) {
  copy_bytes(in_array(to, to_x, to_y), in_memory(from, 0), bytes, kind);
}

void cudaMemcpyToArrayAsync(cudaArray_t to, size_t to_x, size_t to_y, const void* from, size_t bytes,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  copy_bytes(in_array(to, to_x, to_y), in_memory(from, 0), bytes, kind, stream);
}

void cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t from_x, size_t from_y, size_t bytes,
                         cudaMemcpyKind kind) {
  copy_bytes(in_memory(to, 0), in_array(from, from_x, from_y), bytes, kind);
}

void cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t from_x, size_t from_y, size_t bytes,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  copy_bytes(in_memory(to, 0), in_array(from, from_x, from_y), bytes, kind, stream);
}

void cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                            size_t from_y, size_t bytes, cudaMemcpyKind kind) {
  copy_bytes(in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes, kind);
}

}  // namespace anywarp::cudart
