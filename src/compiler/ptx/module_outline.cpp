#include "compiler/ptx/module_outline.h"

#include <algorithm>
#include <memory>

#include "compiler/ptx/constants.h"
#include "compiler/ptx/lexer.h"

namespace anywarp::ptx {
namespace {

class Outliner {
 public:
  explicit Outliner(std::string_view text) : lexer_(text) {}

  ModuleOutline read() {
    lexer_.expect(".version");
    outline_.version = lexer_.expect(TokenKind::Number, "a version").text;
    if (!lexer_.at(".target")) lexer_.fail_expected("'.target'");
    while (!lexer_.at(TokenKind::End)) read_directive();
    return std::move(outline_);
  }

 private:
  const char* here() const { return std::to_address(lexer_.peek().text.begin()); }

  void read_directive() {
    if (lexer_.accept(";")) return;
    if (lexer_.accept(".target")) return read_target();
    if (lexer_.accept(".address_size")) return lexer_.expect("64");
    if (lexer_.at(".section")) return read_section();
    if (lexer_.at(".file") || lexer_.at(".alias") || lexer_.at(".pragma")) return read_unnamed();
    read_symbol();
  }

  void read_target() {
    do {
      const std::string_view word = lexer_.expect(TokenKind::Name, "a target").text;
      if (word.starts_with("sm_") || word.starts_with("compute_")) outline_.target = word;
      outline_.is_for_debugging |= word == "debug";
    } while (lexer_.accept(","));
  }

  void read_section() {
    const char* begin = here();
    lexer_.take();
    lexer_.take();
    lexer_.skip_braces();
    if (outline_.is_for_debugging) outline_.pieces.emplace_back().text = {begin, here()};
  }

  void read_unnamed() {
    const char* begin = here();
    if (lexer_.accept(".file")) {
      const auto number = static_cast<uint32_t>(parse_count(lexer_, "a file number", UINT16_MAX));
      outline_.last_file_number = std::max(outline_.last_file_number, number);
      while (!lexer_.at(TokenKind::Dotted) && !lexer_.at(TokenKind::End)) lexer_.take();
    } else {
      lexer_.skip_statement();
    }
    outline_.pieces.emplace_back().text = {begin, here()};
  }

  Linkage read_linkage() {
    const bool is_extern = lexer_.accept(".extern");
    const bool visible = lexer_.accept(".visible");
    const bool weak = lexer_.accept(".weak") || lexer_.accept(".common");
    return is_extern ? Linkage::Extern : weak ? Linkage::Weak : visible ? Linkage::Visible : Linkage::Private;
  }

  // The name is the first one outside parentheses.
  void read_head(Piece& piece) {
    for (int depth = 0; !lexer_.at(";") && !lexer_.at("{") && !lexer_.at("=");) {
      if (lexer_.at(TokenKind::End)) lexer_.fail_expected("';'");
      if (piece.is_function && lexer_.at(".pragma")) {
        lexer_.skip_statement();
        continue;
      }
      const Token token = lexer_.take();
      depth += (token.text == "(") - (token.text == ")");
      if (depth != 0) continue;
      if (token.kind == TokenKind::Name && piece.name.empty()) piece.name = token.text;
      if (token.text == ".shared") piece.is_shared = true;
      if (token.text == "," && !piece.is_function)
        unsupported(token.position, "a declaration of several variables cannot be linked");
    }
    if (piece.name.empty()) lexer_.fail_expected("a name");
  }

  void read_symbol() {
    Piece piece;
    piece.linkage = read_linkage();
    if (!lexer_.at(TokenKind::Dotted)) lexer_.fail_expected("a directive");
    const char* begin = here();
    piece.is_function = lexer_.at(".func") || lexer_.at(".entry");
    read_head(piece);
    piece.head = {begin, here()};
    piece.defines = piece.is_function ? lexer_.at("{") : piece.linkage != Linkage::Extern;
    if (lexer_.at("{")) {
      lexer_.skip_braces();
    } else {
      lexer_.skip_statement();
    }
    piece.text = {begin, here()};
    outline_.pieces.push_back(piece);
  }

  Lexer lexer_;
  ModuleOutline outline_;
};

}  // namespace

ModuleOutline outline_module(std::string_view text) { return Outliner(text).read(); }

}  // namespace anywarp::ptx
