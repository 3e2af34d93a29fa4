#include "api/cudart/cudart.h"

namespace anywarp::cudart {

void cudaEventCreate(cudaEvent_t* event) { forward(cuEventCreate, event, cudaEventDefault); }
void cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { forward(cuEventCreate, event, flags); }
void cudaEventDestroy(cudaEvent_t event) { forward(cuEventDestroy, event); }
void cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { forward(cuEventRecord, event, stream); }

void cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  forward(cuEventRecordWithFlags, event, stream, flags);
}

bool cudaEventQuery(cudaEvent_t event) {
  use_context();
  return check_ready(cuEventQuery(event));
}

void cudaEventSynchronize(cudaEvent_t event) { forward(cuEventSynchronize, event); }

void cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  forward(cuEventElapsedTime, milliseconds, start, end);
}

}  // namespace anywarp::cudart
