#include "tools/cc/option_table.h"

#include <algorithm>
#include <initializer_list>

#include "support/error.h"
#include "tools/cc/architecture.h"

namespace anywarp::cc {
namespace {

using Item = const std::string&;

// Returns the item's position among the choices.
size_t choose(Item item, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, item);
  if (found != choices.end()) return found - choices.begin();
  std::string names;
  for (const std::string_view choice : choices)
    names += fmt::format("{}{}", names.empty() ? "" : ", ", choice);
  fail(ErrorKind::InvalidInput, "'{}' is not one of {}", item, names);
}

bool truth(Item item) { return choose(item, {"false", "true"}) == 1; }

template <size_t N>
struct Text {
  constexpr Text(const char (&literal)[N]) { std::copy_n(literal, N, characters); }
  char characters[N];
};

template <Goal kGoal>
void set_goal(Options& options, Item) {
  if (only_informs(options.goal)) return;
  if (!only_informs(kGoal) && options.goal != Goal::Program && options.goal != kGoal) {
    fail(ErrorKind::InvalidInput, "an earlier option asks for another kind of output");
  }
  options.goal = kGoal;
}

template <bool Options::* kField>
void enable(Options& options, Item) {
  options.*kField = true;
}

template <std::string Options::* kField>
void store(Options& options, Item item) {
  options.*kField = item;
}

template <Arguments Options::* kField, Text kPrefix = "">
void append(Options& options, Item item) {
  (options.*kField).push_back(kPrefix.characters + item);
}

template <Text kFlag>
void language_flag(Options& options, Item item) {
  append<&Options::language_flags, kFlag>(options, item);
}

template <std::optional<bool> FloatOptions::* kField>
void set_float_mode(Options& options, Item item) {
  options.floats.*kField = truth(item);
}

template <bool kWhileCompiling, bool kSystemHeaders>
void list_dependencies(Options& options, Item item) {
  if (!kWhileCompiling) set_goal<Goal::Dependencies>(options, item);
  options.dependencies.while_compiling = kWhileCompiling;
  options.dependencies.system_headers = kSystemHeaders;
}

void set_language(Options& options, Item item) {
  constexpr Language kLanguages[] = {Language::Cuda, Language::Cxx, Language::C};
  options.forced_language = kLanguages[choose(item, {"cu", "c++", "c"})];
}

void set_standard(Options& options, Item item) {
  // The CUDA headers need C++11.
  options.standard =
      choose(item, {"c++03", "c++11", "c++14", "c++17", "c++20", "c++23"}) == 0 ? "c++11" : item;
}

void set_optimisation(Options& options, Item item) {
  if (item.find_first_not_of("0123456789") != std::string::npos) choose(item, {"0", "1", "2", "3", "s"});
  options.host_flags.push_back("-O" + (item == "s" || (item.size() == 1 && item < "3") ? item : "3"));
}

void pre_include(Options& options, Item item) {
  options.language_flags.insert(options.language_flags.end(), {"-include", item});
}

void add_architecture(Options& options, Item item) {
  options.architectures.push_back(parse_architecture(item));
}

void add_code_specification(Options& options, Item item) {
  options.architectures.push_back(parse_code_specification(item));
}

void compile_relocatable(Options& options, Item item) {
  set_goal<Goal::Object>(options, item);
  options.relocatable_device_code = true;
}

void set_default_stream(Options& options, Item item) {
  if (choose(item, {"legacy", "null", "per-thread"}) != 2) return;
  options.language_flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

void make_warnings_errors(Options& options, Item item) {
  const size_t kind =
      choose(item, {"all-warnings", "reorder", "deprecated-declarations", "cross-execution-space-call",
                    "default-stream-launch", "missing-launch-bounds", "ext-lambda-captures-this"});
  if (kind <= 2) options.host_flags.push_back(kind == 0 ? "-Werror" : "-Werror=" + item);
}

void disable_warnings(Options& options, Item) {
  options.quiet = true;
  options.language_flags.emplace_back("-w");
}

template <Text kReason>
void refuse(Options&, Item) {
  fail(ErrorKind::Unsupported, "{}", kReason.characters);
}

constexpr auto kNoMachineCode = refuse<"anywarp makes no NVIDIA machine code; use -ptx or -fatbin">;

using enum ValueKind;

constexpr OptionRow kOptions[] = {
    {"compile", "c", None, set_goal<Goal::Object>, "Compile each source to an object file"},
    {"ptx", "ptx", None, set_goal<Goal::Ptx>, "Compile each source's device code to PTX"},
    {"fatbin", "fatbin", None, set_goal<Goal::Fatbin>, "The same, in a fatbin container"},
    {"cubin", "cubin", None, set_goal<Goal::Cubin>,
     "The same fatbin, which the driver loads in place of a cubin"},
    {"preprocess", "E", None, set_goal<Goal::Preprocess>, "Preprocess, as the device pass sees the source"},
    {"lib", "lib", None, set_goal<Goal::Archive>, "Make a static library"},
    {"shared", "shared", None, enable<&Options::shared_library>, "Make a shared library"},
    {"link", "link", None, set_goal<Goal::Program>, "Compile and link (the default)"},
    {"run", "run", None, set_goal<Goal::Run>, "Compile, link and run"},
    {"run-args", "run-args", Words, append<&Options::run_arguments>, "Arguments for -run"},
    {"output-file", "o", Single, store<&Options::output>, "The output file"},
    {"output-directory", "odir", Single, store<&Options::output_directory>, "The output's folder"},
    {"x", "x", Single, set_language, "The language of every source: cu, c++ or c"},
    {"std", "std", Single, set_standard, "c++11, c++14, c++17 (the default), c++20 or c++23"},

    {"include-path", "I", Paths, append<&Options::include_directories>, "Search a folder for headers"},
    {"system-include", "isystem", Paths, append<&Options::system_include_directories>,
     "Search a folder for system headers"},
    {"pre-include", "include", Paths, pre_include, "Include a file before the source"},
    {"define-macro", "D", List, language_flag<"-D">, "Define a macro"},
    {"undefine-macro", "U", List, language_flag<"-U">, "Undefine a macro"},
    {"generate-dependencies", "M", None, list_dependencies<false, true>, "Print a Makefile rule"},
    {"generate-nonsystem-dependencies", "MM", None, list_dependencies<false, false>,
     "The same, without system headers"},
    {"generate-dependencies-with-compile", "MD", None, list_dependencies<true, true>,
     "Write the rule while compiling"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", None, list_dependencies<true, false>,
     "The same, without system headers"},
    {"dependency-output", "MF", Single, [](Options& o, Item item) { o.dependencies.file = item; },
     "The rule's file"},
    {"dependency-target-name", "MT", Single, [](Options& o, Item item) { o.dependencies.target = item; },
     "The rule's target"},
    {"generate-dependency-targets", "MP", None, [](Options& o, Item) { o.dependencies.phony_targets = true; },
     "Add an empty rule for each header"},

    {"optimize", "O", Single, set_optimisation, "The optimisation level of host code"},
    {"debug", "g", None, append<&Options::host_flags, "-g">, "Debug information for host code"},
    {"profile", "pg", None, append<&Options::host_flags, "-pg">, "Instrument host code for gprof"},
    {"compiler-options", "Xcompiler", Words, append<&Options::host_flags>, "Options for the host compiler"},
    {"compiler-bindir", "ccbin", Single, store<&Options::host_compiler>, "The compiler of C and C++ files"},
    {"ftemplate-depth", "ftemplate-depth", Single, language_flag<"-ftemplate-depth=">,
     "Limit the nesting of templates"},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Single,
     language_flag<"-ftemplate-backtrace-limit=">, "Limit the notes on a template error"},

    {"gpu-architecture", "arch", Single, add_architecture, "The architecture, such as sm_80 (the default)"},
    {"generate-code", "gencode", Single, add_code_specification, "The same, as arch=compute_80,code=sm_80"},
    {"device-debug", "G", None, enable<&Options::device_debug>, "Unoptimised device code, for a debugger"},
    {"dopt", "dopt", Single, enable<&Options::optimise_device_debug>, "'on' optimises in spite of -G"},
    {"generate-line-info", "lineinfo", None, enable<&Options::line_info>, "Line numbers; the default"},
    {"no-line-info", "no-lineinfo", None, [](Options& o, Item) { o.line_info = false; },
     "Leave out line numbers and source paths"},
    {"freestanding", "freestanding", None, enable<&Options::freestanding>,
     "No standard headers, as under NVRTC; only with -ptx"},
    {"use_fast_math", "use_fast_math", None, [](Options& o, Item) { o.floats.fast_math = true; },
     "Approximate float functions, division and square root; flush denormals"},
    {"ftz", "ftz", Single, set_float_mode<&FloatOptions::flush_denormals>, "true flushes float denormals"},
    {"prec-div", "prec-div", Single, set_float_mode<&FloatOptions::precise_division>,
     "false approximates float division"},
    {"prec-sqrt", "prec-sqrt", Single, set_float_mode<&FloatOptions::precise_square_root>,
     "false approximates the float square root"},
    {"fmad", "fmad", Single, set_float_mode<&FloatOptions::contract>,
     "false keeps multiplies and adds apart"},
    {"default-stream", "default-stream", Single, set_default_stream, "legacy, null or per-thread"},
    {"extended-lambda", "extended-lambda", None, language_flag<"-D__CUDACC_EXTENDED_LAMBDA__">,
     "Define its macro; device lambdas always work"},
    {"expt-extended-lambda", "expt-extended-lambda", None, language_flag<"-D__CUDACC_EXTENDED_LAMBDA__">,
     "The same"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", None,
     language_flag<"-D__CUDACC_RELAXED_CONSTEXPR__">,
     "Define its macro; device code can always call constexpr functions"},
    {"relocatable-device-code", "rdc", Single,
     [](Options& o, Item item) { o.relocatable_device_code = truth(item); },
     "true lets device code use other files' functions and variables"},
    {"device-c", "dc", None, compile_relocatable, "-rdc=true -c"},
    {"device-w", "dw", None, set_goal<Goal::Object>, "-rdc=false -c"},
    {"device-link", "dlink", None, set_goal<Goal::DeviceLink>,
     "Link relocatable device code into an object for another linker"},
    {"no-device-link", "nodlink", None, [](Options& o, Item) { o.link_device_code = false; },
     "Link host code only"},
    {"options-file", "optf", Paths, [](Options&, Item) {},
     "Read more arguments from a file; @FILE does the same"},

    {"library", "l", List, append<&Options::libraries>, "Link a library"},
    {"library-path", "L", Paths, append<&Options::library_directories>, "Search a folder for libraries"},
    {"linker-options", "Xlinker", Words, append<&Options::linker_flags>, "Options for the linker"},
    {"cudart", "cudart", Single,
     [](Options& o, Item item) { o.link_runtime = choose(item, {"none", "shared", "static"}) != 0; },
     "none omits libcudart; shared and static both link the shared library"},
    {"machine", "m", Single, [](Options&, Item item) { choose(item, {"64"}); }, "64"},
    {"m64", "m64", None, nullptr, ""},

    {"disable-warnings", "w", None, disable_warnings, "Print no warnings"},
    {"Werror", "Werror", List, make_warnings_errors, "Make a kind of warning, or all-warnings, an error"},
    {"Wreorder", "Wreorder", None, language_flag<"-Wreorder">, "Warn of reordered member initialisers"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", None,
     language_flag<"-Wno-deprecated-declarations">, "Do not warn of deprecated names"},
    {"verbose", "v", None, enable<&Options::verbose>, "Print each command"},
    {"dryrun", "dryrun", None, enable<&Options::dry_run>, "Print each command, and run none"},
    {"keep", "keep", None, enable<&Options::keep>, "Keep each source's PTX and fatbin"},
    {"save-temps", "save-temps", None, enable<&Options::keep>, "The same"},
    {"keep-dir", "keep-dir", Single, store<&Options::keep_directory>, "The folder for -keep"},
    {"clangd", "clangd", None, set_goal<Goal::ClangdSettings>,
     "Print a .clangd file that reads sources as the other options do"},
    {"version", "V", None, set_goal<Goal::Version>, "Print the version"},
    {"help", "h", None, set_goal<Goal::Help>, "Print this text"},

    {"optix-ir", "optix-ir", None, kNoMachineCode, ""},
    {"ltoir", "ltoir", None, kNoMachineCode, ""},

    // These tune NVIDIA's tools, and change no result.
    {"gpu-code", "code", Single, nullptr, ""},
    {"ptxas-options", "Xptxas", Single, nullptr, ""},
    {"nvlink-options", "Xnvlink", Single, nullptr, ""},
    {"fatbin-options", "Xfatbin", Single, nullptr, ""},
    {"cudafe-options", "Xcudafe", Single, nullptr, ""},
    {"maxrregcount", "maxrregcount", Single, nullptr, ""},
    {"threads", "t", Single, nullptr, ""},
    {"split-compile", "split-compile", Single, nullptr, ""},
    {"Ofast-compile", "Ofc", Single, nullptr, ""},
    {"cudadevrt", "cudadevrt", Single, nullptr, ""},
    {"compress-mode", "compress-mode", Single, nullptr, ""},
    {"no-compress", "no-compress", None, nullptr, ""},
    {"dlink-time-opt", "dlto", None, nullptr, ""},
    {"extra-device-vectorization", "extra-device-vectorization", None, nullptr, ""},
    {"restrict", "restrict", None, nullptr, ""},
    {"resource-usage", "res-usage", None, nullptr, ""},
    {"source-in-ptx", "src-in-ptx", None, nullptr, ""},
    {"optimization-info", "opt-info", Single, nullptr, ""},
    {"objdir-as-tempdir", "objtemp", None, nullptr, ""},
    {"frandom-seed", "frandom-seed", Single, nullptr, ""},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", None, nullptr, ""},
    {"static-global-template-stub", "static-global-template-stub", Single, nullptr, ""},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Single, nullptr, ""},
    {"diag-suppress", "diag-suppress", Single, nullptr, ""},
    {"diag-warn", "diag-warn", Single, nullptr, ""},
    {"diag-error", "diag-error", Single, nullptr, ""},
    {"display-error-number", "err-no", None, nullptr, ""},
    {"no-display-error-number", "no-err-no", None, nullptr, ""},
    {"brief-diagnostics", "brief-diag", Single, nullptr, ""},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", None, nullptr, ""},
    {"Wdefault-stream-launch", "Wdefault-stream-launch", None, nullptr, ""},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds", None, nullptr, ""},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this", None, nullptr, ""},

    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", None,
     enable<&Options::forward_unknown>, "Treat unknown options as -Xcompiler's"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", None,
     enable<&Options::forward_unknown>, "The same"},
    {"forward-unknown-opts", "forward-unknown-opts", None, enable<&Options::forward_unknown>, "The same"},
};

}  // namespace

std::span<const OptionRow> option_table() { return kOptions; }

}  // namespace anywarp::cc
