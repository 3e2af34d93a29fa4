#include "api/driver/copies_3d.h"

#include <algorithm>
#include <bit>

#include "api/driver/driver.h"

namespace anywarp::driver {
namespace {

// One side of a CUDA_MEMCPY3D.
struct Place {
  const char* role;
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  size_t x, y, z;
  size_t pitch, slice_rows;
};

struct Box {
  size_t width_bytes, height, depth;
};

struct Slices {
  CopySide first;
  size_t rows_apart;

  CopySide at(size_t slice) const {
    CopySide side = first;
    side.rows.start += slice * rows_apart * side.rows.pitch;
    return side;
  }
};

// Bounds the list of slices.
constexpr size_t kMaxDepth = 1 << 24;

bool fits(size_t start, size_t count, size_t size) { return start <= size && count <= size - start; }

Slices slices_from(Address start, const Place& place, const Box& box) {
  const size_t offset = (place.z * place.slice_rows + place.y) * place.pitch + place.x;
  const Rows rows = {start != 0 ? start + offset : 0, box.width_bytes, box.height, place.pitch};
  return {{rows, place.type == CU_MEMORYTYPE_DEVICE}, place.slice_rows};
}

Slices slices_in_array(Place place, const Box& box) {
  const Array array = Platform::get().images.arrays.at(place.array);
  if (!fits(place.x, box.width_bytes, array.width_bytes()) || !fits(place.y, box.height, array.rows()) ||
      !fits(place.z, box.depth, array.slices())) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "the {} array has {} bytes x {} x {}, so {} bytes x {} x {} do not fit at ({}, {}, {})",
           place.role, array.width_bytes(), array.rows(), array.slices(), box.width_bytes, box.height,
           box.depth, place.x, place.y, place.z);
  }
  if (place.x % array.texel_bytes != 0 || box.width_bytes % array.texel_bytes != 0) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "{} bytes at byte {} are not whole elements of the {} array, which have {}", box.width_bytes,
           place.x, place.role, array.texel_bytes);
  }
  place.pitch = array.pitch();
  place.slice_rows = array.rows();
  return slices_from(array.start, place, box);
}

Slices slices_at(const Place& place, const Box& box) {
  if (place.type == CU_MEMORYTYPE_ARRAY) return slices_in_array(place, box);
  if (place.type != CU_MEMORYTYPE_HOST && place.type != CU_MEMORYTYPE_DEVICE &&
      place.type != CU_MEMORYTYPE_UNIFIED) {
    reject(CUDA_ERROR_INVALID_VALUE, "there is no memory type {}", static_cast<int>(place.type));
  }
  if (box.depth > 1 &&
      (!fits(place.y, box.height, place.slice_rows) || !fits(place.x, box.width_bytes, place.pitch))) {
    reject(CUDA_ERROR_INVALID_VALUE,
           "the {}'s slices have {} bytes x {}, so {} bytes x {} do not fit at ({}, {})", place.role,
           place.pitch, place.slice_rows, box.width_bytes, box.height, place.x, place.y);
  }
  return slices_from(place.type == CU_MEMORYTYPE_HOST ? reinterpret_cast<Address>(place.host) : place.device,
                     place, box);
}

// The two differ only in the contexts, which unified addresses make needless.
CUDA_MEMCPY3D without_contexts(const CUDA_MEMCPY3D_PEER* copy) {
  return std::bit_cast<CUDA_MEMCPY3D>(required(copy, "the copy's description"));
}

CopySide in_first_row(const char* role, CUarray array, size_t x, size_t bytes) {
  return slices_in_array({role, CU_MEMORYTYPE_ARRAY, nullptr, 0, array, x, 0, 0, 0, 0}, {bytes, 1, 1}).first;
}

CUdeviceptr destination_in(CUarray array, size_t x, size_t bytes) {
  return in_first_row("destination", array, x, bytes).rows.start;
}
CUdeviceptr source_in(CUarray array, size_t x, size_t bytes) {
  return in_first_row("source", array, x, bytes).rows.start;
}

}  // namespace

