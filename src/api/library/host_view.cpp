#include "api/library/host_view.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace anywarp::library {
namespace {

// A queue lets go of pinned memory where the driver may not be called, so the memory waits here for the next
// call, which takes it or frees it.
class PinnedMemory {
 public:
  std::shared_ptr<void> take(size_t bytes, unsigned long long context_id, bool may_free) {
    const RelaxedCapture relaxed;
    if (!may_free) bytes = std::bit_ceil(bytes);  // so that few sizes pile up
    Block block = reuse(bytes, context_id, may_free);
    if (block.start == nullptr) check(cuMemAllocHost(&block.start, bytes));
    return {block.start, [this, block](void*) {
              const std::lock_guard lock(mutex_);
              idle_.push_back(block);
            }};
  }

 private:
  struct Block {
    void* start;
    size_t bytes;
    unsigned long long context_id;
  };
  static constexpr size_t kMostIdle = 16;

  Block reuse(size_t bytes, unsigned long long context_id, bool may_free) {
    std::unique_lock lock(mutex_);
    const auto is_ours = [&](const Block& block) { return block.context_id == context_id; };
    const auto remove = [&](auto at) {
      const Block block = *at;
      idle_.erase(at);
      lock.unlock();
      return block;
    };
    const auto fitting = std::ranges::find_if(idle_, [&](const Block& block) {
      return is_ours(block) && block.bytes >= bytes && block.bytes / 4 <= bytes;
    });
    if (fitting != idle_.end()) return remove(fitting);
    if (may_free && std::cmp_greater(std::ranges::count_if(idle_, is_ours), kMostIdle))
      cuMemFreeHost(remove(std::ranges::find_if(idle_, is_ours)).start);
    return {nullptr, bytes, context_id};
  }

  std::mutex mutex_;
  std::vector<Block> idle_;
};

void copy_rows(const Queue& queue, uint64_t to, uint64_t from, const Operand& shape) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the memory types are set next
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = from;
  copy.dstDevice = to;
  copy.srcPitch = copy.dstPitch = shape.pitch;
  copy.WidthInBytes = shape.width;
  copy.Height = shape.height;
  check(cuMemcpy2DAsync(&copy, queue.stream()));
}

}  // namespace

void* HostView::map_bytes(const char* role, Access access, const void* device, size_t width, size_t height,
                          size_t pitch) {
  if (width == 0 || height == 0) return const_cast<void*>(device);
  if (device == nullptr) api::reject_null(role);
  const Operand input = {role, false, reinterpret_cast<uint64_t>(device), width, height, pitch, 1, 0};
  Operand use = input;
  use.is_written = access != Access::Read && access != Access::ReadPart;
  if (queue_.workers() > 0) {
    if (access == Access::Read || access == Access::Update) operands_.insert(operands_.begin(), input);
    if (use.is_written) operands_.push_back(use);
    return const_cast<void*>(device);
  }

  static auto& pinned = *new PinnedMemory;
  // Freeing waits for all work, which may be waiting for the task that is yet to be queued.
  std::shared_ptr<void> host = pinned.take((height - 1) * pitch + width, queue_.context_id(), !may_block_);
  if (access != Access::Write) copy_rows(queue_, reinterpret_cast<uint64_t>(host.get()), input.start, input);
  return staged_.emplace_back(Staged{std::move(host), use}).host.get();
}

void HostView::copy_back() {
  if (staged_.empty()) return;
  for (const auto& [host, device] : staged_) {
    if (device.is_written) copy_rows(queue_, device.start, reinterpret_cast<uint64_t>(host.get()), device);
  }
  queue_.run_tasks(1, [kept = std::move(staged_)](uint64_t) {});
}

}  // namespace anywarp::library
