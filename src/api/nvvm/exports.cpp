// libNVVM runs libexec/anywarp-nvvm, so that LLVM stays out of this process.
#include "api/library/exports.h"

#include <nvvm.h>

#include <algorithm>

#include "api/library/handles.h"
#include "contract/nvvm_helper.h"
#include "support/files.h"
#include "support/prefix.h"
#include "support/process.h"

namespace anywarp::nvvm {
namespace {

using namespace library;

struct Module {
  std::string name;
  std::string contents;
  bool is_lazy;
};

struct Program {
  static constexpr const char* kNoun = "program";
  static constexpr nvvmResult kBadHandle = NVVM_ERROR_INVALID_PROGRAM;

  std::vector<Module> modules;
  std::string ptx;
  std::string log;
};
using Handle = library::Handle<nvvmProgram, Program>;

void get_version(int* major, int* minor) {
  required(major) = 2;
  required(minor) = 0;
}

void get_ir_version(int* major, int* minor, int* debug_major, int* debug_minor) {
  get_version(major, minor);
  required(debug_major) = 3;
  required(debug_minor) = 2;
}

void destroy(nvvmProgram* program) {
  Handle::destroy(program != nullptr ? *program : nullptr);
  *program = nullptr;
}

template <bool kIsLazy>
void add_module(const Handle& program, const char* module, size_t bytes, const char* name) {
  program->modules.push_back({name != nullptr && *name != '\0' ? name : "<unnamed>",
                              {&required(module, "the module"), bytes},
                              kIsLazy});
}

// The log says why it failed, so no message does: Numba tries options to learn which exist.
std::string run_helper(Program& program, const char* action, int option_count, const char** options) {
  check_at_least(option_count, 0, "the count of options");
  if (program.modules.empty()) refuse(NVVM_ERROR_NO_MODULE_IN_PROGRAM, "the program has no module");
  const TemporaryDirectory scratch;
  const std::filesystem::path output = scratch.path() / "output";
  std::vector<std::string> command = {install_prefix() / "libexec/anywarp-nvvm", action, output};
  for (const Module& module : program.modules) {
    const std::filesystem::path path = scratch.path() / std::to_string(command.size());
    write_file(path, module.contents);
    command.insert(command.end(), {module.is_lazy ? kLazyModule : kModule, path, module.name});
  }
  command.emplace_back(kOptions);
  for (const char* option : api::list_of(options, option_count, "the list of options"))
    command.emplace_back(&required(option, "an option"));

  const MemoryFile log("log");
  const ProcessStatus status = run_process(command, {.output = log.descriptor(), .error = log.descriptor()});
  program.log = log.read();
  if (std::filesystem::exists(output)) return read_file(output);
  if (status.exit_code == kBadOption) refuse(NVVM_ERROR_INVALID_OPTION, "");
  refuse(status.exit_code == kBadModule && action == kVerify ? NVVM_ERROR_INVALID_IR : NVVM_ERROR_COMPILATION,
         "");
}

void verify(const Handle& program, int option_count, const char** options) {
  run_helper(*program, kVerify, option_count, options);
}

void compile(const Handle& program, int option_count, const char** options) {
  program->ptx.clear();
  program->ptx = run_helper(*program, kCompile, option_count, options);
}

template <auto kText>
void get_size(const Handle& program, size_t* size) {
  required(size) = ((*program).*kText).size() + 1;
}

template <auto kText>
void get_text(const Handle& program, char* buffer) {
  *std::ranges::copy((*program).*kText, &required(buffer)).out = '\0';
}

}  // namespace

constexpr StatusText kStatusTexts[] = {
    ANYWARP_STATUS(NVVM_SUCCESS, "success"),
    ANYWARP_STATUS(NVVM_ERROR_OUT_OF_MEMORY, "out of memory"),
    ANYWARP_STATUS(NVVM_ERROR_INVALID_INPUT, "an argument is invalid"),
    ANYWARP_STATUS(NVVM_ERROR_INVALID_PROGRAM, "there is no such program"),
    ANYWARP_STATUS(NVVM_ERROR_INVALID_IR, "a module is invalid"),
    ANYWARP_STATUS(NVVM_ERROR_INVALID_OPTION, "an option is invalid"),
    ANYWARP_STATUS(NVVM_ERROR_NO_MODULE_IN_PROGRAM, "the program has no module"),
    ANYWARP_STATUS(NVVM_ERROR_COMPILATION, "compiling failed"),
};
constexpr StatusTable kStatuses = {.texts = kStatusTexts,
                                   .invalid_value = NVVM_ERROR_INVALID_INPUT,
                                   .unsupported = NVVM_ERROR_COMPILATION,
                                   .no_memory = NVVM_ERROR_OUT_OF_MEMORY,
                                   .no_device = NVVM_ERROR_COMPILATION,
                                   .internal_error = NVVM_ERROR_COMPILATION,
                                   .other_failure = NVVM_ERROR_COMPILATION};
using Library = Statuses<nvvmResult, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#include "api/nvvm/nvvm_api.def"

ANYWARP_EXPORT const char* name_status(nvvmResult result) asm("nvvmGetErrorString");
const char* name_status(nvvmResult result) { return Library::text_of(result).name; }

}  // namespace anywarp::nvvm
