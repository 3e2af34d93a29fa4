#pragma once

#include "compiler/ptx/body.h"

namespace anywarp::ptx {

// The names visible at a point in a function. Adds registers and labels to the Body as they are first used.
class Scopes {
 public:
  Scopes(const Module& module, Body& body) : module_(module), body_(body) {}

  size_t depth() const { return scopes_.size(); }
  void open(Position position);
  // Closing the outermost scope throws for labels that were used and never defined.
  void close();

  // Unless it is a register, the variable must outlive the Body.
  void declare(const Variable& variable);
  void declare(const Token& name, Operand meaning);
  // Empty for an unknown name. A vector register is a List.
  std::optional<Operand> find(std::string_view name);

  // The label stands before the Body's next instruction.
  void define_label(const Token& name);
  // The label may be defined later, in this scope or one around it.
  Operand use_label(const Token& name);

 private:
  // The registers of "name<count>", which can be millions.
  struct RegisterRange {
    Type type;
    uint32_t vector_size;
    uint32_t count;
  };
  struct LabelUse {
    Token name;
    uint32_t index;
  };
  struct Scope {
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, RegisterRange> ranges;
    std::unordered_map<std::string_view, size_t> labels;
    std::vector<LabelUse> label_uses;
  };

  Operand new_register(Type type, uint32_t vector_size);
  const Operand* find_in(Scope& scope, std::string_view name);

  const Module& module_;
  Body& body_;
  std::vector<Scope> scopes_;
};

}  // namespace anywarp::ptx
