#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>

#include "fortran/runtime/descriptor.h"

// The CUDA part of Fortran's runtime. flang's code calls the _FortranACUF functions, that of
// libexec/anywarp-fortran the _anywarp ones, and the modules the anywarp ones.
namespace anywarp::fortran {

struct Place {
  const char* file = nullptr;
  int line = 0;
};

// A statement with no status ends the program if it fails.
[[noreturn]] void stop(Place place, const char* action, const char* cause);
inline void require(cudaError_t status, Place place, const char* action) {
  if (status != cudaSuccess) stop(place, action, cudaGetErrorString(status));
}

// What cudaforSetDefaultStream has chosen.
inline thread_local cudaStream_t default_stream = nullptr;

// Of adjacent elements, of the same type as the model.
inline Descriptor packed_like(const Descriptor& model, void* data, size_t bytes) {
  return {static_cast<char*>(data),
          model.element_bytes,
          model.version,
          1,
          model.type,
          0,
          0,
          {{1, static_cast<ptrdiff_t>(bytes / std::max<size_t>(model.element_bytes, 1)),
            static_cast<ptrdiff_t>(model.element_bytes)}}};
}

// From a scalar or an array of the same size, wherever each is. It is done when this returns.
void copy_elements(const Descriptor& to, const Descriptor& from, Place place);

// Brings the current device's copies of the modules' descriptors up to date.
void send_descriptors();

}  // namespace anywarp::fortran
