#include "runtime/compiler_client.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "runtime/digest.h"
#include "support/files.h"
#include "support/process.h"

namespace anywarp::runtime {
namespace {

// Hashing the whole compiler would take longer than a warm start. An ELF file's first page has its build id,
// and the size and time stand in where the linker wrote none.
std::string build_identity(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  struct stat status = {};
  fstat(descriptor, &status);
  std::string start(4096, '\0');
  start.resize(std::max<ssize_t>(read(descriptor, start.data(), start.size()), 0));
  close(descriptor);
  return fmt::format("{} {}.{} {}\n", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     digest(start));
}

std::string describe_exit(const ProcessStatus& status) {
  if (!status.known) return "ended";
  if (status.signal != 0) return fmt::format("was killed ({})", strsignal(status.signal));
  return fmt::format("exited with status {}", status.exit_code);
}

}  // namespace

PtxSource::PtxSource(std::string ptx) : text(std::move(ptx)), text_digest(digest(text)) {}

CompilerClient::CompilerClient(std::filesystem::path program, KernelCache& cache,
                               std::string_view code_identity)
    : program_(std::move(program)),
      cache_(cache),
      identity_(digest(build_identity(program_) + std::string(code_identity))) {}

std::string CompilerClient::key_of(const PtxSource& source, const CompileOptions& options) const {
  return digest(identity_ + source.text_digest + encode_options(options));
}

std::optional<KernelImage> CompilerClient::find_cached(const PtxSource& source,
                                                       const CompileOptions& options) const {
  return cache_.find(key_of(source, options));
}

KernelImage CompilerClient::compile(const PtxSource& source, const CompileOptions& options, int log) const {
  if (std::optional<KernelImage> cached = find_cached(source, options)) return std::move(*cached);
  KernelImage image = {run_compiler(source, options, log), ""};
  image.cached_path = cache_.store(key_of(source, options), image.compiled);
  return image;
}

// Files rather than pipes: neither side can block the other, and a crash raises no SIGPIPE in the program.
CompiledKernel CompilerClient::run_compiler(const PtxSource& source, const CompileOptions& options,
                                            int log) const {
  if (access(program_.c_str(), X_OK) != 0) {
    reject(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "cannot run the kernel compiler {}: {}", program_.string(),
           std::strerror(errno));
  }
  const MemoryFile request("anywarp-request", encode_request({options, source.text}));
  const MemoryFile reply("anywarp-reply");
  const ProcessStatus status =
      run_process({program_}, {.input = request.descriptor(), .output = reply.descriptor(), .error = log});
  if (std::optional<CompiledKernel> kernel = decode_reply(reply.read())) return std::move(*kernel);
  fail(ErrorKind::Internal, "the compiler {} without an answer", describe_exit(status));
}

}  // namespace anywarp::runtime
