// Failures of HIP and of kernels. Each case has a process of its own.
#include <cuda.h>

#include <cassert>

#include "api/gate.h"
#include "recorded.h"

namespace abi = anywarp::gpu_abi;

__device__ char text[] = "n > 0";

__global__ void quiet(int* out) { *out = 1; }
__global__ void talk(int n) {
  assert(n > 0);
  printf("%d\n", n);
}
__global__ void allocate(void** out) { *out = malloc(16); }

static abi::Status& status_of(const Launch& launch) {
  return *reinterpret_cast<abi::Status*>(header_of(launch).status);
}

// As a kernel would.
template <typename Report>
static void add_report(const Launch& launch, abi::ReportKind kind, Report report) {
  abi::Status& status = status_of(launch);
  const abi::Report start = {sizeof report, kind};
  memcpy(&report, &start, sizeof start);
  memcpy(reinterpret_cast<char*>(&status + 1) + status.used, &report, sizeof report);
  status.used += sizeof report;
}

static void print_parameter(const Launch& launch) {
  struct Line {
    abi::PrintReport header;
    int64_t argument;
    char format[8];
  };
  add_report(launch, abi::ReportKind::Print, Line{{{}, 8, 0}, parameter<int>(launch), "[%d]"});
}

static void fail_assertion(const Launch& launch, const void* words) {
  if (header_of(launch).status == 0 || parameter<int>(launch) > 0) return;
  const auto message = reinterpret_cast<uint64_t>(words);
  const uint32_t tag = header_of(launch).launch_tag;
  add_report(launch, abi::ReportKind::Assert,
             abi::AssertReport{{}, message, message, 0, 12, tag, {1, 0, 0}, {7, 0, 0}});
  status_of(launch).failure = abi::Failure::Assert;
  status_of(launch).failed_tag = tag;
}

template <typename Action>
static std::string capture_output(Action action) {
  return capture_errors([&] {
    const int saved = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    action();
    dup2(saved, STDOUT_FILENO);
  });
}

CHILD_CASE(text_is_printed_once_and_in_order, 0) {
  hip_double::on_launch(print_parameter);
  hip_double::hold(true);
  const Stream other;
  cudaEvent_t event;
  CHECK_CUDA(cudaEventCreate(&event));
  talk<<<1, 1>>>(1);
  CHECK_CUDA(cudaEventRecord(event));
  talk<<<1, 1>>>(2);
  talk<<<1, 1, 0, other>>>(3);
  EXPECT(capture_output([&] { cudaEventSynchronize(event); }) == "[1]");
  EXPECT(capture_output([&] { cudaStreamSynchronize(other); }) == "[2][3]");
  hip_double::on_launch([](const Launch& launch) {
    EXPECT_EQ(status_of(launch).used, 0);
    print_parameter(launch);
  });
  talk<<<1, 1>>>(4);
  EXPECT(capture_output(cudaDeviceSynchronize) == "[4]");
}

CHILD_CASE(lost_text_is_reported, 0) {
  hip_double::on_launch([](const Launch& launch) {
    abi::Status& status = status_of(launch);
    memset(&status + 1, 0, status.capacity);
    status.used = status.capacity + 8;
  });
  talk<<<1, 1>>>(1);
  EXPECT_ERROR(cudaDeviceSynchronize(), cudaSuccess, "the rest is lost");
}

CHILD_CASE(an_assertion_in_another_stream_stops_the_copy_that_waits_for_it, 0) {
  int* out = nullptr;
  CHECK_CUDA(cudaMalloc(&out, sizeof *out));
  void* words = nullptr;
  CHECK_CUDA(cudaGetSymbolAddress(&words, text));
  hip_double::on_launch([words](const Launch& launch) { fail_assertion(launch, words); });
  hip_double::hold(true);
  cudaStream_t stream = nullptr;
  CHECK_CUDA(cudaStreamCreate(&stream));
  quiet<<<1, 1, 0, stream>>>(out);
  talk<<<1, 1, 0, stream>>>(0);
  quiet<<<1, 1, 0, stream>>>(out);
  int value = 5;
  EXPECT_ERROR(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost), cudaErrorAssert, "talk",
               "n > 0:12: : block: [1,0,0], thread: [7,0,0] Assertion `n > 0` failed.");
  EXPECT_EQ(value, 5);
  EXPECT_EQ(cudaMalloc(&words, 4), cudaErrorAssert);
  CHECK_CUDA(cudaDeviceReset());
  cudaGetLastError();
  EXPECT_EQ(LAUNCHES_OF(talk<<<1, 1>>>(1)).size(), 1);
}

