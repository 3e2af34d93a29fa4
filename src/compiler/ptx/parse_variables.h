#pragma once

#include "compiler/ptx/module.h"

namespace anywarp::ptx {

bool at_variable_declaration(const Lexer& lexer);

// Parses a statement such as ".global .align 4 .u32 a[2] = {1, 2}, b;". Initialisers may name `module`'s
// functions; their relocations' symbols are not checked.
std::vector<Variable> parse_variables(Lexer& lexer, const Module& module);

// Parses "(.param .u32 a, .reg .f32 b)" if the lexer is at a '('.
std::vector<Variable> parse_parameters(Lexer& lexer);

// Parses the "(.managed)" after ".attribute", and returns whether it says managed.
bool parse_attributes(Lexer& lexer);

}  // namespace anywarp::ptx
