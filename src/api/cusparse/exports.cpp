#include "api/cusparse/conversions.h"
#include "api/cusparse/incomplete.h"
#include "api/cusparse/products.h"
#include "api/cusparse/sparse_results.h"
#include "api/cusparse/triangular.h"

namespace anywarp::cusparse {

constexpr library::StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CUSPARSE_STATUS_SUCCESS, "success"),
    ANYWARP_STATUS(CUSPARSE_STATUS_NOT_INITIALIZED, "there is no such handle, or no device"),
    ANYWARP_STATUS(CUSPARSE_STATUS_ALLOC_FAILED, "out of memory"),
    ANYWARP_STATUS(CUSPARSE_STATUS_INVALID_VALUE, "an argument is invalid"),
    ANYWARP_STATUS(CUSPARSE_STATUS_ARCH_MISMATCH, "the device lacks a feature"),
    ANYWARP_STATUS(CUSPARSE_STATUS_MAPPING_ERROR, "a copy failed"),
    ANYWARP_STATUS(CUSPARSE_STATUS_EXECUTION_FAILED, "the device could not do the work"),
    ANYWARP_STATUS(CUSPARSE_STATUS_INTERNAL_ERROR, "internal error"),
    ANYWARP_STATUS(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, "the type of matrix is not supported"),
    ANYWARP_STATUS(CUSPARSE_STATUS_ZERO_PIVOT, "a pivot is zero"),
    ANYWARP_STATUS(CUSPARSE_STATUS_NOT_SUPPORTED, "not supported"),
    ANYWARP_STATUS(CUSPARSE_STATUS_INSUFFICIENT_RESOURCES, "the result is too large for its indices"),
};
constexpr library::StatusTable kStatuses = {.texts = kStatusTexts,
                                            .invalid_value = CUSPARSE_STATUS_INVALID_VALUE,
                                            .unsupported = CUSPARSE_STATUS_NOT_SUPPORTED,
                                            .no_memory = CUSPARSE_STATUS_ALLOC_FAILED,
                                            .no_device = CUSPARSE_STATUS_NOT_INITIALIZED,
                                            .internal_error = CUSPARSE_STATUS_INTERNAL_ERROR,
                                            .other_failure = CUSPARSE_STATUS_EXECUTION_FAILED};
using Library = library::Statuses<cusparseStatus_t, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/cusparse/cusparse_api.def"

}  // namespace anywarp::cusparse

using namespace anywarp::cusparse;

ANYWARP_EXPORT const char* cusparseGetErrorName(cusparseStatus_t status) {
  return Library::text_of(status).name;
}
ANYWARP_EXPORT const char* cusparseGetErrorString(cusparseStatus_t status) {
  return Library::text_of(status).meaning;
}

// These cannot fail, so a descriptor that does not exist has the defaults.
#define GETTER(Name, member)                                                                          \
  ANYWARP_EXPORT decltype(LegacyObject::member) cusparseGetMat##Name(cusparseMatDescr_t descriptor) { \
    const auto object = Legacy::find(descriptor);                                                     \
    return object != nullptr ? object->member : LegacyObject().member;                                \
  }
GETTER(Type, type)
GETTER(FillMode, fill)
GETTER(DiagType, diagonal)
GETTER(IndexBase, base)
