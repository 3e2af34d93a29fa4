#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What a loader needs to know of a PTX module. This part of the compiler uses no LLVM, and the runtime links
// it.
namespace anywarp::ptx {

struct ParameterLayout {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct KernelSignature {
  std::string name;
  std::vector<ParameterLayout> parameters;
  uint32_t parameter_bytes = 0;
  uint32_t max_threads = 0;                            // the product of .maxntid; 0 without it
  std::array<uint32_t, 3> required_block = {0, 0, 0};  // .reqntid; zeros without it
  uint64_t address = 0;                                // how device code names it in a launch
  bool is_stub = false;  // its body seems to have been compiled out; only looked for above sm_80
};

// Eight bytes of an initialiser that hold another variable's address.
struct Relocation {
  uint64_t offset = 0;
  std::string symbol;
  int64_t addend = 0;
  bool generic = false;  // without it, a .const variable's address is its offset in the constant bank
};

struct VariableImage {
  std::string name;          // followed by ".texref", ".samplerref" or ".surfref" for such a variable
  bool is_constant = false;  // .const rather than .global
  bool is_managed = false;
  uint64_t size = 0;
  uint32_t alignment = 1;
  std::string initial_bytes;  // may be shorter than `size`; the rest is zero
  std::vector<Relocation> relocations;
};

struct ModuleInterface {
  uint32_t isa_version = 0;  // 87 for 8.7
  uint32_t target_sm = 0;    // 80 for sm_80
  std::vector<KernelSignature> kernels;
  std::vector<VariableImage> variables;  // those that the module defines
  bool calls_runtime = false;            // it declares a function of contract/device_runtime.def
};

// Reads declarations and skips function bodies. Throws Error, with the line and column.
ModuleInterface read_module_interface(std::string_view text);

// Parses every function body too, and throws for invalid PTX. Valid but unsupported instructions pass.
void check_module(std::string_view text);

}  // namespace anywarp::ptx
