#pragma once

#include <map>
#include <memory>

#include "compiler/debug/dwarf_unit.h"
#include "compiler/debug/translate_types.h"

namespace anywarp::lower {

// The DWARF of a module that was built with -G. A file's is read when one of its functions is first met.
class SourceDescription {
 public:
  SourceDescription(const ptx::Module& module, llvm::DIBuilder& builder)
      : builder(builder), types(builder), module_(module) {}

  const debug::DwarfUnit& unit_of(const ptx::Function& function) {
    const size_t first = ptx::first_section_after(module_, function);
    return units_.try_emplace(first, module_, first).first->second;
  }

  llvm::DIBuilder& builder;
  debug::TypeTranslator types;

 private:
  const ptx::Module& module_;
  std::map<size_t, debug::DwarfUnit> units_;
};

}  // namespace anywarp::lower
