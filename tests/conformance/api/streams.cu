// Streams, events and host functions: what waits for what.
#include <vector>

#include "gate.h"

// Appends a decimal digit, so that the value records the order of the launches.
__global__ void append(int* value, int digit) { *value = *value * 10 + digit; }

__global__ void count(int* value) { atomicAdd(value, 1); }

static int digits(const Buffer<int>& value) { return value.read()[0]; }

struct Digits : Buffer<int> {
  Digits() : Buffer<int>(1, 0) {
    append<<<1, 1>>>(data(), 0);
    synchronize();
  }
};

TEST_CASE(a_launch_returns_before_it_runs) {
  Digits value;
  Stream stream;
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(value, 7);
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  gate.open();
  CHECK_CUDA(cudaStreamSynchronize(stream));
  EXPECT_EQ(cudaStreamQuery(stream), cudaSuccess);
  EXPECT_EQ(digits(value), 7);
}

TEST_CASE(a_launch_finishes_with_no_further_call) {
  int* flag = nullptr;
  CHECK_CUDA(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
  *flag = 0;
  append<<<1, 1>>>(flag, 3);
  CHECK_CUDA(cudaGetLastError());
  while (*static_cast<volatile int*>(flag) == 0) std::this_thread::yield();
  EXPECT_EQ(*flag, 3);
  CHECK_CUDA(cudaFreeHost(flag));
}

TEST_CASE(the_legacy_stream_and_blocking_streams_wait_for_each_other) {
  Digits value;
  Stream first, second;
  Gate gate(first);
  append<<<1, 1, 0, first>>>(value, 1);
  append<<<1, 1>>>(value, 2);
  append<<<1, 1, 0, second>>>(value, 3);
  append<<<1, 1, 0, cudaStreamLegacy>>>(value, 4);
  append<<<1, 1, 0, cudaStreamPerThread>>>(value, 5);
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(digits(value), 12345);
}

TEST_CASE(other_streams_pass_a_held_one) {
  Digits value;
  Stream held(cudaStreamNonBlocking), other;
  Gate gate(held);
  append<<<1, 1, 0, held>>>(value, 3);
  append<<<1, 1, 0, other>>>(value, 1);
  append<<<1, 1>>>(value, 2);
  CHECK_CUDA(cudaStreamSynchronize(nullptr));
  gate.open();
  EXPECT_EQ(digits(value), 123);
}

TEST_CASE(a_stream_waits_for_the_recording_of_the_time) {
  Digits value;
  Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking), idle(cudaStreamNonBlocking);
  cudaEvent_t event;
  CHECK_CUDA(cudaEventCreate(&event, cudaEventDisableTiming));
  EXPECT_EQ(cudaEventQuery(event), cudaSuccess);
  Gate gate(first);
  append<<<1, 1, 0, first>>>(value, 1);
  CHECK_CUDA(cudaEventRecord(event, first));
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  CHECK_CUDA(cudaStreamWaitEvent(second, event));
  append<<<1, 1, 0, second>>>(value, 2);

  CHECK_CUDA(cudaEventRecord(event, idle));
  CHECK_CUDA(cudaEventSynchronize(event));
  CHECK_CUDA(cudaEventDestroy(event));
  EXPECT_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  EXPECT_EQ(digits(value), 12);
}

TEST_CASE(events_take_their_time_when_the_stream_reaches_them) {
  cudaEvent_t early, late;
  CHECK_CUDA(cudaEventCreate(&early));
  CHECK_CUDA(cudaEventCreate(&late));
  Stream held(cudaStreamNonBlocking), idle(cudaStreamNonBlocking);
  Gate gate(held);
  CHECK_CUDA(cudaEventRecord(late, held));
  CHECK_CUDA(cudaEventRecord(early, idle));
  CHECK_CUDA(cudaEventSynchronize(early));
  float forwards = 0, backwards = 0;
  EXPECT_EQ(cudaEventElapsedTime(&forwards, early, late), cudaErrorNotReady);
  gate.open();
  CHECK_CUDA(cudaEventSynchronize(late));
  CHECK_CUDA(cudaEventElapsedTime(&forwards, early, late));
  CHECK_CUDA(cudaEventElapsedTime(&backwards, late, early));
  EXPECT(forwards > 0);
  EXPECT_EQ(backwards, -forwards);
  cudaGetLastError();
}

