// Writes the pages in docs/coverage from the tables and the lists of documented names. Run by ./dev coverage.

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>
#include <sstream>

#include "compiler/ptx/forms.h"
#include "support/files.h"

namespace anywarp {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kGenerated = "<!-- Written by ./dev coverage. Do not edit. -->\n";

bool is_function(const std::string& name) {
  static const std::set<std::string_view> rows = {
#define ANYWARP_API(name, ...) #name,
#include "api/cudart/runtime_api.def"
#define ANYWARP_API(name, ...) #name,
#define ANYWARP_API_VERSION(name, suffix, ...) (#name suffix),
#include "api/driver/driver_api.def"
  };
  static const std::set<std::string_view> refused = {
#define ANYWARP_DRIVER(name, reason) #name,
#define ANYWARP_RUNTIME(name, reason) #name,
#include "api/common/unsupported.def"
  };
  if (refused.contains(name)) return false;
  // The few functions that return no status are exported without a row.
  return rows.contains(name) || dlsym(RTLD_DEFAULT, name.c_str()) != nullptr;
}

// cuBLAS's reference leaves out the suffix _v2, and the functions that its headers define.
bool is_library_function(const std::string& name) {
  static const std::set<std::string_view> refused = {
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/cublas/cublas_api.def"
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/cublaslt/cublaslt_api.def"
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/cudnn/cudnn_api.def"
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/cufft/cufft_api.def"
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/curand/curand_api.def"
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/cusolver/cusolver_api.def"
#define ANYWARP_API(...)
#define ANYWARP_REFUSED(name, reason) #name,
#include "api/cusparse/cusparse_api.def"
  };
  return std::ranges::any_of(Names{name, name + "_v2", name + "_internal"}, [](const std::string& symbol) {
    return !refused.contains(symbol) && dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
  });
}

bool takes(const ptx::Form& form, std::string_view modifier) {
  return std::ranges::any_of(form.slots, [&](const ptx::ModifierSlot& slot) {
    return std::ranges::find(slot.choices, modifier) != slot.choices.end();
  });
}

bool is_instruction(const std::string& name) {
  Names parts;
  std::istringstream stream(name);
  for (std::string part; std::getline(stream, part, '.');) parts.push_back(part);
  return std::ranges::any_of(ptx::all_forms(), [&](const ptx::Form& form) {
    return form.kind != ptx::FormKind::Unsupported && form.opcode == parts[0] &&
           std::all_of(parts.begin() + 1, parts.end(),
                       [&](const std::string& part) { return takes(form, part); });
  });
}

std::string code_list(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += fmt::format("{}`{}`", text.empty() ? "" : ",\n", name);
  return text + "\n";
}

std::string refused_forms() {
  Names rows;
  for (const ptx::Form& form : ptx::all_forms()) {
    if (form.kind == ptx::FormKind::Unsupported && is_instruction(std::string(form.opcode)))
      rows.emplace_back(form.notation);
  }
  return "\n## Refused forms\n\nThese forms of implemented instructions are not supported, unless another "
         "row of the table takes them.\n\n" +
         code_list(rows);
}

struct Page {
  const char* name;
  const char* title;
  const char* meaning;
  bool (*is_implemented)(const std::string& name);
  std::string (*appendix)() = nullptr;
};

constexpr const char* kFunctionMeaning =
    "A function counts when the library exports it. It may still refuse some arguments: see "
    "[runtime.md](../runtime.md).";

constexpr const char* kLibraryMeaning =
    "A function counts when the library implements it, and a test then calls it on the CPU and on Vulkan. It "
    "may still refuse some arguments: see [libraries.md](../libraries.md).";

constexpr Page kPages[] = {
    {"runtime", "CUDA 13.1 runtime API", kFunctionMeaning, is_function},
    {"driver", "CUDA 13.1 driver API", kFunctionMeaning, is_function},
    {"cublas", "cuBLAS 13.1",
     "A function counts when the library implements it, along with its `_64` form. It may still refuse some "
     "arguments: see [cublas.md](../cublas.md).",
     is_library_function},
    {"cudnn", "cuDNN 9.19", kLibraryMeaning, is_library_function},
    {"cufft", "cuFFT 12.0", kLibraryMeaning, is_library_function},
    {"curand", "cuRAND 10.4's host API", kLibraryMeaning, is_library_function},
    {"cusolver", "cuSOLVER 12.0's dense API", kLibraryMeaning, is_library_function},
    {"cusparse", "cuSPARSE 12.6", kLibraryMeaning, is_library_function},
    {"ptx", "PTX ISA 9.1 instructions",
     "An instruction counts when the table has a form of it. That need not be every form: see "
     "[ptx.md](../ptx.md).",
     is_instruction, refused_forms},
};

struct Area {
  std::string title;
  Names implemented;
  Names missing;
};

// A list has "[Area]" lines, each followed by names. "#" starts a comment line.
std::vector<Area> read_areas(const Page& page, const std::filesystem::path& list) {
  std::vector<Area> areas;
  std::istringstream lines(read_file(list));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('[')) {
      areas.push_back({line.substr(1, line.size() - 2), {}, {}});
    } else if (!areas.empty() && !line.starts_with('#')) {
      std::istringstream names(line);
      for (std::string name; names >> name;) {
        (page.is_implemented(name) ? areas.back().implemented : areas.back().missing).push_back(name);
      }
    }
  }
  return areas;
}

struct Count {
  size_t implemented = 0;
  size_t documented = 0;

  Count& add(const Area& area) {
    implemented += area.implemented.size();
    documented += area.implemented.size() + area.missing.size();
    return *this;
  }
  std::string text() const { return fmt::format("{} of {}", implemented, documented); }
};

// Returns the page's row in the index.
std::string write_page(const Page& page, const std::filesystem::path& folder) {
  Count all, in_scope;
  std::string table, sections;
  for (const Area& area : read_areas(page, folder / "documented" / (std::string(page.name) + ".txt"))) {
    all.add(area);
    if (!area.title.ends_with("out of scope")) in_scope.add(area);
    table += fmt::format("| {} | {} |\n", area.title, Count().add(area).text());
    sections += fmt::format("\n## {}\n", area.title);
    if (!area.implemented.empty()) sections += "\nImplemented:\n" + code_list(area.implemented);
    if (!area.missing.empty()) sections += "\n**Missing:**\n" + code_list(area.missing);
  }
  write_file(folder / (std::string(page.name) + ".md"),
             fmt::format("{}# {}\n\n{}\n\n| Area | Implemented |\n|---|---|\n{}| **All** | **{}** |\n{}{}",
                         kGenerated, page.title, page.meaning, table, all.text(), sections,
                         page.appendix != nullptr ? page.appendix() : ""));
  return fmt::format("| [{}]({}.md) | {} | {} |\n", page.title, page.name, all.text(), in_scope.text());
}

}  // namespace
}  // namespace anywarp

int main(int argc, char** argv) try {
  using namespace anywarp;
  if (argc != 2) fail(ErrorKind::InvalidInput, "usage: write-coverage FOLDER");
  const std::filesystem::path folder = argv[1];
  std::string table = "| Reference | Implemented, of all documented | Of those in scope |\n|---|---|---|\n";
  for (const Page& page : kPages) table += write_page(page, folder);
  write_file(
      folder / "README.md",
      fmt::format(
          "{}# Coverage\n\n{}\nGraphics interoperability, and instructions for GPUs after sm_80, are out "
          "of scope.\n`anywarp inspect` says what one program lacks: see [inspect.md](../inspect.md).\n",
          kGenerated, table));
  fmt::print("{}", table);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
