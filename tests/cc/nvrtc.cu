#include <nvrtc.h>

#include "run_time.h"

static std::string compile(const char* source) {
  nvrtcProgram program;
  CHECK_CUDA(nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr));
  CHECK_CUDA(nvrtcCompileProgram(program, 0, nullptr));
  std::string ptx = text_of(program, nvrtcGetPTXSize, nvrtcGetPTX);
  CHECK_CUDA(nvrtcDestroyProgram(&program));
  return ptx;
}

TEST_CASE(a_source_can_define_the_standard_names_itself) {
  const std::string ptx = compile(R"(
    typedef long long int64_t;
    namespace std { template <class A, class B> struct is_same { enum { value = 3 }; }; }
    template <class T> __device__ T erfcx(T x) { return x; }
    template <class T> __device__ void never_instantiated() { std::is_pointer<T>::value; }
    extern "C" __global__ void fill(int* p) {
      p[threadIdx.x] = erfcx<float>(std::is_same<int, int64_t>::value) * sizeof(sqrt(2.f)) + max(threadIdx.x, 2u);
    })");
  expect_each("out", run_fill<int>(ptx, 5), [](size_t i) { return 12 + std::max<size_t>(i, 2); });
}

TEST_CASE(a_source_can_include_the_standard_headers) {
  const std::string ptx = compile(R"(
    #include <cstdint>
    #include <limits>
    extern "C" __global__ void fill(int* p) { *p = std::numeric_limits<std::int16_t>::max(); })");
  EXPECT_EQ(run_fill<int>(ptx, 1)[0], 32767);
}

TEST_CASE(compiles_with_headers_options_and_name_expressions) {
  const char* header = "inline int twice(int x) { return 2 * x; }";
  const char* header_name = "lib/twice.h";
  nvrtcProgram program;
  CHECK_CUDA(nvrtcCreateProgram(&program, R"(#include "lib/twice.h"
    namespace n { __constant__ int base; }
    template <int k> __global__ void fill(int* p) { p[threadIdx.x] = n::base + k * twice(threadIdx.x) + EXTRA; })",
                                nullptr, 1, &header, &header_name));
  CHECK_CUDA(nvrtcAddNameExpression(program, "fill<3>"));
  CHECK_CUDA(nvrtcAddNameExpression(program, "&n::base"));
  const char* options[] = {"--gpu-architecture=sm_80", "-DEXTRA=1", "-default-device"};
  CHECK_CUDA(nvrtcCompileProgram(program, 3, options));

  const char *kernel_name, *variable_name;
  CHECK_CUDA(nvrtcGetLoweredName(program, "fill<3>", &kernel_name));
  CHECK_CUDA(nvrtcGetLoweredName(program, "&n::base", &variable_name));
  EXPECT_EQ(nvrtcGetLoweredName(program, "fill<4>", &kernel_name), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);

  Buffer<int> out(40);
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr base;
  CHECK_CUDA(cuModuleLoadData(&module, text_of(program, nvrtcGetCUBINSize, nvrtcGetCUBIN).c_str()));
  CHECK_CUDA(cuModuleGetFunction(&kernel, module, kernel_name));
  CHECK_CUDA(cuModuleGetGlobal(&base, nullptr, module, variable_name));
  CHECK_CUDA(cuMemsetD32(base, 100, 1));
  int* pointer = out;
  void* arguments[] = {&pointer};
  CHECK_CUDA(cuLaunchKernel(kernel, 1, 1, 1, 40, 1, 1, 0, nullptr, arguments, nullptr));
  expect_each("out", out.read(), [](size_t i) { return 101 + 6 * i; });
  CHECK_CUDA(nvrtcDestroyProgram(&program));
}

TEST_CASE(reports_errors_in_the_log) {
  nvrtcProgram program;
  CHECK_CUDA(nvrtcCreateProgram(&program, "\n__global__ void k() { missing(); }", "my \"k\".cu", 0, nullptr,
                                nullptr));
  const char* option = "--no-such-option";
  EXPECT_EQ(nvrtcCompileProgram(program, 1, &option), NVRTC_ERROR_INVALID_OPTION);
  EXPECT_EQ(nvrtcCompileProgram(program, 0, nullptr), NVRTC_ERROR_COMPILATION);
  EXPECT(text_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).find("my \"k\".cu:2:23: error") == 0);
  CHECK_CUDA(nvrtcDestroyProgram(&program));
}
