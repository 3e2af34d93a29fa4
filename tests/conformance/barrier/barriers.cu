#include <algorithm>

#include "threads.cuh"

// The host's model of rounds in which each thread mixes in the value of thread source(t). A thread takes part
// in the first rounds(i) of them; after that, others still see the last value that it published.
template <typename Rounds, typename Source>
std::vector<unsigned> after_rounds(Shape shape, std::vector<unsigned> values, Rounds rounds, Source source) {
  std::vector<unsigned> slots(values.size());
  for (unsigned round = 0, busy = 1; busy; ++round) {
    busy = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      if (round < rounds(i)) slots[i] = values[i], busy = 1;
    }
    for (size_t i = 0; i < values.size(); ++i) {
      const unsigned t = i % shape.block_threads();
      if (round < rounds(i)) values[i] = mix(values[i], slots[i - t + source(t)]);
    }
  }
  return values;
}

__global__ void mirror_rounds(unsigned* values, unsigned rounds) {
  const Thread t = this_thread();
  unsigned value = values[t.in_grid()];
  for (unsigned round = 0; round < rounds + t.block_in_grid(); ++round) {
    value = mix(value, exchange(value, t.block_threads() - 1 - t.in_block()));
  }
  values[t.in_grid()] = value;
}

TEST_CASE(in_a_loop_with_any_block_shape) {
  for (const dim3 block : {dim3(1), dim3(31), dim3(33), dim3(16, 16), dim3(5, 7, 3), dim3(1024)}) {
    const Shape shape = {{2, 2}, block};
    const std::vector<unsigned> values = noise(shape.threads());
    const Buffer<unsigned> data(values);
    mirror_rounds<<<shape.grid, shape.block>>>(data, 0);
    const size_t n = shape.block_threads();
    expect_equal(
        shape.label(), data.read(),
        after_rounds(shape, values, [&](size_t i) { return i / n; }, [&](unsigned t) { return n - 1 - t; }));
  }
}

__global__ void exchange_after_exits(unsigned* out, const unsigned* in, unsigned first, unsigned end,
                                     unsigned step) {
  const unsigned t = threadIdx.x;
  if (t < first || t >= end || (t - first) % step != 0) return;
  out[t] = exchange(in[t], t + step < end ? t + step : first);
}

TEST_CASE(after_some_threads_have_exited) {
  const std::vector<unsigned> values = noise(200);
  const Buffer<unsigned> in(values);
  for (const uint3 stay : {uint3{0, 70, 1}, {64, 128, 1}, {5, 200, 3}, {199, 200, 1}, {0, 200, 67}}) {
    const Buffer<unsigned> out(200);
    exchange_after_exits<<<1, 200>>>(out, in, stay.x, stay.y, stay.z);
    expect_each(Text("%u to %u by %u", stay.x, stay.y, stay.z), out.read(), [&](size_t t) {
      if (t < stay.x || t >= stay.y || (t - stay.x) % stay.z != 0) return unwritten<unsigned>();
      return values[t + stay.z < stay.y ? t + stay.z : stay.x];
    });
  }
}

__global__ void return_from_loop(unsigned* values, const unsigned* rounds) {
  const unsigned i = this_thread().in_grid();
  for (unsigned round = 1;; ++round) {
    values[i] = mix(values[i], exchange(values[i], (threadIdx.x + 37) % blockDim.x));
    if (round == rounds[i]) return;
  }
}

// The same, with the store after the loop: a thread that breaks does not wait at another barrier.
__global__ void break_from_loop(unsigned* values, const unsigned* rounds) {
  const unsigned i = this_thread().in_grid();
  unsigned value = values[i];
  for (unsigned round = 0; round < rounds[i]; ++round) {
    value = mix(value, exchange(value, (threadIdx.x + 37) % blockDim.x));
  }
  values[i] = value;
}

