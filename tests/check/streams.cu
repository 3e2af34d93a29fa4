#include "programs.cuh"

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

namespace consumer_does_not_wait {
__global__ void produce(int* data) {
  data[threadIdx.x] = 1;  // finds stream-race
}
__global__ void consume(int* out, const int* data) {
  const int value = data[threadIdx.x];  // finds stream-race
  out[threadIdx.x] = value;
}
PROGRAM(consumer_does_not_wait) {
  int *data = zeros(32), *out = zeros(32);
  produce<<<1, 32, 0, new_stream()>>>(data);       // noted
  consume<<<1, 32, 0, new_stream()>>>(out, data);  // noted
}
}  // namespace consumer_does_not_wait

namespace copy_passes_non_blocking_stream {
__global__ void produce(int* data) {
  *data = 1;  // finds stream-race
}
PROGRAM(copy_passes_non_blocking_stream) {
  int *data = zeros(1), result = 0;
  cudaDeviceSynchronize();
  produce<<<1, 1, 0, new_stream(cudaStreamNonBlocking)>>>(data);
  cudaMemcpy(&result, data, sizeof result, cudaMemcpyDeviceToHost);  // finds stream-race
}
}  // namespace copy_passes_non_blocking_stream

namespace event_recorded_too_soon {
__global__ void consume(int* out, const int* data) {
  const int value = *data;  // finds stream-race
  *out = value;
}
PROGRAM(event_recorded_too_soon) {
  int *data = zeros(1), *out = zeros(1);
  const cudaStream_t reader = new_stream(), writer = new_stream();
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  cudaEventRecord(done, reader);
  consume<<<1, 1, 0, reader>>>(out, data);
  cudaStreamWaitEvent(writer, done);
  cudaMemsetAsync(data, 1, sizeof(int), writer);  // finds stream-race
}
}  // namespace event_recorded_too_soon

namespace every_way_to_wait {
__global__ void add(int* data) { ++data[threadIdx.x]; }
PROGRAM(every_way_to_wait) {
  int* data = zeros(64);
  const cudaStream_t first = new_stream(), second = new_stream();
  cudaEvent_t done = nullptr;
  cudaEventCreate(&done);
  add<<<1, 32, 0, first>>>(data);
  add<<<1, 32, 0, second>>>(data + 32);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  add<<<1, 64, 0, second>>>(data);
  cudaStreamSynchronize(second);
  add<<<1, 64, 0, first>>>(data);
  while (cudaStreamQuery(first) == cudaErrorNotReady) {
  }
  add<<<1, 64, 0, second>>>(data);
  add<<<1, 64>>>(data);
  add<<<1, 64, 0, first>>>(data);
  cudaEventRecord(done, first);
  while (cudaEventQuery(done) == cudaErrorNotReady) {
  }
  // More than the records can number.
  for (int launch = 0; launch < 4200; ++launch) add<<<1, 1, 0, second>>>(data + launch % 64);
}
}  // namespace every_way_to_wait

namespace host_releases_kernel {
__global__ void await(volatile int* flag) {
  while (*flag == 0) {
  }
}
PROGRAM(host_releases_kernel) {
  int* flag = zeros(1);
  const int one = 1;
  cudaDeviceSynchronize();
  await<<<1, 1, 0, new_stream()>>>(flag);
  cudaMemcpyAsync(flag, &one, sizeof one, cudaMemcpyHostToDevice, new_stream());
}
}  // namespace host_releases_kernel
