#include "compiler/ptx/module_interface.h"

#include "compiler/ptx/body.h"
#include "compiler/ptx/stubs.h"
#include "contract/device_runtime.h"

namespace anywarp::ptx {
namespace {

constexpr uint32_t kDeviceTarget = 80;

KernelSignature signature_of(const Module& module, const Function& kernel) {
  KernelSignature signature{std::string(kernel.name), {},
                            kernel.parameter_bytes,   kernel.max_threads,
                            kernel.required_block,    kernel.address};
  for (const Variable& parameter : kernel.parameters) {
    signature.parameters.push_back({parameter.offset, static_cast<uint32_t>(parameter.size)});
  }
  signature.is_stub = module.target_sm > kDeviceTarget && is_stub(kernel);
  return signature;
}

VariableImage take_image(const Module& module, Variable& variable) {
  for (Relocation& relocation : variable.relocations)
    relocation.symbol = symbol_of(*module.find_variable(relocation.symbol));
  return {.name = symbol_of(variable),
          .is_constant = variable.space == Space::Constant,
          .is_managed = variable.is_managed,
          .size = variable.size,
          .alignment = variable.alignment,
          .initial_bytes = std::move(variable.initial_bytes),
          .relocations = std::move(variable.relocations)};
}

}  // namespace

ModuleInterface read_module_interface(std::string_view text) {
  Module module = parse_module(text);
  ModuleInterface interface{module.isa_version, module.target_sm, {}, {}};
  for (const Function& function : module.functions) {
    if (function.is_kernel && function.body) interface.kernels.push_back(signature_of(module, function));
    if (!function.body && device_runtime::find_function(function.name)) interface.calls_runtime = true;
  }
  for (Variable& variable : module.variables) {
    if (variable.is_extern || variable.space == Space::Shared) continue;
    interface.variables.push_back(take_image(module, variable));
  }
  return interface;
}

void check_module(std::string_view text) {
  for_each_supported_body(parse_module(text), [](const Body& /*body*/) {});
}

}  // namespace anywarp::ptx
