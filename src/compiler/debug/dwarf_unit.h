#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/DebugInfo/DWARF/DWARFDie.h>

#include "compiler/ptx/body.h"
#include "compiler/ptx/debug_sections.h"

namespace llvm {
class DWARFContext;
}

namespace anywarp::debug {

// Where PTX keeps a variable of the source. It has neither memory nor registers if that is unknown.
struct Home {
  const ptx::Variable* memory = nullptr;
  uint64_t offset = 0;
  llvm::SmallVector<ptx::Operand, 1> registers;  // each holds it for a time
};

// What -G says about one source file, in terms of its PTX. What cannot be understood is left out.
class DwarfUnit {
 public:
  DwarfUnit(const ptx::Module& module, size_t first_section);
  ~DwarfUnit();

  // Invalid if it has no description.
  llvm::DWARFDie subprogram_of(const ptx::Function& function) const;
  // Those outside any function.
  llvm::ArrayRef<llvm::DWARFDie> global_variables() const { return globals_; }
  Home home_of(const llvm::DWARFDie& variable, const ptx::Body& body) const;
  // The indices of a scope's first instruction, and of the one after its last.
  std::pair<size_t, size_t> instructions_of(const llvm::DWARFDie& scope, const ptx::Body& body) const;

 private:
  void index(const llvm::DWARFDie& parent);
  void add_expression(llvm::ArrayRef<uint8_t> expression, const ptx::Body& body, Home& home) const;

  const ptx::Module& module_;
  ptx::DebugSections sections_;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers_;
  std::unique_ptr<llvm::DWARFContext> context_;
  llvm::StringMap<llvm::DWARFDie> subprograms_;
  std::vector<llvm::DWARFDie> globals_;
};

bool is_variable(const llvm::DWARFDie& entry);
// These look through to the entry that this one is an instance or a definition of.
llvm::StringRef name_of(const llvm::DWARFDie& entry);
llvm::DWARFDie type_of(const llvm::DWARFDie& entry);
uint64_t number_in(const llvm::DWARFDie& entry, llvm::dwarf::Attribute attribute);
// Both are 0 if unknown.
uint64_t bytes_of(const llvm::DWARFDie& variable);
uint64_t extent_of(const llvm::DWARFDie& subrange);

}  // namespace anywarp::debug
