#include "api/driver/driver.h"

namespace anywarp::driver {

InContext<Stream> stream_at(CUstream handle) {
  if (handle == nullptr) handle = uses_per_thread_stream() ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD) {
    InContext<Stream> stream = Platform::get().streams.at(handle);
    stream.context->throw_if_faulted();
    return stream;
  }
  InContext<Stream> stream = {current_context(), nullptr};
  stream.object =
      handle == CU_STREAM_LEGACY ? stream.context->legacy_stream() : per_thread_stream(stream.context);
  return stream;
}

void cuStreamCreate(CUstream* stream, unsigned flags) {
  check_flags(flags, CU_STREAM_NON_BLOCKING);
  required(stream);
  const std::shared_ptr<Context> context = current_context();
  *stream = Platform::get().streams.insert({context, context->create_stream(flags)});
}

// A priority is clamped to the device's range, which holds only 0.
void cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int /*priority*/) {
  driver::cuStreamCreate(stream, flags);
}

void cuStreamDestroy(CUstream stream) {
  const InContext<Stream> destroyed = Platform::get().streams.take(stream);
  destroyed.context->destroy_stream(*destroyed);
}

bool cuStreamQuery(CUstream stream) {
  const InContext<Stream> found = stream_at(stream);
  return found.context->is_idle(*found);
}

void cuStreamSynchronize(CUstream stream) {
  const InContext<Stream> found = stream_at(stream);
  found.context->synchronize(*found);
}

void cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  check_flags(flags, CU_EVENT_WAIT_EXTERNAL);
  const InContext<Stream> found = stream_at(stream);
  if (const auto recording = Platform::get().events.at(event)->latest())
    found.context->submit(*found, {Wait{recording->point}});
}

void cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* user_data, unsigned flags) {
  check_flags(flags, 0);
  required(callback, "the callback");
  const InContext<Stream> found = stream_at(stream);
  found.context->submit_host_call(*found, [=](CUresult status) { callback(stream, status, user_data); });
}

void cuStreamGetCtx(CUstream stream, CUcontext* context) {
  required(context) = stream_at(stream).context->handle;
}

void cuStreamGetCtx_v2(CUstream stream, CUcontext* context, void** green_context) {
  driver::cuStreamGetCtx(stream, context);
  if (green_context != nullptr) *green_context = nullptr;
}

void cuStreamGetDevice(CUstream stream, CUdevice* device) {
  stream_at(stream);
  required(device) = 0;
}

void cuStreamGetFlags(CUstream stream, unsigned* flags) { required(flags) = stream_at(stream)->flags; }
void cuStreamGetId(CUstream stream, unsigned long long* id) { required(id) = stream_at(stream)->id; }

void cuStreamGetPriority(CUstream stream, int* priority) {
  stream_at(stream);
  required(priority) = 0;
}

// Nothing can begin a capture yet.
void cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  stream_at(stream);
  required(status) = CU_STREAM_CAPTURE_STATUS_NONE;
}

}  // namespace anywarp::driver
