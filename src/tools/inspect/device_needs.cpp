#include "tools/inspect/device_needs.h"

#include "compiler/ptx/body.h"

namespace anywarp::inspect {
namespace {

constexpr const char* kProbeKernel = "anywarp_probe";

struct ParameterText {
  std::string formals;
  std::string declarations;
  std::string names;
};

ParameterText text_of(const std::vector<ptx::Variable>& parameters, char letter) {
  ParameterText text;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const char* comma = i > 0 ? ", " : "";
    const std::string declaration =
        fmt::format(".param .align {} .b8 {}{}[{}]", parameters[i].alignment, letter, i, parameters[i].size);
    text.formals += comma + declaration;
    text.declarations += declaration + ";\n";
    text.names += fmt::format("{}{}{}", comma, letter, i);
  }
  return text;
}

// Only the compiler knows which functions the device supplies, so it is given a kernel that calls one.
std::string module_that_calls(const ptx::Function& function) {
  const ParameterText results = text_of(function.results, 'r');
  const ParameterText arguments = text_of(function.parameters, 'a');
  const bool returns = !function.results.empty();
  return fmt::format(
      ".version 8.0\n.target sm_80\n.address_size 64\n.extern .func {0} {1}({2});\n"
      ".entry {3}() {{\n{4}call {5} {1}, ({6});\n}}\n",
      returns ? "(" + results.formals + ")" : "", function.name, arguments.formals, kProbeKernel,
      results.declarations + arguments.declarations, returns ? "(" + results.names + ")," : "",
      arguments.names);
}

// The compiler reports why a body does not parse.
ptx::Body body_or_nothing(const ptx::Module& module, const ptx::Function& function) {
  try {
    return ptx::parse_body(module, function);
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

const NeedsFinder::Summary& NeedsFinder::summary_of(const ptx::Function& function) {
  const auto [entry, is_new] = summaries_.try_emplace(&function);
  Summary& summary = entry->second;
  if (!is_new) return summary;
  if (!function.body) {
    if (is_unsupported_(module_that_calls(function), kProbeKernel))
      summary.missing.functions.emplace(function.name);
    return summary;
  }
  const ptx::Body body = body_or_nothing(module_, function);
  for (const ptx::Instruction& instruction : body.instructions) {
    if (instruction.form->kind == ptx::FormKind::Unsupported) {
      summary.missing.instructions.emplace(instruction.spelling);
    } else if (instruction.form->opcode == "call" &&
               instruction.operands[ptx::kCallTarget].function != nullptr) {
      summary.callees.insert(instruction.operands[ptx::kCallTarget].function);
    }
  }
  return summary;
}

DeviceNeeds NeedsFinder::missing_for(const ptx::Function& kernel) {
  DeviceNeeds missing;
  std::set<const ptx::Function*> seen = {&kernel};
  for (std::vector<const ptx::Function*> pending = {&kernel}; !pending.empty();) {
    const Summary& summary = summary_of(*pending.back());
    pending.pop_back();
    missing.instructions.insert(summary.missing.instructions.begin(), summary.missing.instructions.end());
    missing.functions.insert(summary.missing.functions.begin(), summary.missing.functions.end());
    for (const ptx::Function* callee : summary.callees) {
      if (seen.insert(callee).second) pending.push_back(callee);
    }
  }
  return missing;
}

}  // namespace anywarp::inspect
