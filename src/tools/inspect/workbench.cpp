#include "tools/inspect/workbench.h"

#include <charconv>
#include <set>

#include "runtime/device/cpu/host_machine.h"
#include "runtime/device/limits.h"
#include "runtime/digest.h"
#include "support/debug_options.h"
#include "support/demangle.h"
#include "support/prefix.h"
#include "tools/inspect/parallel.h"
#include "tools/inspect/progress_bar.h"

namespace anywarp::inspect {
namespace {

using runtime::Extent;
using runtime::PtxSource;
using runtime::limits::kUsualBlockThreads;

std::optional<Extent> parse_block(const std::string& text) {
  if (text.empty()) return std::nullopt;
  Extent block = {1, 1, 1};
  const char* cursor = text.c_str();
  for (uint32_t& size : block) {
    const auto [next, error] = std::from_chars(cursor, text.c_str() + text.size(), size);
    if (error != std::errc()) break;
    if (*next == '\0' && runtime::limits::is_valid_block(block)) return block;
    if (*next != 'x') break;
    cursor = next + 1;
  }
  fail(ErrorKind::InvalidInput, "--block is '{}', not a shape such as 128 or 16x16 with at most {} threads",
       text, runtime::limits::kBlockThreads);
}

// Holds one module's PTX at a time, as a library's can fill gigabytes.
class LatestSource {
 public:
  std::shared_ptr<const PtxSource> of(const Image& image) {
    const std::lock_guard lock(mutex_);
    if (image_ != &image) source_ = std::make_shared<PtxSource>(ptx_of(image));
    image_ = &image;
    return source_;
  }

 private:
  std::mutex mutex_;
  const Image* image_ = nullptr;
  std::shared_ptr<const PtxSource> source_;
};

std::string describe(const Job& job, std::chrono::duration<double> time) {
  const Extent& block = job.specialisation.block;
  return fmt::format("anywarp: kernel {} block {}x{}x{}, {:.2f} s: {}", job.kernel, block[0], block[1],
                     block[2], time.count(),
                     job.problem ? "fails: " + job.problem->message : runtime::describe_mode(job.metadata));
}

}  // namespace

Problem problem_from(const Error& error) {
  switch (error.kind()) {
    case ErrorKind::InvalidInput: return {Cause::Invalid, error.what()};
    case ErrorKind::Unsupported: return {Cause::Unsupported, error.what()};
    case ErrorKind::Internal: return {Cause::Internal, error.what()};
    case ErrorKind::System: break;
  }
  throw Error(error);
}

Workbench::Workbench(const KernelOptions& options, bool lists_assembly)
    : options_(options),
      block_(parse_block(options.block)),
      lists_assembly_(lists_assembly),
      destination_(Destination::open(options.target, lists_assembly)),
      subject_(options.file),
      threads_(options.jobs != 0 ? options.jobs : runtime::cpu::inspect_host_machine().cores),
      cache_(debug_options().bypasses_cache() ? "" : runtime::KernelCache::default_folder(),
             runtime::KernelCache::default_limit_bytes()),
      compiler_(install_prefix() / "libexec/anywarp-compiler", cache_, destination_->code_identity()) {}

Extent Workbench::likely_block(const Extent& required, uint32_t max_threads) const {
  if (required[0] != 0) return required;
  return block_.value_or(
      Extent{max_threads != 0 ? std::min(max_threads, kUsualBlockThreads) : kUsualBlockThreads, 1, 1});
}

std::vector<std::optional<Problem>> Workbench::read_modules(
    const std::function<void(size_t, const PtxSource&)>& read) const {
  std::vector<std::optional<Problem>> problems(subject_.modules.size());
  ProgressBar progress("Reading modules", problems.size());
  for_each_in_parallel(problems.size(), threads_, [&](size_t module) {
    try {
      read(module, PtxSource(ptx_of(subject_.modules[module].image)));
    } catch (const runtime::Failure& failure) {
      if (failure.code() == CUDA_ERROR_JIT_COMPILER_NOT_FOUND) throw;
      const bool has_no_ptx = failure.code() == CUDA_ERROR_NO_BINARY_FOR_GPU;
      problems[module] = {has_no_ptx ? Cause::NoPtx : Cause::Invalid, failure.what()};
    } catch (const Error& error) {
      problems[module] = problem_from(error);
    }
    progress.advance();
  });
  return problems;
}

void Workbench::keep_sample(std::vector<Job>& jobs) const {
  if (!options_.kernel.empty()) {
    std::erase_if(jobs, [&](const Job& job) {
      return (job.kernel + " " + demangle(job.kernel)).find(options_.kernel) == std::string::npos;
    });
  }
  if (!options_.sample) return;
  const auto lot_of = [&](const Job& job) {
    return runtime::digest(fmt::format("{} {} {}", options_.seed, job.module, job.kernel));
  };
  std::set<std::string> lots;
  for (const Job& job : jobs) {
    lots.insert(lot_of(job));
    if (lots.size() > *options_.sample) lots.erase(std::prev(lots.end()));
  }
  std::erase_if(jobs, [&](const Job& job) { return !lots.contains(lot_of(job)); });
}

CompileOptions Workbench::options_for(const Job& job) const {
  CompileOptions options = runtime::options_for(job.kernel, job.specialisation, destination_->target());
  if (options.amd) options.amd->lists_assembly = lists_assembly_;
  return options;
}

void Workbench::compile(Job& job, const PtxSource& source) const {
  const CompileOptions options = options_for(job);
  try {
    std::optional<runtime::KernelImage> image = compiler_.find_cached(source, options);
    job.was_cached = image.has_value();
    if (!image) image = compiler_.compile(source, options);
    job.usage = destination_->measure(image->compiled, job.kernel);
    job.metadata = std::move(image->compiled.metadata);
  } catch (const Error& error) {
    job.problem = problem_from(error);
  } catch (const runtime::Failure& failure) {
    if (failure.code() != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES) throw;
    job.problem = {Cause::OverLimit, failure.what()};
  }
}

void Workbench::compile(std::vector<Job>& jobs) const {
  LatestSource sources;
  ProgressBar progress("Compiling kernels", jobs.size());
  for_each_in_parallel(jobs.size(), threads_, [&](size_t index) {
    Job& job = jobs[index];
    const auto start = std::chrono::steady_clock::now();
    compile(job, *sources.of(subject_.modules[job.module].image));
    if (debug_options().trace_kernels)
      progress.print(describe(job, std::chrono::steady_clock::now() - start));
    progress.advance(!job.was_cached);
  });
}

bool Workbench::is_cached(const Job& job) const {
  const PtxSource source(ptx_of(subject_.modules[job.module].image));
  return compiler_.find_cached(source, options_for(job)).has_value();
}

}  // namespace anywarp::inspect
