#include "tools/cc/device_link.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <sstream>

#include "compiler/ptx/link_modules.h"
#include "support/files.h"
#include "tools/cc/command_lines.h"
#include "tools/cc/fatbin.h"
#include "tools/cc/relocatable.h"

namespace anywarp::cc {
namespace {

namespace fs = std::filesystem;

// The functions that name it are weak, so that an earlier device link among the inputs keeps its modules.
constexpr std::string_view kRegistration = R"(
void** __cudaRegisterFatBinary(const void*);
void __cudaRegisterFatBinaryEnd(void**);
void __cudaUnregisterFatBinary(void**);
int atexit(void (*)(void));

__attribute__((section(".nv_fatbin"), aligned(8))) static const unsigned char fatbin[] = {
#embed "linked.fatbin"
};
__attribute__((section(".nvFatBinSegment"))) static struct {
  int magic, version;
  const void *fatbin, *unused;
} wrapper = {0x466243b1, 1, fatbin, 0};
static void** handle;

static void unregister(void) { __cudaUnregisterFatBinary(handle); }

static void register_module(void (*register_symbols)(void**)) {
  if (!handle) {
    handle = __cudaRegisterFatBinary(&wrapper);
    atexit(unregister);
  }
  register_symbols(handle);
  __cudaRegisterFatBinaryEnd(handle);
}
)";

Arguments library_search_path(const Options& options) {
  Arguments directories = options.library_directories;
  for (const std::string& flag : options.host_flags + options.linker_flags) {
    if (flag.starts_with("-L")) directories.push_back(flag.substr(2));
  }
  const char* variable = std::getenv("LIBRARY_PATH");
  std::istringstream from_environment(variable ? variable : "");
  for (std::string directory; std::getline(from_environment, directory, ':');)
    directories.push_back(directory);
  return directories + Arguments{"/usr/local/lib", "/usr/lib"};
}

// The file that the linker will choose.
std::optional<fs::path> find_library(const Arguments& directories, const std::string& name) {
  const Arguments files = name.starts_with(':') ? Arguments{name.substr(1)}
                                                : Arguments{"lib" + name + ".so", "lib" + name + ".a"};
  for (const fs::path directory : directories) {
    for (const std::string& file : files) {
      std::error_code ignored;
      if (fs::is_regular_file(directory / file, ignored)) return directory / file;
    }
  }
  return std::nullopt;
}

enum class FileKind { Object, Archive, Other };

// A shared library's device code is already linked, and is its own.
FileKind kind_of(const fs::path& path) {
  constexpr size_t kElfTypeOffset = 16;
  std::string start(kElfTypeOffset + 1, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("!<arch>\n")) return FileKind::Archive;
  const bool is_object = start.starts_with("\177ELF") && start[kElfTypeOffset] == 1;
  return is_object ? FileKind::Object : FileKind::Other;
}

}  // namespace

std::string module_id(const Options& options, const fs::path& source) {
  std::string identity = fs::absolute(source).string();
  for (const std::string& word : options.language_flags + options.host_flags + options.include_directories +
                                     Arguments{options.output_directory, options.output}) {
    identity += '\0' + word;
  }
  return fmt::format("{:0{}x}", std::hash<std::string>()(identity), kModuleIdLength);
}

std::string mark_relocatable(std::string_view ptx, const std::string& id) {
  return fmt::format("{}{}\n{}", kRelocatableMarker, id, ptx);
}

DeviceLink::DeviceLink(const Options& options, const Arguments& files) {
  for (const std::string& file : files) add_file(file);
  const Arguments directories = library_search_path(options);
  for (const std::string& name : options.libraries) {
    if (const auto library = find_library(directories, name)) add_file(*library);
  }
}

// Objects and archives store a fatbin as it is, so the marker is all that it takes to find one.
void DeviceLink::add_file(const fs::path& path) {
  const FileKind kind = kind_of(path);
  if (kind == FileKind::Other) return;
  const std::string bytes = read_file(path);
  for (size_t at = bytes.find(kRelocatableMarker); at != std::string::npos;
       at = bytes.find(kRelocatableMarker, at + 1)) {
    const std::string id = bytes.substr(at + kRelocatableMarker.size(), kModuleIdLength);
    if (id.size() != kModuleIdLength || id.find_first_not_of("0123456789abcdef") != std::string::npos)
      continue;
    const auto known = std::ranges::find(modules_, id, &Module::id);
    if (known == modules_.end()) {
      modules_.push_back({path.filename(), id, bytes.c_str() + at, kind == FileKind::Archive});
    } else if (kind == FileKind::Object) {
      known->in_archive = false;
    }
  }
}

void DeviceLink::write_source(const fs::path& source, int target) const {
  if (empty()) return write_file(source, "");
  std::vector<ptx::LinkInput> inputs;
  std::string text(kRegistration);
  for (const Module& module : modules_) {
    inputs.push_back({module.file, module.ptx, module.in_archive});
    text += fmt::format(
        "__attribute__((weak, visibility(\"hidden\"))) void {}{}(void (*f)(void**)) {{ register_module(f); "
        "}}\n",
        kRegisterLinkedModule, module.id);
  }
  write_file(source.parent_path() / "linked.fatbin", make_fatbin(ptx::link_modules(inputs), target));
  write_file(source, text);
}

}  // namespace anywarp::cc
