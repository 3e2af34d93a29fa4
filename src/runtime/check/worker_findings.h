#pragma once

#include "contract/cpu_abi.h"
#include "runtime/check/checker.h"

namespace anywarp::check {

// One worker's findings in a launch. The first at a place is written at once, and its repeats at the end.
class WorkerFindings {
 public:
  WorkerFindings(Checker& checker, Operation& operation, const cpu_abi::BlockContext& block)
      : checker(checker), operation(operation), kernel(*operation.kernel), block(block) {}
  WorkerFindings(const WorkerFindings&) = delete;
  WorkerFindings& operator=(const WorkerFindings&) = delete;
  ~WorkerFindings();

  // Counts it if there has been one at the site, with the same `detail`.
  bool is_repeat(Kind kind, const probes::Site& site, uint64_t detail = 0);
  // For one that is not. `other` tells findings at one line apart. With `excuse`, it waits for the end, and
  // is dropped if that is true by then.
  void add(const probes::Site& site, uint64_t detail, Finding finding, const std::string& other = "",
           const std::atomic<bool>* excuse = nullptr);
  // Both of those, for a finding whose first note has no place yet.
  void report(Kind kind, const probes::Site& site, const std::function<std::vector<Note>()>& describe);

  uint64_t block_index() const;
  std::string who(uint32_t thread) const;

  Checker& checker;
  Operation& operation;
  const KernelFacts& kernel;
  const cpu_abi::BlockContext& block;

 private:
  struct Entry {
    Finding finding;
    uint64_t unwritten = 1;
    const std::atomic<bool>* excuse = nullptr;
  };

  void write(Entry& entry);

  std::map<std::tuple<Kind, const probes::Site*, uint64_t>, Entry> entries_;
};

// As in "reads".
const char* verb_of(const probes::Site& site);

}  // namespace anywarp::check
