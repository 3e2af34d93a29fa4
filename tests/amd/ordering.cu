// How streams, events and memory map to HIP's.
#include <cuda.h>

#include "api/gate.h"
#include "recorded.h"

__global__ void step(int number, int* out) { *out = number; }

static std::vector<int> numbers_of(const std::vector<Launch>& launches) {
  std::vector<int> numbers(launches.size());
  std::ranges::transform(launches, numbers.begin(),
                         [](const Launch& launch) { return parameter<int>(launch); });
  return numbers;
}

static void warm_up() {
  step<<<1, 1>>>(0, nullptr);
  synchronize();
  hip_double::take_calls();
}

TEST_CASE(events_keep_their_precision_after_a_day) {
  cudaEvent_t events[3];
  for (cudaEvent_t& event : events) {
    CHECK_CUDA(cudaEventCreate(&event));
    CHECK_CUDA(cudaEventRecord(event));
    step<<<1, 1>>>(0, nullptr);
  }
  synchronize();
  float milliseconds = 0;
  CHECK_CUDA(cudaEventElapsedTime(&milliseconds, events[1], events[2]));
  EXPECT_EQ(milliseconds, 0.25F);
  CHECK_CUDA(cudaEventElapsedTime(&milliseconds, events[0], events[1]));
  EXPECT_EQ(milliseconds, 86'400'000.0F);
}

TEST_CASE(launches_go_straight_to_hip_with_no_event_between) {
  warm_up();
  for (int i = 0; i < 100; ++i) step<<<1, 1>>>(i, nullptr);
  const std::vector<Call> calls = hip_double::take_calls();
  EXPECT_EQ(calls_of("hipModuleLaunchKernel", calls).size(), 100);
  EXPECT(calls_of("hipEvent", calls).empty() && calls_of("hipStream", calls).empty());
  synchronize();
}

TEST_CASE(a_stream_waits_for_an_event_on_the_gpu) {
  warm_up();
  const Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  cudaEvent_t event;
  CHECK_CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  std::vector<int> order;
  hip_double::on_launch([&](const Launch& launch) { order.push_back(parameter<int>(launch)); });
  hip_double::hold(true);
  step<<<1, 1, 0, first>>>(1, nullptr);
  CHECK_CUDA(cudaEventRecord(event, first));
  step<<<1, 1, 0, first>>>(3, nullptr);
  CHECK_CUDA(cudaStreamWaitEvent(second, event));
  step<<<1, 1, 0, second>>>(2, nullptr);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  EXPECT_EQ(calls_of("hipStreamWaitEvent").size(), 1);
  CHECK_CUDA(cudaStreamSynchronize(second));
  expect_equal("order", order, {1, 2});
  EXPECT_EQ(cudaEventQuery(event), cudaSuccess);
  EXPECT_EQ(cudaStreamQuery(first), cudaErrorNotReady);
  hip_double::hold(false);
  hip_double::on_launch(nullptr);
  synchronize();
}

TEST_CASE(the_legacy_stream_and_blocking_ones_take_turns) {
  warm_up();
  const Stream one, other;
  hip_double::hold(true);
  const auto launches = LAUNCHES_OF(step<<<1, 1, 0, one>>>(1, nullptr); step<<<1, 1>>>(2, nullptr);
                                    step<<<1, 1, 0, other>>>(3, nullptr); step<<<1, 1>>>(4, nullptr));
  hip_double::hold(false);
  expect_equal("order", numbers_of(launches), {1, 2, 3, 4});
}

TEST_CASE(a_host_function_holds_back_its_stream_and_those_that_wait_for_it) {
  warm_up();
  const Stream held(cudaStreamNonBlocking), waiting(cudaStreamNonBlocking), free(cudaStreamNonBlocking);
  cudaEvent_t event;
  CHECK_CUDA(cudaEventCreate(&event));
  const auto launches = launches_of([&] {
    const Gate gate(held);
    step<<<1, 1, 0, held>>>(2, nullptr);
    CHECK_CUDA(cudaEventRecord(event, held));
    CHECK_CUDA(cudaStreamWaitEvent(waiting, event));
    step<<<1, 1, 0, waiting>>>(3, nullptr);
    step<<<1, 1, 0, free>>>(1, nullptr);
    CHECK_CUDA(cudaStreamSynchronize(free));
    EXPECT_EQ(calls_of("hipModuleLaunchKernel").size(), 1);
  });
  expect_equal("order", numbers_of(launches), {1, 2, 3});
}

TEST_CASE(a_copy_to_pageable_memory_follows_the_kernel) {
  const Buffer<int> out(1);
  int value = 0;
  launches_of(
      [&] {
        step<<<1, 1>>>(42, out);
        CHECK_CUDA(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
        EXPECT_EQ(value, 42);
      },
      [](const Launch& launch) { *parameter<int*>(launch, 8) = parameter<int>(launch); });
}

TEST_CASE(nothing_is_freed_while_the_gpu_is_busy) {
  warm_up();
  const Stream stream;
  void *first = nullptr, *second = nullptr;
  CHECK_CUDA(cudaMallocAsync(&first, 5000, stream));
  hip_double::hold(true);
  const Stream busy(cudaStreamNonBlocking);
  step<<<1, 1, 0, busy>>>(0, nullptr);
  CHECK_CUDA(cudaFreeAsync(first, stream));
  CHECK_CUDA(cudaStreamSynchronize(stream));
  CHECK_CUDA(cudaMallocAsync(&second, 4800, stream));
  EXPECT(second == first && calls_of("hipFree").empty());
  CHECK_CUDA(cudaFreeAsync(second, stream));
  hip_double::hold(false);
  synchronize();
  EXPECT_EQ(calls_of("hipFree").size(), 1);
}

TEST_CASE(rows_of_words_are_filled_by_doubling) {
  constexpr size_t kPitch = 8, kRows = 11;
  const Buffer<unsigned> words(kPitch * (kRows + 1));
  CHECK_CUDA(cuMemsetD2D32(reinterpret_cast<CUdeviceptr>(words.data()), 4 * kPitch, 0x01020304, 5, kRows));
  expect_each("words", words.read(), [](size_t i) {
    return i % kPitch < 5 && i / kPitch < kRows ? 0x01020304 : unwritten<unsigned>();
  });
}

TEST_CASE(a_copy_may_run_out_of_registered_memory) {
  std::vector<int> values = Random(1).bits<int>(4096);
  CHECK_CUDA(cudaHostRegister(values.data(), 4096, 0));
  const Buffer<int> copy(values);
  std::ranges::fill(values, 0);
  CHECK_CUDA(cudaMemcpy(values.data(), copy, copy.bytes(), cudaMemcpyDeviceToHost));
  expect_equal("values", values, Random(1).bits<int>(4096));
  CHECK_CUDA(cudaHostUnregister(values.data()));
}

TEST_CASE(allocations_have_cudas_alignment) {
  hip_double::misalign(true);
  const Buffer<char> buffer(100);
  hip_double::misalign(false);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.data()) % 512, 0);
}
