#pragma once

#include <bitset>
#include <functional>
#include <memory>

#include "compiler/ptx/constants.h"
#include "compiler/ptx/forms.h"
#include "compiler/ptx/module.h"

// The checked tree of one function. Scopes are gone: every name is resolved, and every operand fits its form.
namespace anywarp::ptx {

enum class Modifier : uint8_t {
#define ANYWARP_MODIFIER(id, spelling) id,
#include "compiler/ptx/modifiers.def"
};

inline constexpr std::array kModifierSpellings = {
#define ANYWARP_MODIFIER(id, spelling) std::string_view(spelling),
#include "compiler/ptx/modifiers.def"
};

enum class SpecialRegister : uint8_t {
#define ANYWARP_SPECIAL_REGISTER(id, name, shape) id,
#include "compiler/ptx/special_registers.def"
};

std::string_view name_of(SpecialRegister special);

struct Operand {
  enum class Kind : uint8_t {
    Absent,     // an optional operand that was left out
    Sink,       // _
    Register,   // `index` into Body::registers, plus `value`
    Immediate,  // `value` holds its bits
    Special,    // `special`, and `index` for its component or number
    Variable,   // the address of `variable`, plus `value`; `elements` has any subscript that is a register
    Function,   // the address of `function`
    Label,      // `index` into Body::labels
    Address,    // [elements[0] + value]; the base is a Register, a Variable or an Immediate.
                // Of a texture or surface, any sampler and a List of coordinates follow the base.
    List,       // `elements`
  };

  Kind kind = Kind::Absent;
  Type type = Type::B64;  // as the instruction reads or writes it; a register may be wider
  SpecialRegister special = {};
  Constant::Kind literal_kind = {};  // how an Immediate was written
  bool negated = false;
  bool follows_bar = false;
  bool has_minus = false;
  uint32_t index = 0;
  Position position;
  uint64_t value = 0;
  const Variable* variable = nullptr;
  const Function* function = nullptr;
  std::string_view selector;  // of a video instruction: "b3210" or "h1"
  std::vector<Operand> elements;

  bool is_present() const { return kind != Kind::Absent; }
  // In a call, such a variable stands for its contents, and any other for its address.
  bool is_call_parameter() const {
    return kind == Kind::Variable && variable->space == Space::Parameter && !variable->is_kernel_parameter;
  }
};

// From the last .loc. The line is 0 without one.
struct SourceLocation {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;

  auto operator<=>(const SourceLocation&) const = default;
};

// The operands of a call: a List of results, a Function or a Register, and a List of arguments.
enum CallOperand { kCallResults, kCallTarget, kCallArguments };

// From a modifier such as .m16n8k8.
struct MatrixShape {
  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
};

struct Instruction {
  const Form* form = nullptr;
  std::string_view spelling;  // the opcode and modifiers as written
  Position position;
  SourceLocation source;
  Operand guard;
  std::bitset<kModifierSpellings.size()> modifiers;
  std::vector<Type> types;
  Space space = Space::Generic;
  unsigned vector_size = 1;
  MatrixShape shape;
  std::vector<Modifier> layouts;  // Row and Col, in the order written
  std::vector<Operand> operands;  // one per pattern of the form; none if the form is unsupported

  bool has(Modifier modifier) const { return modifiers[static_cast<size_t>(modifier)]; }
};

struct Body {
  std::vector<Instruction> instructions;
  std::vector<Type> registers;  // those in use
  std::vector<size_t> labels;   // the index of the instruction that follows; may be one past the last
  std::vector<std::unique_ptr<Variable>> variables;  // declared inside, in any space but .reg
  // One for each of the function's results, then each of its parameters: a Register or a Variable.
  std::vector<Operand> formals;
  // Only in a module for debugging, whose sections refer to them.
  std::unordered_map<std::string_view, Operand> names;
  std::unordered_map<std::string_view, size_t> label_names;
};

// The function must have a body. The result points into `module`.
Body parse_body(const Module& module, const Function& function);

// Parses each body in turn, and leaves out those whose syntax is valid but unsupported.
void for_each_supported_body(const Module& module, const std::function<void(const Body&)>& visit);

}  // namespace anywarp::ptx
