#pragma once

#include "contract/gpu_abi.h"
#include "runtime/device/vulkan/batch.h"
#include "runtime/device/vulkan/pipeline.h"

namespace anywarp::runtime::vk {

inline const Pipeline& pipeline_of(const Launch& launch) {
  return static_cast<const Pipeline&>(*launch.kernel);
}

// Records launches as gpu_abi.h says. It holds the scratch memory and the counters that they take turns
// with.
class LaunchRecorder {
 public:
  // Whether the launch takes such a turn, and so must follow a barrier.
  static bool takes_turns(const Launch& launch);

  void record(Batch& batch, const Launch& launch, Address status, uint32_t tag);

 private:
  gpu_abi::LaunchHeader header_of(const Batch& batch, const Launch& launch);
  void create_locks(Batch& batch);
  void reset_counters(Batch& batch, const Launch& launch, gpu_abi::LaunchHeader& header);
  uint64_t provide_scratch(Batch& batch, const Launch& launch, gpu_abi::LaunchHeader& header);
  void dispatch(Batch& batch, const gpu::Metadata& metadata, gpu_abi::LaunchHeader header);

  std::shared_ptr<const Piece> scratch_;
  uint64_t scratch_bytes_ = 0;
  std::unique_ptr<Piece> counters_;
  std::unique_ptr<Piece> locks_;
  std::vector<std::byte> record_;
};

}  // namespace anywarp::runtime::vk
