#include "runtime/module_variables.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "contract/cpu_abi.h"
#include "runtime/device/limits.h"

namespace anywarp::runtime {
namespace {

constexpr uint64_t kMaxSegmentBytes = uint64_t{1} << 48;

uint64_t align(uint64_t value, uint64_t alignment) { return (value + alignment - 1) / alignment * alignment; }

}  // namespace

ModuleVariables::ModuleVariables(std::span<const ptx::VariableImage> images, Device& device,
                                 AllocationMap& allocations, CUcontext context, const ModuleVariables* twin)
    : allocations_(allocations),
      globals_(lay_out(images, Space::Global, device)),
      managed_(twin != nullptr ? share_managed(*twin) : lay_out(images, Space::Managed, device)),
      constants_(lay_out(images, Space::Constant, device)) {
  if (images.empty()) return;
  initialize(images, device, twin == nullptr);
  std::vector<Address> managed;
  for (const auto& [name, variable] : variables_) {
    if (variable.bytes == 0 || (variable.is_managed && twin != nullptr)) continue;
    // A managed variable belongs to no context, since a twin may outlive this one.
    allocations_.insert(
        {variable.address, variable.bytes, MemoryKind::Variable, 0, variable.is_managed ? nullptr : context},
        nullptr);
    if (variable.is_managed) managed.push_back(variable.address);
  }
  if (managed.empty()) return;
  managed_.memory = {managed_.memory.get(),
                     [&allocations, managed, held = managed_.memory](Memory* /*last*/) {
                       for (const Address address : managed) allocations.erase(address);
                     }};
}

ModuleVariables::~ModuleVariables() {
  for (const auto& [name, variable] : variables_) {
    if (!variable.is_managed) allocations_.erase(variable.address);
  }
}

ModuleVariables::Segment ModuleVariables::share_managed(const ModuleVariables& twin) {
  for (const auto& entry : twin.variables_) {
    if (entry.second.is_managed) variables_.insert(entry);
  }
  return twin.managed_;
}

const ModuleVariables::Variable* ModuleVariables::find(std::string_view name) const {
  const auto found = variables_.find(name);
  return found != variables_.end() ? &found->second : nullptr;
}

ModuleVariables::Segment ModuleVariables::lay_out(std::span<const ptx::VariableImage> images, Space space,
                                                  Device& device) {
  const bool constant = space == Space::Constant;
  const bool managed = space == Space::Managed;
  Segment segment;
  uint64_t alignment = cpu_abi::kBaseAlignment;
  std::vector<Variable*> placed;
  for (const ptx::VariableImage& image : images) {
    if (image.is_constant != constant || (!constant && image.is_managed != managed)) continue;
    // Programs cast global arrays to wider types, and rely on the generous alignment that they get on a GPU.
    const uint64_t wanted = std::max<uint64_t>(image.alignment, constant ? 1 : 64);
    const uint64_t offset = align(segment.bytes, wanted);
    if (image.size > kMaxSegmentBytes || offset > kMaxSegmentBytes) {
      reject(CUDA_ERROR_OUT_OF_MEMORY, "out of memory: the variable {} has {} bytes", image.name, image.size);
    }
    placed.push_back(&(variables_[image.name] = {offset, image.size, constant, managed}));
    segment.bytes = offset + image.size;
    alignment = std::max(alignment, wanted);
  }
  if (constant && segment.bytes > limits::kConstantBytes) {
    reject(CUDA_ERROR_INVALID_PTX, "the module has {} bytes of constant memory, and the limit is {}",
           segment.bytes, limits::kConstantBytes);
  }
  if (placed.empty()) return segment;
  if (managed && !device.capabilities().maps_host_memory)
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "the module has managed variables, and this device has no managed memory");
  segment.memory = managed ? device.allocate_on_host(segment.bytes + alignment)
                           : device.allocate(segment.bytes + alignment);
  segment.start = align(segment.memory->address(), alignment);
  for (Variable* variable : placed) variable->address += segment.start;
  return segment;
}

// Uses a queue of its own, so that loading a module waits for no stream.
void ModuleVariables::initialize(std::span<const ptx::VariableImage> images, Device& device,
                                 bool with_managed) const {
  std::deque<std::string> contents;
  std::vector<Command> commands;
  for (const Segment* segment : {&globals_, &managed_, &constants_}) {
    if (segment->bytes != 0 && (with_managed || segment != &managed_))
      commands.push_back({Fill{{segment->start, segment->bytes}}});
  }
  for (const ptx::VariableImage& image : images) {
    if (!with_managed && find(image.name)->is_managed) continue;
    std::string& bytes = contents.emplace_back(image.initial_bytes);
    for (const ptx::Relocation& relocation : image.relocations) {
      const uint64_t value = value_of(relocation);
      bytes.resize(std::max<size_t>(bytes.size(), relocation.offset + sizeof value));
      std::memcpy(bytes.data() + relocation.offset, &value, sizeof value);
    }
    const size_t count = std::min<size_t>(bytes.size(), image.size);
    if (count == 0) continue;
    commands.push_back(
        {Copy{{find(image.name)->address, count}, {reinterpret_cast<Address>(bytes.data()), count}}});
  }
  const auto faults = std::make_shared<FaultSignal>();
  const std::shared_ptr<Queue> queue = device.create_queue(faults);
  uint64_t ticket = 0;
  for (Command& command : commands) ticket = queue->submit(std::move(command));
  queue->wait(ticket);
  if (faults->raised()) throw Failure(faults->fault().code, faults->fault().message);
}

uint64_t ModuleVariables::value_of(const ptx::Relocation& relocation) const {
  const Variable* target = find(relocation.symbol);
  // A function, as in a virtual table. The compiler refuses the kernels that would call through it, and the
  // others only need a value that is not null and tells functions apart.
  if (target == nullptr) return std::hash<std::string>()(relocation.symbol) | uint64_t{1} << 62;
  const Address base = target->is_constant && !relocation.generic ? constants_.start : 0;
  return target->address - base + relocation.addend;
}

}  // namespace anywarp::runtime
