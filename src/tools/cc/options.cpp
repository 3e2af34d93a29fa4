#include "tools/cc/options.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <system_error>

#include "support/error.h"
#include "support/files.h"
#include "tools/cc/option_table.h"

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

// Commas in quotes or brackets, and "\,", belong to the item: -D'MAX(a,b)=...'.
Arguments split_list(const std::string& value) {
  Arguments items(1);
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < value.size(); ++i) {
    const char c = value[i];
    if (c == '"') quoted = !quoted;
    if (!quoted) depth += (c == '(' || c == '{') - (c == ')' || c == '}');
    if (c == '\\' && value[i + 1] == ',') {
      items.back() += value[++i];
    } else if (c == ',' && !quoted && depth <= 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  return items;
}

Arguments split_words(const std::string& value, bool at_commas) {
  Arguments words(1);
  char quote = 0;
  for (size_t i = 0; i < value.size(); ++i) {
    const char c = value[i];
    const bool in_linker_list = words.back() == "-Wl" || words.back().starts_with("-Wl,");
    if (c == '\\' && i + 1 < value.size()) {
      words.back() += value[++i];
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? 0 : c;
    } else if (!quote &&
               (std::isspace(static_cast<unsigned char>(c)) || (c == ',' && at_commas && !in_linker_list))) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  if (quote) fail(ErrorKind::InvalidInput, "a quote is not closed in {}", value);
  return words;
}

Arguments split_value(ValueKind kind, const std::string& value) {
  std::error_code ignored;
  if (kind == ValueKind::None || kind == ValueKind::Single) return {value};
  if (kind != ValueKind::List && !value.starts_with('-') && fs::exists(value, ignored)) return {value};
  Arguments items = kind == ValueKind::Words ? split_words(value, true) : split_list(value);
  std::erase(items, "");
  return items;
}

struct Match {
  const OptionRow* row = nullptr;
  std::optional<std::string> value;
};

// A whole name wins over a one-letter option with its value attached, so -lineinfo is not a library.
Match find_option(const std::string& argument) {
  const bool is_long = argument.starts_with("--");
  const size_t equals = argument.find('=');
  const std::string_view name = std::string_view(argument).substr(0, equals).substr(is_long ? 2 : 1);
  for (const OptionRow& row : option_table()) {
    if (name != (is_long ? row.long_name : row.short_name)) continue;
    if (equals == std::string::npos) return {&row, {}};
    return {&row, argument.substr(equals + 1)};
  }
  constexpr std::string_view kTakeAttachedValue = "IDULlOox";
  const bool attached = kTakeAttachedValue.find(argument[1]) != std::string_view::npos ||
                        argument.find_first_not_of("0123456789", 2) == std::string::npos;
  for (const OptionRow& row : option_table()) {
    if (attached && row.value != ValueKind::None && row.short_name == argument.substr(1, 1)) {
      return {&row, argument.substr(2)};
    }
  }
  return {};
}

// Applies the option at `position`, and moves that past a separate value.
void apply_option(Options& options, Match match, const Arguments& arguments, size_t& position) {
  const OptionRow& row = *match.row;
  try {
    if (row.value == ValueKind::None) {
      if (match.value) fail(ErrorKind::InvalidInput, "it takes no value");
    } else {
      if (!match.value && position + 1 < arguments.size()) match.value = arguments[++position];
      if (match.value.value_or("").empty()) fail(ErrorKind::InvalidInput, "it needs a value");
    }
    if (!row.apply) return;
    for (const std::string& item : split_value(row.value, match.value.value_or(""))) row.apply(options, item);
  } catch (const Error& error) {
    fail(error.kind(), "option -{}: {}", row.short_name, error.what());
  }
}

// The files that the argument at `position` names as holding more arguments. Moves past a separate value.
Arguments response_files(const Arguments& arguments, size_t& position) {
  const std::string& argument = arguments[position];
  std::error_code ignored;
  // An input's own name can start with @.
  if (argument.starts_with('@') && !std::filesystem::exists(argument, ignored)) return {argument.substr(1)};
  if (!argument.starts_with('-')) return {};
  const Match match = find_option(argument);
  if (!match.row || match.row->long_name != "options-file") return {};
  if (!match.value && position + 1 == arguments.size()) return {};
  return split_value(ValueKind::Paths, match.value ? *match.value : arguments[++position]);
}

bool takes_next_argument(const std::string& argument) {
  const Match match = argument.starts_with('-') ? find_option(argument) : Match();
  return match.row && match.row->value != ValueKind::None && !match.value;
}

void expand_response_files(const Arguments& arguments, Arguments& expanded, int depth) {
  constexpr int kMaxDepth = 16;
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  for (size_t position = 0; position < arguments.size(); ++position) {
    const Arguments files = response_files(arguments, position);
    if (files.empty()) {
      expanded.push_back(arguments[position]);
      if (takes_next_argument(expanded.back()) && position + 1 < arguments.size())
        expanded.push_back(arguments[++position]);
    }
    for (const std::string& file : files) {
      if (depth == kMaxDepth) fail(ErrorKind::InvalidInput, "the options file '{}' includes itself", file);
      std::string text = read_file(file);
      if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
      Arguments words = split_words(text, false);
      std::erase(words, "");
      expand_response_files(words, expanded, depth + 1);
    }
  }
}

Language language_of(const fs::path& path, const std::optional<Language>& forced) {
  constexpr std::pair<std::string_view, Language> kSuffixes[] = {
      {".cu", Language::Cuda},       {".cpp", Language::Cxx},         {".cc", Language::Cxx},
      {".cxx", Language::Cxx},       {".C", Language::Cxx},           {".c", Language::C},
      {".o", Language::LinkerInput}, {".obj", Language::LinkerInput}, {".a", Language::LinkerInput},
      {".so", Language::LinkerInput}};
  const auto* known =
      std::ranges::find(kSuffixes, path.extension().string(), [](auto& row) { return row.first; });
  if (known != std::end(kSuffixes)) {
    return known->second == Language::LinkerInput ? known->second : forced.value_or(known->second);
  }
  if (path.filename().string().find(".so.") != std::string::npos) return Language::LinkerInput;
  if (forced) return *forced;
  fail(ErrorKind::InvalidInput,
       "cannot tell the language of '{}' from its suffix; name it with -x cu, c++ or c", path.string());
}

void check_inputs(Options& options) {
  if (options.inputs.empty()) fail(ErrorKind::InvalidInput, "no input files; see anywarp cc --help");
  for (Input& input : options.inputs) {
    std::error_code reason;
    const fs::file_status status = fs::status(input.path, reason);
    if (fs::is_directory(status)) reason = std::make_error_code(std::errc::is_a_directory);
    if (reason) fail(ErrorKind::InvalidInput, "cannot read '{}': {}", input.path.string(), reason.message());
    if (fs::equivalent(input.path, options.output, reason)) {
      fail(ErrorKind::InvalidInput, "the output would overwrite the input '{}'", input.path.string());
    }
    input.language = language_of(input.path, options.forced_language);
  }
}

}  // namespace

Options parse_options(const Arguments& command_line) {
  Arguments arguments;
  expand_response_files(command_line, arguments, 0);
  Options options;
  Arguments unknown;
  for (size_t position = 0; position < arguments.size(); ++position) {
    const std::string& argument = arguments[position];
    if (!argument.starts_with('-')) {
      options.inputs.push_back({argument, Language::LinkerInput});
    } else if (const Match match = find_option(argument); match.row) {
      apply_option(options, match, arguments, position);
    } else {
      unknown.push_back(argument);
      options.host_flags.push_back(argument);
    }
  }
  if (!unknown.empty() && !options.forward_unknown) {
    fail(ErrorKind::InvalidInput, "unknown option '{}'; options for the host compiler go after -Xcompiler",
         unknown.front());
  }
  if (!only_informs(options.goal)) check_inputs(options);
  return options;
}

std::string help_text() {
  std::string text =
      "Compiles and links CUDA programs. It takes nvcc's options.\n"
      "Usage: anywarp cc [OPTIONS] FILE...\n\n";
  std::string without_effect;
  for (const OptionRow& row : option_table()) {
    if (!row.apply) without_effect += fmt::format("  -{}, --{}\n", row.short_name, row.long_name);
    if (row.help.empty()) continue;
    text += fmt::format("  -{}, --{}{}\n      {}\n", row.short_name, row.long_name,
                        row.value == ValueKind::None ? "" : " VALUE", row.help);
  }
  return text + "\nAccepted, with no effect:\n" + without_effect;
}

}  // namespace anywarp::cc
