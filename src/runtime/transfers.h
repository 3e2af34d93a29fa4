#pragma once

#include "runtime/platform.h"

// Copies and fills: their checks, and when they wait.
namespace anywarp::runtime {

enum class Completion { Blocking, Asynchronous };

struct CopySide {
  Rows rows;
  bool must_be_on_device = false;  // otherwise it may be any memory of the process
};

enum class Role { Source, Destination };

// Returns the allocation in which the side starts; none for pageable memory.
std::optional<Allocation> check_side(const CopySide& side, Role role);

// An asynchronous copy is still done with pageable memory when it returns, as programs expect.
void copy_memory(const InContext<Stream>& stream, const CopySide& to, const CopySide& from,
                 Completion completion);

// A blocking fill waits only when the host could read the result.
void fill_memory(const InContext<Stream>& stream, const Fill& fill, Completion completion);

}  // namespace anywarp::runtime
