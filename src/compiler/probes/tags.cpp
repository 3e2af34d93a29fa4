#include "compiler/probes/tags.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/probes/sites.h"

namespace anywarp::probes {
namespace {

using llvm::Instruction;
using llvm::Value;

bool is_none(const Value* tag) {
  return llvm::isa<llvm::ConstantInt>(tag) && llvm::cast<llvm::Constant>(tag)->isNullValue();
}

bool can_be_address(const llvm::Type* type) {
  return type->isPointerTy() || type->isIntegerTy(32) || type->isIntegerTy(64);
}

Value* either(llvm::IRBuilderBase& builder, Value* a, Value* b) {
  if (is_none(a) || is_none(b)) return is_none(a) ? b : a;
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, a, b);
}

Value* both(llvm::IRBuilderBase& builder, Value* a, Value* b) {
  if (is_none(a) || is_none(b)) return is_none(a) ? a : b;
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, b);
}

Value* choose(llvm::IRBuilderBase& builder, Value* condition, Value* a, Value* b) {
  return a == b ? a : builder.CreateSelect(condition, a, b);
}

// `tag`, unless `other` is one too.
Value* alone(llvm::IRBuilderBase& builder, Value* tag, Value* other) {
  if (is_none(tag) || is_none(other)) return tag;
  return builder.CreateSelect(builder.CreateIsNull(other), tag, builder.getInt64(0));
}

// Without the function that it is declared in.
std::string source_name(const llvm::GlobalVariable& variable) {
  const std::string name = llvm::demangle(variable.getName().split('.').first.split('$').first);
  const size_t end_of_function = name.rfind(")::");
  return end_of_function == std::string::npos ? name : name.substr(end_of_function + 3);
}

}  // namespace

Tags::Tags(llvm::Function& function, Table& table)
    : table_(table), none_(llvm::ConstantInt::get(llvm::Type::getInt64Ty(function.getContext()), 0)) {}

llvm::Constant* Tags::object_of_variable(llvm::GlobalVariable& variable) {
  const uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  if (bytes == 0 && variable.getAddressSpace() != ir::Shared) return none_;
  const uint64_t mark =
      add_object(table_, {source_name(variable), space_numbered(variable.getAddressSpace()), bytes});
  if (mark == 0) return none_;
  llvm::IRBuilder<> folder(variable.getContext());
  return llvm::cast<llvm::Constant>(
      folder.CreateAdd(generic_address(folder, &variable), folder.getInt64(mark)));
}

Value* Tags::object(Value* value) {
  if (Value* known = objects_.lookup(value)) return known;
  if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value))
    return objects_[value] = object_of_variable(*variable);
  const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(value);
  const bool is_offset = expression != nullptr && llvm::all_of(llvm::drop_begin(expression->operand_values()),
                                                               llvm::IsaPred<llvm::ConstantInt>);
  return is_offset && can_be_address(value->getType()) ? object(expression->getOperand(0)) : none_;
}

Value* Tags::undefined(Value* value) const { return undefined_.lookup_or(value, none_); }

void Tags::follow(llvm::IRBuilderBase& builder, Instruction& instruction) {
  if (instruction.getType()->isVoidTy() || is_access(instruction)) return;
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
    if (can_be_address(phi->getType())) objects_[phi] = builder.CreatePHI(none_->getType(), 2);
    undefined_[phi] = builder.CreatePHI(none_->getType(), 2);
    phis_.push_back(phi);
    return;
  }
  if (can_be_address(instruction.getType())) {
    Value* tag = derive_object(builder, instruction);
    objects_[&instruction] = tag;
  }
  Value* tag = derive_undefined(builder, instruction);
  undefined_[&instruction] = tag;
}

void Tags::assign(llvm::IRBuilderBase& builder, Value& value, Value* tag) {
  if (can_be_address(value.getType()))
    objects_[&value] = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, tag, none_);
  undefined_[&value] = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, tag, none_);
}

