// Cooperative groups' tiles of several warps, and copies by a group.

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "harness.h"

namespace cg = cooperative_groups;

struct TileResults {
  int index, sum, least, inclusive, exclusive, shuffled, any;
};

__global__ void use_tiles(TileResults* out) {
  const auto half = cg::tiled_partition<128>(cg::this_thread_block());
  const cg::thread_block_tile<64> tile = cg::tiled_partition<64>(half);
  const int i = threadIdx.x;
  // Tiles are independent, so only some need take part.
  if (i / 64 == 2) return;
  out[i] = {static_cast<int>(tile.meta_group_rank()),
            cg::reduce(tile, i, cg::plus<int>()),
            cg::reduce(tile, i, cg::less<int>()),
            cg::inclusive_scan(tile, i),
            cg::exclusive_scan(tile, i),
            tile.shfl(i, 37),
            tile.any(i == 100)};
}

TEST_CASE(wide_tiles_reduce_scan_and_shuffle) {
  Buffer<TileResults> out(256);
  use_tiles<<<1, 256>>>(out);
  expect_each("results", out.read(), [](int i) {
    const int first = i / 64 * 64, before = (first + i - 1) * (i - first) / 2;
    if (i / 64 == 2) return harness::unwritten<TileResults>();
    return TileResults{i / 64 % 2, first * 64 + 63 * 32, first, before + i, before, first + 37, first == 64};
  });
}

__global__ void reverse_through_shared_memory(int* values) {
  __shared__ int copy[100];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, copy, values, sizeof copy);
  cg::wait(block);
  for (int i = threadIdx.x; i < 100; i += blockDim.x) values[i] = copy[99 - i];
}

TEST_CASE(a_block_copies_together) {
  const std::vector<int> values = harness::Random(1).bits<int>(100);
  Buffer<int> data(values);
  reverse_through_shared_memory<<<1, 48>>>(data);
  expect_each("values", data.read(), [&](int i) { return values[99 - i]; });
}
