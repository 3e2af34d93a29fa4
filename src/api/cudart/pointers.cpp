#include <iterator>

#include "api/cudart/cudart.h"

namespace anywarp::cudart {
namespace {

CUmemLocation to_driver(cudaMemLocation location) {
  return {static_cast<CUmemLocationType>(location.type), location.id};
}

}  // namespace

void cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  CUdeviceptr address = 0;
  forward(cuMemHostGetDevicePointer, &address, host_pointer, flags);
  required(device_pointer) = reinterpret_cast<void*>(address);
}

void cudaHostGetFlags(unsigned* flags, void* host_pointer) {
  forward(cuMemHostGetFlags, flags, host_pointer);
}

void cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  cudaPointerAttributes& a = required(attributes);
  a = {};
  unsigned managed = 0;
  CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_HOST_POINTER,
                                 CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void* answers[] = {&a.type, &a.device, &a.devicePointer, &a.hostPointer, &managed};
  forward(cuPointerGetAttributes, std::size(asked), asked, answers, address_of(pointer));
  if (managed != 0) a.type = cudaMemoryTypeManaged;
  if (a.type == cudaMemoryTypeUnregistered) a.hostPointer = const_cast<void*>(pointer);
}

void cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  forward(cuMemAdvise, address_of(pointer), bytes, static_cast<CUmem_advise>(advice), to_driver(location));
}

void cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                          cudaStream_t stream) {
  forward(cuMemPrefetchAsync, address_of(pointer), bytes, to_driver(location), flags, stream);
}

void cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  forward(cuStreamAttachMemAsync, stream, address_of(pointer), bytes, flags);
}

}  // namespace anywarp::cudart
