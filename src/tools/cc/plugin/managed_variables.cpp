#include "tools/cc/plugin/managed_variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace anywarp::cc {
namespace {

using namespace llvm;

// As in host_defines.h.
constexpr StringLiteral kSection = "__anywarp_managed";

void mark_for_device(GlobalVariable& variable) {
  LLVMContext& context = variable.getContext();
  variable.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(
          MDNode::get(context, {ValueAsMetadata::get(&variable), MDString::get(context, "managed"),
                                ValueAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1))}));
}

// The variables whose initialisers mention `value`.
void find_holders(Constant& value, SetVector<GlobalVariable*>& holders) {
  for (User* user : value.users()) {
    if (auto* holder = dyn_cast<GlobalVariable>(user)) {
      if (!holder->getName().starts_with("llvm.") && !holder->getName().starts_with("__clang_"))
        holders.insert(holder);
    } else if (auto* constant = dyn_cast<Constant>(user)) {
      find_holders(*constant, holders);
    }
  }
}

// clang initialises `void* arguments[] = {&variable}` by copying a constant. This builds it on the stack.
void move_to_stack(GlobalVariable& image) {
  convertUsersOfConstantsToInstructions({&image});
  for (Use& use : make_early_inc_range(image.uses())) {
    auto* user = cast<Instruction>(use.getUser());
    IRBuilder<> builder(&*user->getFunction()->getEntryBlock().begin());
    AllocaInst* copy = builder.CreateAlloca(image.getValueType());
    copy->setAlignment(std::max(copy->getAlign(), image.getAlign().valueOrOne()));
    builder.SetInsertPoint(user);
    builder.CreateStore(image.getInitializer(), copy);
    use.set(copy);
  }
  image.eraseFromParent();
}

class HostVariable {
 public:
  explicit HostVariable(GlobalVariable& shadow)
      : shadow_(shadow), module_(*shadow.getParent()), builder_(shadow.getContext()) {}

  void redirect() {
    accessor_ = Function::Create(FunctionType::get(builder_.getPtrTy(), false), shadow_.getLinkage(),
                                 shadow_.getName() + ".address", module_);
    accessor_->setVisibility(shadow_.getVisibility());
    accessor_->setDoesNotThrow();
    if (!shadow_.isDeclaration()) define_accessor();
    remove_from_initialisers();
    convertUsersOfConstantsToInstructions({&shadow_});
    for (Use& use : make_early_inc_range(shadow_.uses())) call_accessor(use);
  }

 private:
  GlobalVariable* add_pointer(const char* suffix) {
    auto* pointer =
        new GlobalVariable(module_, builder_.getPtrTy(), false, shadow_.getLinkage(),
                           ConstantPointerNull::get(builder_.getPtrTy()), shadow_.getName() + suffix);
    pointer->setVisibility(shadow_.getVisibility());
    return pointer;
  }

  void register_as_managed(GlobalVariable* pointer, GlobalVariable* image) {
    for (User* user : make_early_inc_range(shadow_.users())) {
      auto* call = dyn_cast<CallInst>(user);
      if (!call || call->getCalledOperand()->getName() != "__cudaRegisterVar") continue;
      call->setCalledFunction(
          module_.getOrInsertFunction("__cudaRegisterManagedVar", call->getFunctionType()));
      call->setArgOperand(1, pointer);
      builder_.SetInsertPoint(call);
      builder_.CreateStore(call->getArgOperand(0), image);
    }
  }

  void define_accessor() {
    GlobalVariable* pointer = add_pointer(".pointer");
    GlobalVariable* image = add_pointer(".image");
    register_as_managed(pointer, image);

    const auto new_block = [&] { return BasicBlock::Create(module_.getContext(), "", accessor_); };
    BasicBlock* entry = new_block();
    BasicBlock* load_module = new_block();
    BasicBlock* loaded = new_block();
    IRBuilder<> builder(entry);
    Type* type = builder.getPtrTy();
    builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(type, pointer)), load_module, loaded);
    builder.SetInsertPoint(load_module);
    builder.CreateCall(module_.getOrInsertFunction("__cudaInitModule", builder.getInt8Ty(), type),
                       builder.CreateLoad(type, image));
    builder.CreateBr(loaded);
    builder.SetInsertPoint(loaded);
    builder.CreateRet(builder.CreateLoad(type, pointer));
  }

  void remove_from_initialisers() {
    SetVector<GlobalVariable*> holders;
    find_holders(shadow_, holders);
    for (GlobalVariable* holder : holders) {
      if (holder->getName().starts_with("__const.")) {
        move_to_stack(*holder);
      } else {
        module_.getContext().emitError("the address of the __managed__ variable '" +
                                       demangle(shadow_.getName()) + "' is not a constant, and cannot " +
                                       "initialise '" + demangle(holder->getName()) + "'");
      }
    }
  }

  void call_accessor(Use& use) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (!user || use.get() != &shadow_) return;
    auto* phi = dyn_cast<PHINode>(user);
    builder_.SetInsertPoint(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
    use.set(builder_.CreateCall(accessor_));
  }

  GlobalVariable& shadow_;
  Module& module_;
  IRBuilder<> builder_;
  Function* accessor_ = nullptr;
};

}  // namespace

void implement_managed_variables(Module& module) {
  SmallVector<GlobalVariable*> managed;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getSection() == kSection) managed.push_back(&variable);
  }
  for (GlobalVariable* variable : managed) {
    variable->setSection("");
    if (module.getTargetTriple().isNVPTX()) {
      mark_for_device(*variable);
    } else {
      HostVariable(*variable).redirect();
    }
  }
}

}  // namespace anywarp::cc
