// Cooperative launches, whose blocks all run at once and wait for each other.
#include <cooperative_groups.h>

#include "gate.h"

namespace cg = cooperative_groups;

constexpr int kThreads = 96;
constexpr int kRounds = 5;

// In each round, a thread takes the value of one in the next block, and adds 1.
__global__ void rotate(int* values) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < kRounds; ++round) {
    const int taken = values[(grid.thread_rank() + kThreads + 1) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = taken + 1;
    cg::sync(grid);
  }
}

__global__ void is_cooperative(int* result) { *result = cg::this_grid().is_valid(); }

static int resident_blocks() {
  int processors = 0, each = 0;
  CHECK_CUDA(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  CHECK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, rotate, kThreads, 0));
  return processors * each;
}

struct Ring {
  std::vector<int> start = Random(1).values<int>(resident_blocks() * kThreads, 0, 1 << 20);
  Buffer<int> values{start};

  cudaError_t launch(cudaStream_t stream, int blocks = resident_blocks()) const {
    int* pointer = values;
    void* arguments[] = {&pointer};
    return cudaLaunchCooperativeKernel(rotate, blocks, kThreads, arguments, 0, stream);
  }

  void expect_launches(int count) const {
    expect_each("values", values.read(), [&](size_t i) {
      return start[(i + count * kRounds * (kThreads + 1)) % start.size()] + count * kRounds;
    });
  }
};

TEST_CASE(the_grid_may_be_as_large_as_the_occupancy_says) {
  const Ring ring;
  CHECK_CUDA(ring.launch(nullptr));
  EXPECT_EQ(ring.launch(nullptr, resident_blocks() + 1), cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();
  ring.expect_launches(1);
}

TEST_CASE(launches_in_two_streams_do_not_block_each_other) {
  const Ring first, second;
  const Stream one, other;
  for (int i = 0; i < 3; ++i) {
    CHECK_CUDA(first.launch(one));
    CHECK_CUDA(second.launch(other));
  }
  first.expect_launches(3);
  second.expect_launches(3);
}

TEST_CASE(a_graph_replays_a_cooperative_launch) {
  const Ring ring;
  const Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_CUDA(ring.launch(stream));
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) CHECK_CUDA(cudaGraphLaunch(executable, stream));
  CHECK_CUDA(cudaGraphExecDestroy(executable));
  CHECK_CUDA(cudaGraphDestroy(graph));
  ring.expect_launches(2);
}

TEST_CASE(an_attribute_makes_a_launch_cooperative) {
  const Buffer<int> results(2);
  for (int cooperative = 0; cooperative < 2; ++cooperative) {
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeCooperative;
    attribute.val.cooperative = cooperative;
    const cudaLaunchConfig_t config = {1, 1, 0, nullptr, &attribute, 1};
    CHECK_CUDA(cudaLaunchKernelEx(&config, is_cooperative, results + cooperative));
  }
  expect_equal("results", results.read(), {0, 1});
}
