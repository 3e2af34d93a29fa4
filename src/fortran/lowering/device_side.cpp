#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Linker/Linker.h>

#include <map>
#include <set>

#include "fortran/lowering/marked_module.h"
#include "fortran/lowering/steps.h"
#include "support/prefix.h"

namespace anywarp::fortran {
namespace {

using namespace llvm;

constexpr unsigned kGlobalSpace = 1, kSharedSpace = 3, kConstantSpace = 4;

void drop_unused(Module& module) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMRunPasses(wrap(&module), "function(dce),globaldce", nullptr, options);
  LLVMDisposePassBuilderOptions(options);
}

// Other files may use what this leaves visible. Returns whether there is any.
bool keep_device_code(MarkedModule& marked) {
  std::set<GlobalObject*> visible;
  for (const auto& kernel : marked.kernels) visible.insert(kernel.function);
  for (const auto& procedure : marked.procedures) visible.insert(procedure.function);
  for (const auto& [variable, storage] : marked.variables) {
    if (!variable->isDeclaration()) visible.insert(variable);
  }
  for (GlobalVariable& variable : marked.module->globals()) {
    // Descriptions of types lead to the host's procedures, and only the host's runtime reads them.
    if (variable.getName().contains("XdtX"))
      variable.replaceAllUsesWith(Constant::getNullValue(variable.getType()));
    const bool is_parameter =
        variable.isConstant() && variable.hasExternalLinkage() && variable.getName().contains("EC");
    if (is_parameter && variable.hasInitializer()) visible.insert(&variable);
  }
  for (GlobalObject& object : marked.module->global_objects()) {
    object.setComdat(nullptr);
    if (object.isDeclaration()) continue;
    const bool is_loop_body = object.getName().starts_with("loop") && object.getName().ends_with("_body");
    object.setLinkage(visible.contains(&object) && !is_loop_body ? GlobalValue::ExternalLinkage
                                                                 : GlobalValue::InternalLinkage);
  }
  return !visible.empty();
}

// The copy is in registers once it is optimised, and a known stride makes accesses contiguous.
void make_kernel(const MarkedModule::Kernel& kernel) {
  constexpr unsigned kFirstStrideOffset = 40;
  kernel.function->setCallingConv(CallingConv::PTX_Kernel);
  IRBuilder<> builder(&kernel.function->getEntryBlock(), kernel.function->getEntryBlock().begin());
  for (const auto& [parameter, bytes, element_bytes] : kernel.copied) {
    const Align alignment(MinAlign(bytes, 8));
    Type* type = ArrayType::get(builder.getInt8Ty(), bytes);
    parameter->addAttr(Attribute::getWithByValType(builder.getContext(), type));
    parameter->addAttr(Attribute::getWithAlignment(builder.getContext(), alignment));
    AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(Align(8));
    parameter->replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, alignment, parameter, alignment, bytes);
    if (element_bytes != 0)
      builder.CreateStore(builder.getInt64(element_bytes),
                          builder.CreateConstGEP1_32(builder.getInt8Ty(), copy, kFirstStrideOffset));
  }
}

Constant* generic(GlobalVariable* variable) {
  return ConstantExpr::getAddrSpaceCast(variable, PointerType::get(variable->getContext(), 0));
}

void place_variable(const MarkedModule::Variable& marked) {
  GlobalVariable& old = *marked.variable;
  const bool is_read_only = marked.storage == Storage::Constant || marked.storage == Storage::Descriptor;
  auto* placed =
      new GlobalVariable(*old.getParent(), old.getValueType(), false, old.getLinkage(),
                         old.hasInitializer() ? old.getInitializer() : nullptr, "", nullptr,
                         GlobalValue::NotThreadLocal, is_read_only ? kConstantSpace : kGlobalSpace, true);
  placed->takeName(&old);
  placed->setAlignment(Align(16));
  old.replaceAllUsesWith(generic(placed));
  old.eraseFromParent();
  if (marked.storage != Storage::Managed) return;
  IRBuilder<> builder(placed->getContext());
  placed->getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(MDNode::get(builder.getContext(),
                               {ValueAsMetadata::get(placed), MDString::get(builder.getContext(), "managed"),
                                ValueAsMetadata::get(builder.getInt32(1))}));
}

