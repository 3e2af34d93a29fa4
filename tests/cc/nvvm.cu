#include <nvvm.h>

#include <cmath>

#include "run_time.h"

// In NVVM IR's own dialect, with typed pointers. `body` computes %result from %lane.
static std::string module_with(const std::string& body, const std::string& declarations) {
  return R"(target triple = "nvptx64-nvidia-cuda"
    define void @fill(float* %out) {
      %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      )" +
         body + R"(
      %place = getelementptr float, float* %out, i32 %lane
      store float %result, float* %place
      ret void
    }
    declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    !nvvm.annotations = !{!0}
    !0 = !{void (float*)* @fill, !"kernel", i32 1}
    )" + declarations;
}

static std::vector<float> results_of(const std::string& module, const char* option = "-arch=compute_80",
                                     const std::string& lazy = "") {
  nvvmProgram program;
  CHECK_CUDA(nvvmCreateProgram(&program));
  CHECK_CUDA(nvvmLazyAddModuleToProgram(program, lazy.data(), lazy.size(), nullptr));
  CHECK_CUDA(nvvmAddModuleToProgram(program, module.data(), module.size(), nullptr));
  CHECK_CUDA(nvvmVerifyProgram(program, 1, &option));
  CHECK_CUDA(nvvmCompileProgram(program, 1, &option));
  const std::string ptx = text_of(program, nvvmGetCompiledResultSize, nvvmGetCompiledResult);
  CHECK_CUDA(nvvmDestroyProgram(&program));
  return run_fill<float>(ptx, 32);
}

TEST_CASE(links_a_lazy_module_and_libdevice) {
  const std::string module =
      module_with(R"(
      %x = call float @third(i32 %lane)
      %result = call float @__nv_atan2f(float %x, float 2.0))",
                  "declare float @third(i32) declare float @__nv_atan2f(float, float)");
  const std::vector<float> results = results_of(module, "-opt=3", R"(
    define float @third(i32 %n) { %x = sitofp i32 %n to float  %y = fdiv float %x, 3.0  ret float %y }
    define void @unused() { call void @undefined()  ret void }
    declare void @undefined())");
  for (int i = 0; i < 32; ++i) EXPECT(std::fabs(results[i] - std::atan2(i / 3.0, 2.0)) < 1e-6);
}

TEST_CASE(shuffles_and_votes_take_a_mode) {
  const std::string module = module_with(R"(
      %down = call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 2, i32 %lane, i32 5, i32 31)
      %moved = extractvalue {i32, i1} %down, 0
      %is_low = icmp ult i32 %lane, 3
      %votes = call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 %is_low)
      %ballot = extractvalue {i32, i1} %votes, 0
      %product = mul i32 %moved, %ballot
      %result = sitofp i32 %product to float)",
                                         R"(
    declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
    declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1))");
  expect_each("out", results_of(module), [](size_t i) { return 7.0F * (i < 27 ? i + 5 : i); });
}

TEST_CASE(fuses_unless_told_not_to) {
  const std::string module = module_with(R"(
      %bits = add i32 %lane, u0x3F800400
      %x = bitcast i32 %bits to float
      %square = fmul float %x, %x
      %result = fsub float %square, 1.0)",
                                         "");
  EXPECT_EQ(results_of(module)[0], 0x1p-12F + 0x1p-26F);
  EXPECT_EQ(results_of(module, "-fma=0")[0], 0x1p-12F);
}

TEST_CASE(reports_errors_in_the_log) {
  nvvmProgram program;
  CHECK_CUDA(nvvmCreateProgram(&program));
  EXPECT_EQ(nvvmCompileProgram(program, 0, nullptr), NVVM_ERROR_NO_MODULE_IN_PROGRAM);
  CHECK_CUDA(nvvmAddModuleToProgram(program, "\n  nonsense", 11, "my module"));
  const char* option = "-no-such-option";
  EXPECT_EQ(nvvmCompileProgram(program, 1, &option), NVVM_ERROR_INVALID_OPTION);
  EXPECT_EQ(nvvmVerifyProgram(program, 0, nullptr), NVVM_ERROR_INVALID_IR);
  EXPECT(text_of(program, nvvmGetProgramLogSize, nvvmGetProgramLog).find("error: my module:2:3") == 0);
  CHECK_CUDA(nvvmDestroyProgram(&program));
  EXPECT_EQ(nvvmVerifyProgram(program, 0, nullptr), NVVM_ERROR_INVALID_PROGRAM);
}
