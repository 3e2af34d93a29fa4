#include "api/driver/driver.h"
#include "runtime/transfers.h"

namespace anywarp::driver {
namespace {

CopySide anywhere(CUdeviceptr address, size_t bytes) { return {{address, bytes}, false}; }
CopySide on_device(CUdeviceptr address, size_t bytes) { return {{address, bytes}, true}; }
CopySide on_host(const void* pointer, size_t bytes) {
  return anywhere(reinterpret_cast<Address>(pointer), bytes);
}

void copy_now(const CopySide& to, const CopySide& from) {
  copy_memory(stream_at(nullptr), to, from, Completion::Blocking);
}

void copy_in(CUstream stream, const CopySide& to, const CopySide& from) {
  copy_memory(stream_at(stream), to, from, Completion::Asynchronous);
}

CopySide side_of(const CUDA_MEMCPY2D& copy, CUmemorytype type, const void* host, CUdeviceptr device, size_t x,
                 size_t y, size_t pitch) {
  if (type == CU_MEMORYTYPE_ARRAY) reject(CUDA_ERROR_NOT_SUPPORTED, "arrays are not supported yet");
  if (type != CU_MEMORYTYPE_HOST && type != CU_MEMORYTYPE_DEVICE && type != CU_MEMORYTYPE_UNIFIED) {
    reject(CUDA_ERROR_INVALID_VALUE, "there is no memory type {}", static_cast<int>(type));
  }
  const Address base = type == CU_MEMORYTYPE_HOST ? reinterpret_cast<Address>(host) : device;
  return {{base != 0 ? base + y * pitch + x : 0, copy.WidthInBytes, copy.Height, pitch},
          type == CU_MEMORYTYPE_DEVICE};
}

void copy_rows(const CUDA_MEMCPY2D* description, CUstream stream, Completion completion) {
  const CUDA_MEMCPY2D& c = required(description, "the copy's description");
  copy_memory(stream_at(stream),
              side_of(c, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstXInBytes, c.dstY, c.dstPitch),
              side_of(c, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcXInBytes, c.srcY, c.srcPitch),
              completion);
}

}  // namespace

void cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  copy_now(anywhere(to, bytes), anywhere(from, bytes));
}
void cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  copy_now(on_device(to, bytes), on_host(from, bytes));
}
void cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  copy_now(on_host(to, bytes), on_device(from, bytes));
}
void cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  copy_now(on_device(to, bytes), on_device(from, bytes));
}

void cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  copy_in(stream, anywhere(to, bytes), anywhere(from, bytes));
}

void cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  copy_in(stream, on_device(to, bytes), on_host(from, bytes));
}

void cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  copy_in(stream, on_host(to, bytes), on_device(from, bytes));
}

void cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  copy_in(stream, on_device(to, bytes), on_device(from, bytes));
}

void cuMemcpy2D(const CUDA_MEMCPY2D* copy) { copy_rows(copy, nullptr, Completion::Blocking); }
void cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { copy_rows(copy, nullptr, Completion::Blocking); }
void cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  copy_rows(copy, stream, Completion::Asynchronous);
}

}  // namespace anywarp::driver
