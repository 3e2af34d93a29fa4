#include <nvJitLink.h>
#include <nvrtc.h>

#include "run_time.h"

static const char* options[] = {"-arch=sm_80", "-lto"};

static void add_source(nvJitLinkHandle link, const char* source) {
  nvrtcProgram program;
  const char* option = "-dlto";
  CHECK_CUDA(nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr));
  CHECK_CUDA(nvrtcCompileProgram(program, 1, &option));
  const std::string code = text_of(program, nvrtcGetLTOIRSize, nvrtcGetLTOIR);
  CHECK_CUDA(nvJitLinkAddData(link, NVJITLINK_INPUT_LTOIR, code.data(), code.size(), "part"));
  CHECK_CUDA(nvrtcDestroyProgram(&program));
}

TEST_CASE(links_once_nothing_is_undefined) {
  nvJitLinkHandle link;
  CHECK_CUDA(nvJitLinkCreate(&link, 2, options));
  add_source(link, R"(__device__ int cube(int);
    extern "C" __global__ void fill(int* p) { p[threadIdx.x] = cube(threadIdx.x); })");
  EXPECT(nvJitLinkComplete(link) != NVJITLINK_SUCCESS);
  EXPECT(text_of(link, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog).find("cube(int)") !=
         std::string::npos);

  add_source(link, "__device__ int cube(int x) { return x * x * x; }");
  CHECK_CUDA(nvJitLinkComplete(link));
  const std::string cubin = text_of(link, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin);
  expect_each("out", run_fill<int>(cubin, 40), [](size_t i) { return i * i * i; });
  CHECK_CUDA(nvJitLinkDestroy(&link));
}

TEST_CASE(refuses_bad_options_and_inputs) {
  nvJitLinkHandle link;
  const char* unknown = "-no-such-option";
  EXPECT_EQ(nvJitLinkCreate(&link, 1, &unknown), NVJITLINK_ERROR_UNRECOGNIZED_OPTION);
  EXPECT_EQ(nvJitLinkCreate(&link, 1, options + 1), NVJITLINK_ERROR_MISSING_ARCH);
  CHECK_CUDA(nvJitLinkCreate(&link, 1, options));
  size_t size;
  EXPECT_EQ(nvJitLinkGetLinkedCubinSize(link, &size), NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(nvJitLinkAddData(link, NVJITLINK_INPUT_PTX, "nonsense", 8, nullptr), NVJITLINK_ERROR_PTX_COMPILE);
  EXPECT_EQ(nvJitLinkAddData(link, NVJITLINK_INPUT_CUBIN, "\177ELF", 4, nullptr),
            NVJITLINK_ERROR_INVALID_INPUT);
  EXPECT_EQ(nvJitLinkAddFile(link, NVJITLINK_INPUT_PTX, "no such file"), NVJITLINK_ERROR_INVALID_INPUT);
  const nvJitLinkHandle stale = link;
  CHECK_CUDA(nvJitLinkDestroy(&link));
  EXPECT_EQ(nvJitLinkComplete(stale), NVJITLINK_ERROR_INVALID_INPUT);
}
