#include "tools/fc/options.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "support/error.h"
#include "tools/cc/command_lines.h"

namespace anywarp::fc {
namespace {

Arguments split_at_commas(const std::string& list) {
  Arguments words;
  std::istringstream text(list);
  for (std::string word; std::getline(text, word, ',');) words.push_back(word);
  return words;
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return word.starts_with(start); });
}

void read_device_options(const std::string& list, Options& options) {
  for (const std::string& word : split_at_commas(list)) {
    if (word == "nofma") {
      options.device_flags += {"-fma=0"};
    } else if (word == "flushz" || word == "fastmath") {
      options.device_flags +=
          word == "flushz" ? Arguments{"-ftz=1"} : Arguments{"-ftz=1", "-prec-div=0", "-prec-sqrt=0"};
    } else if (!starts_with_any(word, {"cc", "sm_", "cuda", "maxregcount", "loadcache", "ptxinfo", "lineinfo",
                                       "nolineinfo", "debug", "nodebug", "rdc", "nordc", "fma", "noflushz",
                                       "unroll", "mem:separate"})) {
      fail(ErrorKind::Unsupported, "the GPU option '{}' is not supported", word);
    }
  }
}

// nvfortran's options for which flang has others.
const std::map<std::string, Arguments, std::less<>> kTranslations = {
    {"-Mpreprocess", {"-cpp"}},
    {"-cpp", {"-cpp"}},
    {"-Mfree", {"-ffree-form"}},
    {"-Mfreeform", {"-ffree-form"}},
    {"-Mfixed", {"-ffixed-form"}},
    {"-Mextend", {"-ffixed-line-length=132"}},
    {"-Mdclchk", {"-fimplicit-none"}},
    {"-r8", {"-fdefault-real-8", "-fdefault-double-8"}},
    {"-i8", {"-fdefault-integer-8"}},
    {"-w", {"-w"}},
    {"-g", {}},
    {"-fPIC", {}},
    {"-fpic", {}},
    {"-m64", {}},
    {"-Kieee", {}},
    {"-Mrecursive", {}},
    {"-Mbackslash", {}},
    {"-Mlarge_arrays", {}},
    {"-traceback", {}},
    {"-Wall", {}},
};

const std::map<std::string, cc::Goal, std::less<>> kGoals = {
    {"-c", cc::Goal::Object},  {"-ptx", cc::Goal::Ptx}, {"--help", cc::Goal::Help},
    {"-help", cc::Goal::Help}, {"-h", cc::Goal::Help},  {"--version", cc::Goal::Version},
    {"-V", cc::Goal::Version}};

}  // namespace

const char* const kHelpText = R"(Compiles and links CUDA Fortran, with nvfortran's arguments.
Usage: anywarp fc [OPTION...] FILE...

Files may be CUDA Fortran (.cuf, .CUF), Fortran, CUDA C++, C, C++, objects or libraries.

  -o FILE             The output
  -c                  Make an object of each source, and do not link
  -ptx                Write the device code of each source as PTX
  -cuda, -Mcuda       Read every Fortran file as CUDA Fortran
  -gpu=WORD,...       fastmath, flushz or nofma; architectures and tuning are accepted and ignored
  -cudalib=NAME,...   Link those CUDA libraries; cuBLAS is linked whenever it is used
  -O0 ... -O3, -fast  The optimisation of host code; the default is -O2
  -I, -D, -U, -L, -l  As for any compiler
  -module DIR, -J     Where modules are written, and looked for
  -Mpreprocess, -Mfree, -Mfixed, -Mextend, -Mdclchk, -r8, -i8
                      As for nvfortran
  -fOPTION            Goes to flang
  -shared, -Wl,...    Go to the linker
  -v                  Print each command
)";

Options parse_options(const Arguments& command_line) {
  Options options;
  for (auto next = command_line.begin(); next != command_line.end();) {
    const std::string& word = *next++;
    const auto value_after = [&](size_t length) {
      if (word.size() == length && next == command_line.end())
        fail(ErrorKind::InvalidInput, "{} needs a value", word);
      return word.size() > length ? word.substr(length) : *next++;
    };
    const std::string list = word.substr(std::min(word.find('='), word.size() - 1) + 1);
    if (!word.starts_with('-')) {
      if (!std::filesystem::is_regular_file(word))
        fail(ErrorKind::InvalidInput, "there is no file '{}'", word);
      options.inputs.push_back(word);
    } else if (kGoals.contains(word)) {
      options.goal = kGoals.at(word);
    } else if (kTranslations.contains(word)) {
      options.flang_flags += kTranslations.at(word);
    } else if (word == "-module" || word.starts_with("-J")) {
      options.flang_flags += {"-module-dir", value_after(word == "-module" ? word.size() : 2)};
    } else if (word.starts_with("-o")) {
      options.output = value_after(2);
    } else if (starts_with_any(word, {"-cudalib", "-Mcudalib"})) {
      for (const std::string& library : split_at_commas(list)) options.cc_flags += {"-l" + library};
    } else if (word == "-cuda" || starts_with_any(word, {"-Mcuda", "-gpu="})) {
      options.has_cuda_everywhere |= !word.starts_with("-gpu");
      read_device_options(list, options);
    } else if (word == "-fast" || word.starts_with("-O")) {
      options.optimisation = word == "-O0" || word == "-O1" || word == "-O3" ? word : "-O2";
    } else if (starts_with_any(word, {"-I", "-D", "-U", "-L", "-l"})) {
      const Arguments pair = {word.substr(0, 2), value_after(2)};
      if (word[1] != 'L' && word[1] != 'l') options.flang_flags += pair;
      options.cc_flags += pair;
    } else if (word == "-shared" || word == "-v") {
      options.verbose |= word == "-v";
      options.cc_flags += {word};
    } else if (word.starts_with("-Wl,")) {
      options.cc_flags += {"-Xlinker", word.substr(4)};
    } else if (starts_with_any(word, {"-mp", "-acc", "-stdpar", "-fopenmp", "-fopenacc"})) {
      fail(ErrorKind::Unsupported, "{} is not supported", word);
    } else if (word.starts_with("-f")) {
      options.flang_flags += {word};
    } else if (!starts_with_any(word, {"-Minfo", "-Minform", "-tp="})) {
      fail(ErrorKind::InvalidInput, "there is no option '{}'; `anywarp fc --help` lists them", word);
    }
  }
  if (cc::only_informs(options.goal)) return options;
  if (options.inputs.empty()) fail(ErrorKind::InvalidInput, "there are no input files");
  if (options.goal != cc::Goal::Program && options.inputs.size() > 1 && !options.output.empty())
    fail(ErrorKind::InvalidInput, "-o names one file, but each of the {} inputs has its own output",
         options.inputs.size());
  return options;
}

}  // namespace anywarp::fc
