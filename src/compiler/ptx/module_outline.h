#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// A module's top level as pieces of text, which is all that linking needs to know.
namespace anywarp::ptx {

enum class Linkage { Private, Visible, Weak, Extern };

// A declaration or a definition. Other directives have no name.
struct Piece {
  std::string_view text;  // all of it, after the linkage
  std::string_view head;  // before the body or the initialiser
  std::string_view name;
  Linkage linkage = Linkage::Private;
  bool is_function = false;
  bool is_shared = false;
  bool defines = false;
};

struct ModuleOutline {
  std::string_view version;
  std::string_view target;
  uint32_t last_file_number = 0;
  bool is_for_debugging = false;  // if not, its sections are left out
  std::vector<Piece> pieces;
};

// Throws Error, with the line and column.
ModuleOutline outline_module(std::string_view text);

}  // namespace anywarp::ptx
