#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/module_interface.h"
#include "compiler/ptx/types.h"
#include "contract/image_descriptor.h"

// The index of a module: all its declarations, and where each function's body starts. It points into the
// text.
namespace anywarp::ptx {

struct Function;

struct Variable {
  std::string_view name;
  Position position;
  Space space = Space::Generic;
  Type type = Type::B8;
  uint32_t vector_size = 1;
  uint32_t alignment = 1;
  uint64_t size = 0;        // 0 for an array declared with [] and no initialiser
  uint32_t name_count = 0;  // 8 for name<8>, which declares name0 to name7
  uint32_t offset = 0;      // of a kernel's parameter; the component, of a vector register's
  bool is_extern = false;
  bool is_managed = false;
  bool is_kernel_parameter = false;
  bool has_preset_fields = false;  // a reference with an initialiser
  std::string initial_bytes;
  std::vector<Relocation> relocations;
  std::vector<const Function*> named_functions;  // those whose addresses the initialiser holds

  uint64_t element_bytes() const { return uint64_t{vector_size} * (bits_of(type) / 8); }
  // Of a texture, sampler or surface reference. Its memory is an image descriptor, and its address a handle.
  bool is_reference() const { return class_of(type) == TypeClass::Opaque && space == Space::Global; }
};

// What a call must match. A vector register counts as one variable for each component.
struct Prototype {
  std::vector<Variable> results;
  std::vector<Variable> parameters;
};

struct Function : Prototype {
  std::string_view name;
  Position position;
  bool is_kernel = false;
  // What taking the function's address gives. It is a number that identifies it, and points to nothing.
  uint64_t address = 0;
  uint32_t parameter_bytes = 0;
  uint32_t max_threads = 0;
  std::array<uint32_t, 3> required_block = {0, 0, 0};
  std::optional<Lexer> body;  // at the '{'; empty for a declaration
};

struct Section {
  std::string_view name;  // with its dot
  Lexer body;             // at the '{'
};

struct Module {
  Module() = default;
  Module(Module&&) noexcept = default;  // A copy's maps would point into the original.

  const Variable* find_variable(std::string_view name) const;
  const Function* find_function(std::string_view name) const;

  uint32_t isa_version = 0;
  uint32_t target_sm = 0;
  bool is_for_debugging = false;  // its target says so
  std::vector<Section> sections;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::unordered_map<std::string_view, Variable*> variables_by_name;
  std::unordered_map<std::string_view, Function*> functions_by_name;
  std::map<uint32_t, std::string> source_files;  // from .file
  std::deque<std::string> static_names;
};

// The module's name for a .global or .const variable that a function declares.
std::string static_name_of(const Variable& variable);

// The name that the loader knows a variable by. That of a reference ends in its type, as in "image.texref".
std::string symbol_of(const Variable& variable);

image::Kind image_kind_of(Type opaque_type);

Module parse_module(std::string_view text);

}  // namespace anywarp::ptx
