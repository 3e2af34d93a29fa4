#pragma once

#include <library_types.h>

#include "api/common/entry.h"
#include "api/library/statuses.h"

// What the math libraries share as libraries: exports from a table, statuses and versions.
//
// A table has the rows ANYWARP_API(name, implementation, parameters...) and ANYWARP_REFUSED(name, reason).
// An implementation takes whatever the public function's arguments convert to, returns nothing, and throws.
// The table is expanded where `Library` names the library's Statuses.
namespace anywarp::library {

using api::reject;
using api::required;

// Ends the call with one of the library's own statuses.
template <typename Status, typename... Args>
[[noreturn]] void refuse(Status status, fmt::format_string<Args...> format, Args&&... args) {
  throw api::OwnFailure(status, fmt::vformat(format, fmt::make_format_args(args...)));
}

// An argument that changes nothing here, such as a workspace: the routines allocate their own.
struct Unused {
  template <typename T>
  Unused(const T& /*value*/) {}
};

// Rejects a value of an enumeration that is not from `first` to `last`.
inline void check_choice(int value, int first, int last, const char* what) {
  if (value < first || value > last) reject(CUDA_ERROR_INVALID_VALUE, "{} is not a valid {}", value, what);
}

inline void check_at_least(int64_t value, int64_t least, const char* name) {
  if (value < least)
    reject(CUDA_ERROR_INVALID_VALUE, "{} is {}, and must be at least {}", name, value, least);
}

// The number that ends this library's soname.
extern const int kSoname;

inline void get_property(libraryPropertyType property, int* value, int major, int minor) {
  if (property > PATCH_LEVEL)
    reject(CUDA_ERROR_INVALID_VALUE, "there is no property {}", static_cast<int>(property));
  required(value) = property == MAJOR_VERSION ? major : property == MINOR_VERSION ? minor : 0;
}

}  // namespace anywarp::library

#define ANYWARP_LIBRARY_PARAMETERS(name, ...) \
  ANYWARP_RESCAN(ANYWARP_PARAMETERS(decltype(::name), __VA_ARGS__))
#define ANYWARP_LIBRARY_EXPORT(name, implementation, ...)                                                 \
  ANYWARP_EXPORT Library::Status export_##name(ANYWARP_LIBRARY_PARAMETERS(name, __VA_ARGS__)) asm(#name); \
  Library::Status export_##name(ANYWARP_LIBRARY_PARAMETERS(name, __VA_ARGS__)) {                          \
    static api::EntryPoint entry_point = {#name, #__VA_ARGS__, false};                                    \
    return api::enter<Library, implementation>(entry_point __VA_OPT__(, ) __VA_ARGS__);                   \
  }

// The arguments are never read, so one signature serves for all.
#define ANYWARP_LIBRARY_REFUSE(name, reason)                                                         \
  ANYWARP_EXPORT Library::Status export_##name() asm(#name);                                         \
  Library::Status export_##name() {                                                                  \
    static api::EntryPoint entry_point = {#name, "", false};                                         \
    return api::enter<Library, +[] { api::reject(CUDA_ERROR_NOT_SUPPORTED, reason); }>(entry_point); \
  }
