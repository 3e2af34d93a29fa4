#include "api/driver/driver.h"
#include "runtime/transfers.h"

namespace anywarp::driver {
namespace {

template <typename T>
Fill fill_of(CUdeviceptr to, T value, size_t width, size_t height = 1, size_t pitch = 0) {
  // An absurd width must stay absurd, and not wrap round.
  return {{to, std::min(width, SIZE_MAX / sizeof(T)) * sizeof(T), height, pitch}, value, sizeof(T)};
}

void fill_now(const Fill& fill) { fill_memory(stream_at(nullptr), fill, Completion::Blocking); }
void fill_in(CUstream stream, const Fill& fill) {
  fill_memory(stream_at(stream), fill, Completion::Asynchronous);
}

}  // namespace

void cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) { fill_now(fill_of(to, value, count)); }

void cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) { fill_now(fill_of(to, value, count)); }

void cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) { fill_now(fill_of(to, value, count)); }

void cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height) {
  fill_now(fill_of(to, value, width, height, pitch));
}

void cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height) {
  fill_now(fill_of(to, value, width, height, pitch));
}

void cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
  fill_now(fill_of(to, value, width, height, pitch));
}

void cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
  fill_in(stream, fill_of(to, value, count));
}

void cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
  fill_in(stream, fill_of(to, value, count));
}

void cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
  fill_in(stream, fill_of(to, value, count));
}

void cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                       CUstream stream) {
  fill_in(stream, fill_of(to, value, width, height, pitch));
}

void cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                        CUstream stream) {
  fill_in(stream, fill_of(to, value, width, height, pitch));
}

void cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                        CUstream stream) {
  fill_in(stream, fill_of(to, value, width, height, pitch));
}

}  // namespace anywarp::driver
