#include "runtime/launch_history.h"

#include <mutex>
#include <sstream>

#include "runtime/digest.h"

namespace anywarp::runtime {
namespace {

std::string key_of(const PtxSource& source) { return digest("launches 2 " + source.text_digest); }

// One line for each launch, with a line break before it.
std::string read_history(const KernelCache& cache, const PtxSource& source) {
  std::optional<KernelImage> entry = cache.find(key_of(source));
  return entry ? std::move(entry->compiled.code) : "";
}

}  // namespace

std::vector<PastLaunch> past_launches(const KernelCache& cache, const PtxSource& source) {
  std::vector<PastLaunch> launches;
  std::istringstream words(read_history(cache, source));
  PastLaunch launch;
  auto& [block, shared_bytes, meets_host, joins, resident] = launch.specialisation;
  while (words >> launch.kernel >> block[0] >> block[1] >> block[2] >> shared_bytes >> meets_host >> joins)
    launches.push_back(launch);
  return launches;
}

void record_launch(KernelCache& cache, const PtxSource& source, const PastLaunch& launch) {
  const auto& [block, shared_bytes, meets_host, joins, resident] = launch.specialisation;
  const std::string line = fmt::format("\n{} {} {} {} {} {:d} {:d}", launch.kernel, block[0], block[1],
                                       block[2], shared_bytes, meets_host, joins);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::string history = read_history(cache, source);
  if (history.find(line) == std::string::npos) cache.store(key_of(source), {{}, history + line});
}

}  // namespace anywarp::runtime
