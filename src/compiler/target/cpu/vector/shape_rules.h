#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "compiler/target/cpu/vector/lane_shape.h"

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace anywarp::cpu {

// The shape of a value that all lanes share, with the bits that LLVM knows.
LaneShape uniform_shape(const llvm::Value& value, const llvm::Instruction& user);

// The shape of a pure instruction's result. `operands` are a call's arguments, or all operands otherwise.
LaneShape derive_shape(const llvm::Instruction& instruction, llvm::ArrayRef<LaneShape> operands,
                       unsigned lanes);

}  // namespace anywarp::cpu
