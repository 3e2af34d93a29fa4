#include "compiler/ptx/scopes.h"

#include "compiler/ptx/limits.h"

namespace anywarp::ptx {
namespace {

constexpr size_t kMaxRegisterDigits = 10;

Operand address_of(const Variable& variable) {
  Operand operand;
  operand.kind = Operand::Kind::Variable;
  operand.variable = &variable;
  return operand;
}

}  // namespace

void Scopes::open(Position position) {
  if (depth() == kMaxNesting) invalid(position, "scopes are nested over {} deep", kMaxNesting);
  scopes_.emplace_back();
}

void Scopes::close() {
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  if (module_.is_for_debugging) {
    for (const auto& [name, meaning] : scope.names) body_.names[name] = meaning;
    body_.label_names.insert(scope.labels.begin(), scope.labels.end());
  }
  for (const LabelUse& use : scope.label_uses) {
    if (const auto label = scope.labels.find(use.name.text); label != scope.labels.end()) {
      body_.labels[use.index] = label->second;
    } else if (scopes_.empty()) {
      invalid(use.name.position, "unknown label '{}'", use.name.text);
    } else {
      scopes_.back().label_uses.push_back(use);
    }
  }
}

void Scopes::declare(const Variable& variable) {
  const Token name{TokenKind::Name, variable.name, variable.position};
  const bool is_register = variable.space == Space::Register;
  if (variable.name_count == 0) {
    return declare(name,
                   is_register ? new_register(variable.type, variable.vector_size) : address_of(variable));
  }
  if (!is_register) unsupported(name.position, "only registers can have numbered names");
  const RegisterRange range{variable.type, variable.vector_size, variable.name_count};
  if (!scopes_.back().ranges.emplace(name.text, range).second) {
    invalid(name.position, "'{}' is declared twice", name.text);
  }
}

void Scopes::declare(const Token& name, Operand meaning) {
  if (!scopes_.back().names.emplace(name.text, std::move(meaning)).second) {
    invalid(name.position, "'{}' is declared twice", name.text);
  }
}

std::optional<Operand> Scopes::find(std::string_view name) {
  for (size_t i = scopes_.size(); i-- > 0;) {
    if (const Operand* operand = find_in(scopes_[i], name)) return *operand;
  }
  if (const Variable* variable = module_.find_variable(name)) return address_of(*variable);
  Operand operand;
  operand.kind = Operand::Kind::Function;
  operand.function = module_.find_function(name);
  if (operand.function == nullptr) return std::nullopt;
  return operand;
}

void Scopes::define_label(const Token& name) {
  if (!scopes_.back().labels.emplace(name.text, body_.instructions.size()).second) {
    invalid(name.position, "the label '{}' is defined twice", name.text);
  }
}

Operand Scopes::use_label(const Token& name) {
  Operand operand;
  operand.kind = Operand::Kind::Label;
  operand.position = name.position;
  operand.index = body_.labels.size();
  body_.labels.push_back(0);
  scopes_.back().label_uses.push_back({name, operand.index});
  return operand;
}

Operand Scopes::new_register(Type type, uint32_t vector_size) {
  Operand operand;
  operand.type = type;
  if (vector_size > 1) {
    operand.kind = Operand::Kind::List;
    for (uint32_t i = 0; i < vector_size; ++i) operand.elements.push_back(new_register(type, 1));
    return operand;
  }
  operand.kind = Operand::Kind::Register;
  operand.index = body_.registers.size();
  body_.registers.push_back(type);
  return operand;
}

const Operand* Scopes::find_in(Scope& scope, std::string_view name) {
  if (const auto found = scope.names.find(name); found != scope.names.end()) return &found->second;
  // A range's prefix may itself end in digits, so every split is tried.
  uint64_t number = 0;
  uint64_t weight = 1;
  for (size_t digits = 1; digits < name.size() && digits <= kMaxRegisterDigits; ++digits, weight *= 10) {
    const char digit = name[name.size() - digits];
    if (digit < '0' || digit > '9') break;
    number += weight * (digit - '0');
    if (digit == '0' && digits > 1) continue;
    const auto range = scope.ranges.find(name.substr(0, name.size() - digits));
    if (range == scope.ranges.end() || number >= range->second.count) continue;
    return &scope.names.emplace(name, new_register(range->second.type, range->second.vector_size))
                .first->second;
  }
  return nullptr;
}

}  // namespace anywarp::ptx
