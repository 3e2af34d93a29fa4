#include "threads.cuh"

enum Kind { kIndex, kUp, kDown, kXor, kKinds };

// The lane that `lane` reads, by the rules of shfl.sync: only the operand's low five bits count, and a source
// beyond the segment is replaced by the lane itself.
static int source_lane(int kind, int lane, int operand, int width) {
  const int first = lane / width * width;
  const int last = first + width - 1;
  operand &= 31;
  switch (kind) {
    case kIndex: return first + operand % width;
    case kUp: return lane - operand >= first ? lane - operand : lane;
    case kDown: return lane + operand <= last ? lane + operand : lane;
    default: return (lane ^ operand) <= last ? lane ^ operand : lane;
  }
}

template <typename T>
__device__ void shuffle_each_way(T* out, T value, int operand, int width) {
  out[kIndex] = __shfl_sync(kAllLanes, value, operand, width);
  out[kUp] = __shfl_up_sync(kAllLanes, value, operand, width);
  out[kDown] = __shfl_down_sync(kAllLanes, value, operand, width);
  out[kXor] = __shfl_xor_sync(kAllLanes, value, operand, width);
}

template <typename T>
__global__ void shuffle_per_lane(T* out, const T* in, const int* operands, int width) {
  const unsigned i = this_thread().in_grid();
  shuffle_each_way(out + kKinds * i, in[i], operands[i], width);
}

template <typename T>
void check_per_lane_operands(Shape shape) {
  const std::vector<T> values = noise<T>(shape.threads());
  const std::vector<int> operands = Random(2).values<int>(shape.threads(), -70, 70);
  const Buffer<T> in(values), out(kKinds * values.size());
  const Buffer<int> device_operands(operands);
  for (int width = 1; width <= 32; width *= 2) {
    shuffle_per_lane<T><<<shape.grid, shape.block>>>(out, in, device_operands, width);
    expect_each(Text("width %d", width), out.read(), [&](size_t k) {
      const size_t i = k / kKinds;
      return values[i / 32 * 32 + source_lane(k % kKinds, i % 32, operands[i], width)];
    });
  }
}

TEST_CASE(every_width_with_any_operand) { check_per_lane_operands<int>({3, 96}); }
TEST_CASE(warps_that_span_rows) { check_per_lane_operands<float>({2, {4, 6, 4}}); }
TEST_CASE(integers_of_64_bits) { check_per_lane_operands<unsigned long long>({1, 64}); }
TEST_CASE(doubles) { check_per_lane_operands<double>({1, 32}); }

__global__ void shuffle_uniform(unsigned* out, const unsigned* in, int operand, int width) {
  shuffle_each_way(out + kKinds * threadIdx.x, in[threadIdx.x], operand, width);
}

TEST_CASE(one_operand_for_the_warp) {
  const std::vector<unsigned> values = noise(64);
  const Buffer<unsigned> in(values), out(kKinds * 64);
  for (int width = 1; width <= 32; width *= 2) {
    for (int operand = -2; operand <= 34; ++operand) {
      shuffle_uniform<<<1, 64>>>(out, in, operand, width);
      expect_each(Text("width %d, operand %d", width, operand), out.read(), [&](size_t k) {
        return values[k / kKinds / 32 * 32 + source_lane(k % kKinds, k / kKinds % 32, operand, width)];
      });
    }
  }
}

ON_BOTH constexpr int constant_operand(int row) { return row * 11 % 36; }
ON_BOTH constexpr int constant_width(int row) { return 32 >> row % 5; }
constexpr int kConstantRows = 12;

__global__ void shuffle_constants(unsigned* out, const unsigned* in) {
#pragma unroll
  for (int row = 0; row < kConstantRows; ++row) {
    shuffle_each_way(out + kKinds * (row * 64 + threadIdx.x), in[threadIdx.x], constant_operand(row),
                     constant_width(row));
  }
}

TEST_CASE(constant_operands) {
  const std::vector<unsigned> values = noise(64);
  const Buffer<unsigned> in(values), out(kKinds * 64 * kConstantRows);
  shuffle_constants<<<1, 64>>>(out, in);
  expect_each("out", out.read(), [&](size_t k) {
    const int row = k / kKinds / 64, t = k / kKinds % 64;
    return values[t / 32 * 32 + source_lane(k % kKinds, t % 32, constant_operand(row), constant_width(row))];
  });
}

__global__ void rotate_partial_warp(unsigned* out, const unsigned* in) {
  const Thread t = this_thread();
  const unsigned lanes = min(32u, t.block_threads() - (t.in_block() - t.lane()));
  out[t.in_grid()] = __shfl_sync(kAllLanes >> (32 - lanes), in[t.in_grid()], (t.lane() + 1) % lanes);
}

