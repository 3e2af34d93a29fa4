#include "runtime/module.h"

#include <algorithm>

#include "runtime/background_compiles.h"
#include "runtime/compile_notice.h"
#include "runtime/handle_table.h"
#include "support/files.h"
#include "support/trace.h"

namespace anywarp::runtime {
namespace {

KernelImage compile_kernel(const CompilerClient& compiler, const PtxSource& source,
                           const CompileOptions& options, int log = -1) {
  try {
    const uint64_t start = trace::now();
    KernelImage image = compiler.compile(source, options, log);
    if (trace::is_on()) trace::write_for_thread(trace::Kind::Compile, options.kernel, start);
    return image;
  } catch (const Error& error) {
    fail(error.kind(), "kernel {}: {}", options.kernel, error.what());
  }
}

void save_if_asked(const PtxSource& source) {
  const char* folder = std::getenv("ANYWARP_SAVE_PTX");
  if (folder == nullptr || *folder == '\0') return;
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  std::string name;
  for (const unsigned char byte : source.text_digest) name += fmt::format("{:02x}", byte);
  write_file(std::filesystem::path(folder) / (name + ".ptx"), source.text);
}

}  // namespace

Module::Entry::Entry(const Module& module, const ptx::KernelSignature& signature)
    : handle(new_handle<CUfunction>()), kernel(module, signature) {}

Module::Module(std::string ptx, Device& device, const CompilerClient& compiler, AllocationMap& allocations,
               CUcontext context, const Module* twin)
    : handle(new_handle<CUmodule>()),
      device_(device),
      compiler_(compiler),
      source_(std::make_shared<PtxSource>(std::move(ptx))),
      interface_(ptx::read_module_interface(source_->text)),
      variables_(interface_.variables, device, allocations, context,
                 twin != nullptr ? &twin->variables_ : nullptr) {
  save_if_asked(*source_);
  for (const ptx::KernelSignature& signature : interface_.kernels)
    kernels_.try_emplace(signature.name, *this, signature);
}

KernelImage Module::compile(const CompileOptions& options) const {
  if (std::optional<KernelImage> cached = find_cached(options)) return std::move(*cached);
  const CompileNotice notice(options.kernel);
  return compile_kernel(compiler_, *source_, options);
}

std::future<KernelImage> Module::compile_later(const CompileOptions& options) const {
  return compile_in_background([&compiler = compiler_, source = source_, options] {
    // A compiler that outlives the program must not hold its pipes open.
    const MemoryFile log("anywarp-log");
    return compile_kernel(compiler, *source, options, log.descriptor());
  });
}

Module::Entry* Module::find_kernel(std::string_view name) {
  const auto found = kernels_.find(name);
  return found != kernels_.end() ? &found->second : nullptr;
}

Kernel* Module::kernel_at(uint64_t address) {
  const auto found = std::ranges::find(interface_.kernels, address, &ptx::KernelSignature::address);
  return found != interface_.kernels.end() ? &find_kernel(found->name)->kernel : nullptr;
}

}  // namespace anywarp::runtime
