#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "runtime/compiler_client.h"
#include "runtime/specialisation.h"
#include "tools/commands.h"
#include "tools/inspect/subject.h"

namespace anywarp::inspect {

// One variant of a kernel, and what came of compiling it.
struct Job {
  size_t module = 0;
  std::string kernel;
  runtime::Specialisation specialisation;

  std::optional<Problem> problem = std::nullopt;
  KernelMetadata metadata = {};
  std::optional<Usage> usage = std::nullopt;
  bool was_cached = false;
};

// The system's failures say nothing about the file, so this throws them again.
Problem problem_from(const Error& error);

// What `inspect` and `precompile` share: the file, the device's compiler, and the user's options.
class Workbench {
 public:
  explicit Workbench(const KernelOptions& options, bool lists_assembly = false);

  const Subject& subject() const { return subject_; }
  const runtime::CompilerClient& compiler() const { return compiler_; }
  bool is_for_cpu() const { return destination_->target().is_cpu(); }
  const std::optional<runtime::Extent>& chosen_block() const { return block_; }
  // The kernel's .reqntid, or else --block, or else 256 threads or as many as its launch bounds allow.
  runtime::Extent likely_block(const runtime::Extent& required, uint32_t max_threads) const;

  // Gives each module's PTX to `read`, in parallel. Returns each module's problem, which `read` may throw.
  std::vector<std::optional<Problem>> read_modules(
      const std::function<void(size_t module, const runtime::PtxSource&)>& read) const;
  // Keeps the jobs of --kernel's and --sample's kernels. A larger sample with the same seed holds the
  // smaller.
  void keep_sample(std::vector<Job>& jobs) const;
  // In parallel, and through the cache. Jobs must be in the order of their modules.
  void compile(std::vector<Job>& jobs) const;
  bool is_cached(const Job& job) const;

 private:
  CompileOptions options_for(const Job& job) const;
  void compile(Job& job, const runtime::PtxSource& source) const;

  const KernelOptions options_;
  const std::optional<runtime::Extent> block_;
  const bool lists_assembly_;
  const std::unique_ptr<Destination> destination_;
  const Subject subject_;
  const unsigned threads_;
  runtime::KernelCache cache_;
  const runtime::CompilerClient compiler_;
};

}  // namespace anywarp::inspect
