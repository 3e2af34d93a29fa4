#pragma once

#include "compiler/ptx/module.h"

namespace anywarp::ptx {

// The DWARF of one source file, as bytes. An address in it is a symbol's index plus 1, above an offset of 32
// bits.
struct DebugSections {
  std::map<std::string, std::string> bytes;  // by names such as "debug_info"
  std::vector<std::string_view> symbols;

  // Empty for an address that names none.
  std::string_view symbol_at(uint64_t address) const {
    const uint64_t index = (address >> 32) - 1;
    return index < symbols.size() ? symbols[index] : "";
  }
};

// In a linked module, each file's sections follow its functions. Returns the index of the first of them.
size_t first_section_after(const Module& module, const Function& function);

// Throws Error, with the line and column.
DebugSections assemble_debug_sections(const Module& module, size_t first);

}  // namespace anywarp::ptx
