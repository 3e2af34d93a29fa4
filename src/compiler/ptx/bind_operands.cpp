#include "compiler/ptx/bind_operands.h"

#include <algorithm>
#include <utility>

namespace anywarp::ptx {
namespace {

using Kind = Operand::Kind;
using Shape = OperandPattern::Shape;

// Whether the pattern takes the operand, and does not leave it for a later one.
bool is_meant_for(const OperandPattern& pattern, const Operand& operand) {
  const bool skips_scalar = pattern.shape == Shape::Tuple && pattern.optional && operand.kind != Kind::List;
  return operand.follows_bar == pattern.follows_bar && !skips_scalar;
}

// Whether the operands have the form's number, bars and packed lists.
bool has_shape(const Form& form, std::span<const Operand> operands) {
  if (form.kind == FormKind::Unsupported) return true;
  size_t next = 0;
  for (const OperandPattern& pattern : form.operands) {
    if (pattern.shape == Shape::Call) return true;
    if (next == operands.size() || !is_meant_for(pattern, operands[next])) {
      if (pattern.optional) continue;
      return false;
    }
    if (pattern.shape == Shape::Tuple) {
      ++next;
      continue;
    }
    const bool wants_list = pattern.shape == Shape::Packed || pattern.shape == Shape::Labels;
    const Operand& operand = operands[next++];
    const bool is_list = operand.kind == Kind::List && operand.elements.size() != 1;
    if (pattern.shape == Shape::Fragment) continue;
    if (!pattern.is_data && pattern.shape != Shape::Labels && wants_list != is_list) return false;
  }
  return next == operands.size();
}

bool register_fits(Type declared, Type wanted, bool may_be_wider) {
  if (declared == Type::Pred || wanted == Type::Pred) return declared == wanted;
  if (may_be_wider ? bits_of(declared) < bits_of(wanted) : bits_of(declared) != bits_of(wanted)) return false;
  if (class_of(declared) == TypeClass::Bits || class_of(wanted) == TypeClass::Bits) return true;
  if (is_integer(declared)) return is_integer(wanted) || is_short_float(wanted);
  return declared == wanted;
}

class Binder {
 public:
  explicit Binder(const Instruction& instruction) : instruction_(instruction) {}

  void bind(Operand& operand, const OperandPattern& pattern) const {
    switch (pattern.shape) {
      case Shape::Address: return bind_address(operand);
      case Shape::Packed: return bind_packed(operand, pattern);
      case Shape::Fragment: return bind_fragment(operand, pattern);
      case Shape::Label: return;
      case Shape::Image: return bind_image(operand);
      case Shape::Tuple: return bind_tuple(operand);
      case Shape::Labels:
        if (operand.elements.empty() || operand.elements[0].kind != Kind::Label) {
          reject(operand, "expected a .branchtargets list");
        }
        return;
      case Shape::Constant:
        if (operand.kind != Kind::Immediate) reject(operand, "expected a constant");
        break;
      default: break;
    }
    if (pattern.is_data && instruction_.vector_size > 1) return bind_vector(operand, pattern);
    if (operand.kind == Kind::List && operand.elements.size() == 1) operand = Operand(operand.elements[0]);
    const bool is_predicate = pattern.may_be_predicate && operand.type == Type::Pred;
    bind_value(operand, is_predicate ? Type::Pred : type_for(pattern), pattern);
  }

  void bind_call(std::vector<Operand>& operands) const {
    Operand& target = operands[kCallTarget];
    if (target.kind == Kind::Register) {
      bind_value(target, Type::U64, {});
      for (Operand& result : operands[kCallResults].elements) bind_actual(result, nullptr, true);
      for (Operand& argument : operands[kCallArguments].elements) bind_actual(argument, nullptr, false);
      return;
    }
    if (target.kind != Kind::Function || target.function->is_kernel) reject(target, "expected a .func");
    bind_actuals(operands[kCallResults], target.function->results, true);
    bind_actuals(operands[kCallArguments], target.function->parameters, false);
  }

 private:
  [[noreturn]] void reject(const Operand& operand, std::string_view reason) const {
    invalid(operand.position, "in '{}': {}", instruction_.spelling, reason);
  }

