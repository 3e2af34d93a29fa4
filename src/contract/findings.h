#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/tool_settings.h"

// The records of `anywarp check`'s journal. An empty one stands for a launch that is checked.
namespace anywarp::check {

enum class Kind {
#define ANYWARP_FINDING(id, name, checks, summary) id,
#include "contract/findings.def"
};

struct KindInfo {
  std::string_view name;
  uint32_t checks;  // any of them reports it
  std::string_view summary;
};

inline constexpr std::array kKinds = {
#define ANYWARP_FINDING(id, name, checks, summary) KindInfo{name, checks, summary},
#include "contract/findings.def"
};

constexpr const KindInfo& info(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

// An instruction of the host's, by its address in a file.
struct Frame {
  std::string file;
  uint64_t address = 0;
};

// At a line of device code, or else at a host thread's stack, innermost first, or else nowhere.
struct Note {
  std::string text;
  std::string file = {};
  uint32_t line = 0;
  std::vector<Frame> stack = {};
};

struct Finding {
  Kind kind = Kind::OutOfBounds;
  std::string kernel = {};  // its symbol; empty on the host
  std::vector<Note> notes;  // the first is the finding itself; empty in a record of repeats
  std::string key = {};     // equal for repeats within one process
  uint64_t count = 1;
};

std::string encode(const Finding& finding);
Finding decode(std::string_view record);

}  // namespace anywarp::check
