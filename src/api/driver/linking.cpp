#include "api/driver/driver.h"
#include "api/driver/loading.h"
#include "runtime/fatbin.h"
#include "runtime/link_job.h"

namespace anywarp::driver {
namespace {

struct Link {
  explicit Link(const JitOptions& options) : options(options) {}

  void add(const char* name, std::string ptx) {
    const std::lock_guard lock(mutex);
    job.add(name, std::move(ptx));
  }

  void add_host_file(const char* name, std::string_view file, CUjitInputType type) {
    const std::lock_guard lock(mutex);
    job.add_host_file(name, file, type == CU_JIT_INPUT_LIBRARY);
  }

  const JitOptions options;
  std::mutex mutex;
  LinkJob job;
};

auto& links() {
  static auto* const table = new HandleTable<CUlinkState, std::shared_ptr<Link>>("link");
  return *table;
}

// A "cubin" may be an earlier link's result.
void check_type(CUjitInputType type) {
  if (static_cast<unsigned>(type) <= CU_JIT_INPUT_LIBRARY) return;
  reject(CUDA_ERROR_NOT_SUPPORTED,
         "the linker takes PTX, fatbins, objects and archives, not input of type {}", static_cast<int>(type));
}

bool is_host_file(CUjitInputType type) { return type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY; }

}  // namespace

void cuLinkCreate(unsigned option_count, CUjit_option* options, void** values, CUlinkState* link) {
  current_context();
  required(link);
  *link = links().insert(std::make_shared<Link>(JitOptions(option_count, options, values)));
}

// An input's own options are all for NVIDIA's compiler.
void cuLinkAddData(CUlinkState link, CUjitInputType type, void* data, size_t bytes, const char* name,
                   unsigned /*option_count*/, CUjit_option* /*options*/, void** /*values*/) {
  const std::shared_ptr<Link> found = links().at(link);
  found->options.report_on([&] {
    check_type(type);
    std::string_view image(&required(static_cast<char*>(data), "the data"), bytes);
    if (type == CU_JIT_INPUT_PTX) image = image.substr(0, image.find('\0'));
    if (name == nullptr || *name == '\0') name = "an unnamed input";
    if (is_host_file(type)) return found->add_host_file(name, image, type);
    found->add(name, ptx_from_bytes(image));
  });
}

void cuLinkAddFile(CUlinkState link, CUjitInputType type, const char* path, unsigned /*option_count*/,
                   CUjit_option* /*options*/, void** /*values*/) {
  const std::shared_ptr<Link> found = links().at(link);
  found->options.report_on([&] {
    check_type(type);
    if (is_host_file(type)) return found->add_host_file(path, read_image(path), type);
    with_ptx_in_file(path, [&](std::string ptx) { found->add(path, std::move(ptx)); });
  });
}

void cuLinkComplete(CUlinkState link, void** image, size_t* bytes) {
  const std::shared_ptr<Link> found = links().at(link);
  const std::lock_guard lock(found->mutex);
  found->options.report_on([&] {
    std::string& linked = found->job.link();
    required(image) = linked.data();
    if (bytes != nullptr) *bytes = linked.size() + 1;
  });
}

void cuLinkDestroy(CUlinkState link) { links().take(link); }

}  // namespace anywarp::driver
