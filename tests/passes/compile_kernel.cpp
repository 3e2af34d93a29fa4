// compile-kernel FILE.ptx KERNEL XxYxZ [CPU]: compiles one kernel as the runtime would, and prints its mode.
// ANYWARP_DEBUG selects the dumps. CPU is avx2, avx512, sse2 or neon, whatever this machine is.

#include "compiler/driver/compile_kernel.h"

#include <map>
#include <sstream>

#include "support/debug_options.h"
#include "support/files.h"

namespace anywarp {
namespace {

cpu::CpuModel model_named(const std::string& name) {
  const std::map<std::string, cpu::CpuModel> models = {
      {"sse2", {"x86_64-linux-gnu", "x86-64", ""}},
      {"avx2", {"x86_64-linux-gnu", "x86-64-v3", ""}},
      {"avx512", {"x86_64-linux-gnu", "x86-64-v4", ""}},
      {"neon", {"aarch64-linux-gnu", "neoverse-n1", ""}},
  };
  if (!models.contains(name)) fail(ErrorKind::InvalidInput, "unknown CPU {}", name);
  return models.at(name);
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) fail(ErrorKind::InvalidInput, "usage: FILE.ptx KERNEL XxYxZ [CPU]");
  const std::string ptx = read_file(arguments[0]);
  CompileRequest request = {.options = {.kernel = arguments[1], .block = {1, 1, 1}}, .ptx = ptx};
  if (debug_options().thread_mode) request.options.mode = ModeRequest::Threads;
  std::istringstream shape(arguments[2]);
  for (uint32_t& extent : request.options.block) {
    if (!shape.eof()) (shape >> extent).ignore();
  }
  const cpu::CpuModel model = arguments.size() > 3 ? model_named(arguments[3]) : cpu::host_model();
  const KernelMetadata metadata = compile_kernel(request, model).metadata;
  if (metadata.mode == ExecutionMode::Vector) {
    fmt::print(stderr, "vector mode, {} lanes, {} bytes of scratch\n", metadata.lanes,
               metadata.scratch_bytes);
  } else {
    fmt::print(stderr, "thread mode: {}\n", metadata.mode_reason);
  }
}

}  // namespace
}  // namespace anywarp

int main(int argc, char** argv) {
  try {
    anywarp::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
