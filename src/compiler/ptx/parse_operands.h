#pragma once

#include "compiler/ptx/scopes.h"

// These resolve names and check syntax. bind_operands.h checks the result against the instruction's form.
namespace anywarp::ptx {

Operand parse_operand(Lexer& lexer, Scopes& scopes);

// Parses up to the instruction's ';'. The form says only where a label or a call's operands are expected.
std::vector<Operand> parse_operands(Lexer& lexer, Scopes& scopes, const Form& form);

}  // namespace anywarp::ptx
