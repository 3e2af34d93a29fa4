#include "api/curand/generator.h"
#include "api/curand/sobol_tables.h"

namespace anywarp::rng {

constexpr library::StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CURAND_STATUS_SUCCESS, "success"),
    ANYWARP_STATUS(CURAND_STATUS_NOT_INITIALIZED, "there is no such generator"),
    ANYWARP_STATUS(CURAND_STATUS_ALLOCATION_FAILED, "out of memory"),
    ANYWARP_STATUS(CURAND_STATUS_TYPE_ERROR, "the generator cannot do this"),
    ANYWARP_STATUS(CURAND_STATUS_OUT_OF_RANGE, "an argument is invalid"),
    ANYWARP_STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE, "the count is not a multiple"),
    ANYWARP_STATUS(CURAND_STATUS_LAUNCH_FAILURE, "the device could not do the work"),
    ANYWARP_STATUS(CURAND_STATUS_INITIALIZATION_FAILED, "there is no device"),
    ANYWARP_STATUS(CURAND_STATUS_ARCH_MISMATCH, "the device lacks a feature"),
    ANYWARP_STATUS(CURAND_STATUS_INTERNAL_ERROR, "internal error"),
};
constexpr library::StatusTable kStatuses = {.texts = kStatusTexts,
                                            .invalid_value = CURAND_STATUS_OUT_OF_RANGE,
                                            .unsupported = CURAND_STATUS_ARCH_MISMATCH,
                                            .no_memory = CURAND_STATUS_ALLOCATION_FAILED,
                                            .no_device = CURAND_STATUS_INITIALIZATION_FAILED,
                                            .internal_error = CURAND_STATUS_INTERNAL_ERROR,
                                            .other_failure = CURAND_STATUS_LAUNCH_FAILURE};
using Library = library::Statuses<curandStatus_t, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/curand/curand_api.def"

}  // namespace anywarp::rng
