#include "runtime/device/cpu/kernel_job.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <numeric>

#include "contract/cpu_abi.h"
#include "runtime/device/cpu/cpu_kernel.h"
#include "runtime/device/cpu/device_printf.h"
#include "runtime/device/cpu/fault_guard.h"
#include "runtime/device/cpu/subnormal_mode.h"
#include "runtime/device/cpu/watcher.h"
#include "runtime/device/device_runtime.h"
#include "runtime/device/kernel_heap.h"
#include "runtime/device/kernel_output.h"

namespace anywarp::runtime::cpu {
namespace {

using cpu_abi::BlockContext;
using cpu_abi::ThreadContext;

// Room on each fiber for spilled registers, and for the C library under printf.
constexpr size_t kFiberSpareBytes = 192 << 10;

// In thread mode, a block that has yielded so often may be waiting for another.
constexpr uint32_t kYieldsOfPoll = 1 << 14;

std::atomic<uint64_t> last_grid_id = 0;

uint64_t volume(const Extent& extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; }

Extent coordinates(uint64_t index, const Extent& extent) {
  const uint64_t row = index / extent[0];
  return {static_cast<uint32_t>(index % extent[0]), static_cast<uint32_t>(row % extent[1]),
          static_cast<uint32_t>(row / extent[1])};
}

const KernelMetadata& metadata_of(const Launch& launch) {
  return static_cast<const CpuKernel&>(*launch.kernel).metadata();
}

bool is_for_debugger(const Launch& launch) {
  return metadata_of(launch).probes.instrumentation == Instrumentation::Debugger;
}

// The grid, in sets of joined blocks.
Extent items_of(const Launch& launch) {
  const uint32_t joined = metadata_of(launch).joined_blocks;
  return {(launch.grid[0] - 1) / joined + 1, launch.grid[1], launch.grid[2]};
}

std::string show(const uint32_t* id) { return fmt::format("[{},{},{}]", id[0], id[1], id[2]); }

class CpuThread final : public CallingThread {
 public:
  CpuThread(const BlockContext& block, uint32_t thread) : block_(block), thread_(thread) {}

  uint64_t id() const override {
    const uint64_t row = uint64_t{block_.block_id[2]} * block_.grid_size[1] + block_.block_id[1];
    return (row * block_.grid_size[0] + block_.block_id[0]) * cpu_abi::kMaxBlockThreads + thread_;
  }
  void read(Address from, std::span<std::byte> to) const override {
    std::copy_n(reinterpret_cast<const std::byte*>(from), to.size(), to.begin());
  }
  void write(Address to, std::span<const std::byte> from) const override {
    std::ranges::copy(from, reinterpret_cast<std::byte*>(to));
  }

 private:
  const BlockContext& block_;
  const uint32_t thread_;
};

}  // namespace

// One worker's part in a launch, and the services that the kernel's code calls.
class KernelJob::Runner : BlockContext {
 public:
  Runner(KernelJob& job, const Seat& seat)
      : BlockContext(),
        job_(job),
        seat_(seat),
        launch_(job.launch_),
        kernel_(static_cast<const CpuKernel&>(*launch_.kernel)),
        workspace_(Workspace::of_this_thread()) {
    std::ranges::copy(launch_.parameters, workspace_.parameters());
    services = &kServices;
    parameters = workspace_.parameters();
    constants = reinterpret_cast<const std::byte*>(kernel_.bindings().constants);
    variables = kernel_.bindings().variables.data();
    shared = workspace_.shared();
    scratch = workspace_.scratch(kernel_.metadata().scratch_bytes);
    std::ranges::copy(launch_.grid, grid_size);
    std::ranges::copy(launch_.block, block_size);
    dynamic_shared_bytes = launch_.dynamic_shared_bytes;
    shared_stride =
        cpu_abi::shared_stride_for(kernel_.metadata().dynamic_shared_offset + dynamic_shared_bytes);
    interleaved_ =
        std::clamp(cpu_abi::kMaxJointSharedBytes / shared_stride, 1U, kernel_.metadata().interleaved_blocks);
    parameter_bytes = static_cast<uint32_t>(launch_.parameters.size());
    constant_bytes = kernel_.bindings().constant_bytes;
    worker_index = seat.index;
    worker_count = seat.count;
    if (launch_.cooperative) grid_workspace = reinterpret_cast<uintptr_t>(job.grid_workspace_.data());
    grid_id = job.grid_id_;
    if (launch_.watch) watcher_ = launch_.watch->watch(*this, workspace_);
    if (watcher_) {
      probes = watcher_->probes.data();
      probe_words = watcher_->words();
    }
    if (in_thread_mode()) {
      workspace_.fibers().prepare(
          volume(launch_.block),
          size_t{kernel_.metadata().local_bytes} + launch_.stack_bytes + kFiberSpareBytes,
          {watcher_.get(), job.seed_, is_for_debugger(launch_)});
    }
  }

