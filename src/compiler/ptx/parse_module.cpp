#include <algorithm>
#include <charconv>
#include <utility>

#include "compiler/ptx/constants.h"
#include "compiler/ptx/limits.h"
#include "compiler/ptx/module.h"
#include "compiler/ptx/parse_variables.h"

namespace anywarp::ptx {
namespace {

using Words = std::initializer_list<std::string_view>;

// Directives of a function that tune NVIDIA's code generator. Numbers may follow.
constexpr Words kTuningDirectives = {".maxnreg",          ".minnctapersm",      ".maxnctapersm",
                                     ".noreturn",         ".abi_preserve",      ".abi_preserve_control",
                                     ".explicitcluster",  ".reqnctapercluster", ".maxclusterrank",
                                     ".blocksareclusters"};
constexpr Words kTargetOptions = {"texmode_unified", "texmode_independent"};

// The low bits of a function's address are clear, because the C++ ABI keeps a flag there.
constexpr uint64_t kFunctionAddressStep = 16;

bool accept_any(Lexer& lexer, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return lexer.accept(word); });
}

// Removes the number at the front of `text`.
std::optional<uint32_t> take_number(std::string_view& text) {
  uint16_t number = 0;
  const char* begin = std::to_address(text.begin());
  const auto [end, error] = std::from_chars(begin, begin + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - begin);
  return number;
}

// Compilers write a path's bytes outside ASCII as octal escapes.
std::string unquote(std::string_view quoted) {
  std::string result;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    char c = quoted[i];
    if (c == '\\') {
      const std::string_view digits = quoted.substr(++i, 3);
      const bool octal = digits.size() == 3 && digits.find_first_not_of("01234567") == std::string_view::npos;
      c = octal ? static_cast<char>((digits[0] & 7) << 6 | (digits[1] & 7) << 3 | (digits[2] & 7))
                : digits[0];
      i += octal ? 2 : 0;
    }
    result += c;
  }
  return result;
}

