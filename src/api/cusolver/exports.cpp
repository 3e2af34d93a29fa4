#include "api/cusolver/eigen.h"
#include "api/cusolver/linear.h"
#include "api/cusolver/orthogonal.h"
#include "api/cusolver/singular.h"

namespace anywarp::cusolver {

constexpr library::StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CUSOLVER_STATUS_SUCCESS, "success"),
    ANYWARP_STATUS(CUSOLVER_STATUS_NOT_INITIALIZED, "there is no such handle, or no device"),
    ANYWARP_STATUS(CUSOLVER_STATUS_ALLOC_FAILED, "out of memory"),
    ANYWARP_STATUS(CUSOLVER_STATUS_INVALID_VALUE, "an argument is invalid"),
    ANYWARP_STATUS(CUSOLVER_STATUS_EXECUTION_FAILED, "the device could not do the work"),
    ANYWARP_STATUS(CUSOLVER_STATUS_INTERNAL_ERROR, "internal error"),
    ANYWARP_STATUS(CUSOLVER_STATUS_NOT_SUPPORTED, "not supported"),
};
constexpr library::StatusTable kStatuses = {.texts = kStatusTexts,
                                            .invalid_value = CUSOLVER_STATUS_INVALID_VALUE,
                                            .unsupported = CUSOLVER_STATUS_NOT_SUPPORTED,
                                            .no_memory = CUSOLVER_STATUS_ALLOC_FAILED,
                                            .no_device = CUSOLVER_STATUS_NOT_INITIALIZED,
                                            .internal_error = CUSOLVER_STATUS_INTERNAL_ERROR,
                                            .other_failure = CUSOLVER_STATUS_EXECUTION_FAILED};
using Library = library::Statuses<cusolverStatus_t, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/cusolver/cusolver_api.def"

}  // namespace anywarp::cusolver
