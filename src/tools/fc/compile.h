#pragma once

#include <filesystem>

#include "tools/fc/options.h"

namespace anywarp::fc {

// It has printed its own diagnostics.
struct ToolFailed {};

bool is_fortran(const std::filesystem::path& file);

// Writes an object, or PTX if that is the goal. Throws ToolFailed or Error.
void compile(const Options& options, const std::filesystem::path& source,
             const std::filesystem::path& output);

// What a link needs besides its objects, as arguments for `anywarp cc`. Throws Error if flang is missing.
Arguments runtime_libraries();

}  // namespace anywarp::fc