CHILD_CASE(a_fault_on_the_gpu_keeps_its_code, 0) {
  quiet<<<1, 1>>>(nullptr);
  hip_double::hold(true);
  hip_double::fail("hipEventSynchronize", cudaErrorIllegalAddress);
  EXPECT_ERROR(cudaDeviceSynchronize(), cudaErrorIllegalAddress, "HIP could not finish");
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

CHILD_CASE(a_code_object_that_hip_refuses_fails_only_its_launch, 0) {
  hip_double::fail("hipModuleLoadData", cudaErrorNoKernelImageForDevice);
  EXPECT_ERROR(((quiet<<<1, 1>>>(nullptr)), cudaGetLastError()), cudaErrorNoKernelImageForDevice,
               "load kernel", "quiet");
  EXPECT_EQ(LAUNCHES_OF(quiet<<<1, 1>>>(nullptr)).size(), 1);
}

CHILD_CASE(running_out_of_memory_is_not_sticky, 0) {
  void* memory = nullptr;
  for (const size_t bytes : {size_t{2} << 30, SIZE_MAX}) {
    EXPECT_ERROR(cudaMalloc(&memory, bytes), cudaErrorMemoryAllocation, "out of memory");
    EXPECT_ERROR(cudaMallocHost(&memory, bytes), cudaErrorMemoryAllocation, "out of memory");
  }
  CHECK_CUDA(cudaMalloc(&memory, 4));
}

// Calls every function of HIP that the device has. Returns whether CUDA reported a failure.
static bool use_everything() {
  bool failed = false;
  const auto note = [&](auto status) { failed |= status != 0 && status != 600; };
  static char registered[4096];
  char *memory = nullptr, *pinned = nullptr, pageable[64] = {};
  size_t free = 0, total = 0;
  cudaStream_t stream = nullptr;
  cudaEvent_t start = nullptr, stop = nullptr;
  note(cudaMalloc(&memory, 4096));
  note(cudaMallocHost(&pinned, 4096));
  note(cudaHostRegister(registered, sizeof registered, 0));
  note(cudaMemGetInfo(&free, &total));
  note(cudaStreamCreate(&stream));
  note(cudaEventCreate(&start));
  note(cudaEventCreate(&stop));
  if (failed) return true;
  hip_double::on_launch([](const Launch& launch) {
    if (header_of(launch).status != 0 && header_of(launch).heap == 0) print_parameter(launch);
  });
  hip_double::hold(true);
  note(cudaEventRecord(start));
  note(cudaMemsetAsync(memory, 1, 64));
  note(cudaMemset2DAsync(memory, 64, 1, 8, 8));
  note(cuMemsetD2D16Async(reinterpret_cast<CUdeviceptr>(memory), 64, 1, 8, 4, nullptr));
  note(cudaMemcpyAsync(pinned, memory, 64, cudaMemcpyDeviceToHost, stream));
  talk<<<1, 1>>>(1);
  allocate<<<1, 1>>>(nullptr);
  note(cudaGetLastError());
  void* arguments[] = {&memory};
  note(cudaLaunchCooperativeKernel(quiet, 1, 1, arguments));
  note(cudaEventRecord(stop));
  note(cudaEventQuery(stop));
  note(cudaEventSynchronize(stop));
  note(cudaMemcpy(pageable, memory, sizeof pageable, cudaMemcpyDeviceToHost));
  note(cudaHostUnregister(registered));
  note(cudaFreeHost(pinned));
  note(cudaFree(memory));
  note(cudaDeviceReset());
  return failed;
}

static const char* chosen_function;
static int chosen_turn;

enum Outcome { kReported, kNotCalled = 10, kUnnoticed, kUnexplained };

static void fail_one_call() {
  hip_double::fail(chosen_function, cudaErrorUnknown, chosen_turn);
  bool failed = false;
  const std::string messages = capture_output([&] { failed = use_everything(); });
  const std::vector<Call> calls = hip_double::take_calls();
  if (std::ranges::count(calls, chosen_function, &Call::name) <= chosen_turn) exit(kNotCalled);
  exit(!failed                                                   ? kUnnoticed
       : messages.find("hipErrorOfTheTest") == std::string::npos ? kUnexplained
                                                                 : kReported);
}

TEST_CASE(each_call_of_hip_may_fail) {
  // The first is optional, and the others only give something back.
  const std::string harmless = "hipRuntimeGetVersion hipFree hipHostFree hipHostUnregister hipModuleUnload";
  for (const char* function : {
#define ANYWARP_HIP_FUNCTION(name, ...) "hip" #name,
#include "runtime/device/hip/functions.def"
       }) {
    chosen_function = function;
    const int wanted = harmless.find(function) != std::string::npos ? kUnnoticed : kReported;
    int outcome = 0;
    for (chosen_turn = 0; (outcome = run_in_child(fail_one_call)) != kNotCalled && chosen_turn < 200;
         ++chosen_turn) {
      if (outcome != wanted)
        report("call %d of %s ended with %d, not %d", chosen_turn, function, outcome, wanted);
    }
    if (chosen_turn == 0) report("%s was never called", function);
  }
}
