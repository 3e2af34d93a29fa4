#include "execute.h"

#include <cuda.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

#include "kernel.h"
#include "support/error.h"
#include "support/files.h"
#include "support/process.h"

namespace anywarp::fuzz {
namespace {

constexpr size_t kOutputBytes = size_t{kRegions} * kRegionBytes;
constexpr const char* kTimeLimit = "120s";
constexpr int kTimedOut = 124;

void check(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  const char* name = "an unknown error";
  cuGetErrorName(status, &name);
  fail(ErrorKind::System, "{} gave {}", call, name);
}

CUfunction load_kernel(const std::string& ptx) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  check(cuInit(0), "cuInit");
  check(cuDeviceGet(&device, 0), "cuDeviceGet");
  check(cuDevicePrimaryCtxRetain(&context, device), "cuDevicePrimaryCtxRetain");
  check(cuCtxSetCurrent(context), "cuCtxSetCurrent");
  check(cuModuleLoadData(&module, ptx.c_str()), "cuModuleLoadData");
  check(cuModuleGetFunction(&function, module, "fuzz"), "cuModuleGetFunction");
  return function;
}

CUdeviceptr random_array(size_t bytes) {
  std::vector<uint32_t> words(bytes / 4);
  std::ranges::generate(words, std::mt19937(bytes));
  CUdeviceptr array = 0;
  check(cuMemAlloc(&array, bytes), "cuMemAlloc");
  check(cuMemcpyHtoD(array, words.data(), bytes), "cuMemcpyHtoD");
  return array;
}

std::string launch(CUfunction function, const char* description) {
  unsigned grid[3], block[3], a = 0, b = 0, c = 0, zero = 0;
  for (unsigned* number : {&grid[0], &grid[1], &grid[2], &block[0], &block[1], &block[2], &a, &b, &c}) {
    char* end = nullptr;
    *number = std::strtoul(description, &end, 0);
    if (end == description) fail(ErrorKind::InvalidInput, "'{}' needs nine numbers", kLaunchComment);
    description = end;
  }
  CUdeviceptr out = random_array(kOutputBytes), in = random_array(kInputBytes);
  CUdeviceptr results = out + kResultRegion * kRegionBytes;
  void* arguments[] = {&out, &results, &in, &a, &b, &c, &zero};
  check(cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], 0, nullptr,
                       arguments, nullptr),
        "cuLaunchKernel");
  std::string result(kOutputBytes, '\0');
  check(cuMemcpyDtoH(result.data(), out, kOutputBytes), "cuMemcpyDtoH");
  check(cuMemFree(out), "cuMemFree");
  check(cuMemFree(in), "cuMemFree");
  return result;
}

struct Run {
  std::string output;
  std::string error;  // empty on success
};

std::string with_words(const char* variable, const std::string& words) {
  const char* inherited = std::getenv(variable);
  return fmt::format("{}={},{}", variable, words, inherited != nullptr ? inherited : "");
}

Run run_with(const std::string& ptx, const std::string& mode, const std::string& setting) {
  const MemoryFile input("ptx", ptx), output("output"), log("log");
  const ProcessStatus status =
      run_process({"env", with_words("ANYWARP_DEBUG", mode + ",nocache"), setting, "timeout", kTimeLimit,
                   std::filesystem::read_symlink("/proc/self/exe"), "run", "/dev/stdin"},
                  {.input = input.descriptor(), .output = output.descriptor(), .error = log.descriptor()});
  if (status.exit_code == kTimedOut) return {"", fmt::format("no result after {}", kTimeLimit)};
  if (status.exit_code != 0) return {"", fmt::format("{}(exit status {})", log.read(), status.exit_code)};
  std::fputs(log.read().c_str(), stderr);
  return {output.read(), ""};
}

std::string describe_difference(const std::string& oracle, const std::string& subject) {
  const auto word = [](const std::string& bytes, size_t offset) {
    uint32_t value = 0;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
  };
  size_t count = 0, first = 0;
  for (size_t offset = 0; offset < oracle.size(); offset += 4) {
    if (word(oracle, offset) != word(subject, offset) && count++ == 0) first = offset;
  }
  return fmt::format(
      "{} words differ; the first, in launch {}, is word {} of region {}: {:#x} in the oracle, and {:#x}",
      count, first / kOutputBytes, first % kRegionBytes / 4, first % kOutputBytes / kRegionBytes,
      word(oracle, first), word(subject, first));
}

}  // namespace

std::string run_kernel(const std::string& ptx) {
  CUfunction function = load_kernel(ptx);
  std::string results;
  for (size_t at = ptx.find(kLaunchComment); at != std::string::npos; at = ptx.find(kLaunchComment, at + 1)) {
    results += launch(function, ptx.c_str() + at + std::strlen(kLaunchComment));
  }
  if (results.empty()) fail(ErrorKind::InvalidInput, "the kernel has no line '{}...'", kLaunchComment);
  return results;
}

Comparison compare_with_oracle(const std::string& ptx, const Subject& choice) {
  const Run oracle = run_with(ptx, "threads", "ANYWARP_DEVICE=cpu");
  if (!oracle.error.empty()) return {Verdict::OracleFailed, "the CPU's thread mode failed: " + oracle.error};
  const Run subject = run_with(ptx, choice.mode == "automatic" ? "join" : choice.mode + ",join",
                               with_words("ANYWARP_VULKAN", fmt::format("warp={}", choice.warp_lanes)));
  if (subject.error.find("CUDA_ERROR_NOT_SUPPORTED") != std::string::npos)
    return {Verdict::Declined, subject.error};
  if (!subject.error.empty()) return {Verdict::SubjectFailed, "it failed: " + subject.error};
  if (oracle.output == subject.output) return {Verdict::Same, "both give the same results"};
  return {Verdict::Different, describe_difference(oracle.output, subject.output)};
}

}  // namespace anywarp::fuzz
