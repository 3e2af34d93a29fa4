#include "api/cudart/cudart.h"

namespace anywarp::cudart {
namespace {

// Unlike the driver API, the runtime API gives a null pointer for an empty request.
template <typename Allocate>
void allocate(void** pointer, bool empty, Allocate call_driver) {
  required(pointer) = nullptr;
  use_context();
  CUdeviceptr address = 0;
  if (!empty) check(call_driver(&address));
  *pointer = reinterpret_cast<void*>(address);
}

}  // namespace

void cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  forward(cuMemGetInfo, free_bytes, total_bytes);
}

void cudaMalloc(void** pointer, size_t bytes) {
  allocate(pointer, bytes == 0, [&](CUdeviceptr* address) { return cuMemAlloc(address, bytes); });
}

void cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  required(pitch) = 0;
  allocate(pointer, width == 0 || height == 0,
           [&](CUdeviceptr* address) { return cuMemAllocPitch(address, pitch, width, height, 4); });
}

void cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  allocate(pointer, bytes == 0,
           [&](CUdeviceptr* address) { return cuMemAllocManaged(address, bytes, flags); });
}

void cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  allocate(pointer, bytes == 0,
           [&](CUdeviceptr* address) { return cuMemAllocAsync(address, bytes, stream); });
}

void cudaFree(void* pointer) { forward(cuMemFree, address_of(pointer)); }
void cudaFreeAsync(void* pointer, cudaStream_t stream) {
  forward(cuMemFreeAsync, address_of(pointer), stream);
}
void cudaMallocHost(void** pointer, size_t bytes) { forward(cuMemAllocHost, pointer, bytes); }
void cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  forward(cuMemHostAlloc, pointer, bytes, flags);
}
void cudaFreeHost(void* pointer) { forward(cuMemFreeHost, pointer); }
void cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  forward(cuMemHostRegister, pointer, bytes, flags);
}
void cudaHostUnregister(void* pointer) { forward(cuMemHostUnregister, pointer); }

}  // namespace anywarp::cudart
