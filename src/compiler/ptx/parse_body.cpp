#include <algorithm>
#include <charconv>

#include "compiler/ptx/bind_operands.h"
#include "compiler/ptx/body.h"
#include "compiler/ptx/parse_operands.h"
#include "compiler/ptx/parse_variables.h"
#include "compiler/ptx/scopes.h"
#include "support/library_headers.h"

namespace anywarp::ptx {
namespace {

std::optional<MatrixShape> shape_named(std::string_view word) {
  MatrixShape shape;
  for (const auto& [letter, extent] : {std::pair('m', &shape.m), {'n', &shape.n}, {'k', &shape.k}}) {
    if (!word.starts_with(letter)) return std::nullopt;
    const char* digits = std::to_address(word.begin() + 1);
    word = {std::from_chars(digits, std::to_address(word.end()), *extent).ptr, std::to_address(word.end())};
  }
  return shape;
}

void record_modifier(std::string_view word, Instruction& instruction) {
  if (const std::optional<Type> type = type_named(word)) return instruction.types.push_back(*type);
  instruction.space = space_named(word).value_or(instruction.space);
  instruction.vector_size = vector_size_named(word).value_or(instruction.vector_size);
  instruction.shape = shape_named(word).value_or(instruction.shape);
  if (word == "row" || word == "col")
    instruction.layouts.push_back(word == "row" ? Modifier::Row : Modifier::Col);
  const auto* known = std::ranges::find(kModifierSpellings, word);
  if (known != kModifierSpellings.end()) instruction.modifiers.set(known - kModifierSpellings.begin());
}

class BodyParser {
 public:
  BodyParser(const Module& module, const Function& function)
      : module_(module), function_(function), lexer_(*function.body), scopes_(module, body_) {}

  Body parse() {
    scopes_.open(function_.position);
    for (const Variable& result : function_.results) declare_formal(result);
    for (const Variable& parameter : function_.parameters) declare_formal(parameter);
    do parse_statement();
    while (scopes_.depth() > 1);
    scopes_.close();
    return std::move(body_);
  }

 private:
  void declare_formal(const Variable& formal) {
    const bool is_component = formal.space == Space::Register && formal.vector_size > 1;
    if (!is_component || formal.offset == 0) scopes_.declare(formal);
    const Operand whole = *scopes_.find(formal.name);
    body_.formals.push_back(is_component ? whole.elements[formal.offset] : whole);
  }

  void parse_statement() {
    const Position position = lexer_.position();
    if (lexer_.accept("{")) return scopes_.open(position);
    if (lexer_.accept("}")) return scopes_.close();
    if (lexer_.accept(";")) return;
    if (lexer_.at(TokenKind::Dotted)) return parse_directive();
    Operand guard = parse_guard();
    const Token name = lexer_.expect(TokenKind::Name, "an instruction");
    if (!guard.is_present() && lexer_.accept(":")) return parse_labelled(name);
    parse_instruction(name, std::move(guard));
  }

  void parse_directive() {
    if (lexer_.accept(".loc")) return parse_location();
    if (lexer_.accept(".pragma")) return lexer_.skip_statement();
    const bool is_extern = lexer_.accept(".extern");
    if (!at_variable_declaration(lexer_)) lexer_.fail_expected("a declaration or an instruction");
    for (Variable& variable : parse_variables(lexer_, module_)) {
      if (variable.space == Space::Global || variable.space == Space::Constant) {
        declare_static(variable);
        continue;
      }
      variable.is_extern = is_extern;
      if (variable.space == Space::Register) {
        scopes_.declare(variable);
      } else {
        scopes_.declare(*body_.variables.emplace_back(std::make_unique<Variable>(std::move(variable))));
      }
    }
  }

  void declare_static(const Variable& variable) {
    Operand address;
    address.kind = Operand::Kind::Variable;
    address.variable = module_.find_variable(static_name_of(variable));
    if (address.variable == nullptr)
      unsupported(variable.position, "this declaration must start a line, with its state space");
    scopes_.declare({TokenKind::Name, variable.name, variable.position}, std::move(address));
  }

  SourceLocation parse_file_line_column() {
    SourceLocation location;
    location.file = parse_count(lexer_, "a file number");
    location.line = parse_count(lexer_, "a line");
    location.column = parse_count(lexer_, "a column");
    return location;
  }

  // Code that was inlined from a library stands at the user's line. Line 0 belongs to no statement, and
  // leaves the last in force.
  void parse_location() {
    const SourceLocation own = parse_file_line_column();
    if (own.line != 0) source_ = own;
    if (!lexer_.accept(",")) return;
    lexer_.expect("function_name");
    lexer_.take();
    parse_offset(lexer_);
    lexer_.expect(",");
    lexer_.expect("inlined_at");
    const SourceLocation call = parse_file_line_column();
    const auto file = module_.source_files.find(own.file);
    if (file == module_.source_files.end() || !is_library_header(file->second)) return;
    const auto outer = callers_.find(call);
    source_ = callers_[own] = outer != callers_.end() ? outer->second : call;
  }

  void parse_labelled(const Token& name) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      scopes_.declare(name, {});
      return lexer_.skip_statement();
    }
    if (!lexer_.accept(".branchtargets")) return scopes_.define_label(name);
    Operand targets;
    targets.kind = Operand::Kind::List;
    do targets.elements.push_back(scopes_.use_label(lexer_.expect(TokenKind::Name, "a label")));
    while (lexer_.accept(","));
    lexer_.expect(";");
    scopes_.declare(name, std::move(targets));
  }

  Operand parse_guard() {
    if (!lexer_.accept("@")) return {};
    Operand guard = parse_operand(lexer_, scopes_);
    if (guard.kind != Operand::Kind::Register || guard.type != Type::Pred) {
      invalid(guard.position, "a guard must be a predicate register");
    }
    return guard;
  }

  void parse_instruction(const Token& opcode, Operand guard) {
    Instruction instruction;
    instruction.position = opcode.position;
    instruction.source = source_;
    instruction.guard = std::move(guard);
    std::vector<Token> modifiers;
    while (lexer_.at(TokenKind::Dotted)) {
      modifiers.push_back(lexer_.take());
      record_modifier(modifiers.back().text.substr(1), instruction);
    }
    instruction.spelling = {opcode.text.begin(), (modifiers.empty() ? opcode : modifiers.back()).text.end()};
    const std::vector<const Form*> forms = find_forms(opcode, modifiers);
    if (forms[0]->kind == FormKind::Unsupported) {
      instruction.form = forms[0];
      lexer_.skip_statement();
    } else {
      std::vector<Operand> operands = parse_operands(lexer_, scopes_, *forms[0]);
      lexer_.expect(";");
      bind_operands(instruction, forms, std::move(operands));
    }
    body_.instructions.push_back(std::move(instruction));
  }

  const Module& module_;
  const Function& function_;
  Lexer lexer_;
  Body body_;
  Scopes scopes_;
  SourceLocation source_;
  std::map<SourceLocation, SourceLocation> callers_;
};

}  // namespace

Body parse_body(const Module& module, const Function& function) {
  return BodyParser(module, function).parse();
}

void for_each_supported_body(const Module& module, const std::function<void(const Body&)>& visit) {
  for (const Function& function : module.functions) {
    try {
      if (function.body) visit(parse_body(module, function));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::Unsupported) throw;
    }
  }
}

}  // namespace anywarp::ptx