  void run() {
    const SubnormalMode mode(kernel_.metadata().flushes_subnormals);
    const std::optional<HardwareFault> fault = run_guarded([this] {
      job_.for_each_chunk(
          seat_, [this](uint64_t first, uint64_t count) { run_blocks(first, count); }, interleaved_);
    });
    if (fault) report(*fault);
  }

 private:
  static Runner& of(BlockContext* block) { return static_cast<Runner&>(*block); }
  static FiberBlock& fibers_of(ThreadContext* thread) { return of(thread->block).workspace_.fibers(); }

  bool in_thread_mode() const { return kernel_.metadata().mode == ExecutionMode::Threads; }

  void run_blocks(uint64_t first, uint64_t count) {
    const Extent items = items_of(launch_);
    const uint32_t joined = kernel_.metadata().joined_blocks;
    while (count > 0) {
      if (job_.faults_.raised()) abandon_guarded();
      std::ranges::copy(coordinates(job_.shuffled(first), items), block_id);
      uint32_t done = 1;
      if (in_thread_mode()) {
        run_fibers();
      } else {
        done = static_cast<uint32_t>(std::min<uint64_t>(count, items[0] - block_id[0]));
        if (kernel_.metadata().interleaved_blocks > 1) done = std::min(done, interleaved_);
        block_id[0] *= joined;
        const uint32_t blocks = std::min(done * joined, grid_size[0] - block_id[0]);
        end_of_row_ = block_id[0] + blocks;
        kernel_.entry<cpu_abi::VectorEntry>()(this, blocks);
      }
      first += done;
      count -= done;
    }
  }

  void run_fibers() {
    if (watcher_) watcher_->begin_block();
    yields_ = 0;
    if (workspace_.fibers().run(kernel_.entry<cpu_abi::ThreadEntry>(), *this)) return;
    if (watcher_) watcher_->note_deadlock(workspace_.fibers().describe_deadlock());
    raise(CUDA_ERROR_LAUNCH_FAILED, "deadlock: " + workspace_.fibers().describe_deadlock(), std::nullopt);
    stop();
  }

  std::optional<uint32_t> running_thread() const {
    return in_thread_mode() ? std::optional(workspace_.fibers().running_thread()) : std::nullopt;
  }

  void raise(CUresult code, const std::string& cause, std::optional<uint32_t> thread, Fault fault = {}) {
    std::string place = "block " + show(block_id);
    if (const uint32_t together =
            std::min(kernel_.metadata().joined_blocks * interleaved_, end_of_row_ - block_id[0]);
        together > 1)
      place += fmt::format(" or the next {} along x", together - 1);
    if (thread) place += ", thread " + show(coordinates(*thread, launch_.block).data());
    fault.code = code;
    fault.message = fmt::format("kernel {} failed in {}: {}", kernel_.bindings().name, place, cause);
    job_.faults_.raise(std::move(fault));
  }

  // For what the processor does not notice, and so neither would a debugger.
  [[noreturn]] static void stop() {
    stop_in_debugger();
    abandon_guarded();
  }

  void report(const HardwareFault& fault) {
    const auto illegal_access = [&](const std::string& cause, std::optional<Address> address = std::nullopt) {
      raise(CUDA_ERROR_ILLEGAL_ADDRESS, cause, running_thread(), {.address = address});
    };
    if (fault.signal != SIGSEGV && fault.signal != SIGBUS) {
      raise(CUDA_ERROR_ILLEGAL_INSTRUCTION,
            fmt::format("the processor refused an instruction ({})", strsignal(fault.signal)),
            running_thread());
    } else if (!fault.address) {
      illegal_access("illegal memory access at an invalid or misaligned address");
    } else if (workspace_.is_near_stack(*fault.address)) {
      illegal_access("stack overflow, or an illegal memory access outside local memory");
    } else if (workspace_.is_near_shared(*fault.address)) {
      illegal_access(fmt::format("illegal memory access at offset {} of shared memory",
                                 static_cast<int32_t>(*fault.address - reinterpret_cast<uintptr_t>(shared))));
    } else {
      illegal_access(fmt::format("illegal memory access at address {:#x}", *fault.address), fault.address);
    }
  }

  void report_assertion(uint32_t thread, const char* condition, const char* file, uint32_t line,
                        const char* function) {
    const auto text = [](const char* given) { return std::string(given != nullptr ? given : ""); };
    const std::string report = fmt::format("{}:{}: {}: block: {}, thread: {} Assertion `{}` failed.\n",
                                           text(file), line, text(function), show(block_id),
                                           show(coordinates(thread, launch_.block).data()), text(condition));
    flush_kernel_output();
    std::fputs(report.c_str(), stderr);
    raise(CUDA_ERROR_ASSERT, fmt::format("the assertion `{}` is false", text(condition)), thread,
          {.file = text(file), .line = line});
  }