TEST_CASE(a_destroyed_stream_finishes_its_work) {
  Digits value;
  cudaStream_t stream;
  CHECK_CUDA(cudaStreamCreate(&stream));
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(value, 1);
  CHECK_CUDA(cudaStreamDestroy(stream));
  append<<<1, 1>>>(value, 2);
  gate.open();
  EXPECT_EQ(digits(value), 12);
}

TEST_CASE(host_functions_run_in_stream_order) {
  int* value = nullptr;
  CHECK_CUDA(cudaMallocHost(&value, sizeof *value));
  *value = 0;
  Stream stream;
  append<<<1, 1, 0, stream>>>(value, 1);
  CHECK_CUDA(cudaLaunchHostFunc(stream, [](void* data) { *static_cast<int*>(data) *= 3; }, value));
  append<<<1, 1, 0, stream>>>(value, 2);
  const auto callback = [](cudaStream_t, cudaError_t status, void* data) {
    *static_cast<int*>(data) += status == cudaSuccess;
  };
  CHECK_CUDA(cudaStreamAddCallback(stream, callback, value, 0));
  CHECK_CUDA(cudaStreamSynchronize(stream));
  EXPECT_EQ(*value, 33);
  CHECK_CUDA(cudaFreeHost(value));
}

TEST_CASE(arguments_and_pageable_sources_are_taken_at_the_call) {
  Digits value;
  Stream stream;
  Gate gate(stream);
  int host = 4;
  CHECK_CUDA(cudaMemcpyAsync(value, &host, sizeof host, cudaMemcpyHostToDevice, stream));
  host = 5;
  int* pointer = value;
  void* arguments[] = {&pointer, &host};
  CHECK_CUDA(cudaLaunchKernel(append, 1, 1, arguments, 0, stream));
  host = 6;
  gate.open();
  CHECK_CUDA(cudaMemcpyAsync(&host, value, sizeof host, cudaMemcpyDeviceToHost, stream));
  EXPECT_EQ(host, 45);
}

TEST_CASE(streams_report_how_they_were_made) {
  Stream blocking, free_running(cudaStreamNonBlocking);
  unsigned flags = 9;
  CHECK_CUDA(cudaStreamGetFlags(free_running, &flags));
  EXPECT_EQ(flags, cudaStreamNonBlocking);
  unsigned long long first = 0, second = 0;
  CHECK_CUDA(cudaStreamGetId(blocking, &first));
  CHECK_CUDA(cudaStreamGetId(free_running, &second));
  EXPECT(first != second);

  int least = 1, greatest = 1, priority = 1;
  cudaStream_t urgent;
  CHECK_CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CHECK_CUDA(cudaStreamCreateWithPriority(&urgent, 0, -1000));
  CHECK_CUDA(cudaStreamGetPriority(urgent, &priority));
  EXPECT_EQ(priority, greatest);
  CHECK_CUDA(cudaStreamDestroy(urgent));
}

TEST_CASE(many_threads_launch_at_once) {
  constexpr int kThreads = 6, kLaunches = 5000;
  Buffer<int> total(1, 0);
  std::vector<std::thread> threads;
  threads.reserve(kThreads);
  for (int index = 0; index < kThreads; ++index) {
    threads.emplace_back([&, index] {
      const Stream own(index % 2 == 0 ? cudaStreamDefault : cudaStreamNonBlocking);
      const cudaStream_t choices[] = {own, own, cudaStreamPerThread, cudaStreamLegacy};
      for (int launch = 0; launch < kLaunches; ++launch) {
        count<<<3, 1, 0, choices[launch % 4]>>>(total);
        if (launch % 501 == index) cudaStreamSynchronize(choices[launch % 4]);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(digits(total), 3 * kThreads * kLaunches);
}

TEST_CASE(a_long_backlog_stays_in_order) {
  Digits value;
  Buffer<int> total(1, 0);
  for (int launch = 0; launch < 20000; ++launch) count<<<1, 1>>>(total);
  CHECK_CUDA(cudaMemcpyAsync(value, total, sizeof(int), cudaMemcpyDeviceToDevice));
  EXPECT_EQ(digits(value), 20000);
}
