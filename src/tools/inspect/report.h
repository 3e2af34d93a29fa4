#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "tools/inspect/destination.h"

// What `anywarp inspect` finds. docs/inspect.md describes its JSON form, which only ever gains fields.
namespace anywarp::inspect {

enum class FileKind { Program, SharedLibrary, StaticLibrary, Object, Fatbin, Ptx, Cubin };

enum class Cause {
  MissingLibrary,
  MissingFunction,
  StaticRuntime,
  ForeignHost,
  NoPtx,
  Invalid,
  Unsupported,
  OverLimit,
  Internal,
};

struct Problem {
  Cause cause;
  std::string message;
};

// What device code needs and anywarp lacks.
struct DeviceNeeds {
  std::set<std::string> instructions;
  std::set<std::string> functions;
};

struct KernelReport {
  std::string name;
  std::array<uint32_t, 3> block = {};
  std::vector<Problem> problems;
  DeviceNeeds missing;
  bool was_compiled = false;
  KernelMetadata metadata;  // only if it was, without problems
  std::optional<Usage> usage;
};

struct ModuleReport {
  std::string file;
  uint32_t isa_version = 0;  // both are 0 if the PTX could not be read
  uint32_t target_sm = 0;
  std::vector<Problem> problems;
  std::vector<KernelReport> kernels;
  std::set<std::string> undefined_variables;
};

struct Report {
  std::string file;
  FileKind kind = FileKind::Ptx;
  std::string target;
  std::vector<std::string> libraries;  // those that were inspected with it
  std::vector<Problem> problems;
  std::set<std::string> missing_libraries;
  std::set<std::string> missing_functions;
  std::vector<ModuleReport> modules;
};

std::string to_json(const Report& report);
std::string to_text(const Report& report);

}  // namespace anywarp::inspect
