#include <algorithm>

#include "threads.cuh"

// The lanes of thread i's warp whose thread satisfies `holds`, which takes an index in the grid.
template <typename Predicate>
unsigned lanes_where(Shape shape, size_t i, Predicate holds) {
  const Thread t = shape.thread(i);
  const unsigned present = std::min(32u, t.block_threads() - (t.in_block() - t.lane()));
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < present; ++lane) lanes |= unsigned{holds(i - t.lane() + lane)} << lane;
  return lanes;
}

struct Votes {
  unsigned ballot, any, all, uniform;
};

__device__ Votes vote(unsigned members, int predicate) {
  return {__ballot_sync(members, predicate), __any_sync(members, predicate) != 0,
          __all_sync(members, predicate) != 0, __uni_sync(members, predicate) != 0};
}

static Votes votes_of(unsigned members, unsigned in_favour) {
  in_favour &= members;
  return {in_favour, in_favour != 0, in_favour == members, in_favour == 0 || in_favour == members};
}

// Runs of 40 that are all false, all true, mixed, and false but for one.
static std::vector<int> make_predicates(size_t count) {
  std::vector<int> predicates = Random(1).values<int>(count, -1, 1);
  for (size_t i = 0; i < count; ++i) {
    const int choices[] = {0, 0, 256, 256, predicates[i], i % 40 == 17};
    predicates[i] = choices[i / 40 % 6];
  }
  return predicates;
}

__global__ void vote_unless_exited(Votes* out, const int* predicates, unsigned exiting) {
  const Thread t = this_thread();
  if (exiting >> t.lane() & 1) return;
  out[t.in_grid()] = vote(kAllLanes, predicates[t.in_grid()]);
}

static void check_votes(Shape shape, unsigned exiting) {
  const std::vector<int> predicates = make_predicates(shape.threads());
  const Buffer<int> in(predicates);
  const Buffer<Votes> out(predicates.size());
  vote_unless_exited<<<shape.grid, shape.block>>>(out, in, exiting);
  expect_each(shape.label(), out.read(), [&](size_t i) {
    if (exiting >> shape.thread(i).lane() & 1) return unwritten<Votes>();
    return votes_of(lanes_where(shape, i, [](size_t) { return true; }) & ~exiting,
                    lanes_where(shape, i, [&](size_t j) { return predicates[j] != 0; }));
  });
}

TEST_CASE(votes_of_whole_warps) { check_votes({5, 128}, 0); }
TEST_CASE(votes_of_partial_warps) {
  check_votes({20, 13}, 0);
  check_votes({4, {5, 5, 3}}, 0);
}
TEST_CASE(votes_leave_out_exited_lanes) {
  for (const unsigned exiting : {0x1u, 0xffffu, 0xaaaaaaaau, 0x7fffffffu}) check_votes({5, 128}, exiting);
}

__global__ void vote_in_two_groups(Votes* out, const int* predicates, unsigned group) {
  const Thread t = this_thread();
  out[t.in_grid()] = vote(group >> t.lane() & 1 ? group : ~group, predicates[t.in_grid()]);
}

TEST_CASE(votes_with_two_masks_at_one_instruction) {
  const Shape shape = {5, 64};
  const std::vector<int> predicates = make_predicates(shape.threads());
  const Buffer<int> in(predicates);
  const Buffer<Votes> out(predicates.size());
  for (const unsigned group : {0xffffu, 0x80000001u, 0x5a5a1234u}) {
    vote_in_two_groups<<<shape.grid, shape.block>>>(out, in, group);
    expect_each(Text("group %x", group), out.read(), [&](size_t i) {
      return votes_of(group >> i % 32 & 1 ? group : ~group,
                      lanes_where(shape, i, [&](size_t j) { return predicates[j] != 0; }));
    });
  }
}

// The condition is the same in a warp, and differs between warps.
__global__ void count_down_together(unsigned* out, const unsigned* in) {
  unsigned left = in[threadIdx.x];
  unsigned rounds = 0;
  while (__any_sync(kAllLanes, left > 0)) {
    if (left > 0) --left;
    ++rounds;
  }
  out[threadIdx.x] = rounds;
}

TEST_CASE(vote_controls_a_loop) {
  const std::vector<unsigned> counts = Random(2).values<unsigned>(160, 0, 200);
  const Buffer<unsigned> in(counts), out(160);
  count_down_together<<<1, 160>>>(out, in);
  expect_each("rounds", out.read(), [&](size_t i) {
    return *std::max_element(counts.begin() + i / 32 * 32, counts.begin() + i / 32 * 32 + 32);
  });
}

__global__ void record_shrinking_ballots(unsigned* out, const unsigned* in) {
  unsigned members = kAllLanes;
  unsigned history = 0;
  for (unsigned round = 0;; ++round) {
    const bool stays = round < in[threadIdx.x];
    members = __ballot_sync(members, stays);
    history = mix(history, members);
    if (!stays) break;
  }
  out[threadIdx.x] = history;
}

