// compile-kernel FILE.ptx KERNEL XxYxZ [TARGET [OUTPUT]]: compiles one kernel as the runtime would, and
// prints its mode. ANYWARP_DEBUG selects the dumps. TARGET is avx2, avx512, sse2 or neon, whatever this
// machine is, an AMD chip, or one of the Vulkan devices below. The code goes to OUTPUT.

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

// "vulkan32" and "vulkan64" are like a desktop GPU, "vulkan8" is like lavapipe, and "vulkan4" has no options.
vulkan::Target vulkan_named(const std::string& name) {
  vulkan::Target target;
  target.subgroup_lanes = std::stoi(name.substr(std::string_view("vulkan").size()));
  target.interleaves_workgroups = target.has_device_clock = true;
  const bool is_gpu = target.subgroup_lanes >= 32;
  const bool has_options = target.subgroup_lanes >= 8;
  target.rounds_wrongly = !is_gpu;
  target.shared_bytes = 32768;
  target.interleaves_subgroups = target.has_subgroup_uniform_flow = is_gpu;
  target.has_shared_views = target.has_shared_int64_atomics = has_options;
  for (vulkan::FloatTraits* format : {&target.f16, &target.f32, &target.f64}) {
    format->supported = true;
    format->has_preserve_mode = format->has_nearest_mode = format->fuses_fma = format->adds_to_buffers =
        has_options;
    format->has_subnormal_mode = format->keeps_subnormals = format->adds_to_shared = is_gpu;
    format->divides_exactly = format->has_exact_root = has_options && !is_gpu;
  }
  target.f32.has_flush_mode = is_gpu;
  target.f16.keeps_subnormals = has_options;
  return target;
}

void run(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) fail(ErrorKind::InvalidInput, "usage: FILE.ptx KERNEL XxYxZ [TARGET [OUTPUT]]");
  const std::string ptx = read_file(arguments[0]);
  CompileRequest request = {.options = {.kernel = arguments[1], .block = {1, 1, 1}}, .ptx = ptx};
  if (debug_options().thread_mode) request.options.mode = ModeRequest::Threads;
  request.options.may_join_blocks = debug_options().joins_blocks;
  std::istringstream shape(arguments[2]);
  for (uint32_t& extent : request.options.block) {
    if (!shape.eof()) (shape >> extent).ignore();
  }
  const bool is_vulkan = arguments.size() > 3 && arguments[3].starts_with("vulkan");
  if (is_vulkan) request.options.vulkan = {.target = vulkan_named(arguments[3])};
  if (arguments.size() > 3 && arguments[3].starts_with("gfx")) request.options.amd = {.chip = arguments[3]};
  const cpu::CpuModel model = arguments.size() > 3 && !is_vulkan && !request.options.amd
                                  ? model_named(arguments[3])
                                  : cpu::host_model();
  const auto [metadata, code] = compile_kernel(request, model);
  if (arguments.size() > 4) write_file(arguments[4], code);
  if (metadata.mode == ExecutionMode::Vector) {
    fmt::print(stderr, "vector mode, {} lanes, {} bytes of scratch, {} joined, {} interleaved\n",
               metadata.lanes, metadata.scratch_bytes, metadata.joined_blocks, metadata.interleaved_blocks);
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
