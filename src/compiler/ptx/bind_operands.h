#pragma once

#include "compiler/ptx/body.h"

namespace anywarp::ptx {

// Chooses the first of `forms` whose shape the operands have, checks their types against it, and stores both
// in the instruction, whose modifiers are already set. Throws if the operands fit none.
void bind_operands(Instruction& instruction, std::span<const Form* const> forms,
                   std::vector<Operand> operands);

}  // namespace anywarp::ptx
