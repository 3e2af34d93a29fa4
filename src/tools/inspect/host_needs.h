#pragma once

#include <span>

#include "tools/inspect/elf_file.h"
#include "tools/inspect/report.h"

namespace anywarp::inspect {

// Compares the CUDA libraries and functions that the files import with those in anywarp's own lib/ folder.
// The files are one program, library or object, or the members of one archive.
void check_host_needs(std::span<const ElfFile> files, Report& report);

}  // namespace anywarp::inspect
