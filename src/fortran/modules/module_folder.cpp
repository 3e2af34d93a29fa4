// flang reads the modules that device code uses unasked only from ../include/flang, beside its own program.
// Preloaded, this makes it look beside this library, where our cudadevice stands among flang's other modules.
#include <dlfcn.h>

#include <string>

namespace llvm::sys::fs {

__attribute__((visibility("default"))) std::string getMainExecutable(const char* /*name*/,
                                                                     void* /*address*/) {
  static const char kAnchor = 0;
  Dl_info own = {};
  dladdr(&kAnchor, &own);
  return own.dli_fname;
}

}  // namespace llvm::sys::fs