Constant* add_shared(Module& module, uint64_t bytes, bool is_dynamic) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto* variable = new GlobalVariable(
      module, type, false, is_dynamic ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
      is_dynamic ? nullptr : UndefValue::get(type), is_dynamic ? "dynamic_shared" : "shared", nullptr,
      GlobalValue::NotThreadLocal, kSharedSpace);
  variable->setAlignment(Align(16));
  return generic(variable);
}

// Automatic arrays follow each other in the memory that the launch gives, and those of assumed size all start
// it.
void place_shared_memory(Module& module) {
  Constant* dynamic = add_shared(module, 0, true);
  for (CallInst* call : calls_to(module, mark::kDynamicShared)) {
    call->replaceAllUsesWith(dynamic);
    call->eraseFromParent();
  }
  std::vector<CallInst*> marks = calls_to(module, mark::kShared);
  sort(marks, [](CallInst* a, CallInst* b) {
    return a->getParent() != b->getParent() ? a->getParent() < b->getParent() : a->comesBefore(b);
  });
  std::map<Function*, Value*> bytes_taken;
  for (CallInst* mark : marks) {
    auto* local = cast<AllocaInst>(mark->getArgOperand(0));
    IRBuilder<> builder(local);
    if (const std::optional<TypeSize> bytes = local->getAllocationSize(module.getDataLayout())) {
      local->replaceAllUsesWith(add_shared(module, *bytes, false));
    } else {
      Value*& taken = bytes_taken.try_emplace(local->getFunction(), builder.getInt64(0)).first->second;
      const uint64_t slack = module.getDataLayout().getABITypeAlign(local->getAllocatedType()).value() - 1;
      Value* offset = builder.CreateAnd(builder.CreateAdd(taken, builder.getInt64(slack)), ~slack);
      taken = builder.CreateAdd(
          offset, builder.CreateMul(
                      local->getArraySize(),
                      builder.getInt64(module.getDataLayout().getTypeAllocSize(local->getAllocatedType()))));
      local->replaceAllUsesWith(builder.CreatePtrAdd(dynamic, offset));
    }
    mark->eraseFromParent();
    local->eraseFromParent();
  }
}

// Fortran's indices start at 1.
void read_built_in_variables(Module& module) {
  for (const auto& [name, special, first] : {std::tuple("threadidx", "tid", 1),
                                             {"blockidx", "ctaid", 1},
                                             {"blockdim", "ntid", 0},
                                             {"griddim", "nctaid", 0}}) {
    GlobalVariable* variable = module.getNamedGlobal(std::string("_QM__fortran_builtinsE__builtin_") + name);
    if (variable == nullptr) continue;
    replace_in_code(*variable, [&](IRBuilder<>& builder) {
      AllocaInst* copy = allocate_at_start(*builder.GetInsertBlock()->getParent(), variable->getValueType());
      for (unsigned axis = 0; axis < 3; ++axis) {
        Value* value = builder.CreateCall(module.getOrInsertFunction(
            std::string("llvm.nvvm.read.ptx.sreg.") + special + '.' + "xyz"[axis], builder.getInt32Ty()));
        builder.CreateStore(builder.CreateNSWAdd(value, builder.getInt32(first)),
                            builder.CreateStructGEP(variable->getValueType(), copy, axis));
      }
      return copy;
    });
  }
}

// Calls to C's math library, and intrinsics that would become such, go to libdevice.
void use_device_math(Module& module) {
  static const std::set<StringRef> kNames = {
      "acos", "acosh", "asin",   "asinh", "atan",   "atan2", "atanh", "cbrt",      "cos", "cosh",
      "erf",  "erfc",  "exp",    "exp10", "exp2",   "expm1", "fmod",  "hypot",     "j0",  "j1",
      "jn",   "ldexp", "lgamma", "log",   "log10",  "log1p", "log2",  "nextafter", "pow", "powi",
      "sin",  "sinh",  "tan",    "tanh",  "tgamma", "y0",    "y1",    "yn"};
  for (Function& function : make_early_inc_range(module)) {
    const bool is_float = function.getReturnType()->isFloatTy();
    StringRef name = function.getName();
    if (!function.isDeclaration() || (!is_float && !function.getReturnType()->isDoubleTy())) continue;
    name = name.consume_front("llvm.") ? name.split('.').first : name.drop_back(is_float ? 1 : 0);
    if (!kNames.contains(name)) continue;
    function.replaceAllUsesWith(
        module.getOrInsertFunction(("__nv_" + name + (is_float ? "f" : "")).str(), function.getFunctionType())
            .getCallee());
    function.eraseFromParent();
  }
}

