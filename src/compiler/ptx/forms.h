#pragma once

#include <span>
#include <vector>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/types.h"

// The rows of instructions.def, with their notation taken apart.
namespace anywarp::ptx {

enum class FormKind { Pure, Effect, Jump, Unsupported };

struct ModifierSlot {
  std::vector<std::string_view> choices;  // without dots
  bool optional = false;
  bool is_type = false;
};

struct OperandPattern {
  enum class Shape { Value, Constant, Packed, Fragment, Address, Label, Labels, Call, Image, Tuple };
  enum class TypeRule { First, Second, Wide, Fixed };

  Shape shape = Shape::Value;
  TypeRule type_rule = TypeRule::First;
  Type fixed_type = Type::Pred;
  bool is_destination = false;
  bool is_data = false;
  bool is_video = false;
  bool may_be_predicate = false;
  bool optional = false;
  bool follows_bar = false;
};

struct Form {
  size_t row = 0;
  FormKind kind = FormKind::Unsupported;
  std::string_view notation;
  std::string_view opcode;
  std::vector<ModifierSlot> slots;
  std::vector<OperandPattern> operands;
};

std::span<const Form> all_forms();

// The forms that take this opcode with these modifiers, in the table's order. Throws if there is none.
std::vector<const Form*> find_forms(const Token& opcode, std::span<const Token> modifiers);

}  // namespace anywarp::ptx
