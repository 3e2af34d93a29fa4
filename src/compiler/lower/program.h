#pragma once

#include <deque>
#include <unordered_map>

#include "compiler/ptx/body.h"
#include "contract/probes.h"

namespace llvm {
class Function;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace anywarp::lower {

class SourceDescription;

// A function that the kernel reaches, or the kernel itself.
//
// A device function takes one pointer to local memory for each of its results and parameters, in that order.
// It returns an i1 if it may exit: true tells the caller to return at once.
struct Routine {
  const ptx::Function& source;
  ptx::Body body;
  bool may_exit = false;
  llvm::Function* function = nullptr;
};

// What the functions of one kernel share.
struct Program {
  const ptx::Module& source;
  llvm::Module& module;
  std::deque<Routine> routines;  // the kernel is first
  // What each call may reach. A function that the module only declares is not listed.
  std::unordered_map<const ptx::Instruction*, std::vector<const Routine*>> callees;
  std::unordered_map<const ptx::Variable*, llvm::GlobalVariable*> globals;
  // All dynamic shared arrays start at the same address, so they are one global.
  llvm::GlobalVariable* dynamic_shared = nullptr;
  // Whether some barrier has a thread count. Only then does it matter which barrier an instruction names.
  bool counts_threads = false;
  probes::Table* probes = nullptr;           // null without instrumentation
  SourceDescription* description = nullptr;  // null unless it has that, and was built with -G
};

}  // namespace anywarp::lower