static void check_exits(void (*kernel)(unsigned*, const unsigned*), unsigned exit_together) {
  const Shape shape = {3, 150};
  const std::vector<unsigned> values = noise(450), counts = Random(2).values<unsigned>(450, 1, 7);
  std::vector<unsigned> rounds(450);
  for (size_t i = 0; i < 450; ++i) rounds[i] = counts[i - i % 150 % exit_together];
  const Buffer<unsigned> data(values), device_rounds(rounds);
  kernel<<<shape.grid, shape.block>>>(data, device_rounds);
  expect_equal(
      Text("groups of %u", exit_together), data.read(),
      after_rounds(
          shape, values, [&](size_t i) { return rounds[i]; }, [](unsigned t) { return (t + 37) % 150; }));
}

TEST_CASE(threads_return_in_different_iterations) {
  for (const unsigned together : {1, 32, 150}) check_exits(return_from_loop, together);
}

TEST_CASE(warps_leave_a_loop_in_different_iterations) {
  for (const unsigned together : {32, 150}) check_exits(break_from_loop, together);
}

__global__ void reduce_predicates(int3* out, const int* in, unsigned staying) {
  if (threadIdx.x >= staying) return;
  const unsigned i = this_thread().in_grid();
  out[i] = {__syncthreads_count(in[i]), __syncthreads_and(in[i]) != 0, __syncthreads_or(in[i]) != 0};
}

TEST_CASE(with_a_predicate) {
  // The blocks' predicates hold nowhere, everywhere, at random, in the last thread, and in all the others.
  std::vector<int> predicates = Random(3).values<int>(5 * 90, -1, 1);
  for (int t = 0; t < 90; ++t) {
    predicates[t] = 0;
    predicates[90 + t] = 512;
    predicates[270 + t] = t == 89;
    predicates[360 + t] = t != 89;
  }
  const Buffer<int> in(predicates);
  for (const int staying : {90, 64, 41}) {
    const Buffer<int3> out(predicates.size());
    reduce_predicates<<<5, 90>>>(out, in, staying);
    expect_each(Text("%d threads", staying), out.read(), [&](int i) {
      const auto block = predicates.begin() + i / 90 * 90;
      const int count = staying - std::count(block, block + staying, 0);
      return i % 90 < staying ? int3{count, count == staying, count != 0} : unwritten<int3>();
    });
  }
}

__global__ void sort_until_stable(unsigned* keys) {
  __shared__ unsigned tile[2 * 45];
  const unsigned t = threadIdx.x;
  keys += blockIdx.x * 90;
  tile[t] = keys[t];
  tile[t + 45] = keys[t + 45];
  bool swapped;
  do {
    swapped = false;
    for (unsigned left = 2 * t; left < 2 * t + 2; ++left) {
      __syncthreads();
      if (left + 1 < 90 && tile[left] > tile[left + 1]) {
        const unsigned larger = tile[left];
        tile[left] = tile[left + 1];
        tile[left + 1] = larger;
        swapped = true;
      }
    }
  } while (__syncthreads_or(swapped));
  keys[t] = tile[t];
  keys[t + 45] = tile[t + 45];
}

TEST_CASE(predicate_controls_a_loop) {
  std::vector<unsigned> keys = noise(4 * 90);
  const Buffer<unsigned> data(keys);
  sort_until_stable<<<4, 45>>>(data);
  for (auto block = keys.begin(); block != keys.end(); block += 90) std::sort(block, block + 90);
  expect_equal("keys", data.read(), keys);
}

// Block-wide breaks and continues, decided by shared memory, in nested loops.
__global__ void follow_commands(unsigned* values, const unsigned* commands) {
  __shared__ unsigned command;
  unsigned value = values[this_thread().in_grid()];
  for (unsigned outer = 0; outer < 4; ++outer) {
    for (unsigned inner = 0; inner < 4; ++inner) {
      __syncthreads();
      if (threadIdx.x == 70) command = commands[(blockIdx.x * 4 + outer) * 4 + inner];
      __syncthreads();
      if (command == 0) continue;
      if (command == 1) break;
      if (command == 2) goto done;
      value = mix(value, exchange(value, threadIdx.x ^ 64));
    }
  }
done:
  values[this_thread().in_grid()] = value;
}

