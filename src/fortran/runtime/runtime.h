#pragma once

#include <cuda_runtime_api.h>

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

// From a scalar or an array of the same size, wherever each is. It is done when this returns.
void copy_elements(const Descriptor& to, const Descriptor& from, Place place);

// Brings the current device's copies of the modules' descriptors up to date.
void send_descriptors();

}  // namespace anywarp::fortran
