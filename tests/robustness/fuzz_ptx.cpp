// libFuzzer's entry for the PTX parser. Any text must be accepted, or refused as invalid or unsupported.

#include <cstddef>
#include <cstdint>

#include "compiler/ptx/module_interface.h"
#include "support/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace anywarp;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    ptx::read_module_interface(text);
    ptx::check_module(text);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::Internal) throw;
  }
  return 0;
}