CUDA_MEMCPY3D as_3d(const CUDA_MEMCPY2D& c) {
  return {.srcXInBytes = c.srcXInBytes,
          .srcY = c.srcY,
          .srcZ = 0,
          .srcLOD = 0,
          .srcMemoryType = c.srcMemoryType,
          .srcHost = c.srcHost,
          .srcDevice = c.srcDevice,
          .srcArray = c.srcArray,
          .reserved0 = nullptr,
          .srcPitch = c.srcPitch,
          .srcHeight = 0,
          .dstXInBytes = c.dstXInBytes,
          .dstY = c.dstY,
          .dstZ = 0,
          .dstLOD = 0,
          .dstMemoryType = c.dstMemoryType,
          .dstHost = c.dstHost,
          .dstDevice = c.dstDevice,
          .dstArray = c.dstArray,
          .reserved1 = nullptr,
          .dstPitch = c.dstPitch,
          .dstHeight = 0,
          .WidthInBytes = c.WidthInBytes,
          .Height = c.Height,
          .Depth = 1};
}

std::vector<RowsCopy> split_into_rows(const CUDA_MEMCPY3D& c) {
  if (c.WidthInBytes == 0 || c.Height == 0 || c.Depth == 0) return {};
  if (c.srcLOD != 0 || c.dstLOD != 0) reject(CUDA_ERROR_INVALID_VALUE, "a copy's LOD fields must be 0");
  if (c.Depth > kMaxDepth || c.Height > UINT32_MAX)
    reject(CUDA_ERROR_INVALID_VALUE, "a copy cannot have {} slices of {} rows", c.Depth, c.Height);
  const Box box = {c.WidthInBytes, c.Height, c.Depth};
  Slices to = slices_at({"destination", c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstXInBytes,
                         c.dstY, c.dstZ, c.dstPitch, c.dstHeight},
                        box);
  Slices from = slices_at({"source", c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcXInBytes,
                           c.srcY, c.srcZ, c.srcPitch, c.srcHeight},
                          box);
  if (to.rows_apart == c.Height && from.rows_apart == c.Height) {
    to.first.rows.height = from.first.rows.height = c.Height * c.Depth;
    return {{to.first, from.first}};
  }
  std::vector<RowsCopy> copies(c.Depth);
  for (size_t slice = 0; slice < c.Depth; ++slice) copies[slice] = {to.at(slice), from.at(slice)};
  return copies;
}

void copy_box(const CUDA_MEMCPY3D& copy, CUstream stream, Completion completion) {
  const InContext<Stream> target = stream_at(stream);
  std::vector<RowsCopy> copies = split_into_rows(copy);
  // The last slice goes first, so that a box which overruns its allocation copies nothing.
  std::ranges::reverse(copies);
  for (const RowsCopy& part : copies) copy_memory(target, part.to, part.from, completion);
}

void cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  copy_box(required(copy, "the copy's description"), nullptr, Completion::Blocking);
}
void cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  copy_box(required(copy, "the copy's description"), stream, Completion::Asynchronous);
}
void cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER* copy) {
  copy_box(without_contexts(copy), nullptr, Completion::Blocking);
}
void cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  copy_box(without_contexts(copy), stream, Completion::Asynchronous);
}

void cuMemcpyHtoA(CUarray to, size_t to_x, const void* from, size_t bytes) {
  driver::cuMemcpyHtoD(destination_in(to, to_x, bytes), from, bytes);
}
void cuMemcpyHtoAAsync(CUarray to, size_t to_x, const void* from, size_t bytes, CUstream stream) {
  driver::cuMemcpyHtoDAsync(destination_in(to, to_x, bytes), from, bytes, stream);
}
void cuMemcpyAtoH(void* to, CUarray from, size_t from_x, size_t bytes) {
  driver::cuMemcpyDtoH(to, source_in(from, from_x, bytes), bytes);
}
void cuMemcpyAtoHAsync(void* to, CUarray from, size_t from_x, size_t bytes, CUstream stream) {
  driver::cuMemcpyDtoHAsync(to, source_in(from, from_x, bytes), bytes, stream);
}
void cuMemcpyDtoA(CUarray to, size_t to_x, CUdeviceptr from, size_t bytes) {
  driver::cuMemcpyDtoD(destination_in(to, to_x, bytes), from, bytes);
}
void cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t from_x, size_t bytes) {
  driver::cuMemcpyDtoD(to, source_in(from, from_x, bytes), bytes);
}
void cuMemcpyAtoA(CUarray to, size_t to_x, CUarray from, size_t from_x, size_t bytes) {
  driver::cuMemcpyDtoA(to, to_x, source_in(from, from_x, bytes), bytes);
}

}  // namespace anywarp::driver
