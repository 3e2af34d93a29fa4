#include <memory>

#include "api/cudart/cudart.h"

namespace anywarp::cudart {
namespace {

struct Callback {
  cudaStreamCallback_t function;
  void* user_data;
};

void run_callback(CUstream stream, CUresult status, void* pointer) {
  const std::unique_ptr<Callback> callback(static_cast<Callback*>(pointer));
  callback->function(stream, static_cast<cudaError_t>(status), callback->user_data);
}

}  // namespace

void cudaStreamCreate(cudaStream_t* stream) { forward(cuStreamCreate, stream, cudaStreamDefault); }
void cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  forward(cuStreamCreate, stream, flags);
}

void cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  forward(cuStreamCreateWithPriority, stream, flags, priority);
}

void cudaStreamDestroy(cudaStream_t stream) { forward(cuStreamDestroy, stream); }
void cudaStreamSynchronize(cudaStream_t stream) { forward(cuStreamSynchronize, stream); }

bool cudaStreamQuery(cudaStream_t stream) {
  use_context();
  return check_ready(cuStreamQuery(stream));
}

void cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  forward(cuStreamWaitEvent, stream, event, flags);
}

void cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* user_data,
                           unsigned flags) {
  auto* wrapped = new Callback{&required(callback, "the callback"), user_data};
  try {
    forward(cuStreamAddCallback, stream, run_callback, wrapped, flags);
  } catch (const Failure&) {
    delete wrapped;
    throw;
  }
}

void cudaStreamGetDevice(cudaStream_t stream, int* device) { forward(cuStreamGetDevice, stream, device); }
void cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) { forward(cuStreamGetFlags, stream, flags); }
void cudaStreamGetId(cudaStream_t stream, unsigned long long* id) { forward(cuStreamGetId, stream, id); }
void cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  forward(cuStreamGetPriority, stream, priority);
}

void cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  CUstreamCaptureStatus value = {};
  forward(cuStreamIsCapturing, stream, &value);
  required(status) = static_cast<cudaStreamCaptureStatus>(value);
}

}  // namespace anywarp::cudart
