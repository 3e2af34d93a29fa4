#include "compiler/devlib/link_device_library.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "compiler/devlib/bitcode.h"
#include "compiler/ir/thread_ir.h"
#include "support/error.h"

namespace anywarp {
namespace {

// Reads no function's body until the linker asks for it.
std::unique_ptr<llvm::Module> load_for(const llvm::Module& user, std::string_view bitcode) {
  auto loaded = llvm::getLazyBitcodeModule({bitcode, "devlib"}, user.getContext());
  if (!loaded) fail(ErrorKind::Internal, "cannot read the device library: {}", toString(loaded.takeError()));
  std::unique_ptr<llvm::Module> library = std::move(*loaded);
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  while (!library->named_metadata_empty()) library->eraseNamedMetadata(&*library->named_metadata_begin());
  // These name the build machine's processor, on declarations too.
  for (llvm::Function& function : *library) {
    for (const char* attribute : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(attribute);
  }
  return library;
}

void make_portable(llvm::Function& function) {
  function.setAttributes({});
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.addFnAttr(llvm::Attribute::AlwaysInline);
}

}  // namespace

void link_library(llvm::Module& module, std::string_view bitcode, std::string_view prefix) {
  std::vector<std::string> wanted;
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() && function.getName().starts_with(prefix)) {
      wanted.push_back(function.getName().str());
    }
  }
  if (wanted.empty()) return;
  std::unique_ptr<llvm::Module> library = load_for(module, bitcode);
  for (const std::string& name : wanted) {
    const llvm::Function* definition = library->getFunction(name);
    if (definition == nullptr ||
        definition->getFunctionType() != module.getFunction(name)->getFunctionType()) {
      fail(ErrorKind::Internal, "the device library has no {} of the declared type", name);
    }
  }
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded)) {
    fail(ErrorKind::Internal, "cannot link the device library");
  }
  for (const std::string& name : wanted) make_portable(*module.getFunction(name));
}

void link_device_library(llvm::Module& module) {
  link_library(module, device_library_bitcode(), ir::kLibraryPrefix);
}

}  // namespace anywarp