  // The kernel may be waiting for another block.
  void poll() {
    if (job_.faults_.raised()) abandon_guarded();
    if (!std::exchange(has_polled_, true)) {
      job_.claim_items_singly();
      job_.hurry(seat_);
    }
    if (in_thread_mode() && ++yields_ % kYieldsOfPoll != 0) return;
    if (watcher_ && !watcher_->keep_polling(running_thread().value_or(0))) {
      raise(CUDA_ERROR_LAUNCH_FAILED, "deadlock: it polls memory that nothing changes", running_thread());
      stop();
    }
    if (job_.turns_) job_.turns_->pass(seat_.index, job_.unclaimed() != 0 ? seat_.count : 0);
  }

  Address allocate(size_t bytes) {
    return watcher_ ? watcher_->allocate(*launch_.heap, bytes) : launch_.heap->allocate(bytes);
  }
  bool release(uint32_t thread, Address address) {
    return watcher_ ? watcher_->release(*launch_.heap, thread, address) : launch_.heap->release(address);
  }

  static const cpu_abi::Services kServices;

  KernelJob& job_;
  const Seat& seat_;
  const Launch& launch_;
  const CpuKernel& kernel_;
  Workspace& workspace_;
  std::unique_ptr<Watcher> watcher_;
  uint32_t yields_ = 0;
  uint32_t interleaved_ = 1;
  uint32_t end_of_row_ = 0;  // after the last block of the current call
  bool has_polled_ = false;
};

constinit const cpu_abi::Services KernelJob::Runner::kServices = {
    .print =
        [](BlockContext*, const char* format, const void* arguments) {
          const PrintedText printed = format_device_printf(format, arguments);
          append_kernel_output(printed.text);
          return printed.arguments;
        },
    .nanoseconds = now_nanoseconds,
    .assert_fail =
        [](BlockContext* block, uint32_t thread, const char* condition, const char* file, uint32_t line,
           const char* function) {
          of(block).report_assertion(thread, condition, file, line, function);
          stop();
        },
    .trap =
        [](BlockContext* block) {
          of(block).raise(CUDA_ERROR_LAUNCH_FAILED, "it executed a trap", of(block).running_thread());
          stop();
        },
    .poll = [](BlockContext* block) { of(block).poll(); },
    .heap_allocate = [](BlockContext* block, uint64_t bytes) { return of(block).allocate(bytes); },
    .heap_free =
        [](BlockContext* block, uint32_t thread, uint64_t address) {
          if (of(block).release(thread, address)) return;
          of(block).raise(
              CUDA_ERROR_LAUNCH_FAILED,
              fmt::format("it freed {:#x}, which is not a live result of a kernel's malloc", address),
              thread);
          stop();
        },
    .runtime_call =
        [](BlockContext* block, uint32_t thread, uint32_t function, uint64_t arguments) {
          return of(block).launch_.runtime->call(CpuThread(*block, thread), function, arguments);
        },
    .barrier = [](ThreadContext* thread, uint32_t predicate) { return fibers_of(thread).barrier(predicate); },
    .named_barrier =
        [](ThreadContext* thread, uint32_t waits, uint32_t barrier, uint32_t threads, uint32_t predicate) {
          return fibers_of(thread).named_barrier(waits != 0, barrier, threads, predicate);
        },
    .exchange = [](ThreadContext* thread, uint32_t members,
                   uint32_t value) { return fibers_of(thread).exchange(members, value); },
    .active_mask = [](ThreadContext* thread, uint32_t site) { return fibers_of(thread).active_mask(site); },
    .yield =
        [](ThreadContext* thread) {
          of(thread->block).poll();
          fibers_of(thread).yield();
        },
};

KernelJob::KernelJob(const Launch& launch, FaultSignal& faults)
    : Job(volume(items_of(launch)), launch.priority),
      launch_(launch),
      faults_(faults),
      grid_id_(++last_grid_id),
      seed_(launch.watch ? launch.watch->seed : std::nullopt) {
  if (!seed_ && !is_for_debugger(launch)) return;
  turns_.emplace();
  claim_items_singly();
}

// A stride that has no factor in common with the count visits each item once.
uint64_t KernelJob::shuffled(uint64_t item) const {
  const probes::Table& probes = metadata_of(launch_).probes;
  if (!seed_ || probes.instrumentation != Instrumentation::Checks || probes.may_wait) return item;
  const uint64_t count = volume(items_of(launch_));
  std::mt19937_64 random(*seed_);
  uint64_t stride = random() % count;
  while (std::gcd(stride, count) != 1) ++stride;
  return (__uint128_t{item} * stride + random()) % count;
}

void KernelJob::work(const Seat& seat) {
  if (turns_ && !turns_->enter(seat.index)) return;
  try {
    Runner(*this, seat).run();
  } catch (const std::exception& error) {
    const std::string& name = static_cast<const CpuKernel&>(*launch_.kernel).bindings().name;
    faults_.raise(
        {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, fmt::format("kernel {} could not run: {}", name, error.what())});
  }
  drop_unclaimed();
  if (turns_) turns_->leave();
}

}  // namespace anywarp::runtime::cpu