  Type type_for(const OperandPattern& pattern) const {
    const std::vector<Type>& types = instruction_.types;
    switch (pattern.type_rule) {
      case OperandPattern::TypeRule::First: return types.at(0);
      case OperandPattern::TypeRule::Second: return types.at(1);
      case OperandPattern::TypeRule::Wide: return *type_with(class_of(types.at(0)), 2 * bits_of(types.at(0)));
      default: return pattern.fixed_type;
    }
  }

  void bind_value(Operand& operand, Type type, const OperandPattern& pattern) const {
    if (operand.negated && (type != Type::Pred || pattern.is_destination)) {
      reject(operand, "only a predicate source can be negated");
    }
    if (!operand.selector.empty() && !pattern.is_video)
      reject(operand, "this operand cannot have a selector");
    if (operand.has_minus && (instruction_.form->opcode != "vmad" || pattern.is_destination)) {
      reject(operand, "this operand cannot have a minus sign");
    }
    if (pattern.is_destination && operand.kind != Kind::Register && operand.kind != Kind::Sink) {
      reject(operand, "the destination must be a register");
    }
    switch (operand.kind) {
      case Kind::Register:
        if (operand.value != 0 && (pattern.is_destination || is_float(type) || type == Type::Pred)) {
          reject(operand, "only an integer source can have an offset");
        }
        if (!register_fits(operand.type, type, pattern.is_data)) {
          reject(operand,
                 fmt::format("a .{} register cannot be a .{} operand", name_of(operand.type), name_of(type)));
        }
        break;
      case Kind::Immediate: bind_immediate(operand, type); break;
      case Kind::Variable:
      case Kind::Function:
        if (is_float(type) || bits_of(type) < 32)
          reject(operand, "an address needs a 32-bit or 64-bit integer");
        break;
      case Kind::Special:
        if (is_float(type)) reject(operand, "a special register is an integer");
        break;
      case Kind::Sink:
        if (!pattern.is_destination) reject(operand, "'_' can only be a destination");
        break;
      default: reject(operand, "expected a register or a value");
    }
    operand.type = type;
  }

  void bind_immediate(Operand& operand, Type type) const {
    const std::optional<uint64_t> bits = bits_as({operand.literal_kind, operand.value}, type);
    if (!bits) reject(operand, fmt::format("the constant is not of type .{}", name_of(type)));
    operand.value = *bits;
  }

  void bind_vector(Operand& list, const OperandPattern& pattern) const {
    if (list.kind != Kind::List || list.elements.size() != instruction_.vector_size) {
      reject(list, fmt::format("expected a vector of {} elements", instruction_.vector_size));
    }
    for (Operand& element : list.elements) bind_value(element, type_for(pattern), pattern);
  }

  void bind_packed(Operand& list, const OperandPattern& pattern) const {
    const size_t count = list.elements.size();
    const std::optional<Type> type = count == 2 || count == 4
                                         ? type_with(TypeClass::Bits, bits_of(type_for(pattern)) / count)
                                         : std::nullopt;
    if (!type) reject(list, fmt::format("the type cannot be split into {} parts", count));
    for (Operand& element : list.elements) bind_value(element, *type, pattern);
  }

  void bind_fragment(Operand& list, const OperandPattern& pattern) const {
    if (list.kind != Kind::List) {
      list.elements = {list};
      list.kind = Kind::List;
    }
    const bool is_double = instruction_.types.at(0) == Type::F64;
    for (Operand& element : list.elements) {
      const bool is_real = element.kind == Kind::Immediate && !Constant{element.literal_kind, 0}.is_integer();
      bind_value(element, is_double ? Type::F64 : is_real ? Type::F32 : Type::B32, pattern);
    }
  }

