#include "tools/cc/command_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "support/prefix.h"
#include "tools/cc/architecture.h"
#include "tools/cc/fatbin.h"

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

std::string in_prefix(const char* path) { return (install_prefix() / path).string(); }

// CMake gives this folder to other linkers; see cmake/Toolkit.cmake.
std::string stubs_flag() { return "-L" + in_prefix("lib/stubs"); }

Arguments search_path_flags(const Options& options) {
  Arguments flags;
  for (const std::string& directory : options.include_directories) flags += {"-I", directory};
  flags += {"-isystem", in_prefix("include")};
  for (const std::string& directory : options.system_include_directories) flags += {"-isystem", directory};
  // Thrust, CUB and libcu++. A toolkit's copy is the same open-source package as any other.
  flags += {"-idirafter", in_prefix("include/cccl"), "-idirafter", "/usr/local/cuda/include/cccl"};
  return flags;
}

Arguments compiler_macros() {
  return {"-D__NVCC__", fmt::format("-D__CUDACC_VER_MAJOR__={}", kCudaMajorVersion),
          fmt::format("-D__CUDACC_VER_MINOR__={}", kCudaMinorVersion), "-D__CUDACC_VER_BUILD__=0",
          "-D__ANYWARP__"};
}

// Code written for nvcc and GCC relies on their leniency, and passes them options that clang lacks.
Arguments leniency_flags(Language language) {
  Arguments flags = {"-Qunused-arguments", "-Wno-unknown-warning-option",
                     "-Wno-ignored-optimization-argument"};
  if (language == Language::C) {
    return flags + Arguments{"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
                             "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types"};
  }
  return flags + Arguments{"-fno-strict-return",
                           "-Wno-c++11-narrowing",
                           "-Wno-register",
                           "-Wno-reserved-user-defined-literal",
                           "-Wno-vla-cxx-extension",
                           "-Wno-duplicate-decl-specifier",
                           "-Wno-missing-template-arg-list-after-template-kw",
                           "-Wno-invalid-specialization",
                           "-Wno-pass-failed",
                           "-Wno-cuda-compat",
                           "-Wno-unknown-pragmas",
                           "-Wno-error=non-pod-varargs"};
}

// --default-stream defines this macro, and some builds define it themselves.
bool uses_per_thread_stream(const Options& options) {
  return std::ranges::any_of(options.language_flags + options.host_flags, [](const std::string& flag) {
    return flag.starts_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  });
}

// What both passes over a CUDA source share.
Arguments cuda_command(const Options& options) {
  const int architecture = choose_architecture(options.architectures);
  Arguments command = {llvm_tool("clang++"), "-x", "cuda", "-std=" + options.standard};
  // With no --cuda-path, clang would look for a toolkit and adapt to its version.
  command += {"-nocudainc", "-nocudalib", "--cuda-path=/dev/null", "--no-offload-new-driver"};
  command += {fmt::format("--cuda-gpu-arch=sm_{}", ptx_target(architecture)),
              fmt::format("--cuda-feature=+ptx{}{}", kPtxMajorVersion, kPtxMinorVersion)};
  // Selects the launch and registration calls of current CUDA releases.
  command += {"-Xclang", "-target-sdk-version=12.8"};
  // CUDA code copies memory through int4 and the like, and shuffles values that only some lanes have set.
  // clang would optimise on the assumption that neither happens.
  command += {"-fno-strict-aliasing", "-Xclang", "-no-enable-noundef-analysis"};
  command += compiler_macros();
  command += {"-D__CUDACC__", "-U__CUDA_ARCH_LIST__", fmt::format("-D__CUDA_ARCH_LIST__={}0", architecture)};
  if (options.device_debug) command += {"-D__CUDACC_DEBUG__"};
  if (options.relocatable_device_code) command += {"-D__CUDACC_RDC__"};
  if (uses_per_thread_stream(options)) command += {"-Xclang", "-fgpu-default-stream=per-thread"};
  if (options.freestanding) {
    command +=
        {"-nostdlibinc", "-D__ANYWARP_FREESTANDING__", "-isystem", in_prefix("include/anywarp/freestanding")};
    // NVRTC lets errors pass in templates that are never instantiated.
    command += {"-fdelayed-template-parsing"};
    // Libraries take these to mean that there are standard headers.
    command += {"-U__clang__", "-U__GNUC__", "-U__NVCC__"};
  }
  command += {"-include", "anywarp/prelude.h", "-fpass-plugin=" + in_prefix("lib/anywarp/cc_plugin.so")};
  return command + leniency_flags(Language::Cuda) + search_path_flags(options) + options.language_flags;
}

