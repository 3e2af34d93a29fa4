// flags: -default-stream per-thread
// With this option, stream 0 is the calling thread's own.
#include "gate.h"

__global__ void store(int* value, int number) { *value = number; }

static unsigned long long id_of(cudaStream_t stream) {
  unsigned long long id = 0;
  CHECK_CUDA(cudaStreamGetId(stream, &id));
  return id;
}

TEST_CASE(each_thread_has_its_own_default_stream) {
  EXPECT_EQ(id_of(nullptr), id_of(cudaStreamPerThread));
  EXPECT(id_of(nullptr) != id_of(cudaStreamLegacy));
  unsigned long long other = 0;
  std::thread([&] { other = id_of(nullptr); }).join();
  EXPECT(other != id_of(nullptr));
}

TEST_CASE(default_stream_work_does_not_wait_for_blocking_streams) {
  Buffer<int> value(1, 0);
  store<<<1, 1>>>(value, 1);
  synchronize();
  Stream held;
  Gate gate(held);
  CHECK_CUDA(cudaMemset(value, 0, sizeof(int)));
  store<<<1, 1>>>(value, 2);
  int host = 0;
  CHECK_CUDA(cudaMemcpy(&host, value, sizeof host, cudaMemcpyDeviceToHost));
  EXPECT_EQ(host, 2);
  EXPECT_EQ(cudaStreamQuery(held), cudaErrorNotReady);
}
