#include <utility>

#include "api/common/error_table.h"
#include "api/cudart/cudart.h"

namespace anywarp::cudart {
namespace {

constexpr const char* kUnknownCode = "unrecognized error code";

thread_local cudaError_t last_error = cudaSuccess;

const ErrorRow* describe(cudaError_t error) {
  const ErrorRow* row = find_error(error);
  return row != nullptr && row->runtime_name != nullptr ? row : nullptr;
}

}  // namespace

void set_last_error(cudaError_t error) { last_error = error; }

}  // namespace anywarp::cudart

using namespace anywarp::cudart;

// A kernel's fault cannot be cleared while its context lives.
ANYWARP_EXPORT cudaError_t cudaGetLastError() {
  if (last_error == cudaSuccess || driver_extension().context_status() == as_result(last_error))
    return last_error;
  return std::exchange(last_error, cudaSuccess);
}

ANYWARP_EXPORT cudaError_t cudaPeekAtLastError() { return last_error; }

ANYWARP_EXPORT const char* cudaGetErrorName(cudaError_t error) {
  const ErrorRow* row = describe(error);
  return row != nullptr ? row->runtime_name : kUnknownCode;
}

ANYWARP_EXPORT const char* cudaGetErrorString(cudaError_t error) {
  const ErrorRow* row = describe(error);
  return row != nullptr ? row->text : kUnknownCode;
}
