#include "fortran/lowering/marked_module.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "fortran/lowering/steps.h"
#include "support/error.h"
#include "support/files.h"

namespace anywarp::fortran {
namespace {

using namespace llvm;

uint64_t number_at(CallInst& call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

uint64_t bytes_at(CallInst& call, unsigned index) {
  return index < call.arg_size() ? cast<AllocaInst>(call.getArgOperand(index))
                                       ->getAllocationSize(call.getDataLayout())
                                       ->getFixedValue()
                                 : 0;
}

// flang would keep them in managed memory, for kernels to read. Ours get copies.
void keep_descriptors_on_stack(Module& module) {
  constexpr unsigned kMostWords = 64;
  for (CallInst* call : calls_to(module, "_FortranACUFAllocDescriptor")) {
    call->replaceAllUsesWith(
        allocate_at_start(*call->getFunction(), ArrayType::get(call->getType(), kMostWords)));
    call->eraseFromParent();
  }
  for (CallInst* call : calls_to(module, "_FortranACUFFreeDescriptor")) call->eraseFromParent();
}

// An argument can change during a barrier or a wait for the device, although that call is not given it.
void forget_that_arguments_are_unshared(Function& function) {
  const auto may_wait = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return instruction.isAtomic() || (call != nullptr && !call->onlyAccessesArgMemory());
  };
  if (none_of(function, [&](const BasicBlock& block) { return any_of(block, may_wait); })) return;
  for (Argument& argument : function.args()) {
    argument.removeAttr(Attribute::NoAlias);
    argument.removeAttr(Attribute::Captures);
  }
}

}  // namespace

MarkedModule::MarkedModule(const std::string& ir_file) : module(read_module(ir_file, context)) {
  keep_descriptors_on_stack(*module);
  for_each(*module, forget_that_arguments_are_unshared);
  read_marks();
}

void MarkedModule::read_marks() {
  const auto take = [&](const char* mark, function_ref<void(CallInst&)> read) {
    for (CallInst* call : calls_to(*module, mark)) {
      read(*call);
      call->eraseFromParent();
    }
  };
  take(mark::kKernel,
       [&](CallInst& call) { kernels.push_back({call.getFunction(), number_at(call, 0) != 0}); });
  take(mark::kDeviceProcedure,
       [&](CallInst& call) { procedures.push_back({call.getFunction(), number_at(call, 0) != 0}); });
  take(mark::kVariable, [&](CallInst& call) {
    variables.push_back(
        {cast<GlobalVariable>(call.getArgOperand(0)), static_cast<Storage>(number_at(call, 1))});
  });
  for (const char* mark : {mark::kCopied, mark::kCopiedDescriptor, mark::kCopiedSection}) {
    take(mark, [&](CallInst& call) {
      Kernel& kernel =
          *find_if(kernels, [&](const Kernel& other) { return other.function == call.getFunction(); });
      // The host's calling convention may have passed it by value already.
      if (auto* parameter = dyn_cast<Argument>(call.getArgOperand(0)))
        kernel.copied.push_back({parameter, bytes_at(call, 1), bytes_at(call, 2)});
    });
  }
  if (Function* list = module->getFunction(mark::kVariableList)) list->eraseFromParent();
}

void MarkedModule::write(const std::string& path) const {
  std::string bytes;
  raw_string_ostream stream(bytes);
  WriteBitcodeToFile(*module, stream);
  write_file(path, bytes);
}

std::unique_ptr<Module> read_module(const std::string& path, LLVMContext& context) {
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseIRFile(path, diagnostic, context);
  if (!module) fail(ErrorKind::Internal, "cannot read {}: {}", path, diagnostic.getMessage().str());
  return module;
}

std::vector<CallInst*> calls_to(Module& module, StringRef function) {
  std::vector<CallInst*> calls;
  if (Function* callee = module.getFunction(function)) {
    for (User* user : callee->users()) calls.push_back(cast<CallInst>(user));
  }
  return calls;
}

AllocaInst* allocate_at_start(Function& function, Type* type) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin()).CreateAlloca(type);
}

void replace_in_code(GlobalVariable& variable, function_ref<Value*(IRBuilder<>&)> replacement) {
  convertUsersOfConstantsToInstructions({&variable});
  for (Use* use : to_vector(make_pointer_range(variable.uses()))) {
    auto* user = dyn_cast<Instruction>(use->getUser());
    if (user == nullptr) continue;
    auto* phi = dyn_cast<PHINode>(user);
    IRBuilder<> builder(phi != nullptr ? phi->getIncomingBlock(*use)->getTerminator() : user);
    use->set(replacement(builder));
  }
}

void refuse(const Instruction& instruction, const std::string& message) {
  if (const DILocation* place = instruction.getDebugLoc())
    fail(ErrorKind::Unsupported, "{}:{}: {}", place->getFilename().str(), place->getLine(), message);
  fail(ErrorKind::Unsupported, "in {}: {}", instruction.getFunction()->getName().str(), message);
}

}  // namespace anywarp::fortran