  void bind_address(Operand& address) const {
    if (address.kind == Kind::Variable) {
      address.elements = {address};
      address.kind = Kind::Address;
      address.value = 0;
    }
    if (address.kind != Kind::Address || address.elements.size() != 1)
      reject(address, "expected an address in brackets");
    Operand& base = address.elements[0];
    if (base.kind == Kind::Function || base.kind == Kind::Special) reject(base, "this cannot be an address");
    const bool is_narrow = base.kind == Kind::Register && bits_of(base.type) == 32;
    bind_value(base, is_narrow ? Type::U32 : Type::U64, {});
    if (base.kind != Kind::Immediate) address.value += std::exchange(base.value, 0);
    if (base.kind != Kind::Variable) return;
    const Space space = base.variable->space;
    const bool names_two_spaces = instruction_.form->opcode == "cp";
    if (instruction_.space != Space::Generic && instruction_.space != space && !names_two_spaces) {
      reject(base, fmt::format("'{}' is in .{}", base.variable->name, name_of(space)));
    }
  }

  // Its elements are 32-bit integers or floats. A scalar stands for a list of one.
  void bind_tuple(Operand& list) const {
    if (list.kind != Kind::List) {
      list.elements = {list};
      list.kind = Kind::List;
    }
    for (Operand& element : list.elements) {
      const bool is_real = element.kind == Kind::Immediate && !Constant{element.literal_kind, 0}.is_integer();
      bind_value(element, is_real ? Type::F32 : Type::B32, {});
    }
  }

  void bind_image(Operand& image) const {
    if (image.kind != Kind::Address || image.value != 0 || image.elements.size() > 3) {
      reject(image, "expected a texture or surface, and any coordinates, in brackets");
    }
    bind_value(image.elements[0], Type::U64, {});
    if (image.elements.size() > 1) bind_tuple(image.elements.back());
  }

  // `formal` is null in an indirect call.
  void bind_actual(Operand& actual, const Variable* formal, bool is_result) const {
    if (actual.is_call_parameter()) {
      if (formal != nullptr && actual.variable->size < formal->size) {
        reject(actual, fmt::format("'{}' is smaller than '{}'", actual.variable->name, formal->name));
      }
      return;
    }
    if (formal != nullptr && formal->size != (bits_of(formal->type) + 7) / 8) {
      reject(actual, "expected a .param variable");
    }
    OperandPattern pattern;
    pattern.is_destination = is_result;
    if (actual.literal_kind == Constant::Kind::Single) actual.type = Type::B32;
    bind_value(actual, formal != nullptr ? formal->type : actual.type, pattern);
  }

  void bind_actuals(Operand& list, std::span<const Variable> formals, bool are_results) const {
    if (list.elements.size() != formals.size()) {
      reject(list, fmt::format("the function has {} {}, not {}", formals.size(),
                               are_results ? "results" : "parameters", list.elements.size()));
    }
    for (size_t i = 0; i < formals.size(); ++i) bind_actual(list.elements[i], &formals[i], are_results);
  }

  const Instruction& instruction_;
};

// The table has one row for a comparison with and without a Boolean operation.
void check_combining_predicate(const Instruction& instruction) {
  if (instruction.form->opcode != "setp" && instruction.form->opcode != "set") return;
  const bool combines =
      instruction.has(Modifier::And) || instruction.has(Modifier::Or) || instruction.has(Modifier::Xor);
  if (combines == instruction.operands.back().is_present()) return;
  invalid(instruction.position, "in '{}': .and, .or and .xor go with a last, predicate operand",
          instruction.spelling);
}

}  // namespace

void bind_operands(Instruction& instruction, std::span<const Form* const> forms,
                   std::vector<Operand> operands) {
  const auto form = std::ranges::find_if(forms, [&](const Form* f) { return has_shape(*f, operands); });
  if (form == forms.end()) {
    const std::string_view notation = forms[0]->notation;
    invalid(instruction.position, "'{}' takes the operands '{}'", instruction.spelling,
            notation.substr(notation.find(' ') + 1));
  }
  instruction.form = *form;
  const Binder binder(instruction);
  auto next = operands.begin();
  for (const OperandPattern& pattern : instruction.form->operands) {
    if (pattern.shape == Shape::Call) {
      binder.bind_call(operands);
      instruction.operands = std::move(operands);
      return;
    }
    Operand& bound = instruction.operands.emplace_back();
    if (next == operands.end() || !is_meant_for(pattern, *next)) continue;
    bound = std::move(*next++);
    binder.bind(bound, pattern);
  }
  check_combining_predicate(instruction);
}

}  // namespace anywarp::ptx
