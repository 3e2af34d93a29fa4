#pragma once

#include "runtime/check/worker_findings.h"
#include "runtime/device/cpu/workspace.h"

namespace anywarp::check {

// The memory round an access that it may as well have touched.
struct Window {
  enum Memory { Invalid, Untracked, Global, Shared, Local };

  Memory memory = Invalid;
  Address start = 0;
  size_t bytes = 0;                          // 0 if the access has a finding
  std::shared_ptr<Region> region = nullptr;  // for Global
};

// Finds what one worker's accesses touch, and reports those that are out of bounds, misaligned, late or in
// host memory.
class Bounds {
 public:
  Bounds(WorkerFindings& findings, runtime::cpu::Workspace& workspace)
      : findings_(findings), block_(findings.block), workspace_(workspace) {}

  Window resolve(uint32_t thread, const probes::Site& site, Address address, uint64_t object);
  // The host address of offset 0 in a space other than Local.
  Address base_of(probes::Space space) const;
  bool is_on_chip(Address address) const {
    return workspace_.is_near_shared(address) || workspace_.is_near_stack(address);
  }
  size_t shared_bytes() const { return findings_.kernel.dynamic_shared_offset + block_.dynamic_shared_bytes; }
  // As in "at offset 8 of the shared variable tile". Adds the history of an allocation to the notes.
  std::string locate(Address address, uint64_t object, std::vector<Note>& notes) const;

 private:
  struct Variable {
    const probes::Object* object;
    Address start;
    size_t bytes;
  };

  std::optional<Variable> variable_of(uint64_t object, Address address) const;
  Window find(const probes::Site& site, Address address) const;
  Window report_stray(uint32_t thread, const probes::Site& site, Address address);
  void report(Kind kind, uint32_t thread, const probes::Site& site, Address address, uint64_t object,
              const std::string& remark = "");

  WorkerFindings& findings_;
  const cpu_abi::BlockContext& block_;
  runtime::cpu::Workspace& workspace_;
  Address host_page_ = 0;  // the last that a kernel has used
};

}  // namespace anywarp::check
