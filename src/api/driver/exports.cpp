#include <string_view>

#include "api/common/error_table.h"
#include "api/driver/driver.h"
#include "runtime/fatbin.h"
#include "runtime/graph/executable.h"
#include "runtime/primary_context.h"
#include "runtime/profile/observer.h"

namespace anywarp::driver {
namespace {

struct Library {
  using Status = CUresult;
  static const char* name_of(int code) { return find_error(code)->driver_name; }
  static Status finish(int code) { return static_cast<Status>(code); }
};

}  // namespace

// cuda.h's macros turn each documented name into its symbol.
#define ANYWARP_API(name, since, kind, ...) \
  ANYWARP_DEFINE_EXPORTS(#name, ANYWARP_STRING(name), name, kind, __VA_ARGS__)
#define ANYWARP_API_VERSION(name, suffix, since, function, kind, ...) \
  ANYWARP_DEFINE_EXPORTS(#name, #name suffix, function, kind, __VA_ARGS__)
#include "api/driver/driver_api.def"

#define ANYWARP_DRIVER ANYWARP_REFUSE
#define ANYWARP_RUNTIME(...)
#include "api/common/unsupported.def"

namespace {

struct Export {
  std::string_view name;
  int since;
  void* function;
  void* twin = nullptr;
};

constexpr std::string_view without_version(std::string_view symbol) {
  return symbol.substr(0, symbol.find("_v"));
}

std::span<const Export> exports() {
#define ANYWARP_TWIN_ADDRESS(suffix, function) reinterpret_cast<void*>(ANYWARP_JOIN(twin_, function))
#define ANYWARP_ROW(name, since, function, kind)                          \
  {name, since, reinterpret_cast<void*>(ANYWARP_JOIN(export_, function)), \
   ANYWARP_IF_TWIN_##kind(ANYWARP_TWIN_ADDRESS, function)},
#define ANYWARP_API(name, since, kind, ...) ANYWARP_ROW(#name, since, name, kind)
#define ANYWARP_API_VERSION(name, suffix, since, function, kind, ...) \
  ANYWARP_ROW(#name, since, function, kind)
  static const Export table[] = {
#include "api/driver/driver_api.def"
// Bindings refuse a driver that lacks a function of its version, even one that they never call.
#define ANYWARP_DRIVER(name, reason) {without_version(#name), 0, reinterpret_cast<void*>(refuse_##name)},
#define ANYWARP_RUNTIME(...)
#include "api/common/unsupported.def"
  };
  return table;
}

EntryPoint** current_entry() {
  static thread_local EntryPoint* entry = nullptr;
  return &entry;
}

void use_runtime_context(unsigned long long* context_id) {
  Platform::initialize();
  std::vector<CUcontext>& stack = context_stack();
  if (stack.empty()) stack.push_back(PrimaryContext::of(0).handle());
  PrimaryContext* primary = PrimaryContext::with_handle(stack.back());
  *context_id = (primary != nullptr ? primary->retain_for_runtime() : current_context_even_if_faulted())->id;
}

void runtime_device(CUdevice* device) {
  Platform::initialize();
  *device = current_ordinal();
}

void runtime_primary_context(CUcontext* context, CUdevice device) {
  Platform::initialize();
  *context = PrimaryContext::of(device).retain_for_runtime()->handle;
}

void check_context() {
  if (!Platform::is_usable() || context_stack().empty()) return;
  if (const auto context = Platform::get().contexts.find(context_stack().back()))
    (*context)->throw_if_faulted();
}

void load_module_lazily(CUmodule* module, const void* image, std::span<const CUmodule> twins) {
  *module = Platform::get().load_module(current_context(), ptx_from_pointer(image), twins)->handle;
}

void unload_module_if_loaded(CUmodule module) {
  if (Platform::is_usable() && Platform::get().modules.find(module)) driver::cuModuleUnload(module);
}

void task_workers(CUstream stream, unsigned* count) {
  const Capabilities& device = stream_at(stream).context->device().capabilities();
  *count = device.is_host ? device.processors : 0;
}

void submit_shared_tasks(CUstream stream, const SharedTasks* tasks) {
  const InContext<Stream> target = stream_at(stream);
  submit_work(target, TaskWork{Tasks{.name = (*current_entry())->name,
                                     .count = tasks->count,
                                     .run = tasks->run,
                                     .work = tasks->work,
                                     .priority = target->priority,
                                     .operands = {tasks->operands.begin(), tasks->operands.end()},
                                     .may_block = tasks->may_block}});
}

void submit_tasks(CUstream stream, const HostTasks* tasks) {
  using Copy = std::pair<decltype(tasks->run), std::vector<std::byte>>;
  const auto* bytes = static_cast<const std::byte*>(tasks->arguments);
  const auto run = [](const void* work, uint64_t index) -> const char* {
    const auto& [function, arguments] = *static_cast<const Copy*>(work);
    function(arguments.data(), index);
    return nullptr;
  };
  const SharedTasks shared = {
      tasks->count, run,
      std::make_shared<Copy>(tasks->run, std::vector(bytes, bytes + tasks->argument_bytes))};
  submit_shared_tasks(stream, &shared);
}

void amd_chip(CUstream stream, const char** name) {
  const amd::Chip* chip = stream_at(stream).context->device().target().amd;
  *name = chip != nullptr ? chip->name.data() : nullptr;  // NOLINT(*-stringview-data-usage): a literal
}

void submit_hip_work(CUstream stream, const api::HipWork* work) {
  const auto* bytes = static_cast<const std::byte*>(work->arguments);
  submit_work(
      stream_at(stream),
      TaskWork{HipCall{(*current_entry())->name, work->enqueue, {bytes, bytes + work->argument_bytes}}});
}

template <auto Implementation, typename... Arguments>
CUresult enter_extension(Arguments... arguments) {
  static EntryPoint entry = {"the CUDA runtime", nullptr, false};
  return enter<Library, Implementation>(entry, arguments...);
}

}  // namespace

// As with NVIDIA's driver, an absent function is a null result and not an error.
void cuGetProcAddress(const char* symbol, void** function, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult* status) {
  required(function) = nullptr;
  const std::string_view name = &required(symbol, "the symbol");
  check_flags(flags, CU_GET_PROC_ADDRESS_LEGACY_STREAM | CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  // With no message: bindings for a later CUDA ask for all its functions when they start.
  if (version > CUDA_VERSION) throw Failure(CUDA_ERROR_INVALID_VALUE, "");
  const Export* best = nullptr;
  auto outcome = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (const Export& row : exports()) {
    if (row.name != name) continue;
    outcome = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
    if (row.since <= version && (best == nullptr || row.since > best->since)) best = &row;
  }
  if (status != nullptr) *status = best != nullptr ? CU_GET_PROC_ADDRESS_SUCCESS : outcome;
  if (best == nullptr) return;
  const bool per_thread = flags == CU_GET_PROC_ADDRESS_DEFAULT
                              ? uses_per_thread_stream()
                              : (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
  *function = per_thread && best->twin != nullptr ? best->twin : best->function;
}

void cuGetProcAddress_v1(const char* symbol, void** function, int version, cuuint64_t flags) {
  driver::cuGetProcAddress(symbol, function, version, flags, nullptr);
  if (*function == nullptr) throw Failure(CUDA_ERROR_NOT_FOUND, "");
}

}  // namespace anywarp::driver

constinit const anywarp::api::DriverExtension anywarpDriverExtension_v4 = {
    .current_entry = anywarp::driver::current_entry,
    .use_runtime_context = anywarp::driver::enter_extension<anywarp::driver::use_runtime_context>,
    .runtime_device = anywarp::driver::enter_extension<anywarp::driver::runtime_device>,
    .runtime_primary_context = anywarp::driver::enter_extension<anywarp::driver::runtime_primary_context>,
    .context_status = anywarp::driver::enter_extension<anywarp::driver::check_context>,
    .load_module_lazily = anywarp::driver::enter_extension<anywarp::driver::load_module_lazily>,
    .unload_module_if_loaded = anywarp::driver::enter_extension<anywarp::driver::unload_module_if_loaded>,
    .task_workers = anywarp::driver::enter_extension<anywarp::driver::task_workers>,
    .submit_tasks = anywarp::driver::enter_extension<anywarp::driver::submit_tasks>,
    .amd_chip = anywarp::driver::enter_extension<anywarp::driver::amd_chip>,
    .submit_hip_work = anywarp::driver::enter_extension<anywarp::driver::submit_hip_work>,
    .submit_shared_tasks = anywarp::driver::enter_extension<anywarp::driver::submit_shared_tasks>,
    .observers = &anywarp::runtime::observers,
};

extern "C" __attribute__((visibility("default"), alias("anywarpDriverExtension_v4")))
const anywarp::api::DriverExtension anywarpDriverExtension_v3;
