#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include <algorithm>
#include <array>
#include <memory>

#include "nvrtc/program.h"
#include "tools/cc/command_lines.h"

namespace {

using anywarp::nvrtc::Program;

constexpr std::array kArchitectures = {70, 75, 80};

constexpr std::array kErrorNames = {"NVRTC_SUCCESS",
                                    "NVRTC_ERROR_OUT_OF_MEMORY",
                                    "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                    "NVRTC_ERROR_INVALID_INPUT",
                                    "NVRTC_ERROR_INVALID_PROGRAM",
                                    "NVRTC_ERROR_INVALID_OPTION",
                                    "NVRTC_ERROR_COMPILATION",
                                    "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                    "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                    "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                    "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                    "NVRTC_ERROR_INTERNAL_ERROR"};

template <typename Action>
nvrtcResult with_program(nvrtcProgram handle, bool arguments_valid, Action action) {
  if (handle == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!arguments_valid) return NVRTC_ERROR_INVALID_INPUT;
  try {
    return action(*reinterpret_cast<Program*>(handle));
  } catch (const std::bad_alloc&) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  }
}

bool is_list(int count, const char* const* texts) {
  return count == 0 || (count > 0 && texts != nullptr && std::count(texts, texts + count, nullptr) == 0);
}

nvrtcResult get_size(nvrtcProgram handle, std::string Program::* text, size_t* size) {
  return with_program(handle, size != nullptr, [&](const Program& program) {
    *size = (program.*text).size() + 1;
    return NVRTC_SUCCESS;
  });
}

nvrtcResult get_text(nvrtcProgram handle, std::string Program::* text, char* buffer) {
  return with_program(handle, buffer != nullptr, [&](const Program& program) {
    std::copy_n((program.*text).c_str(), (program.*text).size() + 1, buffer);
    return NVRTC_SUCCESS;
  });
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  return static_cast<size_t>(result) < kErrorNames.size() ? kErrorNames[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  if (major == nullptr || minor == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *major = anywarp::cc::kCudaMajorVersion;
  *minor = anywarp::cc::kCudaMinorVersion;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (count == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *count = kArchitectures.size();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int* architectures) {
  if (architectures == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(kArchitectures, architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int header_count,
                               const char* const* headers, const char* const* header_names) try {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || !is_list(header_count, headers) || !is_list(header_count, header_names))
    return NVRTC_ERROR_INVALID_INPUT;
  auto created = std::make_unique<Program>();
  created->name = name != nullptr && *name != '\0' ? name : "default_program";
  created->source = source;
  for (int i = 0; i < header_count; ++i) created->headers.emplace(header_names[i], headers[i]);
  *program = reinterpret_cast<nvrtcProgram>(created.release());
  return NVRTC_SUCCESS;
} catch (const std::bad_alloc&) {
  return NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete reinterpret_cast<Program*>(*program);
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  return with_program(program, expression != nullptr, [&](Program& self) {
    if (self.compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    self.lowered_names.emplace(expression, "");
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char* const* options) {
  return with_program(program, is_list(option_count, options),
                      [&](Program& self) { return compile(self, {options, options + option_count}); });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  return with_program(program, expression != nullptr && name != nullptr, [&](const Program& self) {
    if (!self.compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const auto found = self.lowered_names.find(expression);
    if (found == self.lowered_names.end()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *name = found->second.c_str();
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return get_size(program, &Program::log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return get_text(program, &Program::log, log);
}
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) {
  return get_size(program, &Program::ptx, size);
}
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) { return get_text(program, &Program::ptx, ptx); }
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return nvrtcGetPTXSize(program, size); }
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) { return nvrtcGetPTX(program, cubin); }
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* size) { return nvrtcGetPTXSize(program, size); }
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* code) { return nvrtcGetPTX(program, code); }