void lay_out_parameters(Function& kernel) {
  uint64_t end = 0;
  for (Variable& parameter : kernel.parameters) {
    if (parameter.space != Space::Parameter)
      invalid(parameter.position, "a kernel's parameter must be .param");
    const uint64_t offset = (end + parameter.alignment - 1) / parameter.alignment * parameter.alignment;
    end = offset + parameter.size;
    if (end > kMaxKernelParameterBytes) {
      invalid(parameter.position, "the parameters of '{}' take more than {} bytes", kernel.name,
              kMaxKernelParameterBytes);
    }
    parameter.is_kernel_parameter = true;
    parameter.offset = offset;
  }
  kernel.parameter_bytes = end;
}

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : text_(text), lexer_(text) {}

  Module parse() {
    parse_version();
    lexer_.expect(".target");
    parse_target();
    while (!lexer_.at(TokenKind::End)) parse_directive();
    for (const Variable& variable : module_.variables) check_relocations(variable);
    for (const auto& [alias, target] : aliases_) resolve_alias(alias, target);
    return std::move(module_);
  }

 private:
  void parse_version() {
    lexer_.expect(".version");
    const Token token = lexer_.expect(TokenKind::Number, "a version");
    std::string_view text = token.text;
    const std::optional<uint32_t> major = take_number(text);
    if (!major || text.size() != 2 || text[0] != '.' || text[1] < '0' || text[1] > '9') {
      invalid(token.position, "expected a version such as 8.7");
    }
    module_.isa_version = *major * 10 + (text[1] - '0');
  }

  void parse_target() {
    const Position position = lexer_.position();
    do {
      module_.is_for_debugging |= lexer_.at("debug");
      if (lexer_.accept("debug") || accept_any(lexer_, kTargetOptions)) continue;
      // It changes nothing in a module without doubles.
      if (lexer_.at("map_f64_to_f32") && text_.find(".f64") != std::string_view::npos)
        unsupported(lexer_.position(), "map_f64_to_f32 is not supported in a module that has .f64");
      if (lexer_.accept("map_f64_to_f32")) continue;
      std::string_view name = lexer_.peek().text;
      const bool is_architecture = name.starts_with("sm_") || name.starts_with("compute_");
      name.remove_prefix(name.find('_') + 1);
      const std::optional<uint32_t> number = take_number(name);
      if (!is_architecture || !number) lexer_.fail_expected("a target such as sm_80");
      module_.target_sm = *number;
      lexer_.take();
    } while (lexer_.accept(","));
    if (module_.target_sm == 0) invalid(position, "the target names no architecture");
  }

  void parse_address_size() {
    if (lexer_.at("32")) unsupported(lexer_.position(), "32-bit addresses are not supported");
    lexer_.expect("64");
  }

  void parse_file() {
    std::string& path = module_.source_files[parse_count(lexer_, "a file number")];
    path = unquote(lexer_.expect(TokenKind::String, "a file name").text);
    if (lexer_.at(TokenKind::String)) {
      const std::string name = unquote(lexer_.take().text);
      path = name.starts_with('/') ? name : path + "/" + name;
    }
    while (lexer_.accept(",")) lexer_.expect(TokenKind::Number, "a time or a size");
  }

  void parse_alias() {
    const Token alias = lexer_.expect(TokenKind::Name, "a function");
    lexer_.expect(",");
    aliases_.emplace_back(alias, lexer_.expect(TokenKind::Name, "a function"));
    lexer_.expect(";");
  }

  void resolve_alias(const Token& alias, const Token& target) {
    const Function* function = module_.find_function(target.text);
    if (function == nullptr) invalid(target.position, "unknown function '{}'", target.text);
    const auto declared = module_.functions_by_name.find(alias.text);
    if (declared == module_.functions_by_name.end())
      invalid(alias.position, "'{}' is not declared", alias.text);
    static_cast<Prototype&>(*declared->second) = *function;
    declared->second->body = function->body;
  }

  void parse_directive() {
    if (lexer_.accept(".address_size")) return parse_address_size();
    if (lexer_.accept(".target")) return parse_target();
    if (lexer_.accept(".file")) return parse_file();
    if (lexer_.accept(".alias")) return parse_alias();
    if (lexer_.accept(".pragma")) return lexer_.skip_statement();
    if (lexer_.accept(";")) return;
    if (lexer_.accept(".section")) {
      const std::string_view name = lexer_.take().text;
      module_.sections.push_back({name, lexer_});
      lexer_.skip_braces();
      return;
    }
    const bool is_extern = lexer_.accept(".extern");
    accept_any(lexer_, {".visible", ".weak", ".common"});
    if (lexer_.at(".entry") || lexer_.at(".func")) return add(parse_function());
    if (!at_variable_declaration(lexer_)) lexer_.fail_expected("a directive");
    for (Variable& variable : parse_variables(lexer_, module_)) {
      variable.is_extern = is_extern;
      add(std::move(variable));
    }
  }

  std::array<uint32_t, 3> parse_block_shape() {
    std::array<uint32_t, 3> shape = {1, 1, 1};
    for (uint32_t& extent : shape) {
      extent = parse_count(lexer_, "a thread count", UINT16_MAX);
      if (!lexer_.accept(",")) break;
    }
    return shape;
  }

  void parse_function_directive(Function& function) {
    if (lexer_.accept(".maxntid")) {
      const auto [x, y, z] = parse_block_shape();
      function.max_threads = std::min<uint64_t>(uint64_t{x} * y * z, UINT32_MAX);
    } else if (lexer_.accept(".reqntid")) {
      function.required_block = parse_block_shape();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_statement();
    } else if (accept_any(lexer_, kTuningDirectives)) {
      while (lexer_.at(TokenKind::Number) || lexer_.at(",")) lexer_.take();
    } else {
      lexer_.fail_expected("a function body or ';'");
    }
  }

  Function parse_function() {
    Function function;
    function.is_kernel = lexer_.take().text == ".entry";
    if (lexer_.accept(".attribute")) parse_attributes(lexer_);
    if (!function.is_kernel) function.results = parse_parameters(lexer_);
    function.position = lexer_.position();
    function.name = lexer_.expect(TokenKind::Name, "a function name").text;
    function.parameters = parse_parameters(lexer_);
    if (function.is_kernel) lay_out_parameters(function);
    while (!lexer_.at("{")) {
      if (lexer_.accept(";")) return function;
      parse_function_directive(function);
    }
    function.body = lexer_;
    add_static_variables(lexer_.skip_braces());
    return function;
  }

  // The loader must know them without parsing bodies.
  void add_static_variables(std::vector<Lexer> declarations) {
    std::unordered_map<std::string_view, std::string_view> new_names;
    for (Lexer& declaration : declarations) {
      for (Variable& variable : parse_variables(declaration, module_)) {
        const std::string& name = module_.static_names.emplace_back(static_name_of(variable));
        new_names[std::exchange(variable.name, name)] = name;
        for (Relocation& relocation : variable.relocations) {
          if (const auto own = new_names.find(relocation.symbol); own != new_names.end())
            relocation.symbol = own->second;
        }
        add(std::move(variable));
      }
    }
  }

  void add(Function function) {
    Function*& known = module_.functions_by_name[function.name];
    if (module_.find_variable(function.name) != nullptr ||
        (known != nullptr && known->body && function.body)) {
      invalid(function.position, "'{}' is defined twice", function.name);
    }
    if (known == nullptr) {
      function.address = (module_.functions.size() + 1) * kFunctionAddressStep;
      known = &module_.functions.emplace_back(std::move(function));
    } else if (function.body) {
      function.address = known->address;
      *known = std::move(function);
    }
  }

  void add(Variable variable) {
    if (variable.space != Space::Global && variable.space != Space::Constant &&
        variable.space != Space::Shared) {
      invalid(variable.position, "a .{} variable must be inside a function", name_of(variable.space));
    }
    if (variable.name_count != 0) unsupported(variable.position, "only registers can have numbered names");
    initialized_bytes_ += variable.initial_bytes.size();
    if (initialized_bytes_ > kMaxInitializerBytes) {
      unsupported(variable.position, "the module's initialisers are over {} bytes", kMaxInitializerBytes);
    }
    Variable*& known = module_.variables_by_name[variable.name];
    if (module_.find_function(variable.name) != nullptr ||
        (known != nullptr && !known->is_extern && !variable.is_extern)) {
      invalid(variable.position, "'{}' is defined twice", variable.name);
    }
    if (known == nullptr) {
      known = &module_.variables.emplace_back(std::move(variable));
    } else if (!variable.is_extern) {
      *known = std::move(variable);
    }
  }

  void check_relocations(const Variable& variable) const {
    for (const Relocation& relocation : variable.relocations) {
      const Variable* target = module_.find_variable(relocation.symbol);
      if (target == nullptr || target->space == Space::Shared) {
        invalid(variable.position,
                "the initialiser of '{}' names '{}', which is no .global or .const variable", variable.name,
                relocation.symbol);
      }
    }
  }

  std::string_view text_;
  Lexer lexer_;
  Module module_;
  std::vector<std::pair<Token, Token>> aliases_;
  uint64_t initialized_bytes_ = 0;
};

}  // namespace

const Variable* Module::find_variable(std::string_view name) const {
  const auto found = variables_by_name.find(name);
  return found != variables_by_name.end() ? found->second : nullptr;
}

const Function* Module::find_function(std::string_view name) const {
  const auto found = functions_by_name.find(name);
  return found != functions_by_name.end() ? found->second : nullptr;
}

std::string static_name_of(const Variable& variable) {
  return fmt::format("{}.{}.{}", variable.name, variable.position.line, variable.position.column);
}

std::string symbol_of(const Variable& variable) {
  if (!variable.is_reference()) return std::string(variable.name);
  return fmt::format("{}.{}", variable.name, name_of(variable.type));
}

image::Kind image_kind_of(Type opaque_type) {
  if (opaque_type == Type::TexRef) return image::Kind::Texture;
  return opaque_type == Type::SurfRef ? image::Kind::Surface : image::Kind::Sampler;
}

Module parse_module(std::string_view text) { return ModuleParser(text).parse(); }

}  // namespace anywarp::ptx
