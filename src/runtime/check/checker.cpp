#include "runtime/check/checker.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/device/cpu/fault_guard.h"
#include "runtime/device/cpu/mapping.h"

namespace anywarp::check {
namespace {

using runtime::MemoryKind;

std::atomic<Checker*> instance = nullptr;
std::atomic<pid_t> owner = 0;

const char* describe(MemoryKind kind) {
  switch (kind) {
    case MemoryKind::Device: return "an allocation";
    case MemoryKind::Managed: return "a managed allocation";
    case MemoryKind::Variable: return "a variable";
    case MemoryKind::Pinned: return "a pinned allocation";
    case MemoryKind::Mapped: return "a mapping";
    case MemoryKind::Registered: break;
  }
  return "a registered range";
}

const char* verb_of([[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  return (context.uc_mcontext.gregs[REG_ERR] & 2) != 0 ? "writes" : "reads";
#else
  return "uses";
#endif
}

size_t flag_of(Address address, size_t flags) { return (address / 4 * 0x9e3779b97f4a7c15 >> 32) % flags; }

}  // namespace

// After the program's static destructors, which may free memory.
__attribute__((destructor)) void report_leaks_at_exit() {
  if (instance != nullptr && owner == getpid()) instance.load()->report_leaks();
}

Checker* Checker::active() {
  static Checker* const checker = tool_settings().tool == Tool::Check ? new Checker : nullptr;
  return checker;
}

Checker::Checker() {
  instance = this;
  owner = getpid();
  host_memory.open();
  if (!is_wanted(Kind::HostAccess)) device_memory.open();
  runtime::cpu::forgive_unguarded_faults([](const siginfo_t& fault, const ucontext_t& context) {
    return instance.load()->forgive_host_fault(reinterpret_cast<Address>(fault.si_addr), verb_of(context));
  });
}

bool Checker::forgive_host_fault(Address address, const char* verb) {
  if (!device_memory.is_in_use(address)) return false;
  const HostStack stack = HostStack::capture();
  reporter.report(Kind::HostAccess, stack.key(), 1, [&] {
    std::optional<RegionFacts> region = regions.find_freed(address);
    if (!region) region = regions.find_near(address, UINT64_MAX);
    Finding finding = {
        .notes = {stack.note(fmt::format("the host {} device memory, {}", verb,
                                         region ? region->locate(address) : "which is not allocated"))}};
    if (region) region->add_history(finding.notes);
    return finding;
  });
  device_memory.open_for_now();
  return true;
}

void Checker::note_allocation(const runtime::Allocation& allocation) {
  RegionFacts facts = {allocation.start, allocation.bytes, describe(allocation.kind)};
  const std::shared_ptr<Region> block = regions.find(allocation.start);
  if (allocation.kind != MemoryKind::Variable) {
    facts.allocated = HostStack::capture();
    facts.must_be_freed = facts.is_poisoned = block != nullptr;
  }
  // A module's variables take the place of their segment.
  if (block) regions.remove(block->start, 1, false);
  regions.add(std::move(facts));
}

void Checker::note_free(const runtime::Allocation& allocation) {
  bool has_block = false;
  regions.edit(allocation.start, [&, stack = HostStack::capture()](RegionFacts& facts) {
    has_block = std::exchange(facts.must_be_freed, false);
    facts.freed = stack;
  });
  // A block lasts until its stream reaches the free.
  if (!has_block) regions.remove(allocation.start, 1, allocation.kind != MemoryKind::Registered);
}

void Checker::report_leak(const RegionFacts& region) {
  if (!region.must_be_freed) return;
  reporter.report(Kind::Leak, region.allocated.key() + region.kernel, 1, [&] {
    const std::string text = fmt::format("{} of {} bytes is never freed", region.what, region.bytes);
    return Finding{.kernel = region.kernel, .notes = {region.allocated.note(text)}};
  });
}

void Checker::note_leak(Address start) {
  if (const std::shared_ptr<Region> region = regions.find(start)) report_leak(*region);
}

void Checker::report_leaks() {
  for (const std::shared_ptr<Region>& region : regions.all()) report_leak(*region);
}

void Checker::note_bad_free(Address address) {
  const std::optional<RegionFacts> region = regions.find_freed(address);
  if (!region) return;
  const HostStack stack = HostStack::capture();
  reporter.report(Kind::UseAfterFree, stack.key(), 1, [&] {
    Finding finding = {
        .notes = {stack.note(fmt::format("{} of {} bytes is freed again", region->what, region->bytes))}};
    region->add_history(finding.notes);
    return finding;
  });
}

void Checker::note_bad_transfer(Address start, size_t bytes, const char* verb) {
  const HostStack stack = HostStack::capture();
  Finding finding = explain_stray(fmt::format("a copy or fill {}", verb), start, bytes);
  finding.notes[0] = stack.note(finding.notes[0].text);
  reporter.report(finding.kind, stack.key(), 1, [&] { return finding; });
}

bool Checker::is_host_memory(Address address) const {
  if (device_memory.holds(address) || host_memory.holds(address) || kernel_blocks.holds(address))
    return false;
  // Unlike a read, this fails with no signal.
  char byte = 0;
  const iovec ours = {&byte, 1};
  const iovec theirs = {reinterpret_cast<void*>(address), 1};
  if (process_vm_readv(getpid(), &ours, 1, &theirs, 1, 0) == 1) return true;
  // A container may forbid that call. This one also succeeds on reserved pages.
  return errno != EFAULT &&
         msync(reinterpret_cast<void*>(address / getpagesize() * getpagesize()), 1, MS_ASYNC) == 0;
}

Finding Checker::explain_stray(const std::string& subject, Address address, size_t bytes) const {
  const std::string access = fmt::format("{} {} byte{}", subject, bytes, bytes == 1 ? "" : "s");
  const bool is_foreign = !device_memory.holds(address) && !host_memory.holds(address);
  std::optional<RegionFacts> region = regions.find_near(address, 0);
  Finding finding = {Kind::OutOfBounds, "", {}};
  if (const std::optional<RegionFacts> freed = regions.find_freed(address)) {
    finding.kind = Kind::UseAfterFree;
    region = freed;
  } else if (!region && is_host_memory(address)) {
    return {Kind::HostPointer, "", {{fmt::format("{} of ordinary host memory, at {:#x}", access, address)}}};
  } else if (!region) {
    region = regions.find_near(address, is_foreign ? 1 << 20 : UINT64_MAX);
  }
  if (!region) {
    const char* place = address < (1 << 24) ? "near a null pointer" : "outside every allocation";
    return {Kind::OutOfBounds, "", {{fmt::format("{} at {:#x}, {}", access, address, place)}}};
  }
  finding.notes = {{fmt::format("{} {}{}", access, region->locate(address),
                                finding.kind == Kind::UseAfterFree ? ", which has been freed" : "")}};
  region->add_history(finding.notes);
  return finding;
}

void Checker::enter(const std::shared_ptr<Operation>& operation) {
  const std::lock_guard lock(operations_mutex_);
  do {
    last_number_ = last_number_ % (kOperations - 1) + 1;
    // Old records would be taken for those of new operations.
    if (last_number_ == 1) std::ranges::for_each(regions.all(), &Region::clear_shadow);
  } while (operations_[last_number_] && operations_[last_number_]->is_running);
  operation->number = last_number_;
  operations_[last_number_] = operation;
}

std::shared_ptr<Operation> Checker::operation(uint32_t number) {
  const std::lock_guard lock(operations_mutex_);
  return operations_[number];
}

void Checker::publish(Address address, uint64_t serial, const Operation& by) {
  std::atomic<uint64_t>& flag = flags_[flag_of(address, kFlags)];
  const uint64_t value = serial * kOperations + by.number;
  for (uint64_t old = flag; old < value && !flag.compare_exchange_weak(old, value);) {
  }
}

std::pair<uint64_t, uint32_t> Checker::published(Address address) const {
  const uint64_t value = flags_[flag_of(address, kFlags)];
  return {value / kOperations, value % kOperations};
}

}  // namespace anywarp::check