// A GPU's atomics order nothing else, but flang's do. Temporaries of a fixed size need no stack pointer.
void adapt_instructions(Function& function) {
  const bool has_dynamic_stack = any_of(instructions(function), [](Instruction& other) {
    return isa<AllocaInst>(other) && !isa<Constant>(other.getOperand(0));
  });
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const Intrinsic::ID intrinsic = call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      update->setOrdering(AtomicOrdering::Monotonic);
      update->setSyncScopeID(function.getContext().getOrInsertSyncScopeID("device"));
    } else if (intrinsic == Intrinsic::lround || intrinsic == Intrinsic::llround) {
      IRBuilder<> builder(call);
      Value* whole = builder.CreateUnaryIntrinsic(Intrinsic::round, call->getArgOperand(0));
      call->replaceAllUsesWith(builder.CreateIntrinsic(call->getType(), Intrinsic::fptosi_sat, whole));
      call->eraseFromParent();
    } else if (intrinsic == Intrinsic::stackrestore && !has_dynamic_stack) {
      call->eraseFromParent();
    }
  }
}

std::string construct_behind(StringRef routine) {
  constexpr std::pair<const char*, const char*> kConstructs[] = {
      {"ioBeginExternalFormatted", "formatted input or output"},
      {"io", "this input or output"},
      {"Allocatable", "an allocatable variable"},
      {"CUF", "allocating or copying device data"},
      {"Pointer", "this use of a pointer"},
      {"Character", "this operation on text"}};
  for (const auto& [start, construct] : kConstructs) {
    if (routine.starts_with(start)) return construct;
  }
  return "the intrinsic " + routine.split('_').first.str();
}

void check_self_contained(Module& module, const std::set<std::string>& host_variables) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      for (const Value* operand : instruction.operand_values()) {
        const auto* object = dyn_cast<GlobalObject>(operand->stripInBoundsOffsets());
        StringRef name = object != nullptr ? object->getName() : "";
        if (host_variables.contains(name.str()))
          refuse(instruction,
                 "device code uses '" + name.rsplit('E').second.str() + "', which is in the host's memory");
        if (name.consume_front("_FortranA") && object->isDeclaration())
          refuse(instruction, construct_behind(name) + " is not supported in device code");
      }
    }
  }
}

}  // namespace

void make_device_side(const std::string& ir_file, const std::string& output) {
  MarkedModule marked(ir_file);
  Module& module = *marked.module;
  read_built_in_variables(module);
  std::set<std::string> host_variables;
  for (const GlobalVariable& variable : module.globals()) {
    if (!variable.isConstant() && !variable.hasLocalLinkage())
      host_variables.insert(variable.getName().str());
  }
  for (const auto& [variable, storage] : marked.variables) host_variables.erase(variable->getName().str());
  if (!keep_device_code(marked)) return;
  for_each(marked.variables, place_variable);
  for_each(marked.kernels, make_kernel);
  place_shared_memory(module);
  drop_unused(module);
  lower_prints(module);

  std::unique_ptr<Module> library =
      read_module(install_prefix() / "lib/anywarp/fortran/device_library.bc", marked.context);
  library->setTargetTriple(module.getTargetTriple());
  std::vector<std::string> library_functions;
  for (Function& function : *library) {
    if (function.isDeclaration()) continue;
    function.addFnAttr(Attribute::AlwaysInline);
    library_functions.push_back(function.getName().str());
  }
  Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded);
  for (const std::string& name : library_functions) {
    if (Function* function = module.getFunction(name)) function->setLinkage(GlobalValue::InternalLinkage);
  }
  use_device_math(module);
  for_each(module, adapt_instructions);
  drop_unused(module);
  check_self_contained(module, host_variables);
  marked.write(output);
}

}  // namespace anywarp::fortran
