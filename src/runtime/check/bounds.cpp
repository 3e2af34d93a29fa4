#include "runtime/check/bounds.h"

namespace anywarp::check {
namespace {

using probes::Space;

constexpr uint64_t kPageBytes = 4096;

bool fits(Address address, size_t count, Address start, size_t bytes) {
  return address - start < bytes && count <= bytes - (address - start);
}

std::string describe(const probes::Object& object) {
  if (object.name.empty()) return "the thread's local variables";
  const char* space = object.space == Space::Local      ? "local"
                      : object.space == Space::Constant ? "constant"
                      : object.space == Space::Global   ? "global"
                      : object.bytes == 0               ? "dynamic shared"
                                                        : "shared";
  return fmt::format("the {} variable {}", space, object.name);
}

}  // namespace

Address Bounds::base_of(Space space) const {
  switch (space) {
    case Space::Shared: return reinterpret_cast<Address>(block_.shared);
    case Space::Constant: return reinterpret_cast<Address>(block_.constants);
    case Space::Parameter: return reinterpret_cast<Address>(block_.parameters);
    default: return 0;
  }
}

// A tag on an address that is nowhere near its object has come by way of a difference of pointers.
std::optional<Bounds::Variable> Bounds::variable_of(uint64_t object, Address address) const {
  const size_t index = (object >> probes::kTagShift) - 1;
  const Address start = object & ((uint64_t{1} << probes::kTagShift) - 1);
  if (index >= findings_.kernel.table.objects.size()) return std::nullopt;
  const probes::Object& known = findings_.kernel.table.objects[index];
  const size_t bytes = known.bytes != 0 ? known.bytes : block_.dynamic_shared_bytes;
  constexpr uint64_t kReach = 16 << 20;
  if (address - (start - kReach) >= bytes + 2 * kReach) return std::nullopt;
  return Variable{&known, start, bytes};
}

Window Bounds::find(const probes::Site& site, Address address) const {
  const auto within = [&](Window::Memory memory, Address start, size_t bytes) {
    return fits(address, site.bytes, start, bytes) ? Window{memory, start, bytes} : Window();
  };
  if (site.space == Space::Shared || workspace_.is_near_shared(address))
    return within(Window::Shared, base_of(Space::Shared), shared_bytes());
  if (const auto [start, bytes] = workspace_.local_memory_around(address); bytes != 0)
    return within(Window::Local, start, bytes);
  if (site.space == Space::Local) return {};
  // A structure among the parameters may be read in whole words.
  Window parameters = within(Window::Untracked, base_of(Space::Parameter),
                             runtime::cpu::round_up(block_.parameter_bytes, 16));
  if (site.space == Space::Parameter || parameters.memory != Window::Invalid) return parameters;
  Window grid = within(Window::Untracked, block_.grid_workspace, cpu_abi::kGridWorkspaceBytes);
  if (block_.grid_workspace != 0 && grid.memory != Window::Invalid) return grid;
  std::shared_ptr<Region> region = findings_.checker.regions.find(address);
  if (!region || !region->holds(address, site.bytes)) return {};
  return {Window::Global, region->start, region->bytes, region};
}

Window Bounds::resolve(uint32_t thread, const probes::Site& site, Address address, uint64_t object) {
  const std::optional<Variable> variable = variable_of(object, address);
  if (variable && !fits(address, site.bytes, variable->start, variable->bytes)) {
    report(Kind::OutOfBounds, thread, site, address, object);
    return {};
  }
  Window window = find(site, address);
  if (window.memory == Window::Invalid) return report_stray(thread, site, address);
  if (address % site.alignment != 0) {
    report(Kind::Misaligned, thread, site, address, object,
           fmt::format(", but the address must be a multiple of {}", site.alignment));
    return {site.is_strong ? Window::Invalid : Window::Untracked};
  }
  if (variable) std::tie(window.start, window.bytes) = std::pair(variable->start, variable->bytes);
  return window;
}

std::string Bounds::locate(Address address, uint64_t object, std::vector<Note>& notes) const {
  const auto at = [&](Address start, const std::string& what, size_t bytes) {
    return fmt::format("at offset {} of {}, of {} bytes", static_cast<int64_t>(address - start), what, bytes);
  };
  if (const std::optional<Variable> variable = variable_of(object, address))
    return at(variable->start, describe(*variable->object), variable->bytes);
  if (workspace_.is_near_shared(address))
    return at(base_of(Space::Shared), "the block's shared memory", shared_bytes());
  if (const std::optional<RegionFacts> region = findings_.checker.regions.find_near(address, 0)) {
    region->add_history(notes);
    return region->locate(address);
  }
  return fmt::format("at {:#x}", address);
}

void Bounds::report(Kind kind, uint32_t thread, const probes::Site& site, Address address, uint64_t object,
                    const std::string& remark) {
  findings_.report(kind, site, [&] {
    std::vector<Note> notes(1);
    const std::string place = locate(address, object, notes);
    const uint32_t bytes = kind == Kind::Misaligned ? site.alignment : site.bytes;
    notes[0].text = fmt::format("{} {} {} byte{} {}{}", findings_.who(thread), verb_of(site), bytes,
                                bytes == 1 ? "" : "s", place, remark);
    return notes;
  });
}

// An access to host memory goes ahead, so that the program's results stay what they are without the check.
Window Bounds::report_stray(uint32_t thread, const probes::Site& site, Address address) {
  if (site.space == Space::Shared || site.space == Space::Local || site.space == Space::Parameter ||
      is_on_chip(address)) {
    report(Kind::OutOfBounds, thread, site, address, 0);
    return {};
  }
  const Checker& checker = findings_.checker;
  Kind kind = Kind::OutOfBounds;
  if (checker.regions.find_freed(address)) {
    kind = Kind::UseAfterFree;
  } else if (!checker.regions.find_near(address, 0) &&
             (address / kPageBytes == host_page_ - 1 || checker.is_host_memory(address))) {
    kind = Kind::HostPointer;
    host_page_ = address / kPageBytes + 1;
  }
  findings_.report(kind, site, [&] {
    return checker
        .explain_stray(fmt::format("{} {}", findings_.who(thread), verb_of(site)), address, site.bytes)
        .notes;
  });
  return {kind == Kind::HostPointer ? Window::Untracked : Window::Invalid};
}

}  // namespace anywarp::check
