#include "compiler/ptx/link_modules.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "compiler/ptx/constants.h"
#include "compiler/ptx/lexer.h"
#include "compiler/ptx/module_outline.h"
#include "contract/device_runtime.h"

namespace anywarp::ptx {
namespace {

using Names = std::unordered_set<std::string_view>;

constexpr std::string_view kSuppliedByDevice[] = {"vprintf", "__assertfail", "malloc", "free"};

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

bool is_import(const Piece& piece) {
  return piece.linkage == Linkage::Extern && !piece.is_shared &&
         std::ranges::count(kSuppliedByDevice, piece.name) == 0 && !device_runtime::find_function(piece.name);
}

bool is_export(const Piece& piece) { return piece.defines && piece.linkage != Linkage::Private; }

// nvcc links NVIDIA's device runtime in. It works only with their driver, and ours takes its place.
bool is_in_device_runtime(const Piece& piece) {
  return piece.defines && piece.linkage == Linkage::Visible && piece.name.starts_with("__cudaCDP2");
}

// Copies pieces of one module, with its new names and file numbers.
class Copier {
 public:
  Copier(std::string& output, Names renamed, size_t module, uint32_t file_offset)
      : output_(output), renamed_(std::move(renamed)), module_(module), file_offset_(file_offset) {}

  void copy(std::string_view text) {
    rest_ = text;
    if (!renamed_.empty() || file_offset_ != 0) edit(Lexer(text));
    output_ += rest_;
  }

 private:
  void replace(const Token& token, std::string_view replacement) {
    const size_t before = token.text.begin() - rest_.begin();
    output_.append(rest_.substr(0, before)).append(replacement);
    rest_.remove_prefix(before + token.text.size());
  }

  void renumber_file(Lexer& lexer) {
    const Token number = lexer.peek();
    replace(number, std::to_string(parse_count(lexer, "a file number") + file_offset_));
  }

  // .loc has no ';'.
  void edit_location(Lexer& lexer, uint32_t line) {
    renumber_file(lexer);
    while (lexer.position().line == line && !lexer.at(TokenKind::End)) {
      if (lexer.take().text == "inlined_at") renumber_file(lexer);
    }
  }

  void edit(Lexer lexer) {
    // An opcode keeps its name, even if a symbol has the same.
    bool opcode_is_next = false;
    for (bool in_guard = false; !lexer.at(TokenKind::End);) {
      const Token token = lexer.take();
      if (token.text == ".loc") {
        edit_location(lexer, token.position.line);
        opcode_is_next = true;
        continue;
      }
      if (token.text == ".file") renumber_file(lexer);
      const bool is_name = token.kind == TokenKind::Name;
      const bool is_opcode = opcode_is_next && !in_guard && !lexer.at(":");
      if (is_name && !is_opcode && renamed_.contains(token.text))
        replace(token, fmt::format("{}$link{}", token.text, module_));
      if (token.text == ";" || token.text == ":") opcode_is_next = true;
      if (token.kind == TokenKind::Dotted || (is_name && is_opcode)) opcode_is_next = false;
      in_guard = token.text == "@" || (in_guard && !is_name);
    }
  }

  std::string& output_;
  Names renamed_;
  size_t module_;
  uint32_t file_offset_;
  std::string_view rest_;
};

class Linker {
 public:
  explicit Linker(std::span<const LinkInput> inputs) {
    if (inputs.empty()) fail(ErrorKind::InvalidInput, "there are no modules to link");
    modules_.reserve(inputs.size());
    for (const bool optional : {false, true}) {
      for (const LinkInput& input : inputs) {
        if (input.optional == optional) add(input);
      }
    }
  }

  std::string link() const {
    check_imports();
    std::string output = header();
    uint32_t file_offset = 0;
    for (size_t index = 0; index < modules_.size(); ++index) {
      const ModuleOutline& outline = modules_[index].outline;
      Copier copier(output, names_to_change(index), index, file_offset);
      for (const Piece& piece : outline.pieces) emit(piece, copier, output);
      file_offset += outline.last_file_number;
    }
    return output;
  }

 private:
  struct Module {
    const LinkInput* input;
    ModuleOutline outline;
  };
  struct Definition {
    size_t module;
    const Piece* piece;
  };

  static ModuleOutline outline_of(const LinkInput& input) {
    try {
      return outline_module(input.text);
    } catch (const Error& error) {
      fail(error.kind(), "{}: {}", input.name, error.what());
    }
  }

