#pragma once

#include <llvm/IR/IRBuilder.h>

#include "contract/probes.h"

namespace anywarp::probes {

// Adds code that computes two tags (contract/probes.h) beside each value of a function: the object that it
// points into, and where it became undefined. In doubt a tag is 0, which reports nothing.
class Tags {
 public:
  Tags(llvm::Function& function, Table& table);

  // For each instruction, after those that dominate it. The builder must be just before it.
  void follow(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);
  // For a result whose tag comes from a probe.
  void assign(llvm::IRBuilderBase& builder, llvm::Value& value, llvm::Value* tag);
  // Once every instruction has been followed.
  void finish();

  llvm::Value* object(llvm::Value* value);
  llvm::Value* undefined(llvm::Value* value) const;

 private:
  llvm::Constant* object_of_variable(llvm::GlobalVariable& variable);
  llvm::Value* derive_object(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);
  llvm::Value* derive_undefined(llvm::IRBuilderBase& builder, llvm::Instruction& instruction);

  Table& table_;
  llvm::Constant* none_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> objects_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> undefined_;
  std::vector<llvm::PHINode*> phis_;
  std::vector<llvm::CallInst*> markers_;
};

// The instructions of the reachable blocks, in an order for Tags::follow.
std::vector<llvm::Instruction*> in_dominance_order(llvm::Function& function);

}  // namespace anywarp::probes