TEST_CASE(in_nested_loops_with_break_and_continue) {
  const Shape shape = {12, 128};
  const std::vector<unsigned> values = noise(shape.threads()),
                              commands = Random(4).values<unsigned>(12 * 16, 0, 9);
  const Buffer<unsigned> data(values), device_commands(commands);
  follow_commands<<<shape.grid, shape.block>>>(data, device_commands);
  const auto rounds = [&](size_t i) {
    unsigned count = 0;
    for (unsigned step = 0; step < 16 && commands[i / 128 * 16 + step] != 2; ++step) {
      count += commands[i / 128 * 16 + step] > 2;
      if (commands[i / 128 * 16 + step] == 1) step |= 3;
    }
    return count;
  };
  expect_equal("values", data.read(), after_rounds(shape, values, rounds, [](unsigned t) { return t ^ 64; }));
}

// Values of every kind stay alive across a barrier, while the memory that they came from changes.
__global__ void keep_values_across(unsigned* out, unsigned* scratch, unsigned seed) {
  const unsigned t = threadIdx.x;
  const unsigned uniform = scratch[0], own = scratch[t], per_warp = scratch[t / 32];
  const bool flag = own & 1;
  const double real = own * 0.5;
  unsigned* pointer = flag ? out + t : out + 96 + t;
  unsigned table[5];
  for (unsigned k = 0; k < 5; ++k) table[(k + own) % 5] = k * seed;
  __syncthreads();
  scratch[95 - t] = t;
  __syncthreads();
  *pointer = mix(mix(uniform, per_warp), static_cast<unsigned>(real)) + table[scratch[t] % 5];
}

TEST_CASE(values_live_across) {
  const std::vector<unsigned> values = Random(5).values<unsigned>(96, 0, 1 << 30);
  const Buffer<unsigned> scratch(values), out(192);
  keep_values_across<<<1, 96>>>(out, scratch, 77);
  std::vector<unsigned> want = blank(192);
  for (unsigned t = 0; t < 96; ++t) {
    const unsigned k = ((95 - t) % 5 + 5 - values[t] % 5) % 5;
    want[values[t] & 1 ? t : 96 + t] = mix(mix(values[0], values[t / 32]), values[t] / 2) + k * 77;
  }
  expect_equal("out", out.read(), want);
}

__device__ __noinline__ unsigned block_sum(unsigned value) {
  for (unsigned step = 1; step < blockDim.x; step *= 2) value += exchange(value, threadIdx.x ^ step);
  return value;
}

__global__ void sum_twice(unsigned* values) {
  const unsigned value = values[threadIdx.x];
  values[threadIdx.x] = block_sum(value ^ block_sum(value));
}

TEST_CASE(inside_a_called_function) {
  const std::vector<unsigned> values = noise(128);
  const Buffer<unsigned> data(values);
  sum_twice<<<1, 128>>>(data);
  unsigned first = 0, second = 0;
  for (const unsigned value : values) first += value;
  for (const unsigned value : values) second += value ^ first;
  expect_each("sum", data.read(), [&](size_t) { return second; });
}

// Each block takes rows in turn, and fills its tile with a loop whose length differs between threads.
__global__ void reverse_rows(unsigned* out, const unsigned* in, unsigned rows, unsigned columns) {
  extern __shared__ unsigned row_tile[];
  for (unsigned row = blockIdx.x; row < rows; row += gridDim.x) {
    for (unsigned i = threadIdx.x; i < columns; i += blockDim.x) row_tile[i] = in[row * columns + i];
    __syncthreads();
    for (unsigned i = threadIdx.x; i < columns; i += blockDim.x)
      out[row * columns + i] = row_tile[columns - 1 - i];
    __syncthreads();
  }
}

TEST_CASE(between_strided_loops) {
  for (const unsigned columns : {1, 40, 96, 333}) {
    const std::vector<unsigned> values = noise(11 * columns);
    const Buffer<unsigned> in(values), out(values.size());
    reverse_rows<<<3, 96, columns * sizeof(unsigned)>>>(out, in, 11, columns);
    expect_each(Text("%u columns", columns), out.read(),
                [&](size_t i) { return values[i / columns * columns + columns - 1 - i % columns]; });
  }
}
