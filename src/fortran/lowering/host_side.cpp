#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "fortran/lowering/marked_module.h"
#include "fortran/lowering/steps.h"
#include "tools/cc/relocatable.h"

namespace anywarp::fortran {
namespace {

using namespace llvm;

CallInst* call(IRBuilder<>& builder, const Twine& name, ArrayRef<Value*> arguments, Type* result = nullptr) {
  const auto types = to_vector(map_range(arguments, [](Value* argument) { return argument->getType(); }));
  FunctionType* type = FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false);
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name.str(), type),
                            arguments);
}

BasicBlock* start_afresh(Function& function) {
  function.dropAllReferences();
  return BasicBlock::Create(function.getContext(), "", &function);
}

void make_stub(const MarkedModule::Kernel& kernel) {
  Function& stub = *kernel.function;
  IRBuilder<> builder(start_afresh(stub));
  Value* addresses = builder.CreateAlloca(builder.getPtrTy(), builder.getInt32(stub.arg_size()));
  for (Argument& argument : stub.args()) {
    const auto copied =
        find_if(kernel.copied, [&](const auto& other) { return other.parameter == &argument; });
    Value* address = &argument;
    if (copied == kernel.copied.end() && !argument.hasByValAttr())
      builder.CreateStore(&argument, address = builder.CreateAlloca(argument.getType()));
    if (copied != kernel.copied.end() && copied->element_bytes != 0)
      call(builder, "_anywarp_check_section", {&argument, builder.CreateGlobalString(stub.getName())});
    builder.CreateStore(address,
                        builder.CreateConstGEP1_32(builder.getPtrTy(), addresses, argument.getArgNo()));
  }
  call(builder, "_anywarp_launch", {&stub, addresses, builder.getInt32(kernel.is_cooperative ? 1 : 0)});
  builder.CreateRetVoid();
  if (!stub.getName().starts_with("_Q")) GlobalAlias::create(kStubPrefix + stub.getName(), &stub);
}

// The host's variable only stands for the device's, which differs between devices unless it is managed.
void redirect(const MarkedModule::Variable& marked) {
  if (marked.storage == Storage::Descriptor) return;
  replace_in_code(*marked.variable, [&](IRBuilder<>& builder) {
    CallInst* address = call(builder, "_anywarp_variable_address", marked.variable, builder.getPtrTy());
    address->setMemoryEffects(marked.storage == Storage::Managed
                                  ? MemoryEffects::none()
                                  : MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
    address->setDoesNotThrow();
    address->addFnAttr(Attribute::WillReturn);
    return address;
  });
}

// As tools/cc/relocatable.h has it.
void add_registration(MarkedModule& marked, const std::string& ptx, const std::string& id) {
  Module& module = *marked.module;
  IRBuilder<> builder(marked.context);
  const auto start_function = [&](ArrayRef<Type*> parameters) {
    Function* function = Function::Create(FunctionType::get(builder.getVoidTy(), parameters, false),
                                          GlobalValue::InternalLinkage, "_anywarp_register", module);
    builder.SetInsertPoint(start_afresh(*function));
    return function;
  };
  Function* register_symbols = start_function(builder.getPtrTy());
  Value* handle = register_symbols->getArg(0);
  for (const MarkedModule::Kernel& kernel : marked.kernels) {
    Value* name = builder.CreateGlobalString(kernel.function->getName());
    call(builder, "__cudaRegisterFunction", {handle, kernel.function, name, name});
  }
  for (const auto& [variable, storage] : marked.variables) {
    if (variable->isDeclaration()) continue;
    call(builder, "_anywarp_register_variable",
         {handle, variable, builder.CreateGlobalString(variable->getName()),
          builder.getInt32(static_cast<int>(storage)),
          builder.getInt64(module.getDataLayout().getTypeAllocSize(variable->getValueType()))});
  }
  builder.CreateRetVoid();

  constexpr int kBeforeThePrograms = 200;
  appendToGlobalCtors(module, start_function({}), kBeforeThePrograms);
  call(builder, Twine(cc::kRegisterLinkedModule) + id, register_symbols);
  appendToCompilerUsed(module, builder.CreateGlobalString(ptx, "ptx"));
  builder.CreateRetVoid();
}

}  // namespace

void make_host_side(const std::string& ir_file, const std::string& ptx, const std::string& id,
                    const std::string& output) {
  MarkedModule marked(ir_file);
  for_each(marked.kernels, make_stub);
  for (const auto& [function, is_for_host_too] : marked.procedures) {
    if (!is_for_host_too)
      IRBuilder<>(start_afresh(*function)).CreateUnreachable();  // Types may name it still.
  }
  for_each(marked.variables, redirect);
  if (!ptx.empty()) add_registration(marked, ptx, id);
  marked.write(output);
}

}  // namespace anywarp::fortran
