#include "api/cudart/symbols.h"

#include "api/cudart/cudart.h"
#include "api/cudart/registry.h"

namespace anywarp::cudart {

void* part_of(const void* symbol, size_t offset, size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind usual) {
  const DeviceSymbol variable = Registry::get().variable(symbol);
  if (offset > variable.bytes || bytes > variable.bytes - offset) {
    reject(CUDA_ERROR_INVALID_VALUE, "{} bytes at offset {} do not fit in a variable of {}", bytes, offset,
           variable.bytes);
  }
  if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    reject(as_result(cudaErrorInvalidMemcpyDirection), "copy direction {} puts the variable on the host",
           static_cast<int>(kind));
  }
  return reinterpret_cast<void*>(variable.address + offset);
}

void cudaGetSymbolAddress(void** pointer, const void* symbol) {
  required(pointer) = reinterpret_cast<void*>(Registry::get().variable(symbol).address);
}

void cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  required(bytes) = Registry::get().variable(symbol).bytes;
}

void cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                        cudaMemcpyKind kind) {
  cudart::cudaMemcpy(part_of(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind);
}

void cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  cudart::cudaMemcpy(to, part_of(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

void cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                             cudaMemcpyKind kind, cudaStream_t stream) {
  cudart::cudaMemcpyAsync(part_of(symbol, offset, bytes, kind, cudaMemcpyHostToDevice), from, bytes, kind,
                          stream);
}

void cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                               cudaStream_t stream) {
  cudart::cudaMemcpyAsync(to, part_of(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost), bytes, kind,
                          stream);
}

}  // namespace anywarp::cudart
