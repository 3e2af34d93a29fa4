#include "compiler/lower/lower_kernel.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/lower/find_routines.h"
#include "compiler/lower/lower_function.h"
#include "compiler/lower/source_description.h"
#include "compiler/lower/source_map.h"

namespace anywarp {
namespace {

using lower::Program;
using lower::Routine;

void declare(Routine& routine, llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  const bool is_kernel = routine.source.is_kernel;
  const std::vector<llvm::Type*> pointers(is_kernel ? 0 : routine.body.formals.size(),
                                          llvm::PointerType::get(context, ir::Local));
  llvm::Type* result =
      routine.may_exit && !is_kernel ? llvm::Type::getInt1Ty(context) : llvm::Type::getVoidTy(context);
  // The suffix keeps a function called, say, memcpy from being taken for the C library's.
  routine.function = llvm::Function::Create(
      llvm::FunctionType::get(result, pointers, false),
      is_kernel ? llvm::GlobalValue::ExternalLinkage : llvm::GlobalValue::InternalLinkage,
      llvm::Twine(routine.source.name) + (is_kernel ? ".entry" : ".func"), module);
  routine.function->setDoesNotThrow();
  routine.function->setConvergent();
  // An access through a null pointer must fault, not vanish.
  routine.function->addFnAttr(llvm::Attribute::NullPointerIsValid);
}

// Only a module for debugging describes its variables, and only Checks can follow their addresses through
// memory.
Instrumentation suited_to(const ptx::Module& source, Instrumentation wanted) {
  if (wanted == Instrumentation::Bounds && source.is_for_debugging) return Instrumentation::Checks;
  return wanted == Instrumentation::Debugger && !source.is_for_debugging ? Instrumentation::None : wanted;
}

void lower_program(const ptx::Module& source, const ptx::Function& kernel, llvm::Module& module,
                   probes::Table* probes) {
  Program program{source, module, {}, {}, {}};
  if (probes != nullptr) probes->instrumentation = suited_to(source, probes->instrumentation);
  if (probes != nullptr && probes->instrumentation != Instrumentation::None) program.probes = probes;
  const bool is_for_debugger =
      program.probes != nullptr && probes->instrumentation == Instrumentation::Debugger;
  find_routines(program, kernel);
  for (Routine& routine : program.routines) declare(routine, module);

  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder debug_info(module);
  debug_info.createCompileUnit(
      llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus),
      debug_info.createFile(lower::kPtxFileName, ""), "anywarp", !is_for_debugger, "", 0, "",
      is_for_debugger ? llvm::DICompileUnit::FullDebug : llvm::DICompileUnit::LineTablesOnly);
  lower::SourceDescription description(source, debug_info);
  if (program.probes != nullptr && source.is_for_debugging) program.description = &description;
  for (Routine& routine : program.routines) lower_function(program, routine, debug_info);
  debug_info.finalize();
}

}  // namespace

std::unique_ptr<llvm::Module> lower_kernel(llvm::LLVMContext& context, std::string_view ptx,
                                           std::string_view kernel, probes::Table* probes) {
  const ptx::Module source = ptx::parse_module(ptx);
  const ptx::Function* entry = source.find_function(kernel);
  if (entry == nullptr || !entry->is_kernel || !entry->body) {
    fail(ErrorKind::InvalidInput, "the module has no kernel '{}'", kernel);
  }
  auto module = std::make_unique<llvm::Module>(kernel, context);
  module->setDataLayout(ir::kDataLayout);
  module->addModuleFlag(llvm::Module::Warning, ir::kParameterBytesFlag, entry->parameter_bytes);
  lower_program(source, *entry, *module, probes);
  return module;
}

}  // namespace anywarp
