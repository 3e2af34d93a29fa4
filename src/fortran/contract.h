#pragma once

// What the code that libexec/anywarp-fortran writes shares with the runtime.
namespace anywarp::fortran {

// Where a variable of a module lives. The host has the true copy of a descriptor.
enum class Storage { Device, Constant, Managed, Descriptor };

// As descriptors number them.
enum class Allocator { Host, Pinned, Device, Managed, Unified };

enum class Reduction { Add, Multiply, Max, Min, And, Or, Xor };
enum class Number { Integer, Real, Complex };

// For a grid or a block, as flang passes it.
inline constexpr int kChosenFreely = -1;

}  // namespace anywarp::fortran
