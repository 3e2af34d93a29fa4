#pragma once

#include <llvm/DebugInfo/DWARF/DWARFDie.h>
#include <llvm/IR/DIBuilder.h>

#include <map>

namespace anywarp::debug {

// Describes DWARF's types to LLVM again, without their member functions.
class TypeTranslator {
 public:
  explicit TypeTranslator(llvm::DIBuilder& builder) : builder_(builder) {}

  // Null stands for void.
  llvm::DIType* translate(const llvm::DWARFDie& type);
  // The namespace or the class that an entry is declared in, if any.
  llvm::DIScope* scope_of(const llvm::DWARFDie& entry);
  // That of threadIdx and its kin.
  llvm::DIType* coordinates();

 private:
  llvm::DIType* create(const llvm::DWARFDie& type);
  llvm::DIType* create_structure(const llvm::DWARFDie& type);
  llvm::DIType* create_member(llvm::DIType* owner, const llvm::DWARFDie& member);

  llvm::DIBuilder& builder_;
  std::map<const llvm::DWARFDebugInfoEntry*, llvm::TypedTrackingMDRef<llvm::DIType>> types_;
  llvm::DIType* coordinates_ = nullptr;
};

}  // namespace anywarp::debug
