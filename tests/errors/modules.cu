// Malformed, unsupported and oversized modules.
#include <cuda.h>

#include "expect_error.h"

// The text starts on line 4.
static std::string module_with(const std::string& text) {
  return ".version 8.0\n.target sm_80\n.address_size 64\n" + text;
}

static CUresult load(const std::string& image, CUmodule* module = nullptr) {
  CUmodule ignored;
  cudaFree(nullptr);
  return cuModuleLoadData(module != nullptr ? module : &ignored, image.c_str());
}

static CUresult launch(CUmodule module, const char* name, unsigned threads = 1) {
  CUfunction function;
  if (const CUresult result = cuModuleGetFunction(&function, module, name)) return result;
  return cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, nullptr, nullptr, nullptr);
}

TEST_CASE(malformed_ptx_names_its_line) {
  EXPECT_ERROR(load(module_with(".entry k() {\n  frobnicate.u32 %r1;\n}")), CUDA_ERROR_INVALID_PTX,
               "cuModuleLoadData", "line 5, column 3", "frobnicate");
  EXPECT_ERROR(load(module_with(".entry k() {\n\n  mov.u32 %nowhere, 1;\n}")), CUDA_ERROR_INVALID_PTX,
               "line 6", "%nowhere");
  EXPECT_ERROR(load(module_with(".entry k() {\n  ret;")), CUDA_ERROR_INVALID_PTX, "cuModuleLoadData");
  EXPECT_ERROR(load("this is not PTX"), CUDA_ERROR_INVALID_PTX, "line 1, column 1");
}

TEST_CASE(the_error_log_gets_the_message_and_is_not_overrun) {
  cudaFree(nullptr);
  for (const size_t capacity : {8, 400}) {
    std::vector<char> log(capacity + 1, '#');
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void* values[] = {log.data(), reinterpret_cast<void*>(capacity)};
    const std::string text = module_with(".entry k() { frobnicate; }");
    CUmodule module;
    EXPECT_ERROR(cuModuleLoadDataEx(&module, text.c_str(), 2, options, values), CUDA_ERROR_INVALID_PTX,
                 "frobnicate");
    EXPECT_EQ(log.back(), '#');
    EXPECT(capacity == 8 ? strlen(log.data()) == 7 : strstr(log.data(), "frobnicate") != nullptr);
  }
}

TEST_CASE(images_that_are_not_ptx) {
  CUmodule module;
  EXPECT_ERROR(load(""), CUDA_ERROR_INVALID_IMAGE, "neither PTX nor a fatbin");
  EXPECT_ERROR(load("\1\2\3"), CUDA_ERROR_INVALID_IMAGE, "neither PTX nor a fatbin");
  EXPECT_ERROR(load("\177ELF"), CUDA_ERROR_NO_BINARY_FOR_GPU, "holds no PTX", "conda-forge", "pytorch");
  EXPECT_ERROR(cuModuleLoadData(&module, nullptr), CUDA_ERROR_INVALID_VALUE, "null");
  EXPECT_ERROR(cuModuleLoad(&module, "no such file.ptx"), CUDA_ERROR_FILE_NOT_FOUND, "no such file.ptx");
}

TEST_CASE(an_unsupported_instruction_fails_only_its_kernel) {
  CUmodule module;
  CHECK_CUDA(
      load(module_with(".entry good() { ret; }\n.entry bad() { wgmma.fence.sync.aligned; ret; }"), &module));
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_ERROR(launch(module, "bad"), CUDA_ERROR_NOT_SUPPORTED, "kernel bad", "line 5", "wgmma");
  }
  EXPECT_ERROR(launch(module, "absent"), CUDA_ERROR_NOT_FOUND, "no kernel named 'absent'");
  CHECK_CUDA(launch(module, "good"));
  CHECK_CUDA(cuCtxSynchronize());
}

TEST_CASE(a_body_that_was_compiled_out_is_refused) {
  const std::string kernels = R"(
    .address_size 64
    .extern .func (.param .b32 result) vprintf(.param .b64 text, .param .b64 values);
    .global .u8 text[2] = {10, 0};
    .entry hollow(.param .u32 n) { ret; }
    .entry complains(.param .u32 n) {
      .reg .b64 p;
      cvta.global.u64 p, text;
      { .param .b64 a; .param .b64 b; .param .b32 r;
        st.param.b64 [a], p; st.param.b64 [b], 0; call.uni (r), vprintf, (a, b); }
    }
    .entry bare() { ret; }
    .entry reads(.param .u32 n) { .reg .b32 x; { } ld.param.u32 x, [n]; }
    .entry writes(.param .u32 n) { st.global.u8 [text], 10; })";
  const auto run = [&](const std::string& target, const char* name) {
    CUmodule module;
    CUfunction function;
    CHECK_CUDA(load(".version 8.8\n.target " + target + kernels, &module));
    CHECK_CUDA(cuModuleGetFunction(&function, module, name));
    int number = 0;
    void* arguments[] = {&number};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  };
  for (const char* name : {"hollow", "complains"})
    EXPECT_ERROR(run("sm_120", name), CUDA_ERROR_NO_BINARY_FOR_GPU, name, "compiled out", "CAPABILITY=12.0");
  for (const char* name : {"bare", "reads", "writes"}) CHECK_CUDA(run("sm_120", name));
  CHECK_CUDA(run("sm_80", "hollow"));
}

TEST_CASE(resources_past_the_limits) {
  EXPECT_ERROR(load(module_with(".const .b8 table[65537];")), CUDA_ERROR_INVALID_PTX,
               "65537 bytes of constant memory");
  CUmodule module;
  CHECK_CUDA(load(module_with(".entry exact() .reqntid 64 { ret; }\n"
                              ".entry wide() { .shared .b8 s[49153]; .reg .b32 %r; mov.u32 %r, 0; "
                              "st.volatile.shared.u8 [s], %r; }"),
                  &module));
  EXPECT_ERROR(launch(module, "exact", 32), CUDA_ERROR_INVALID_VALUE, "requires a block of 64x1x1");
  EXPECT_ERROR(launch(module, "wide"), CUDA_ERROR_INVALID_PTX, "shared memory");
}
