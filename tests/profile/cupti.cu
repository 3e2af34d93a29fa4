#include <cupti.h>

#include <chrono>
#include <cstring>
#include <map>
#include <vector>

#include "harness.h"

namespace {

// Too small for two kernels, so that a flush takes several.
constexpr size_t kBufferBytes = 400;

std::vector<std::vector<uint64_t>> records;
int buffers_out = 0;

void request(uint8_t** buffer, size_t* bytes, size_t* most_records) {
  alignas(8) static uint8_t memory[kBufferBytes];
  *buffer = memory;
  *bytes = kBufferBytes;
  *most_records = 0;
  ++buffers_out;
}

void complete(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*bytes*/, size_t used) {
  --buffers_out;
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    std::memcpy(records.emplace_back(kBufferBytes / 8).data(), record,
                buffer + used - reinterpret_cast<uint8_t*>(record));
  }
}

template <typename Record>
std::vector<Record> records_of(CUpti_ActivityKind kind) {
  std::vector<Record> found;
  for (const auto& words : records) {
    Record record;
    std::memcpy(&record, words.data(), sizeof record);
    if (record.kind == kind) found.push_back(record);
  }
  return found;
}

uint64_t ticks() { return 3 * std::chrono::steady_clock::now().time_since_epoch().count() + 12345; }

}  // namespace

extern "C" __global__ void count_up(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

TEST_CASE(records_work_with_its_calls_in_the_programs_time) {
  Buffer<int> out(96);
  CHECK_CUDA(cuptiActivityRegisterTimestampCallback(ticks));
  CHECK_CUDA(cuptiActivityRegisterCallbacks(request, complete));
  for (const auto kind : {CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME,
                          CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION})
    CHECK_CUDA(cuptiActivityEnable(kind));
  CHECK_CUDA(cuptiActivityEnableRuntimeApi(CUPTI_RUNTIME_TRACE_CBID_cudaMemset_v3020, 0));

  const uint64_t before = ticks();
  CHECK_CUDA(cudaMemset(out, 0, 384));
  CHECK_CUDA(cuptiActivityPushExternalCorrelationId(CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM0, 77));
  count_up<<<3, 32, 64>>>(out);
  CHECK_CUDA(cuptiActivityPopExternalCorrelationId(CUPTI_EXTERNAL_CORRELATION_KIND_CUSTOM0, nullptr));
  int host[96];
  CHECK_CUDA(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_CUDA(cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
  CHECK_CUDA(cuptiActivityDisable(CUPTI_ACTIVITY_KIND_RUNTIME));
  count_up<<<1, 32, 64>>>(out);
  CHECK_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(buffers_out, 1);
  CHECK_CUDA(cuptiActivityFlushAll(0));
  EXPECT_EQ(buffers_out, 0);

  const auto kernels = records_of<CUpti_ActivityKernel9>(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  const auto calls = records_of<CUpti_ActivityAPI>(CUPTI_ACTIVITY_KIND_RUNTIME);
  const auto copy = records_of<CUpti_ActivityMemcpy6>(CUPTI_ACTIVITY_KIND_MEMCPY).at(0);
  const auto external =
      records_of<CUpti_ActivityExternalCorrelation>(CUPTI_ACTIVITY_KIND_EXTERNAL_CORRELATION);
  EXPECT(kernels.size() == 1 && calls.size() == 3 && external.size() == 1);
  const CUpti_ActivityKernel9& kernel = kernels.at(0);
  EXPECT(std::strcmp(kernel.name, "count_up") == 0);
  EXPECT(kernel.gridX == 3 && kernel.blockX == 32 && kernel.blockY == 1 && kernel.dynamicSharedMemory == 64);
  EXPECT(calls.at(0).cbid == CUPTI_RUNTIME_TRACE_CBID_cudaLaunchKernel_v7000);
  EXPECT(calls.at(0).correlationId == kernel.correlationId &&
         calls.at(1).correlationId == copy.correlationId);
  EXPECT(external.at(0).externalId == 77 && external.at(0).correlationId == kernel.correlationId);
  EXPECT(copy.bytes == 384 && copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
  EXPECT_EQ(records_of<CUpti_ActivityMemset4>(CUPTI_ACTIVITY_KIND_MEMSET).at(0).bytes, 384U);
  EXPECT(before < kernel.start && kernel.start <= kernel.end && kernel.end <= copy.start &&
         copy.end < ticks());
  CHECK_CUDA(cuptiFinalize());
}

TEST_CASE(calls_back_for_contexts_and_refuses_the_rest) {
  std::map<CUpti_CallbackId, CUcontext> seen;
  CUpti_SubscriberHandle subscriber;
  const auto note = [](void* user, CUpti_CallbackDomain, CUpti_CallbackId id, const void* data) {
    (*static_cast<decltype(seen)*>(user))[id] = static_cast<const CUpti_ResourceData*>(data)->context;
  };
  CHECK_CUDA(cuptiSubscribe(&subscriber, note, &seen));
  CHECK_CUDA(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE));
  EXPECT_EQ(cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API), CUPTI_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CUDA_EVENT), CUPTI_ERROR_NOT_COMPATIBLE);
  CUcontext context;
  CHECK_CUDA(cuInit(0));
  CHECK_CUDA(cuCtxCreate(&context, nullptr, 0, 0));
  EXPECT(seen.size() == 1 && seen[CUPTI_CBID_RESOURCE_CONTEXT_CREATED] == context);
  CHECK_CUDA(cuCtxDestroy(context));
  EXPECT(seen[CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING] == context);
  CHECK_CUDA(cuptiUnsubscribe(subscriber));
  EXPECT_EQ(cuptiUnsubscribe(subscriber), CUPTI_ERROR_INVALID_PARAMETER);
}