// The host compiler's options that change what the source means, so that both passes must see them.
Arguments host_flags_for_device(const Arguments& host_flags) {
  constexpr std::string_view kWithValue[] = {"-D",      "-U",         "-I",      "-isystem",
                                             "-iquote", "-idirafter", "-include"};
  constexpr std::string_view kPrefixes[] = {
      "-std=",        "-stdlib=",      "--sysroot=",   "--gcc-",   "-march=",         "-mavx",
      "-msse",        "-mfma",         "-pthread",     "-fopenmp", "-fsigned-char",   "-funsigned-char",
      "-fshort-",     "-fpack-struct", "-fms-",        "-fwrapv",  "-fno-exceptions", "-fno-rtti",
      "-fconstexpr-", "-ftemplate-",   "-fpermissive", "-Wno-"};
  Arguments flags;
  for (size_t i = 0; i < host_flags.size(); ++i) {
    const std::string& flag = host_flags[i];
    const auto begins = [&](std::string_view prefix) { return flag.starts_with(prefix); };
    if (std::ranges::any_of(kWithValue, begins) || std::ranges::any_of(kPrefixes, begins)) flags += {flag};
    if (std::ranges::count(kWithValue, flag) != 0 && i + 1 < host_flags.size()) flags += {host_flags[++i]};
  }
  return flags;
}

