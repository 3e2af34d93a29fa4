#pragma once

#include <string_view>

#include "contract/gpu_abi.h"
#include "runtime/device/device.h"

// What GPU kernels leave in a gpu_abi::Status: their printing, their assertions and their failure.
namespace anywarp::runtime {

inline constexpr size_t kMaxStringBytes = 4096;

// For cudaLimitPrintfFifoSize.
uint32_t report_capacity(size_t print_bytes);

struct ReportContext {
  // The text at a device address. It must last until the reports have been delivered.
  std::function<const std::string&(Address)> read_string;
  std::string failed_kernel;
};

// Prints the reports, and raises the failure if there is one.
void deliver_reports(const gpu_abi::Status& outcome, std::string_view reports, const ReportContext& context,
                     FaultSignal& faults);
void warn_of_lost_text(uint32_t capacity);

}  // namespace anywarp::runtime
