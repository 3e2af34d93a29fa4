#pragma once

#include <cublas_api.h>

#include "api/library/exports.h"

// What libcublas and libcublasLt share as libraries: status codes and versions.
namespace anywarp::blas {

inline constexpr library::StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CUBLAS_STATUS_SUCCESS, "success"),
    ANYWARP_STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "there is no such handle, or no device"),
    ANYWARP_STATUS(CUBLAS_STATUS_ALLOC_FAILED, "out of memory"),
    ANYWARP_STATUS(CUBLAS_STATUS_INVALID_VALUE, "an argument is invalid"),
    ANYWARP_STATUS(CUBLAS_STATUS_ARCH_MISMATCH, "the device lacks a feature"),
    ANYWARP_STATUS(CUBLAS_STATUS_MAPPING_ERROR, "a copy failed"),
    ANYWARP_STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the device could not do the work"),
    ANYWARP_STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "internal error"),
    ANYWARP_STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "not supported"),
    ANYWARP_STATUS(CUBLAS_STATUS_LICENSE_ERROR, "a licence is missing"),
};
inline constexpr library::StatusTable kStatuses = {.texts = kStatusTexts,
                                                   .invalid_value = CUBLAS_STATUS_INVALID_VALUE,
                                                   .unsupported = CUBLAS_STATUS_NOT_SUPPORTED,
                                                   .no_memory = CUBLAS_STATUS_ALLOC_FAILED,
                                                   .no_device = CUBLAS_STATUS_NOT_INITIALIZED,
                                                   .internal_error = CUBLAS_STATUS_INTERNAL_ERROR,
                                                   .other_failure = CUBLAS_STATUS_EXECUTION_FAILED};
using Library = library::Statuses<cublasStatus_t, kStatuses>;

// Of the CUDA release whose soname this library has.
inline int minor_version() { return library::kSoname == CUBLAS_VER_MAJOR ? CUBLAS_VER_MINOR : 9; }
inline int library_version() { return library::kSoname * 10000 + minor_version() * 100; }
inline int runtime_version() { return library::kSoname * 1000 + minor_version() * 10; }
inline void get_property(libraryPropertyType property, int* value) {
  library::get_property(property, value, library::kSoname, minor_version());
}

}  // namespace anywarp::blas