TEST_CASE(members_shrink_as_lanes_leave_a_loop) {
  const std::vector<unsigned> counts = Random(3).values<unsigned>(64, 0, 9);
  const Buffer<unsigned> in(counts), out(64);
  record_shrinking_ballots<<<1, 64>>>(out, in);
  expect_each("history", out.read(), [&](size_t i) {
    unsigned history = 0;
    for (unsigned round = 0; round <= counts[i]; ++round) {
      history = mix(history, lanes_where({1, 64}, i, [&](size_t j) { return round < counts[j]; }));
    }
    return history;
  });
}

// CUDA does not promise that a warp stays together, but NVIDIA's GPUs keep it so here and programs rely on
// it.
__global__ void read_active_masks(uint2* out, const unsigned* in) {
  const unsigned i = this_thread().in_grid();
  out[i].x = __activemask();
  if (in[i] & 1) out[i].y = __activemask();
}

TEST_CASE(active_mask_follows_a_branch) {
  const Shape shape = {2, 77};
  const std::vector<unsigned> values = noise(shape.threads());
  const Buffer<unsigned> in(values);
  const Buffer<uint2> out(values.size(), uint2{0, 0});
  read_active_masks<<<shape.grid, shape.block>>>(out, in);
  expect_each("masks", out.read(), [&](size_t i) {
    const auto odd = [&](size_t j) { return (values[j] & 1) != 0; };
    return uint2{lanes_where(shape, i, [](size_t) { return true; }), odd(i) ? lanes_where(shape, i, odd) : 0};
  });
}

__global__ void compact_with_one_atomic_a_warp(unsigned* out, unsigned* count, const unsigned* in) {
  const Thread t = this_thread();
  const unsigned value = in[t.in_grid()];
  if (value % 3 != 0) return;
  const unsigned active = __activemask();
  const unsigned leader = __ffs(active) - 1;
  unsigned first;
  if (t.lane() == leader) first = atomicAdd(count, __popc(active));
  out[__shfl_sync(active, first, leader) + __popc(active & ((1u << t.lane()) - 1))] = value;
}

TEST_CASE(warp_aggregated_atomics) {
  std::vector<unsigned> values = noise(2000);
  const Buffer<unsigned> in(values), out(values.size()), count(1, 0);
  compact_with_one_atomic_a_warp<<<20, 100>>>(out, count, in);
  values.erase(std::remove_if(values.begin(), values.end(), [](unsigned v) { return v % 3 != 0; }),
               values.end());
  EXPECT_EQ(count.read()[0], values.size());
  std::vector<unsigned> kept = out.read();
  kept.resize(values.size());
  std::sort(kept.begin(), kept.end());
  std::sort(values.begin(), values.end());
  expect_equal("kept", kept, values);
}

__global__ void exchange_through_shared(unsigned* out, const unsigned* in) {
  __shared__ unsigned slots[96];
  const unsigned t = threadIdx.x;
  unsigned value = in[t];
  for (unsigned round = 1; round <= t / 32 + 2; ++round) {
    slots[t] = value;
    __syncwarp();
    value = mix(value, slots[t / 32 * 32 + (t + 9 * round) % 32]);
    __syncwarp();
  }
  out[t] = value;
}

TEST_CASE(syncwarp_orders_shared_memory) {
  std::vector<unsigned> values = noise(96);
  const Buffer<unsigned> in(values), out(96);
  exchange_through_shared<<<1, 96>>>(out, in);
  for (unsigned round = 1; round <= 4; ++round) {
    const std::vector<unsigned> slots = values;
    for (unsigned t = 0; t < 96; ++t) {
      if (round <= t / 32 + 2) values[t] = mix(slots[t], slots[t / 32 * 32 + (t + 9 * round) % 32]);
    }
  }
  expect_equal("out", out.read(), values);
}

struct LaneRegisters {
  unsigned lane, below, up_to, itself, from, above, warp_size;
};

__global__ void read_lane_registers(LaneRegisters* out) {
  LaneRegisters r;
  asm("mov.u32 %0, %%laneid;" : "=r"(r.lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(r.below));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(r.up_to));
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(r.itself));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(r.from));
  asm("mov.u32 %0, %%lanemask_gt;" : "=r"(r.above));
  r.warp_size = warpSize;
  out[this_thread().in_grid()] = r;
}

TEST_CASE(lanes_follow_the_linear_thread_index) {
  const Shape shape = {2, {3, 5, 7}};
  const Buffer<LaneRegisters> out(shape.threads());
  read_lane_registers<<<shape.grid, shape.block>>>(out);
  expect_each("registers", out.read(), [&](size_t i) {
    const unsigned lane = shape.thread(i).lane(), bit = 1u << lane;
    return LaneRegisters{lane, bit - 1, 2 * bit - 1, bit, ~(bit - 1), ~(2 * bit - 1), 32};
  });
}
