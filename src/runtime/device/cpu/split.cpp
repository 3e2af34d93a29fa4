#include "runtime/device/cpu/split.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <fstream>
#include <future>
#include <map>

#include "runtime/failure.h"

namespace anywarp::runtime::cpu {
namespace {

namespace fs = std::filesystem;

// Of a list such as "0-3,8", those that the process may use.
std::vector<int> allowed_in(const fs::path& list, const std::vector<int>& allowed) {
  std::vector<int> cpus;
  std::ifstream text(list);
  for (int first = 0; text >> first; text.ignore()) {
    int last = first;
    if (text.peek() == '-') text.ignore() >> last;
    std::ranges::copy_if(allowed, std::back_inserter(cpus),
                         [&](int cpu) { return first <= cpu && cpu <= last; });
  }
  return cpus;
}

std::vector<HostMachine> split_by_node(const HostMachine& machine, const fs::path& nodes) {
  std::map<int, std::vector<int>> cpus_by_node;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(nodes, ignored)) {
    const std::string name = entry.path().filename();
    std::vector<int> cpus = allowed_in(entry.path() / "cpulist", machine.cpus);
    if (name.starts_with("node") && !cpus.empty()) cpus_by_node[std::stoi(name.substr(4))] = std::move(cpus);
  }
  if (cpus_by_node.empty()) return {machine};
  std::vector<HostMachine> parts;
  for (auto& [node, cpus] : cpus_by_node) {
    HostMachine& part = parts.emplace_back(share_of(machine, 0, cpus_by_node.size()));
    part.cores = std::max<size_t>(cpus.size() * machine.cores / machine.cpus.size(), 1);
    part.cpus = std::move(cpus);
  }
  return parts;
}

std::vector<HostMachine> split_as_asked(const HostMachine& machine, const SplitRequest& request) {
  const std::string_view text = request.setting;
  if (text == "numa") return split_by_node(machine, request.nodes);
  unsigned count = 0;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count == 0 ||
      count > kMostDevices)
    reject(CUDA_ERROR_NO_DEVICE, "{} is '{}', but must be numa, or from 1 to {}", kSplitVariable, text,
           kMostDevices);
  std::vector<HostMachine> parts;
  parts.reserve(count);
  for (unsigned index = 0; index < count; ++index) parts.push_back(share_of(machine, index, count));
  return parts;
}

// Others that are bound to the same cores cannot be told apart, so the workers are bound to none.
HostMachine share_of_bound_rank(HostMachine machine, const SplitRequest& request) {
  const size_t sharers =
      (request.job.local_ranks * machine.cpus.size() + request.job_cpus - 1) / request.job_cpus;
  machine.cores = std::max<size_t>(machine.cores / sharers, 1);
  machine.memory_bytes /= request.job.local_ranks;
  machine.available_bytes /= request.job.local_ranks;
  return machine;
}

std::string_view split_setting() {
  const char* setting = std::getenv(kSplitVariable);
  return setting != nullptr ? setting : "";
}

// A thread can widen its own mask as far as the job's limits allow.
size_t count_job_cpus() {
  return std::async(std::launch::async,
                    [] {
                      std::array<cpu_set_t, 8> mask;
                      std::memset(mask.data(), 0xff, sizeof mask);
                      sched_setaffinity(0, sizeof mask, mask.data());
                      return sched_getaffinity(0, sizeof mask, mask.data()) == 0
                                 ? CPU_COUNT_S(sizeof mask, mask.data())
                                 : 0;
                    })
      .get();
}

}  // namespace

std::vector<HostMachine> split_machine(const HostMachine& machine, const SplitRequest& request) {
  const auto [rank, ranks, has_other_hosts, may_be_bound] = request.job;
  const bool is_bound = may_be_bound && machine.cpus.size() < request.job_cpus;
  const HostMachine own = is_bound ? share_of_bound_rank(machine, request) : share_of(machine, rank, ranks);
  // Whichever device a rank picks, it gets its own share.
  if (request.setting.empty()) return std::vector(ranks, own);
  std::vector<HostMachine> parts = split_as_asked(machine, request);
  if (is_bound) return std::vector(parts.size(), own);
  const unsigned sharers = (ranks + parts.size() - 1) / parts.size();
  for (HostMachine& part : parts) part = share_of(part, rank / parts.size(), sharers);
  return parts;
}

std::vector<HostMachine> split_host_machine() {
  SplitRequest request = {.setting = split_setting(), .job = find_job_place()};
  if (request.job.may_be_bound) request.job_cpus = count_job_cpus();
  return split_machine(inspect_host_machine(), request);
}

// Most programs have no setting, and should not wait for the machine to be inspected twice.
unsigned count_host_parts() {
  return split_setting().empty() ? find_job_place().local_ranks : split_host_machine().size();
}

}  // namespace anywarp::runtime::cpu
