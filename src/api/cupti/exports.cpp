#include "api/cupti/buffers.h"
#include "api/cupti/profiler.h"

namespace anywarp::cupti {

constexpr StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CUPTI_SUCCESS, "success"),
    ANYWARP_STATUS(CUPTI_ERROR_INVALID_PARAMETER, "an argument is invalid"),
    ANYWARP_STATUS(CUPTI_ERROR_INVALID_OPERATION, "no callbacks for buffers are registered"),
    ANYWARP_STATUS(CUPTI_ERROR_OUT_OF_MEMORY, "out of memory"),
    ANYWARP_STATUS(CUPTI_ERROR_MAX_LIMIT_REACHED, "there are no more records"),
    ANYWARP_STATUS(CUPTI_ERROR_NOT_COMPATIBLE, "there are no records of that kind"),
    ANYWARP_STATUS(CUPTI_ERROR_NOT_INITIALIZED, "there is no device"),
    ANYWARP_STATUS(CUPTI_ERROR_QUEUE_EMPTY, "no identifier has been pushed"),
    ANYWARP_STATUS(CUPTI_ERROR_INVALID_KIND, "the kind is invalid"),
    ANYWARP_STATUS(CUPTI_ERROR_NOT_SUPPORTED, "not supported"),
    ANYWARP_STATUS(CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED, "there is a subscriber already"),
    ANYWARP_STATUS(CUPTI_ERROR_UNKNOWN, "internal error"),
};
constexpr StatusTable kStatuses = {.texts = kStatusTexts,
                                   .invalid_value = CUPTI_ERROR_INVALID_PARAMETER,
                                   .unsupported = CUPTI_ERROR_NOT_SUPPORTED,
                                   .no_memory = CUPTI_ERROR_OUT_OF_MEMORY,
                                   .no_device = CUPTI_ERROR_NOT_INITIALIZED,
                                   .internal_error = CUPTI_ERROR_UNKNOWN,
                                   .other_failure = CUPTI_ERROR_UNKNOWN};
using Library = Statuses<CUptiResult, kStatuses>;

namespace {

// 28 is CUDA 12.9's.
void get_version(uint32_t* version) { required(version) = kSoname == 12 ? 28 : CUPTI_API_VERSION; }

void get_result_string(CUptiResult result, const char** text) {
  required(text) = Library::text_of(result).name;
}

// They size buffers on the device, and there are none.
void set_attribute(CUpti_ActivityAttribute /*attribute*/, size_t* bytes, void* value) {
  required(bytes, "the size");
  required(static_cast<char*>(value), "the value");
}

void time_events(uint8_t is_wanted) {
  if (is_wanted != 0) reject(CUDA_ERROR_NOT_SUPPORTED, "there are no records of events");
}

}  // namespace

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#include "api/cupti/cupti_api.def"

}  // namespace anywarp::cupti
