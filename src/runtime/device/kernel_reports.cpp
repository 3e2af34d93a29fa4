#include "runtime/device/kernel_reports.h"

#include <algorithm>
#include <cstdio>

#include "runtime/device/cpu/device_printf.h"
#include "runtime/device/kernel_output.h"

namespace anywarp::runtime {
namespace {

namespace abi = gpu_abi;

// A kernel's stray store may have damaged a report, so nothing in one is trusted.
template <typename T>
T read_as(std::string_view bytes) {
  T value = {};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

void print(std::string_view bytes, const ReportContext& context) {
  const std::string report(bytes);
  const size_t format_at = sizeof(abi::PrintReport) + read_as<abi::PrintReport>(report).argument_bytes;
  if (format_at > report.size()) return;
  // Zeros follow the arguments, for a format that asks for more.
  std::string arguments = report.substr(sizeof(abi::PrintReport), format_at - sizeof(abi::PrintReport));
  arguments.resize(arguments.size() + 8 * (report.size() - format_at));
  const auto find_string = [&](uint64_t value) {
    return value < report.size() ? report.c_str() + value : context.read_string(value).c_str();
  };
  append_kernel_output(
      cpu::format_device_printf(report.c_str() + format_at, arguments.data(), find_string).text);
}

std::string show(const uint32_t* id) { return fmt::format("[{},{},{}]", id[0], id[1], id[2]); }

// Returns the end of the fault's message.
std::string print_assertion(const abi::AssertReport& report, const ReportContext& context) {
  const std::string& condition = context.read_string(report.message);
  const std::string line = fmt::format(
      "{}:{}: {}: block: {}, thread: {} Assertion `{}` failed.\n", context.read_string(report.file),
      report.line, context.read_string(report.function), show(report.block), show(report.thread), condition);
  flush_kernel_output();
  std::fputs(line.c_str(), stderr);
  return fmt::format(" in block {}, thread {}: the assertion `{}` is false", show(report.block),
                     show(report.thread), condition);
}

const char* explain(abi::Failure failure) {
  switch (failure) {
    case abi::Failure::Trap: return ": it executed a trap";
    case abi::Failure::Assert: return ": an assertion is false";
    case abi::Failure::Deadlock: return ": deadlock: each of a block's threads waits for another";
    case abi::Failure::SpinLimit:
      return ": it waited too long for a change in memory. A GPU may not run what it waits for; the CPU "
             "device has no such limit";
    case abi::Failure::BadFree: return ": it freed an address that is not a live result of a kernel's malloc";
    default: return ": it overwrote its status";
  }
}

}  // namespace

uint32_t report_capacity(size_t print_bytes) {
  return std::clamp<size_t>(print_bytes, 8 << 20, 512 << 20) / 8 * 8 - sizeof(abi::Status);
}

void deliver_reports(const abi::Status& outcome, std::string_view reports, const ReportContext& context,
                     FaultSignal& faults) {
  std::string cause;
  for (;;) {
    const auto [bytes, kind] = read_as<abi::Report>(reports);
    if (bytes < sizeof(abi::Report) || bytes > reports.size()) break;
    if (kind == abi::ReportKind::Print) print(reports.substr(0, bytes), context);
    // Later launches ran on, but CUDA would have dropped them.
    if (const auto report = read_as<abi::AssertReport>(reports);
        kind == abi::ReportKind::Assert && report.launch_tag == outcome.failed_tag) {
      const std::string text = print_assertion(report, context);
      if (cause.empty() && outcome.failure == abi::Failure::Assert) cause = text;
    }
    reports.remove_prefix(bytes);
  }
  if (outcome.failure == abi::Failure::None) return;
  faults.raise({outcome.failure == abi::Failure::Assert ? CUDA_ERROR_ASSERT : CUDA_ERROR_LAUNCH_FAILED,
                fmt::format("kernel {} failed{}", context.failed_kernel,
                            cause.empty() ? explain(outcome.failure) : cause)});
}

void warn_of_lost_text(uint32_t capacity) {
  std::fprintf(stderr,
               "anywarp: kernels printed more than %u bytes at once, and the rest is lost; "
               "cudaLimitPrintfFifoSize raises that limit\n",
               capacity);
}

}  // namespace anywarp::runtime
