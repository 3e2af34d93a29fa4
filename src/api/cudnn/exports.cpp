#include "api/cudnn/batch_norm.h"
#include "api/cudnn/convolution_api.h"
#include "api/cudnn/ctc.h"
#include "api/cudnn/dropout.h"
#include "api/cudnn/elementwise.h"
#include "api/cudnn/graph.h"
#include "api/cudnn/pooling.h"
#include "api/cudnn/rnn.h"
#include "api/cudnn/softmax.h"
#include "api/cudnn/spatial_transformer.h"

namespace anywarp::cudnn {

constexpr library::StatusText kStatusTexts[] = {
    ANYWARP_STATUS(CUDNN_STATUS_SUCCESS, "success"),
    ANYWARP_STATUS(CUDNN_STATUS_NOT_INITIALIZED, "there is no device"),
    ANYWARP_STATUS(CUDNN_STATUS_BAD_PARAM, "an argument is invalid"),
    ANYWARP_STATUS(CUDNN_STATUS_INVALID_VALUE, "a value is invalid"),
    ANYWARP_STATUS(CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED, "a descriptor is not finalized"),
    ANYWARP_STATUS(CUDNN_STATUS_NOT_SUPPORTED, "not supported"),
    ANYWARP_STATUS(CUDNN_STATUS_INTERNAL_ERROR, "internal error"),
    ANYWARP_STATUS(CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, "out of memory"),
    ANYWARP_STATUS(CUDNN_STATUS_EXECUTION_FAILED, "the device could not do the work"),
};
constexpr library::StatusTable kStatuses = {.texts = kStatusTexts,
                                            .invalid_value = CUDNN_STATUS_BAD_PARAM,
                                            .unsupported = CUDNN_STATUS_NOT_SUPPORTED,
                                            .no_memory = CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED,
                                            .no_device = CUDNN_STATUS_NOT_INITIALIZED,
                                            .internal_error = CUDNN_STATUS_INTERNAL_ERROR,
                                            .other_failure = CUDNN_STATUS_EXECUTION_FAILED};
using Library = library::Statuses<cudnnStatus_t, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/cudnn/cudnn_api.def"

}  // namespace anywarp::cudnn

ANYWARP_EXPORT size_t cudnnGetVersion() { return CUDNN_VERSION; }
ANYWARP_EXPORT size_t cudnnGetCudartVersion() { return CUDA_VERSION; }
ANYWARP_EXPORT const char* cudnnGetErrorString(cudnnStatus_t status) {
  return anywarp::cudnn::Library::text_of(status).name;
}
ANYWARP_EXPORT void cudnnGetLastErrorString(char* message, size_t room) {
  if (message != nullptr) std::snprintf(message, room, "%s", anywarp::api::take_last_message().c_str());
}
