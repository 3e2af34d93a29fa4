#include "runtime/check/checked_device.h"

#include <unistd.h>

#include "runtime/check/checked_queue.h"
#include "runtime/device/cpu/fault_guard.h"
#include "runtime/device/sharing.h"

namespace anywarp::check {
namespace {

using namespace runtime;

class Block final : public Memory {
 public:
  Block(Checker& checker, Arena& arena, std::unique_ptr<Memory> token, size_t bytes,
        std::function<void(Address)> forget)
      : checker_(checker),
        arena_(arena),
        token_(std::move(token)),
        bytes_(bytes),
        forget_(std::move(forget)) {
    start_ = arena.take(bytes, [&](Address start) {
      if (is_wanted(Kind::Uninitialised))
        std::fill_n(reinterpret_cast<uint32_t*>(start), (bytes + 3) / 4, kPoison);
    });
    checker.regions.add({start_, bytes});
  }

  ~Block() override {
    checker_.regions.remove(start_, bytes_);
    arena_.give_back(start_);
    forget_(start_);
  }

  Address address() const override { return start_; }

 private:
  Checker& checker_;
  Arena& arena_;
  const std::unique_ptr<Memory> token_;  // never touched; it counts against the device's capacity
  const size_t bytes_;
  const std::function<void(Address)> forget_;
  Address start_ = 0;
};

class CheckedSharing final : public Sharing {
 public:
  CheckedSharing(Checker& checker, Sharing& inner) : checker_(checker), inner_(inner) {}

  std::optional<SharedName> name_of(Address start) const override {
    const std::lock_guard lock(mutex_);
    const auto found = blocks_.find(start);
    return found != blocks_.end() ? std::optional(found->second.name(start % getpagesize())) : std::nullopt;
  }

  void share(Address start) override {
    if (!checker_.device_memory.holds(start)) return inner_.share(start);
    const std::lock_guard lock(mutex_);
    const size_t lead = start % getpagesize();
    const auto [entry, is_new] =
        blocks_.try_emplace(start, cpu::round_up(lead + checker_.regions.find(start)->bytes, getpagesize()));
    if (!is_new) return;
    checker_.device_memory.open();
    entry->second.replace(reinterpret_cast<void*>(start - lead));
    checker_.device_memory.close();
  }

  void forget(Address start) {
    const std::lock_guard lock(mutex_);
    blocks_.erase(start);
  }

  std::unique_ptr<Memory> open(const SharedName& name, size_t bytes) override {
    return inner_.open(name, bytes);
  }
  std::unique_ptr<Pages> create_pages(size_t bytes) override { return inner_.create_pages(bytes); }
  int export_pages(const Pages& pages) override { return inner_.export_pages(pages); }
  std::pair<std::unique_ptr<Pages>, size_t> import_pages(int descriptor) override {
    return inner_.import_pages(descriptor);
  }

 private:
  Checker& checker_;
  Sharing& inner_;
  mutable std::mutex mutex_;
  std::map<Address, SharedBlock> blocks_;
};

class CheckedDevice final : public Device {
 public:
  CheckedDevice(Checker& checker, std::unique_ptr<Device> inner)
      : checker_(checker),
        inner_(std::move(inner)),
        capabilities_(inner_->capabilities()),
        sharing_(checker, *inner_->sharing()) {
    capabilities_.reads_pageable_memory = false;
  }

  const Capabilities& capabilities() const override { return capabilities_; }
  std::unique_ptr<Memory> allocate(size_t bytes) override {
    return allocate_in(checker_.device_memory, bytes);
  }
  std::unique_ptr<Memory> allocate_on_host(size_t bytes) override {
    return allocate_in(checker_.host_memory, bytes);
  }
  size_t free_bytes() const override { return inner_->free_bytes(); }
  VirtualMemory& virtual_memory() override { return inner_->virtual_memory(); }
  Sharing* sharing() override { return &sharing_; }

  std::unique_ptr<LoadedKernel> load(const KernelImage& image, KernelBindings bindings) override {
    auto facts = std::make_shared<const KernelFacts>(bindings.name, image.compiled.metadata);
    std::unique_ptr<LoadedKernel> kernel = inner_->load(image, std::move(bindings));
    kernel->for_tool = std::move(facts);
    return kernel;
  }

  std::shared_ptr<Queue> create_queue(std::shared_ptr<FaultSignal> faults) override {
    return std::make_shared<CheckedQueue>(checker_, inner_->create_queue(faults), faults);
  }

 private:
  std::unique_ptr<Memory> allocate_in(Arena& arena, size_t bytes) {
    cpu::claim_fault_signals();
    return std::make_unique<Block>(checker_, arena, inner_->allocate(bytes), bytes,
                                   [this](Address start) { sharing_.forget(start); });
  }

  Checker& checker_;
  const std::unique_ptr<Device> inner_;
  Capabilities capabilities_;
  CheckedSharing sharing_;
};

}  // namespace

std::unique_ptr<Device> make_checked(Checker& checker, std::unique_ptr<Device> device) {
  if (!device->target().is_cpu())
    reject(CUDA_ERROR_NO_DEVICE, "`anywarp check` runs kernels only on the CPU device");
  return std::make_unique<CheckedDevice>(checker, std::move(device));
}

}  // namespace anywarp::check
