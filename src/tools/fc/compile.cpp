#include "tools/fc/compile.h"

#include <algorithm>
#include <regex>

#include "contract/nvvm_helper.h"
#include "support/error.h"
#include "support/files.h"
#include "support/prefix.h"
#include "support/process.h"
#include "tools/cc/command_lines.h"
#include "tools/cc/device_link.h"

namespace anywarp::fc {
namespace {

namespace fs = std::filesystem;
using cc::path_argument;

constexpr std::pair<const char*, const char*> kObscureErrors[] = {
    {"'cuf.data_transfer' op expect.*",
     "this transfer from device data cannot also convert it, or take a vector subscript"},
    {"'cuf.kernel(_launch)?' op stream.*", "the stream must be a variable of kind cuda_stream_kind"},
};

fs::path own_folder() { return install_prefix() / "lib/anywarp/fortran"; }
std::string helper() { return install_prefix() / "libexec/anywarp-fortran"; }

// With our modules among its own; fortran/modules/module_folder.cpp says why. LD_PRELOAD cannot hold a space.
Arguments front_end() {
  std::string folders = own_folder() / "bin";
  if (const char* others = std::getenv("LD_LIBRARY_PATH"); others != nullptr && *others != '\0')
    folders.append(":").append(others);
  return {"env", "LD_LIBRARY_PATH=" + folders, "LD_PRELOAD=libanywarp_module_folder.so", llvm_tool("flang"),
          "-fc1"};
}

std::string suffix_of(const fs::path& file) {
  std::string suffix = file.extension();
  std::ranges::transform(suffix, suffix.begin(), [](unsigned char c) { return std::tolower(c); });
  return suffix;
}

class Compilation {
 public:
  Compilation(const Options& options, const fs::path& source) : options_(options), source_(source) {}

  void run(const fs::path& output) {
    const Arguments& flags = options_.flang_flags;
    if (suffix_of(source_) != ".cuf" && !options_.has_cuda_everywhere && options_.goal != cc::Goal::Ptx)
      return execute(front_end() +
                     Arguments{"-emit-obj", options_.optimisation, "-vectorize-loops", "-mrelocation-model",
                               "pic", "-pic-level", "2", path_argument(source_), "-o",
                               path_argument(output)} +
                     flags);
    lower(flags);
    const std::string ptx = compile_device_side();
    if (options_.goal == cc::Goal::Ptx) {
      if (ptx.empty()) fail(ErrorKind::InvalidInput, "{} has no device code", source_.string());
      return write_file(output, ptx);
    }
    Arguments command = {helper(), "host", file("whole.ll"), file("host.bc")};
    if (!ptx.empty()) {
      cc::Options identity;
      identity.language_flags = flags + Arguments{options_.output};
      const std::string id = cc::module_id(identity, source_);
      write_file(file("marked.ptx"), cc::mark_relocatable(ptx, id));
      command += {file("marked.ptx"), id};
    }
    execute(command);
    execute({llvm_tool("clang"), options_.optimisation, "-w", "-fPIC", "-c", file("host.bc"), "-o",
             path_argument(output)});
  }

 private:
  std::string file(const char* name) const { return scratch_.path() / name; }

  // MLIR's way of giving a place becomes a compiler's. A backtrace or a dump would hide the message.
  void execute(const Arguments& command) const {
    if (options_.verbose) {
      for (const std::string& argument : command)
        fmt::print(stderr, "{}{}", cc::quote(argument), &argument == &command.back() ? '\n' : ' ');
    }
    const MemoryFile log("diagnostics");
    const ProcessStatus status = run_process(command, {.error = log.descriptor()});
    std::string text = log.read();
    text.resize(
        std::min({text.find("PLEASE submit a bug report"), text.find("module attributes {"), text.size()}));
    static const std::regex kPlace(
        R"re((?:error: )?loc\("([^"]*)":(\d+):\d+\): (?:error: )?(?:\S+\.(?:cpp|h):\d+: )?)re");
    text = std::regex_replace(text, kPlace, "$1:$2: error: ");
    for (const auto& [pattern, meaning] : kObscureErrors)
      text = std::regex_replace(text, std::regex(pattern), meaning);
    fmt::print(stderr, "{}", text);
    if (status.signal != 0 && text.find("error") == std::string::npos)
      fail(ErrorKind::Internal, "a tool crashed on {}; -v shows which", source_.string());
    if (status.exit_code != 0) throw ToolFailed();
  }

  // Always optimised, since array expressions would otherwise call a runtime that the device lacks.
  void lower(const Arguments& flags) const {
    const bool is_fixed = suffix_of(source_) == ".f" || suffix_of(source_) == ".for";
    execute(
        front_end() +
        Arguments{"-emit-fir", "-O2", "-D_CUDA", "-D__ANYWARP__", is_fixed ? "-ffixed-form" : "-ffree-form"} +
        flags +
        Arguments{"-mmlir", "--mlir-print-op-generic", "-mmlir", "--mlir-print-debuginfo", "-mmlir",
                  "--mlir-print-local-scope", "-x", "cuda", path_argument(source_), "-o",
                  file("source.fir")});
    execute({helper(), "prepare", file("source.fir"), file("prepared.fir")});
    execute({llvm_tool("fir-opt"), "--cuf-allocation-convert", "--cuf-convert",
             "--add-debug-info=debug-level=LineTablesOnly is-optimized", "--external-name-interop",
             "--mlir-print-debuginfo", "--mlir-print-op-generic", "--mlir-print-op-on-diagnostic=false",
             file("prepared.fir"), "-o", file("converted.fir")});
    execute({llvm_tool("tco"), file("converted.fir"), "-o", file("whole.ll")});
  }

  // Empty if there is none.
  std::string compile_device_side() const {
    execute({helper(), "device", file("whole.ll"), file("device.bc")});
    if (!fs::exists(file("device.bc"))) return "";
    execute(Arguments{install_prefix() / "libexec/anywarp-nvvm", nvvm::kCompile, file("device.ptx"),
                      nvvm::kModule, file("device.bc"), source_, nvvm::kOptions} +
            options_.device_flags);
    return read_file(file("device.ptx"));
  }

  const Options& options_;
  const fs::path source_;
  const TemporaryDirectory scratch_;
};

}  // namespace

bool is_fortran(const fs::path& file) {
  constexpr std::string_view kSuffixes[] = {".cuf", ".f", ".for", ".f90", ".f95", ".f03", ".f08"};
  return std::ranges::count(kSuffixes, suffix_of(file)) != 0;
}

void compile(const Options& options, const fs::path& source, const fs::path& output) {
  Compilation(options, source).run(output);
}

Arguments runtime_libraries() {
  if (!fs::exists(helper()))
    fail(ErrorKind::Unsupported,
         "this anywarp was built without flang; install flang-22 and libmlir-22-dev, and build it again");
  if (!fs::exists(llvm_tool("flang")))
    fail(ErrorKind::System, "CUDA Fortran needs {}; install flang-22", llvm_tool("flang").string());
  // clang looks where flang's runtime is. The allocators register themselves, so something must ask for them.
  return {"-L" + own_folder().string(), "-Xlinker",           "--undefined=_FortranACUFInit,--as-needed",
          "-lanywarp_fortran",          "-lflang_rt.runtime", "-lcublas"};
}

}  // namespace anywarp::fc
