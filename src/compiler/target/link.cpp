#include "compiler/target/link.h"

#include <dlfcn.h>
#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>
#include <unistd.h>

#include <vector>

#include "support/error.h"
#include "support/files.h"

LLD_HAS_DRIVER(elf)

namespace anywarp {
namespace {

// Few kernels have any, and reading the libraries takes most of a link.
bool has_undefined_symbols(const std::string& object) {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object, "object"}));
  return llvm::any_of(file->symbols(), [](const llvm::object::SymbolRef& symbol) {
    return (llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0;
  });
}

// Code calls these libraries for what the processor lacks. The copies that this process uses are certain to
// exist, which development files are not.
void add_system_libraries(std::vector<const char*>& command) {
  for (const char* symbol : {"fma", "getpid", "__divti3"}) {
    Dl_info found{};
    const void* address = dlsym(RTLD_DEFAULT, symbol);
    if (address != nullptr && dladdr(address, &found) != 0) command.push_back(found.dli_fname);
  }
}

}  // namespace

// lld runs in this process, since starting it takes longer than compiling a small kernel.
std::string link_shared_object(const std::string& object, bool for_host) {
  const MemoryFile input("object", object);
  const std::string input_path = input.path();
  std::vector<const char*> command = {"ld.lld", "-shared", "--threads=1", "--eh-frame-hdr",  "-z",
                                      "now",    "-o",      "-",           input_path.c_str()};
  if (for_host && has_undefined_symbols(object)) {
    command.insert(command.end(), {"--no-undefined", "--as-needed"});
    add_system_libraries(command);
  }
  std::string errors;
  llvm::raw_string_ostream error_stream(errors);

  // Any other output would need a folder to write in.
  const MemoryFile output("library");
  const int standard_output = dup(STDOUT_FILENO);
  dup2(output.descriptor(), STDOUT_FILENO);
  const lld::Result result = lld::lldMain(command, error_stream, error_stream, {{lld::Gnu, &lld::elf::link}});
  llvm::outs().flush();
  dup2(standard_output, STDOUT_FILENO);
  close(standard_output);

  if (result.retCode != 0) fail(ErrorKind::Internal, "the linker failed: {}", errors);
  return output.read();
}

}  // namespace anywarp
