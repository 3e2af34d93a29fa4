#include "support/debug_options.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace anywarp {
namespace {

struct Word {
  std::string_view name;
  bool DebugOptions::* flag;
};

constexpr std::array kWords = {
    Word{"threads", &DebugOptions::thread_mode}, Word{"vector", &DebugOptions::require_vector},
    Word{"ir", &DebugOptions::dump_ir},          Word{"asm", &DebugOptions::dump_assembly},
    Word{"verify", &DebugOptions::verify},       Word{"time", &DebugOptions::time_passes},
    Word{"api", &DebugOptions::trace_api},       Word{"kernels", &DebugOptions::trace_kernels},
    Word{"nocache", &DebugOptions::no_cache},    Word{"avx2", &DebugOptions::only_avx2},
    Word{"sse2", &DebugOptions::only_sse2},      Word{"join", &DebugOptions::joins_blocks},
};

void warn_unknown(std::string_view word) {
  std::string message = "anywarp: ANYWARP_DEBUG has no word '" + std::string(word) + "'; it knows";
  for (const Word& known : kWords) message.append(" ").append(known.name);
  std::fprintf(stderr, "%s\n", message.c_str());
}

DebugOptions parse(std::string_view text) {
  DebugOptions options;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(", "));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (word.empty()) continue;
    const auto* known = std::ranges::find(kWords, word, &Word::name);
    if (known == kWords.end()) {
      warn_unknown(word);
    } else {
      options.*(known->flag) = true;
    }
  }
  return options;
}

}  // namespace

const DebugOptions& debug_options() {
  static const DebugOptions options = [] {
    const char* text = std::getenv("ANYWARP_DEBUG");
    return parse(text != nullptr ? text : "");
  }();
  return options;
}

}  // namespace anywarp
