#pragma once

#include <string_view>
#include <vector>

#include "tools/inspect/elf_file.h"

namespace anywarp::inspect {

bool is_fatbin(std::string_view bytes);

// The fatbins and the PTX texts in a file's data. A fatbin in a section meant for them may be damaged.
std::vector<std::string_view> find_images(const ElfFile& file);

}  // namespace anywarp::inspect
