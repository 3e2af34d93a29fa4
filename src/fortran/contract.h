#pragma once

// What the code that libexec/anywarp-fortran writes shares with the runtime.
namespace anywarp::fortran {

// Where a variable of a module lives. The host has the true copy of a descriptor.
enum class Storage { Device, Constant, Managed, Descriptor };

// As descriptors number them.
enum class Allocator { Host, Pinned, Device, Managed, Unified };

enum class Reduction { Add, Multiply, Max, Min, And, Or, Xor };
enum class Number { Integer, Real, Complex };

// How a kernel loop's iterations meet its threads.
enum class Spread {
  Strided,   // a thread takes every so many, along each axis
  Reducing,  // the same, with few threads, since each leaves a result for the host
  Single,    // a thread takes one, along x; the other axes are strided
  Plane,     // a thread takes one, of two loops, and z continues y
};

// For a grid or a block, as flang passes it.
inline constexpr int kChosenFreely = -1;

}  // namespace anywarp::fortran
