// Cooperative groups within a block.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "harness.h"

namespace cg = cooperative_groups;

// Works on any kind of group.
__device__ int sum_through_memory(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  scratch[rank] = value;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); ++i) sum += scratch[i];
  cg::sync(group);
  return sum;
}

__global__ void sum_block_and_tiles(int2* out) {
  __shared__ int scratch[96];
  const cg::thread_block block = cg::this_thread_block();
  const int rank = block.thread_rank();
  const int whole = sum_through_memory(block, scratch, rank);
  const cg::thread_group tile = cg::tiled_partition(block, 16);
  out[cg::this_grid().thread_rank()] = {whole,
                                        sum_through_memory(tile, scratch + rank - tile.thread_rank(), rank)};
}

TEST_CASE(generic_groups_know_their_members) {
  Buffer<int2> out(4 * 96);
  sum_block_and_tiles<<<dim3(2, 2), dim3(4, 8, 3)>>>(out);
  expect_each("sums", out.read(), [](int i) { return int2{95 * 48, i % 96 / 16 * 256 + 120}; });
}

struct TileResults {
  unsigned rank, index, count, ballot, reduced, scanned;
  double shuffled;
};

__global__ void use_tiles(TileResults* out) {
  const unsigned i = threadIdx.x;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
  out[i] = {static_cast<unsigned>(tile.thread_rank()),
            tile.meta_group_rank(),
            tile.meta_group_size(),
            tile.ballot(i % 8 == i / 8),
            cg::reduce(tile, i, cg::greater<unsigned>()),
            cg::exclusive_scan(tile, 2u),
            tile.shfl_down(i + 0.5, 3)};
}

TEST_CASE(tiles_work_within_themselves) {
  Buffer<TileResults> out(64);
  use_tiles<<<1, 64>>>(out);
  expect_each("tiles", out.read(), [](unsigned i) {
    return TileResults{i % 8, i % 32 / 8, 4, 1u << i / 8, i | 7, i % 8 * 2, (i % 8 < 5 ? i + 3 : i) + 0.5};
  });
}

__global__ void partition_by_remainder(uint4* out) {
  const unsigned i = threadIdx.x;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group group = cg::labeled_partition(warp, i % 3);
  const cg::coalesced_group half = cg::binary_partition(group, i < 16);
  out[i] = make_uint4(group.thread_rank(), group.ballot(i >= 30), cg::reduce(group, 1u, cg::plus<unsigned>()),
                      half.shfl(i, 0));
}

TEST_CASE(partitions_rank_their_scattered_lanes) {
  Buffer<uint4> out(32);
  partition_by_remainder<<<1, 32>>>(out);
  expect_each("groups", out.read(), [](unsigned i) {
    const bool has_last = i % 3 < 2;
    return uint4{i / 3, has_last ? 1u << 10 : 0, has_last ? 11u : 10, i < 16 ? i % 3 : 16 + (i - 16) % 3};
  });
}
