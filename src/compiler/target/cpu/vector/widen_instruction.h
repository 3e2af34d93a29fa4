#pragma once

#include "compiler/target/cpu/vector/lane_builder.h"

// Repeats a pure instruction on other inputs. Those may come from idle lanes, so a division cannot trap.
namespace anywarp::cpu {

bool can_widen(const llvm::Instruction& instruction);

// Whether widen_instruction wants this input as a scalar, given whether it is uniform.
bool keeps_scalar_input(const llvm::Instruction& instruction, unsigned input, bool is_uniform);

llvm::Value* widen_instruction(LaneBuilder& builder, const llvm::Instruction& instruction,
                               llvm::ArrayRef<llvm::Value*> inputs);

llvm::Value* repeat_for_one_lane(LaneBuilder& builder, const llvm::Instruction& instruction,
                                 llvm::ArrayRef<llvm::Value*> inputs);

// An exact copy, for inputs that a running lane has.
llvm::Instruction* copy_instruction(LaneBuilder& builder, const llvm::Instruction& instruction,
                                    llvm::ArrayRef<llvm::Value*> inputs);

}  // namespace anywarp::cpu