  bool defines_again(const Piece& piece) const {
    if (!piece.defines || piece.linkage != Linkage::Visible) return false;
    const auto known = exports_.find(piece.name);
    return known != exports_.end() && known->second.piece->linkage == Linkage::Visible;
  }

  void add(const LinkInput& input) {
    ModuleOutline outline = outline_of(input);
    if (std::ranges::any_of(outline.pieces, is_in_device_runtime)) return;
    for (const Piece& piece : outline.pieces) {
      if (!defines_again(piece)) continue;
      if (input.optional) return;
      fail(ErrorKind::InvalidInput, "device code defines '{}' in both {} and {}", demangle(piece.name),
           modules_[exports_.at(piece.name).module].input->name, input.name);
    }
    const size_t index = modules_.size();
    modules_.push_back({&input, std::move(outline)});
    for (const Piece& piece : modules_.back().outline.pieces) {
      first_user_.try_emplace(piece.name, index);
      if (piece.linkage != Linkage::Private) public_names_.insert(piece.name);
      if (!is_export(piece)) continue;
      if (piece.linkage == Linkage::Visible) exports_.erase(piece.name);
      exports_.try_emplace(piece.name, Definition{index, &piece});
    }
  }

  void check_imports() const {
    std::vector<size_t> pending;
    std::vector<bool> needed(modules_.size());
    const auto need = [&](size_t index) {
      if (!needed[index]) pending.push_back(index);
      needed[index] = true;
    };
    for (size_t index = modules_.size(); index-- > 0;) {
      if (!modules_[index].input->optional) need(index);
    }
    while (!pending.empty()) {
      const Module& module = modules_[pending.back()];
      pending.pop_back();
      for (const Piece& piece : module.outline.pieces) {
        if (!is_import(piece)) continue;
        const auto found = exports_.find(piece.name);
        if (found == exports_.end()) {
          fail(ErrorKind::InvalidInput, "{}: device code uses '{}', which no linked file defines",
               module.input->name, demangle(piece.name));
        }
        need(found->second.module);
      }
    }
  }

  std::string header() const {
    std::string_view version;
    std::string_view target;
    const auto raise = [](std::string_view& highest, std::string_view next) {
      if (std::pair(next.size(), next) > std::pair(highest.size(), highest)) highest = next;
    };
    for (const Module& module : modules_) {
      raise(version, module.outline.version);
      raise(target, module.outline.target);
    }
    const bool is_for_debugging =
        std::ranges::any_of(modules_, [](const Module& module) { return module.outline.is_for_debugging; });
    return fmt::format(".version {}\n.target {}{}\n.address_size 64\n\n", version, target,
                       is_for_debugging ? ", debug" : "");
  }

  Names names_to_change(size_t index) const {
    Names names;
    for (const Piece& piece : modules_[index].outline.pieces) {
      if (!piece.defines || piece.linkage != Linkage::Private) continue;
      if (public_names_.contains(piece.name) || first_user_.at(piece.name) != index) names.insert(piece.name);
    }
    return names;
  }

  void emit(const Piece& piece, Copier& copier, std::string& output) const {
    constexpr std::string_view kLinkages[] = {"", ".visible ", ".weak ", ".extern "};
    const bool lost = is_export(piece) && exports_.at(piece.name).piece != &piece;
    output += kLinkages[static_cast<size_t>(lost ? Linkage::Extern : piece.linkage)];
    copier.copy(lost ? piece.head : piece.text);
    output += lost ? ";\n" : "\n";
  }

  std::vector<Module> modules_;
  std::unordered_map<std::string_view, Definition> exports_;
  std::unordered_map<std::string_view, size_t> first_user_;
  Names public_names_;
};

}  // namespace

std::string link_modules(std::span<const LinkInput> inputs) { return Linker(inputs).link(); }

std::vector<std::string> undefined_symbols(std::string_view text) {
  const ModuleOutline outline = outline_module(text);
  Names defined;
  for (const Piece& piece : outline.pieces) {
    if (piece.defines) defined.insert(piece.name);
  }
  std::vector<std::string> names;
  for (const Piece& piece : outline.pieces) {
    if (is_import(piece) && !defined.contains(piece.name)) names.push_back(demangle(piece.name));
  }
  return names;
}

}  // namespace anywarp::ptx
