// Pools, managed ranges, stream attributes and libraries: the driver's functions under other names.
#include "api/cudart/cudart.h"

namespace anywarp::cudart {

void cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  forward(cuDeviceGetDefaultMemPool, pool, device);
}

void cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { forward(cuDeviceGetMemPool, pool, device); }

void cudaDeviceSetMemPool(int device, cudaMemPool_t pool) { forward(cuDeviceSetMemPool, device, pool); }

void cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  forward(cuMemPoolCreate, pool, Twin{properties});
}

void cudaMemPoolDestroy(cudaMemPool_t pool) { forward(cuMemPoolDestroy, pool); }

void cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) { forward(cuMemPoolTrimTo, pool, bytes); }

void cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  forward(cuMemPoolGetAttribute, pool, Twin{attribute}, value);
}

void cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  forward(cuMemPoolSetAttribute, pool, Twin{attribute}, value);
}

void cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* rights, size_t count) {
  forward(cuMemPoolSetAccess, pool, Twin{rights}, count);
}

void cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  forward(cuMemPoolGetAccess, Twin{flags}, pool, Twin{location});
}

void cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  forward(cuMemAllocFromPoolAsync, Twin{pointer}, bytes, pool, stream);
}

void cudaMemRangeGetAttribute(void* value, size_t value_bytes, cudaMemRangeAttribute attribute,
                              const void* pointer, size_t bytes) {
  forward(cuMemRangeGetAttribute, value, value_bytes, Twin{attribute}, address_of(pointer), bytes);
}

void cudaMemRangeGetAttributes(void** values, size_t* value_bytes, cudaMemRangeAttribute* attributes,
                               size_t count, const void* pointer, size_t bytes) {
  forward(cuMemRangeGetAttributes, values, value_bytes, Twin{attributes}, count, address_of(pointer), bytes);
}

void cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                            cudaLaunchAttributeValue* value) {
  forward(cuStreamGetAttribute, stream, Twin{attribute}, Twin{value});
}

void cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                            const cudaLaunchAttributeValue* value) {
  forward(cuStreamSetAttribute, stream, Twin{attribute}, Twin{value});
}

void cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  forward(cuStreamCopyAttributes, to, from);
}

void cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* jit_options,
                         void** jit_values, unsigned jit_count, cudaLibraryOption* options, void** values,
                         unsigned count) {
  forward(cuLibraryLoadData, library, image, Twin{jit_options}, jit_values, jit_count, Twin{options}, values,
          count);
}

void cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* jit_options,
                             void** jit_values, unsigned jit_count, cudaLibraryOption* options, void** values,
                             unsigned count) {
  forward(cuLibraryLoadFromFile, library, path, Twin{jit_options}, jit_values, jit_count, Twin{options},
          values, count);
}

void cudaLibraryUnload(cudaLibrary_t library) { forward(cuLibraryUnload, library); }

void cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  forward(cuLibraryGetKernel, kernel, library, name);
}

void cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  forward(cuLibraryGetKernelCount, count, library);
}

void cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned capacity, cudaLibrary_t library) {
  forward(cuLibraryEnumerateKernels, kernels, capacity, library);
}

void cudaLibraryGetGlobal(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  forward(cuLibraryGetGlobal, Twin{pointer}, bytes, library, name);
}

void cudaLibraryGetManaged(void** pointer, size_t* bytes, cudaLibrary_t library, const char* name) {
  forward(cuLibraryGetManaged, Twin{pointer}, bytes, library, name);
}

}  // namespace anywarp::cudart
