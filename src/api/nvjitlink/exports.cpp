#include "api/library/exports.h"

#include <nvJitLink.h>

#include <algorithm>

#include "api/library/handles.h"
#include "runtime/fatbin.h"
#include "runtime/link_job.h"
#include "support/files.h"

namespace anywarp::jitlink {
namespace {

using namespace library;

struct Link {
  static constexpr const char* kNoun = "link";
  static constexpr nvJitLinkResult kBadHandle = NVJITLINK_ERROR_INVALID_INPUT;

  std::string_view result() const {
    if (linked == nullptr) refuse(NVJITLINK_ERROR_INVALID_INPUT, "the link is not complete");
    return *linked;
  }
  std::string_view error_log() const { return errors; }
  std::string_view info_log() const { return {}; }  // NOLINT(*-to-static): used as the others are

  // Runs the action, and logs what it throws.
  void attempt(nvJitLinkResult status, const auto& action) {
    try {
      action();
    } catch (const std::runtime_error& error) {
      errors += fmt::format("error: {}\n", error.what());
      refuse(status, "{}", error.what());
    }
  }

  runtime::LinkJob job;
  const std::string* linked = nullptr;
  std::string errors;
};
using Handle = library::Handle<nvJitLinkHandle, Link>;

// Without their values. They tune machine code or the optimising of LTO IR, neither of which is made here.
constexpr std::string_view kOptions[] = {"-arch",
                                         "-maxrregcount",
                                         "-time",
                                         "-verbose",
                                         "-lto",
                                         "-ptx",
                                         "-O0",
                                         "-O1",
                                         "-O2",
                                         "-O3",
                                         "-g",
                                         "-lineinfo",
                                         "-ftz",
                                         "-prec-div",
                                         "-prec-sqrt",
                                         "-fma",
                                         "-kernels-used",
                                         "-variables-used",
                                         "-optimize-unused-variables",
                                         "-Xptxas",
                                         "-Xnvvm",
                                         "-split-compile",
                                         "-split-compile-extended",
                                         "-jump-table-density",
                                         "-no-cache",
                                         "-device-stack-protector"};

void get_version(unsigned* major, unsigned* minor) {
  required(major) = kSoname;
  required(minor) = kSoname == 12 ? 9 : 0;
}

void create(nvJitLinkHandle* link, uint32_t option_count, const char** options) {
  bool has_architecture = false;
  for (const char* text : api::list_of(options, option_count, "the list of options")) {
    const std::string_view option = &required(text, "an option");
    if (std::ranges::count(kOptions, option.substr(0, option.find('='))) == 0)
      refuse(NVJITLINK_ERROR_UNRECOGNIZED_OPTION, "there is no option '{}'", option);
    has_architecture |= option.starts_with("-arch=");
  }
  if (!has_architecture) refuse(NVJITLINK_ERROR_MISSING_ARCH, "the options need -arch=sm_80 or the like");
  Handle::create(link);
}

void destroy(nvJitLinkHandle* link) {
  Handle::destroy(required(link, "the link"));
  *link = nullptr;
}

// Only the contents say what an input is, apart from an object, which looks like a cubin.
void add(Link& link, nvJitLinkInputType type, std::string_view image, const char* name) {
  if (type != NVJITLINK_INPUT_ANY)
    check_choice(type, NVJITLINK_INPUT_CUBIN, NVJITLINK_INPUT_LIBRARY, "input type");
  link.attempt(type == NVJITLINK_INPUT_PTX ? NVJITLINK_ERROR_PTX_COMPILE : NVJITLINK_ERROR_INVALID_INPUT,
               [&] {
                 const bool is_archive = image.starts_with("!<arch>");
                 if (is_archive || (type != NVJITLINK_INPUT_CUBIN && image.starts_with("\177ELF")))
                   return link.job.add_host_file(name, image, is_archive);
                 link.job.add(name, runtime::ptx_from_bytes(image));
               });
}

void add_data(const Handle& link, nvJitLinkInputType type, const void* data, size_t bytes, const char* name) {
  add(*link, type, {&required(static_cast<const char*>(data), "the data"), bytes},
      name != nullptr && *name != '\0' ? name : "an unnamed input");
}

void add_file(const Handle& link, nvJitLinkInputType type, const char* path) {
  required(path, "the path");
  std::string image;
  link->attempt(NVJITLINK_ERROR_INVALID_INPUT, [&] { image = read_file(path); });
  add(*link, type, image, path);
}

void complete(const Handle& link) {
  link->attempt(NVJITLINK_ERROR_INTERNAL, [&] { link->linked = &link->job.link(); });
}

template <auto kText>
void get_size(const Handle& link, size_t* size) {
  required(size) = ((*link).*kText)().size() + 1;
}

template <auto kText>
void get_text(const Handle& link, void* buffer) {
  *std::ranges::copy(((*link).*kText)(), &required(static_cast<char*>(buffer))).out = '\0';
}

}  // namespace

constexpr StatusText kStatusTexts[] = {
    ANYWARP_STATUS(NVJITLINK_SUCCESS, "success"),
    ANYWARP_STATUS(NVJITLINK_ERROR_UNRECOGNIZED_OPTION, "an option is unknown"),
    ANYWARP_STATUS(NVJITLINK_ERROR_MISSING_ARCH, "no architecture is named"),
    ANYWARP_STATUS(NVJITLINK_ERROR_INVALID_INPUT, "an argument is invalid"),
    ANYWARP_STATUS(NVJITLINK_ERROR_PTX_COMPILE, "the PTX is invalid"),
    ANYWARP_STATUS(NVJITLINK_ERROR_INTERNAL, "the link failed"),
};
constexpr StatusTable kStatuses = {.texts = kStatusTexts,
                                   .invalid_value = NVJITLINK_ERROR_INVALID_INPUT,
                                   .unsupported = NVJITLINK_ERROR_INTERNAL,
                                   .no_memory = NVJITLINK_ERROR_INTERNAL,
                                   .no_device = NVJITLINK_ERROR_INTERNAL,
                                   .internal_error = NVJITLINK_ERROR_INTERNAL,
                                   .other_failure = NVJITLINK_ERROR_INTERNAL};
using Library = Statuses<nvJitLinkResult, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#include "api/nvjitlink/nvjitlink_api.def"

// NVIDIA's header calls each function by a name that ends in the toolkit's release.
#define ANYWARP_ALIAS(name, release) \
  ANYWARP_EXPORT decltype(::name) name##_##release asm("__" #name "_" #release) __attribute__((alias(#name)));
#define ANYWARP_ALIASES(name, major) \
  ANYWARP_ALIAS(name, major##_0)     \
  ANYWARP_ALIAS(name, major##_1)     \
  ANYWARP_ALIAS(name, major##_2)     \
  ANYWARP_ALIAS(name, major##_3)     \
  ANYWARP_ALIAS(name, major##_4)     \
  ANYWARP_ALIAS(name, major##_5)     \
  ANYWARP_ALIAS(name, major##_6)     \
  ANYWARP_ALIAS(name, major##_7) ANYWARP_ALIAS(name, major##_8) ANYWARP_ALIAS(name, major##_9)
#define ANYWARP_API(name, ...) ANYWARP_ALIASES(name, 12) ANYWARP_ALIASES(name, 13)
#include "api/nvjitlink/nvjitlink_api.def"

}  // namespace anywarp::jitlink
