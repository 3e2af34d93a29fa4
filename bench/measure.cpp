#include "measure.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "compare.h"
#include "support/error.h"

namespace anywarp::bench {
namespace {

// The runtimes take turns, so that a slow spell of the machine falls on all of them.
constexpr int kRounds = 4;
constexpr int kWarmStarts = 11;

Timing summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  return {samples.front(), samples[samples.size() / 2]};
}

// Takes the mode from the lines of ANYWARP_DEBUG=kernels, and passes on all other messages.
void read_log(Worker& worker, CaseResult& result) {
  const std::string log = worker.take_log();
  for (size_t start = 0; start < log.size();) {
    const size_t end = std::min(log.find('\n', start), log.size());
    const std::string line = log.substr(start, end - start);
    start = end + 1;
    const bool from_us = worker.runtime().name == kOurName && line.starts_with("anywarp: ");
    if (from_us && line.find("vector mode") != std::string::npos) {
      if (result.mode.empty()) result.mode = "vector";
      continue;
    }
    if (from_us && line.find("thread mode") != std::string::npos) result.mode = "threads";
    std::fprintf(stderr, "%s\n", line.c_str());
  }
}

void compare_results(const Workload& workload, Worker& ours, Worker& other, CaseResult& result) {
  for (size_t i = 0; i < workload.arrays.size(); ++i) {
    if (workload.arrays[i].comparison == Comparison::None) continue;
    const std::string difference = describe_difference(workload, {i}, ours.read({i}), other.read({i}));
    if (difference.empty()) continue;
    result.problems.push_back(fmt::format("against {}: {}", other.runtime().name, difference));
    return;
  }
  result.agrees_with.push_back(other.runtime().name);
}

// Applies `step` to each worker, and drops those that fail.
template <typename Step>
void for_each_worker(std::vector<Worker*>& workers, CaseResult& result, Step step) {
  std::erase_if(workers, [&](Worker* worker) {
    try {
      step(*worker);
      return false;
    } catch (const Error& error) {
      result.problems.emplace_back(error.what());
      return true;
    }
  });
}

// run_process does not give a child's use of memory.
WarmStart run_once(const char* program) {
  const MemoryFile output("warm-start");
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) {
    dup2(output.descriptor(), STDOUT_FILENO);
    execl(program, program, nullptr);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
    fail(ErrorKind::System, "{} failed: {}", program, output.read());
  }
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  return {elapsed.count(), usage.ru_maxrss * 1024 / 1e6};
}

}  // namespace

CaseResult measure_case(const Case& benchmark, std::deque<Worker>& workers, double seconds) {
  CaseResult result;
  result.name = benchmark.name;
  std::vector<Worker*> live;
  live.reserve(workers.size());
  for (Worker& worker : workers) {
    if (worker.runtime().can_run(benchmark)) {
      live.push_back(&worker);
    } else {
      result.without_twin.push_back(worker.runtime().name);
    }
  }
  for_each_worker(live, result, [&](Worker& worker) {
    result.first_ms[worker.runtime().name] = worker.prepare(benchmark);
  });

  Worker& ours = workers.front();
  if (!live.empty() && live.front() == &ours) {
    const Workload workload = benchmark.workload();
    for_each_worker(live, result, [&](Worker& worker) {
      if (&worker != &ours) compare_results(workload, ours, worker, result);
    });
  }

  std::erase_if(live, [&](Worker* worker) { return seconds == 0 || !worker->runtime().timed; });
  std::map<const Worker*, std::vector<double>> samples;
  for (int round = 0; round < kRounds; ++round) {
    for_each_worker(live, result, [&](Worker& worker) {
      for (const double sample : worker.time(seconds / kRounds)) samples[&worker].push_back(sample);
    });
  }
  for (const Worker* worker : live) result.times[worker->runtime().name] = summarise(samples[worker]);
  for (Worker& worker : workers) read_log(worker, result);
  return result;
}

WarmStart measure_warm_start(const char* program) {
  run_once(program);
  std::vector<double> times;
  double megabytes = 0;
  for (int i = 0; i < kWarmStarts; ++i) {
    const WarmStart run = run_once(program);
    times.push_back(run.milliseconds);
    megabytes = std::max(megabytes, run.megabytes);
  }
  return {summarise(times).median_ms, megabytes};
}

}  // namespace anywarp::bench