TEST_CASE(partial_warps) {
  for (const Shape shape : {Shape{3, 1}, Shape{3, 45}, Shape{2, {7, 11}}}) {
    const std::vector<unsigned> values = noise(shape.threads());
    const Buffer<unsigned> in(values), out(values.size());
    rotate_partial_warp<<<shape.grid, shape.block>>>(out, in);
    expect_each(shape.label(), out.read(), [&](size_t i) {
      const Thread t = shape.thread(i);
      const bool last = t.lane() == 31 || t.in_block() + 1 == t.block_threads();
      return values[last ? i - t.lane() : i + 1];
    });
  }
}

// The value is undefined in all lanes but the source.
__global__ void broadcast_from_only_writer(long long* out, const long long* in, unsigned source) {
  long long value;
  if (threadIdx.x % 32 == source) value = in[threadIdx.x] * 3;
  out[threadIdx.x] = __shfl_sync(kAllLanes, value, source);
}

TEST_CASE(source_lane_is_the_only_one_set) {
  const std::vector<long long> values = Random(3).values<long long>(96, -(1ll << 60), 1ll << 60);
  const Buffer<long long> in(values), out(96);
  for (const unsigned source : {0, 7, 16, 31}) {
    broadcast_from_only_writer<<<1, 96>>>(out, in, source);
    expect_each(Text("source %u", source), out.read(),
                [&](size_t i) { return values[i / 32 * 32 + source] * 3; });
  }
}

// Each group of eight lanes has its own mask, and leaves the loop after its own number of rounds.
__global__ void scan_in_groups(unsigned* out, const unsigned* in) {
  const unsigned members = 0xffu << (threadIdx.x & 24);
  const unsigned rank = threadIdx.x % 8;
  unsigned value = in[threadIdx.x];
  for (unsigned round = 0; round < threadIdx.x / 8 % 5; ++round) {
    for (unsigned step = 1; step < 8; step *= 2) {
      const unsigned before = __shfl_up_sync(members, value, step, 8);
      if (rank >= step) value += before;
    }
  }
  out[threadIdx.x] = value;
}

TEST_CASE(groups_within_a_warp_loop_apart) {
  std::vector<unsigned> values = noise(104);
  const Buffer<unsigned> in(values), out(104);
  scan_in_groups<<<1, 104>>>(out, in);
  for (size_t group = 0; group < 13; ++group) {
    for (size_t round = 0; round < group % 5; ++round) {
      for (size_t i = 8 * group + 1; i < 8 * group + 8; ++i) values[i] += values[i - 1];
    }
  }
  expect_equal("out", out.read(), values);
}

// The thread index is linear before the shuffle, and must not be taken for linear after it.
__global__ void index_through_shuffle(unsigned* out, const unsigned* in) {
  const unsigned swapped = __shfl_xor_sync(kAllLanes, threadIdx.x, 5);
  const unsigned leader = __shfl_sync(kAllLanes, threadIdx.x, 3);
  const unsigned group_leader = __shfl_sync(kAllLanes, threadIdx.x, 1, 4);
  out[swapped] = mix(mix(in[threadIdx.x], in[leader]), in[group_leader]);
}

TEST_CASE(shuffled_values_as_indices) {
  const std::vector<unsigned> values = noise(128);
  const Buffer<unsigned> in(values), out(128);
  index_through_shuffle<<<1, 128>>>(out, in);
  expect_each("out", out.read(), [&](size_t i) {
    return mix(mix(values[i ^ 5], values[i / 32 * 32 + 3]), values[((i ^ 5) & ~3) + 1]);
  });
}

__global__ void shuffle_with_predicate(unsigned* out, unsigned offset) {
  unsigned value;
  asm("{\n"
      "  .reg .pred in_range;\n"
      "  shfl.sync.down.b32 %0|in_range, %1, %2, 0x100f, 0xffffffff;\n"
      "  @!in_range add.u32 %0, %0, 1000;\n"
      "}"
      : "=r"(value)
      : "r"(threadIdx.x), "r"(offset));
  out[threadIdx.x] = value;
}

TEST_CASE(predicate_says_whether_the_source_is_in_range) {
  const Buffer<unsigned> out(64);
  for (const unsigned offset : {0, 3, 15, 16}) {
    shuffle_with_predicate<<<1, 64>>>(out, offset);
    expect_each(Text("offset %u", offset), out.read(),
                [&](size_t i) { return i % 16 + offset < 16 ? i + offset : i + 1000; });
  }
}
