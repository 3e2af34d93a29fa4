#include "api/cufft/plans.h"

namespace anywarp::cufft {

constexpr library::StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CUFFT_SUCCESS, "success"),
    ANYWARP_STATUS(CUFFT_INVALID_PLAN, "there is no such plan"),
    ANYWARP_STATUS(CUFFT_ALLOC_FAILED, "out of memory"),
    ANYWARP_STATUS(CUFFT_INVALID_TYPE, "the type is invalid"),
    ANYWARP_STATUS(CUFFT_INVALID_VALUE, "an argument is invalid"),
    ANYWARP_STATUS(CUFFT_INTERNAL_ERROR, "internal error"),
    ANYWARP_STATUS(CUFFT_EXEC_FAILED, "the device could not do the work"),
    ANYWARP_STATUS(CUFFT_SETUP_FAILED, "there is no device"),
    ANYWARP_STATUS(CUFFT_INVALID_SIZE, "a size is invalid"),
    ANYWARP_STATUS(CUFFT_NO_WORKSPACE, "there is no work area"),
    ANYWARP_STATUS(CUFFT_NOT_SUPPORTED, "not supported"),
};
constexpr library::StatusTable kStatuses = {.texts = kStatusTexts,
                                            .invalid_value = CUFFT_INVALID_VALUE,
                                            .unsupported = CUFFT_NOT_SUPPORTED,
                                            .no_memory = CUFFT_ALLOC_FAILED,
                                            .no_device = CUFFT_SETUP_FAILED,
                                            .internal_error = CUFFT_INTERNAL_ERROR,
                                            .other_failure = CUFFT_EXEC_FAILED};
using Library = library::Statuses<cufftResult, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/cufft/cufft_api.def"

}  // namespace anywarp::cufft