Arguments link_bitcode(const char* file) {
  return {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", in_prefix(file)};
}

Arguments float_flags(const FloatOptions& floats) {
  // Plain "fast" would also fuse across the math library's carefully rounded steps.
  Arguments flags = {floats.contract.value_or(true) ? "-ffp-contract=fast-honor-pragmas"
                                                    : "-ffp-contract=off"};
  if (floats.flush_denormals.value_or(floats.fast_math))
    flags += {"-fgpu-flush-denormals-to-zero", "-D__ANYWARP_FTZ__"};
  if (!floats.precise_division.value_or(!floats.fast_math)) {
    flags += {"-mllvm", floats.fast_math ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"};
  }
  if (!floats.precise_square_root.value_or(!floats.fast_math)) flags += {"-mllvm", "-nvptx-prec-sqrtf32=0"};
  // Conversions to integers saturate on a GPU, and code such as `int least = INFINITY` relies on it.
  flags += {"-fno-strict-float-cast-overflow"};
  // With errno in play, __builtin_expf and its kin stay calls to expf, which the math library defines. That
  // is how the overloads of <cmath> reach it. The first library to define a function supplies it.
  flags += {"-fmath-errno"};
  if (floats.fast_math) flags += link_bitcode("lib/anywarp/fast_math.bc");
  return flags + link_bitcode("lib/anywarp/math.bc");
}

Arguments device_optimisation_flags(const Options& options) {
  if (options.device_debug && !options.optimise_device_debug) return {"-g", "-O0"};
  Arguments flags;
  if (options.device_debug || options.line_info)
    flags += {"-gline-directives-only", "-mllvm", "-pick-merged-source-locations"};
  // The PTX is compiled again, across threads. Packed values and remainder loops would only be in the way.
  return flags + Arguments{"-O3", "-fno-vectorize", "-fno-slp-vectorize", "-mllvm", "-unroll-runtime=false"};
}

// The user's own -g or -g0 comes later, and wins.
Arguments host_flags(const Options& options) {
  return (options.line_info ? Arguments{"-g1"} : Arguments()) + options.host_flags;
}

// -ccbin names a compiler, or the folder that holds gcc.
std::string chosen_host_compiler(const std::string& name) {
  std::error_code ignored;
  return fs::is_directory(name, ignored) ? (fs::path(name) / "gcc").string() : name;
}

Arguments library_flags(const Options& options) {
  Arguments flags;
  for (const std::string& library : options.libraries) {
    if (library != "cudadevrt") flags += {library == "cudart_static" ? "-lcudart" : "-l" + library};
  }
  if (options.link_runtime) flags += {"-Wl,--push-state,--as-needed", "-lcudart", "-Wl,--pop-state"};
  return flags;
}

}  // namespace

Arguments& operator+=(Arguments& command, const Arguments& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Arguments operator+(Arguments command, const Arguments& more) {
  command += more;
  return command;
}

std::string path_argument(const fs::path& path) {
  const std::string& text = path.native();
  return text.starts_with('-') || text.starts_with('@') ? "./" + text : text;
}

std::string quote(const std::string& argument) {
  const bool plain =
      !argument.empty() && argument.find_first_of(" \t\n\"'\\$`&|;<>()[]{}*?!#~") == std::string::npos;
  if (plain) return argument;
  std::string quoted = "'";
  for (const char c : argument) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string toolkit_settings() {
  return fmt::format("#$ TOP={}\n#$ NVVMIR_LIBRARY_DIR={}\n#$ PATH={}\n#$ INCLUDES={}\n#$ LIBRARIES={}\n",
                     install_prefix().string(), in_prefix("nvvm/libdevice"), in_prefix("bin"),
                     quote("-I" + in_prefix("include")), quote(stubs_flag()));
}

std::string clangd_settings(const Options& options) {
  // What CMake's compile_commands.json has for nvcc alone.
  constexpr const char* kForNvcc =
      "-forward-unknown-to-host-compiler, --generate-code*, -gencode*, -arch*, -Xcompiler*, -Xptxas*, "
      "-ccbin*, --options-file, -rdc*, -dc, -G, "
      "-lineinfo, --use_fast_math, -use_fast_math, --expt-*, --extended-lambda, --default-stream*, -x";
  const auto quoted = [](const std::string& text) {
    std::string result = "'";
    for (const char c : text) result.append(c == '\'' ? 2 : 1, c);
    return result + "'";
  };
  const Arguments command = host_compile_command(options, Language::Cuda);
  std::string text =
      fmt::format("If:\n  PathMatch: .*\\.cuh?\nCompileFlags:\n  Compiler: {}\n  Remove: [{}]\n  Add:\n",
                  quoted(command[0]), kForNvcc);
  for (size_t index = 1; index < command.size(); ++index) {
    std::string flag = command[index];
    if (flag == "-x") flag += command[++index];
    if (!flag.starts_with("-fpass-plugin")) text += fmt::format("    - {}\n", quoted(flag));
  }
  return text;
}

Arguments device_compile_command(const Options& options) {
  Arguments command = cuda_command(options) + host_flags_for_device(options.host_flags);
  if (is_device_only(options.goal) && !options.relocatable_device_code)
    command += {"-D__ANYWARP_NO_HOST_CODE__"};
  // The host pass reads the same text, and gives the warnings.
  command += {"--cuda-device-only", "-w", "-fno-crash-diagnostics"};
  command +=
      {"-U__CUDA_ARCH__", fmt::format("-D__CUDA_ARCH__={}0", choose_architecture(options.architectures))};
  return command + float_flags(options.floats) + device_optimisation_flags(options);
}

Arguments host_compile_command(const Options& options, Language language) {
  if (language == Language::Cuda) {
    // Host code often checks a kernel's result with arithmetic that overflows, and counts on it to wrap.
    return cuda_command(options) + Arguments{"--cuda-host-only", "-fwrapv"} + host_flags(options);
  }
  Arguments command = options.host_compiler.empty() ? Arguments{llvm_tool("clang")} + leniency_flags(language)
                                                    : Arguments{chosen_host_compiler(options.host_compiler)};
  command +=
      language == Language::C ? Arguments{"-x", "c"} : Arguments{"-x", "c++", "-std=" + options.standard};
  return command + compiler_macros() + search_path_flags(options) + options.language_flags +
         host_flags(options);
}

Arguments link_command(const Options& options, const Arguments& objects, const fs::path& output) {
  Arguments command = {llvm_tool("clang++"), "--ld-path=" + llvm_tool("ld.lld").string(),
                       "-Qunused-arguments"};
  if (options.shared_library) command += {"-shared"};
  // CMake leaves the folders that it sees after -L out of programs' search paths, hence the long spelling.
  command += {"--library-directory=" + in_prefix("lib"), stubs_flag()};
  // Unlike a RUNPATH, an RPATH wins over an LD_LIBRARY_PATH that names NVIDIA's libraries.
  command += {"-Wl,--disable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", in_prefix("lib")};
  for (const std::string& directory : options.library_directories) command += {"-L", directory};
  command += options.host_flags;
  for (const std::string& flag : options.linker_flags) command += {"-Xlinker", flag};
  return command + objects + library_flags(options) +
         Arguments{"-pthread", "-ldl", "-lrt", "-o", path_argument(output)};
}

}  // namespace anywarp::cc
