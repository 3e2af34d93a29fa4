#pragma once

#include <llvm/IR/DIBuilder.h>

#include "compiler/lower/program.h"

namespace anywarp::lower {

// Gives a function's instructions their debug locations: the source line if the PTX has one, else the PTX
// line.
class SourceMap {
 public:
  struct Scope {
    llvm::DILocalScope* block = nullptr;
    llvm::DILocation* inlined_at = nullptr;
  };

  SourceMap(const Program& program, const Routine& routine, llvm::DIBuilder& builder)
      : program_(program), routine_(routine), builder_(builder), scopes_(routine.body.instructions.size()) {}

  // One of these comes first. The second is for a debugger, which must not stop before the arguments have
  // been stored.
  void begin();
  void begin(llvm::DISubprogram* subprogram);
  // An inner scope is entered after those round it.
  void enter(const Scope& scope, size_t first, size_t end);

  llvm::DILocation* locate_entry() const;
  llvm::DILocation* locate(size_t instruction);
  // Of the first instruction from there on that has one.
  llvm::DIFile* file_at(size_t instruction) const;

 private:
  const Program& program_;
  const Routine& routine_;
  llvm::DIBuilder& builder_;
  std::vector<Scope> scopes_;
  size_t prologue_ = 0;
  std::map<std::pair<llvm::DIScope*, uint32_t>, llvm::DIScope*> in_files_;
};

inline constexpr const char* kPtxFileName = "module.ptx";

}  // namespace anywarp::lower
