// flags: -lcuda
// The driver API, alone and mixed with the runtime API.
#include <cuda.h>

#include "harness.h"

// out[tid] = scale * tid + bias
static const char kPtx[] = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .global .align 4 .u32 bias = 5;
.visible .entry ramp(.param .u8 scale, .param .u64 out) {
  .reg .b32 %r<4>;
  .reg .b64 %rd<3>;
  ld.param.u8 %r0, [scale];
  ld.param.u64 %rd0, [out];
  ld.global.u32 %r1, [bias];
  mov.u32 %r2, %tid.x;
  mad.lo.u32 %r3, %r0, %r2, %r1;
  mad.wide.u32 %rd1, %r2, 4, %rd0;
  st.u32 [%rd1], %r3;
  ret;
})";

class OwnContext {
 public:
  OwnContext() {
    CHECK_CUDA(cuInit(0));
    CHECK_CUDA(cuCtxCreate(&context_, nullptr, 0, 0));
  }
  OwnContext(const OwnContext&) = delete;
  OwnContext& operator=(const OwnContext&) = delete;
  ~OwnContext() { cuCtxDestroy(context_); }

  operator CUcontext() const { return context_; }

 private:
  CUcontext context_ = nullptr;
};

static CUcontext current_context() {
  CUcontext context = nullptr;
  CHECK_CUDA(cuCtxGetCurrent(&context));
  return context;
}

template <typename T>
static std::vector<T> download(CUdeviceptr address, size_t count) {
  std::vector<T> values(count);
  CHECK_CUDA(cuMemcpyDtoH(values.data(), address, count * sizeof(T)));
  return values;
}

TEST_CASE(contexts_form_a_stack) {
  const OwnContext first, second;
  CUcontext popped = nullptr;
  EXPECT(current_context() == second);
  CHECK_CUDA(cuCtxPushCurrent(second));
  CHECK_CUDA(cuCtxSetCurrent(first));
  CHECK_CUDA(cuCtxPopCurrent(&popped));
  EXPECT(popped == first && current_context() == second);
  {
    const OwnContext third;
    EXPECT(current_context() == third);
  }
  EXPECT(current_context() == second);
}

TEST_CASE(the_primary_context_counts_its_users) {
  CHECK_CUDA(cuInit(0));
  CUcontext first = nullptr, second = nullptr;
  unsigned flags = 0;
  int active = 0;
  CHECK_CUDA(cuDevicePrimaryCtxRetain(&first, 0));
  CHECK_CUDA(cuDevicePrimaryCtxRetain(&second, 0));
  EXPECT(first == second);
  CHECK_CUDA(cuDevicePrimaryCtxRelease(0));
  CHECK_CUDA(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT_EQ(active, 1);
  CHECK_CUDA(cuDevicePrimaryCtxRelease(0));
  CHECK_CUDA(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT_EQ(active, 0);
}

TEST_CASE(a_module_launches_with_a_list_or_a_buffer) {
  const OwnContext context;
  CUmodule module;
  CUfunction ramp;
  CUdeviceptr out = 0, bias = 0;
  size_t bytes = 0;
  CHECK_CUDA(cuModuleLoadData(&module, kPtx));
  CHECK_CUDA(cuModuleGetFunction(&ramp, module, "ramp"));
  CHECK_CUDA(cuMemAlloc(&out, 40 * sizeof(int)));

  unsigned char scale = 3;
  void* arguments[] = {&scale, &out};
  CHECK_CUDA(cuLaunchKernel(ramp, 1, 1, 1, 40, 1, 1, 0, nullptr, arguments, nullptr));
  expect_each("from a list", download<int>(out, 40), [](size_t i) { return 3 * i + 5; });

  CHECK_CUDA(cuModuleGetGlobal(&bias, &bytes, module, "bias"));
  EXPECT_EQ(bytes, 4);
  CHECK_CUDA(cuMemsetD32(bias, 1000, 1));
  struct {
    unsigned char scale;
    CUdeviceptr out;
  } packed = {200, out};
  bytes = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  CHECK_CUDA(cuLaunchKernel(ramp, 1, 1, 1, 40, 1, 1, 0, nullptr, nullptr, extra));
  CHECK_CUDA(cuModuleUnload(module));
  expect_each("from a buffer", download<int>(out, 40), [](size_t i) { return 200 * i + 1000; });
}

TEST_CASE(wide_fills_and_copies_with_offsets) {
  const OwnContext context;
  CUdeviceptr rows = 0;
  constexpr size_t kColumns = 512, kRows = 500, kPitch = 2 * kColumns;
  CHECK_CUDA(cuMemAlloc(&rows, kPitch * kRows));
  CHECK_CUDA(cuMemsetD32(rows, 0x00020001, kPitch * kRows / 4));
  CHECK_CUDA(cuMemsetD2D16(rows + 2, kPitch, 0x1234, 301, kRows));
  const unsigned short patch[2] = {7, 8};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the memory types are set below
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = patch;
  copy.srcPitch = copy.WidthInBytes = copy.Height = 2;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = rows;
  copy.dstPitch = kPitch;
  copy.dstXInBytes = 800;
  copy.dstY = 5;
  CHECK_CUDA(cuMemcpy2DUnaligned(&copy));
  expect_each("rows", download<unsigned short>(rows, kColumns * kRows), [&](size_t i) -> size_t {
    const size_t row = i / kColumns, column = i % kColumns;
    if (column == 400 && row - 5 < 2) return patch[row - 5];
    return column - 1 < 301 ? 0x1234 : 1 + column % 2;
  });

  CUdeviceptr base = 0;
  size_t bytes = 0;
  CHECK_CUDA(cuMemGetAddressRange(&base, &bytes, rows + 999));
  EXPECT(base == rows && bytes == kPitch * kRows);
}

TEST_CASE(entry_points_depend_on_the_version_and_the_default_stream) {
  CHECK_CUDA(cuInit(0));
  CUdriverProcAddressQueryResult status;
  const auto find = [&](const char* name, int version, cuuint64_t flags = 0) {
    void* function = nullptr;
    CHECK_CUDA(cuGetProcAddress(name, &function, version, flags, &status));
    return function;
  };
  size_t bytes = 0;
  CHECK_CUDA(reinterpret_cast<decltype(&cuDeviceTotalMem)>(find("cuDeviceTotalMem", 12000))(&bytes, 0));
  EXPECT(bytes > 0);
  EXPECT(find("cuCtxCreate", 11000) != find("cuCtxCreate", 13000));
  EXPECT(find("cuMemcpy", 13000) != find("cuMemcpy", 13000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM));
  EXPECT(find("cuMemAllocAsync", 11000) == nullptr && status == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  EXPECT(find("cuGreenCtxCreate", 13000) != nullptr);
  EXPECT(find("cuGraphicsResourceGetMappedPointer", 13000) != nullptr);
  EXPECT(find("cuNoSuchFunction", 13000) == nullptr && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

__device__ int launches;
__global__ void count_launch() { ++launches; }

static int launch_and_count() {
  int count = 0;
  count_launch<<<1, 1>>>();
  CHECK_CUDA(cudaMemcpyFromSymbol(&count, launches, sizeof count));
  return count;
}

TEST_CASE(the_runtime_works_in_the_current_context) {
  CHECK_CUDA(cudaSetDevice(0));
  const CUcontext primary = current_context();
  EXPECT_EQ(launch_and_count(), 1);
  {
    const OwnContext own;
    EXPECT_EQ(launch_and_count(), 1);
    EXPECT(current_context() == own);
  }
  EXPECT(current_context() == primary);
  EXPECT_EQ(launch_and_count(), 2);
}
