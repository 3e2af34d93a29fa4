#include "compiler/ptx/debug_sections.h"

#include <algorithm>

#include "compiler/ptx/constants.h"

namespace anywarp::ptx {
namespace {

class Assembler {
 public:
  void assemble(const Section& section) {
    std::string& bytes = result.bytes[std::string(section.name.substr(1))];
    bytes.clear();
    Lexer lexer = section.body;
    lexer.expect("{");
    while (!lexer.accept("}")) {
      if (lexer.at(TokenKind::Name)) {
        labels_[lexer.take().text] = bytes.size();
        lexer.expect(":");
        continue;
      }
      const std::optional<Type> type =
          lexer.at(TokenKind::Dotted) ? type_named(lexer.peek().text.substr(1)) : std::nullopt;
      if (!type || bits_of(*type) > 64) lexer.fail_expected("a label, or data such as '.b8 0'");
      lexer.take();
      do {
        const uint64_t value = parse_value(lexer);
        for (unsigned shift = 0; shift < bits_of(*type); shift += 8)
          bytes += static_cast<char>(value >> shift);
      } while (lexer.accept(","));
    }
  }

  DebugSections result;

 private:
  uint64_t parse_term(Lexer& lexer) {
    if (lexer.at(TokenKind::Number)) return parse_count(lexer, "a number", UINT64_MAX);
    // The start of a section.
    if (lexer.at(TokenKind::Dotted)) return lexer.take(), 0;
    const std::string_view name = lexer.expect(TokenKind::Name, "a number or a name").text;
    if (const auto label = labels_.find(name); label != labels_.end()) return label->second;
    const auto [symbol, is_new] = numbers_.try_emplace(name, result.symbols.size() + 1);
    if (is_new) result.symbols.push_back(name);
    return symbol->second << 32;
  }

  uint64_t parse_value(Lexer& lexer) {
    uint64_t value = lexer.at("-") ? 0 : parse_term(lexer);
    while (lexer.at("+") || lexer.at("-"))
      value += lexer.take().text == "+" ? parse_term(lexer) : -parse_term(lexer);
    return value;
  }

  std::unordered_map<std::string_view, uint64_t> labels_;
  std::unordered_map<std::string_view, uint64_t> numbers_;
};

}  // namespace

size_t first_section_after(const Module& module, const Function& function) {
  return std::ranges::count_if(module.sections, [&](const Section& section) {
    return section.body.position().line < function.position.line;
  });
}

DebugSections assemble_debug_sections(const Module& module, size_t first) {
  size_t end = module.sections.size();
  for (const Function& function : module.functions) {
    if (const size_t next = first_section_after(module, function); next > first) end = std::min(end, next);
  }
  Assembler assembler;
  // The first round finds the labels.
  for (size_t index = 0; index < 2 * (end - first); ++index)
    assembler.assemble(module.sections[first + index % (end - first)]);
  return std::move(assembler.result);
}

}  // namespace anywarp::ptx