Value* Tags::derive_object(llvm::IRBuilderBase& builder, Instruction& instruction) {
  const auto of = [&](unsigned operand) { return object(instruction.getOperand(operand)); };
  if (ir::called_intrinsic(instruction) == ir::Intrinsic::StartOf) {
    markers_.push_back(llvm::cast<llvm::CallInst>(&instruction));
    return builder.CreateAdd(instruction.getOperand(0), instruction.getOperand(1));
  }
  if (auto* frame = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    const uint64_t mark =
        add_object(table_, {"", Space::Local, *frame->getAllocationSize(frame->getDataLayout())});
    llvm::IRBuilder<> after(frame->getNextNode());
    return mark == 0 ? none_ : after.CreateAdd(generic_address(after, frame), after.getInt64(mark));
  }
  if (instruction.isCast() || llvm::isa<llvm::GetElementPtrInst, llvm::FreezeInst>(instruction)) return of(0);
  switch (instruction.getOpcode()) {
    case Instruction::Add:
    case Instruction::Or:
    case Instruction::Xor: return either(builder, alone(builder, of(0), of(1)), alone(builder, of(1), of(0)));
    case Instruction::Sub: return alone(builder, of(0), of(1));
    case Instruction::And: {
      const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
      return mask != nullptr && mask->isNegative() ? of(0) : none_;
    }
    case Instruction::Select: return choose(builder, instruction.getOperand(0), of(1), of(2));
    default: return none_;
  }
}

Value* Tags::derive_undefined(llvm::IRBuilderBase& builder, Instruction& instruction) {
  const auto of = [&](unsigned operand) { return undefined(instruction.getOperand(operand)); };
  if (llvm::isa<llvm::SelectInst>(instruction))
    return either(builder, of(0), choose(builder, instruction.getOperand(0), of(1), of(2)));
  if (ir::called_intrinsic(instruction)) return none_;

  const bool is_and = instruction.getOpcode() == Instruction::And;
  const bool is_logic = is_and || instruction.getOpcode() == Instruction::Or;
  if (is_logic && instruction.getType()->isIntegerTy(1)) {
    // One side counts only if the other does not decide.
    const auto side = [&](unsigned own) {
      Value* other = instruction.getOperand(1 - own);
      return is_and ? choose(builder, other, of(own), none_) : choose(builder, other, none_, of(own));
    };
    return either(builder, both(builder, of(0), of(1)), either(builder, side(0), side(1)));
  }
  // These join the fields of a word, or pick one, so a part of the result may be defined.
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  const bool mixes_fields =
      is_logic || (call != nullptr && (call->getIntrinsicID() == llvm::Intrinsic::fshl ||
                                       call->getIntrinsicID() == llvm::Intrinsic::fshr));
  Value* tag = nullptr;
  for (Value* input : ir::inputs_of(instruction)) {
    if (llvm::isa<llvm::Constant>(input)) continue;
    tag = tag == nullptr ? undefined(input) : (mixes_fields ? both : either)(builder, tag, undefined(input));
  }
  return tag != nullptr ? tag : none_;
}

void Tags::finish() {
  for (llvm::PHINode* phi : phis_) {
    auto* object_phi = llvm::cast_or_null<llvm::PHINode>(objects_.lookup(phi));
    for (const auto& [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
      if (object_phi != nullptr) object_phi->addIncoming(object(value), block);
      llvm::cast<llvm::PHINode>(undefined(phi))->addIncoming(undefined(value), block);
    }
  }
  for (llvm::CallInst* marker : markers_) ir::replace(*marker, marker->getArgOperand(0));
}

std::vector<Instruction*> in_dominance_order(llvm::Function& function) {
  std::vector<Instruction*> order;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function))
    llvm::append_range(order, llvm::make_pointer_range(*block));
  return order;
}

}  // namespace anywarp::probes
