#include "api/cudart/cudart.h"

namespace anywarp::cudart {
namespace {

// A side that the kind calls host memory may in fact be any memory, as with NVIDIA's unified addressing.
CUDA_MEMCPY2D describe_copy(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                            size_t height, cudaMemcpyKind kind) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
    reject(as_result(cudaErrorInvalidMemcpyDirection), "there is no copy direction {}",
           static_cast<int>(kind));
  }
  if (height != 0 && (width > to_pitch || width > from_pitch)) {
    reject(as_result(cudaErrorInvalidPitchValue), "the width, {}, exceeds a pitch: they are {} and {}", width,
           to_pitch, from_pitch);
  }
  const auto type = [&](cudaMemcpyKind on_device) {
    return kind == on_device || kind == cudaMemcpyDeviceToDevice ? CU_MEMORYTYPE_DEVICE
                                                                 : CU_MEMORYTYPE_UNIFIED;
  };
  return {.srcXInBytes = 0,
          .srcY = 0,
          .srcMemoryType = type(cudaMemcpyDeviceToHost),
          .srcHost = nullptr,
          .srcDevice = address_of(from),
          .srcArray = nullptr,
          .srcPitch = from_pitch,
          .dstXInBytes = 0,
          .dstY = 0,
          .dstMemoryType = type(cudaMemcpyHostToDevice),
          .dstHost = nullptr,
          .dstDevice = address_of(to),
          .dstArray = nullptr,
          .dstPitch = to_pitch,
          .WidthInBytes = width,
          .Height = height};
}

}  // namespace

void cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                  cudaMemcpyKind kind) {
  const CUDA_MEMCPY2D copy = describe_copy(to, to_pitch, from, from_pitch, width, height, kind);
  forward(cuMemcpy2D, &copy);
}

void cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  const CUDA_MEMCPY2D copy = describe_copy(to, to_pitch, from, from_pitch, width, height, kind);
  forward(cuMemcpy2DAsync, &copy, stream);
}

void cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  cudart::cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

void cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  cudart::cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

void cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t bytes) {
  check_device(to_device);
  check_device(from_device);
  cudart::cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

void cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t bytes,
                         cudaStream_t stream) {
  check_device(to_device);
  check_device(from_device);
  cudart::cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

void cudaMemset(void* to, int value, size_t bytes) { forward(cuMemsetD8, address_of(to), value, bytes); }

void cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  forward(cuMemsetD8Async, address_of(to), value, bytes, stream);
}

void cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  forward(cuMemsetD2D8, address_of(to), pitch, value, width, height);
}

void cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  forward(cuMemsetD2D8Async, address_of(to), pitch, value, width, height, stream);
}

}  // namespace anywarp::cudart
