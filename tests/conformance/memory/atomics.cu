#include <algorithm>

#include "threads.cuh"

using Wide = unsigned long long;

// Each operation has its device call and the host's arithmetic.
#define OPERATION(Name, function, result)           \
  struct Name {                                     \
    template <typename T>                           \
    __device__ static T apply(T* address, T v) {    \
      return function(address, v);                  \
    }                                               \
    template <typename T>                           \
    static T model([[maybe_unused]] T old, T v) {   \
      return result;                                \
    }                                               \
    static const char* name() { return #function; } \
  }

template <typename T>
__device__ T replace_if_odd(T* address, T v) {
  return atomicCAS(address, static_cast<T>(*address | 1), v);
}

OPERATION(Add, atomicAdd, old + v);
OPERATION(Sub, atomicSub, old - v);
OPERATION(Min, atomicMin, std::min(old, v));
OPERATION(Max, atomicMax, std::max(old, v));
OPERATION(And, atomicAnd, (old & v));
OPERATION(Or, atomicOr, old | v);
OPERATION(Xor, atomicXor, old ^ v);
OPERATION(Inc, atomicInc, old >= v ? 0 : old + 1);
OPERATION(Dec, atomicDec, old == 0 || old > v ? v : old - 1);
OPERATION(Exchange, atomicExch, v);
OPERATION(Swap, replace_if_odd, old & 1 ? v : old);

constexpr unsigned kBlock = 72;

// Row r of `cells` and of `olds` belongs to operation r. Thread t works on cell targets[t] of its block, in
// global memory or in a shared copy. A negative target makes it sit out.
template <typename T, typename... Operations>
__global__ void apply_each(T* cells, T* olds, const T* operands, const int* targets, bool in_shared) {
  constexpr unsigned kRows = sizeof...(Operations);
  __shared__ T shared[kRows * kBlock];
  const unsigned t = threadIdx.x;
  for (unsigned i = t; i < kRows * kBlock; i += kBlock) shared[i] = cells[i];
  __syncthreads();
  unsigned row = 0;
  if (targets[t] >= 0 && in_shared) {
    ((olds[row + t] = Operations::apply(&shared[row + targets[t]], operands[t]), row += kBlock), ...);
  } else if (targets[t] >= 0) {
    ((olds[row + t] = Operations::apply(&cells[row + targets[t]], operands[t]), row += kBlock), ...);
  }
  __syncthreads();
  for (unsigned i = t; in_shared && i < kRows * kBlock; i += kBlock) cells[i] = shared[i];
}

// Whether the threads in `waiting` have an order in which each one saw what the one before it left.
template <typename T>
bool can_order(std::vector<unsigned> waiting, T value, T end, const T* olds, const T* operands,
               T (*model)(T, T)) {
  if (waiting.empty()) return same(value, end);
  for (size_t k = 0; k < waiting.size(); ++k) {
    const unsigned t = waiting[k];
    if (!same(olds[t], value)) continue;
    std::vector<unsigned> rest = waiting;
    rest.erase(rest.begin() + k);
    const T next = model(value, operands[t]);
    if (can_order(rest, next, end, olds, operands, model)) return true;
    // A thread that changes nothing can always go first.
    if (same(next, value)) return false;
  }
  return false;
}

template <typename T, typename... Operations>
void check_operations(const std::vector<int>& targets, T low, T high) {
  T (*const models[])(T, T) = {Operations::template model<T>...};
  const char* const names[] = {Operations::name()...};
  const std::vector<T> initial = Random(1).values<T>(sizeof...(Operations) * kBlock, low, high);
  const std::vector<T> operands = Random(2).values<T>(kBlock, low, high);
  for (const bool in_shared : {false, true}) {
    const Buffer<T> cells(initial), olds(initial.size()), device_operands(operands);
    const Buffer<int> device_targets(targets);
    apply_each<T, Operations...><<<1, kBlock>>>(cells, olds, device_operands, device_targets, in_shared);
    const std::vector<T> final = cells.read(), seen = olds.read();
    for (size_t i = 0; i < initial.size(); ++i) {
      const size_t row = i / kBlock;
      std::vector<unsigned> users;
      for (unsigned t = 0; t < kBlock; ++t) {
        if (targets[t] == static_cast<int>(i % kBlock)) users.push_back(t);
      }
      if (can_order(users, initial[i], final[i], &seen[row * kBlock], operands.data(), models[row])) continue;
      report("%s on %s cell %zu: no order of its %zu threads gives these results", names[row],
             in_shared ? "shared" : "global", i % kBlock, users.size());
    }
  }
}

static std::vector<int> own_cells() {
  std::vector<int> targets(kBlock);
  for (unsigned t = 0; t < kBlock; ++t) targets[t] = t;
  return targets;
}

template <typename T, typename... Operations>
void check_with_collisions(T low, T high) {
  check_operations<T, Operations...>(own_cells(), low, high);
  check_operations<T, Operations...>(Random(3).values<int>(kBlock, -2, 14), low, high);
}

TEST_CASE(unsigned_operations) {
  check_with_collisions<unsigned, Add, Sub, Min, Max, And, Or, Xor, Inc, Dec, Exchange>(0, ~0u);
  check_with_collisions<unsigned, Add, Sub, Min, Max, And, Or, Xor, Inc, Dec, Exchange>(0, 3);
}
TEST_CASE(signed_operations) { check_with_collisions<int, Add, Sub, Min, Max>(-1000000, 1000000); }
TEST_CASE(wide_operations) {
  check_with_collisions<Wide, Add, Min, Max, And, Or, Xor, Exchange>(0, ~0ull);
  check_with_collisions<long long, Min, Max>(-(1ll << 62), 1ll << 62);
}
TEST_CASE(real_operations) {
  check_with_collisions<float, Add, Exchange>(-100, 100);
  check_with_collisions<double, Add>(-100, 100);
}
TEST_CASE(compare_and_swap) {
  check_operations<unsigned short, Swap>(own_cells(), 0, 0xffff);
  check_operations<unsigned, Swap>(own_cells(), 0, ~0u);
  check_operations<Wide, Swap>(own_cells(), 0, ~0ull);
}

struct Totals {
  unsigned count, sum, parity, largest, wrapped;
  float real;
  Wide wide;
};

// One address for all lanes invites a compiler to combine them; a constant operand must count once a lane.
__global__ void accumulate_in_one_place(Totals* totals, const unsigned* in) {
  const unsigned value = in[this_thread().in_grid()];
  if (value % 4 == 0) return;
  atomicAdd(&totals->count, 3);
  atomicSub(&totals->sum, value);
  atomicXor(&totals->parity, 1);
  atomicMax(&totals->largest, value);
  atomicInc(&totals->wrapped, 999);
  atomicAdd(&totals->real, static_cast<float>(value % 16));
  atomicAdd(&totals->wide, Wide{value});
}

TEST_CASE(all_blocks_share_one_address) {
  const std::vector<unsigned> values = noise(400 * 250);
  const Buffer<unsigned> in(values);
  const Buffer<Totals> totals(1, Totals{});
  accumulate_in_one_place<<<400, 250>>>(totals, in);
  Totals want = {};
  for (const unsigned value : values) {
    if (value % 4 == 0) continue;
    want = {want.count + 3,
            want.sum - value,
            want.parity ^ 1,
            std::max(want.largest, value),
            (want.wrapped + 1) % 1000,
            want.real + value % 16,
            want.wide + value};
  }
  EXPECT_EQ(totals.read()[0], want);
}

__global__ void reserve_ranges(unsigned* owners, unsigned* next) {
  const unsigned i = this_thread().in_grid();
  const unsigned first = atomicAdd(next, i % 4);
  for (unsigned k = 0; k < i % 4; ++k) owners[first + k] = i;
}

TEST_CASE(each_thread_gets_its_own_old_value) {
  const Buffer<unsigned> owners(6000), next(1, 0);
  reserve_ranges<<<40, 100>>>(owners, next);
  std::vector<unsigned> got = owners.read(), want;
  std::sort(got.begin(), got.end());
  for (unsigned i = 0; i < 4000; ++i) want.insert(want.end(), i % 4, i);
  expect_equal("owners", got, want);
}

// A lock-free retry loop: some thread always succeeds, so it needs no scheduling guarantee.
__global__ void multiply_with_retries(unsigned* products, const unsigned* in) {
  const unsigned value = in[this_thread().in_grid()];
  unsigned* const cell = &products[value % 3];
  unsigned seen = *cell, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(cell, assumed, assumed * (value | 1));
  } while (seen != assumed);
}

TEST_CASE(compare_and_swap_loop) {
  const std::vector<unsigned> values = noise(3000);
  const Buffer<unsigned> in(values), products(3, 1);
  multiply_with_retries<<<30, 100>>>(products, in);
  std::vector<unsigned> want(3, 1);
  for (const unsigned value : values) want[value % 3] *= value | 1;
  expect_equal("products", products.read(), want);
}

__global__ void count_in_shared_bins(unsigned* counts, const unsigned char* in, unsigned n) {
  __shared__ unsigned bins[16];
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = this_thread().x(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[in[i] % 16], 1);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

TEST_CASE(lanes_collide_in_shared_memory) {
  const std::vector<unsigned char> values = noise<unsigned char>(50001);
  const Buffer<unsigned char> in(values);
  const Buffer<unsigned> counts(16, 0);
  count_in_shared_bins<<<9, 128>>>(counts, in, values.size());
  std::vector<unsigned> want(16);
  for (const unsigned char value : values) ++want[value % 16];
  expect_equal("counts", counts.read(), want);
}

__global__ void sum_in_last_block(unsigned* total, volatile unsigned* partial, unsigned* finished) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x * blockIdx.x;
    __threadfence();
    is_last = atomicInc(finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) atomicAdd(total, partial[i]);
}

TEST_CASE(last_block_sees_what_the_others_fenced) {
  const Buffer<unsigned> total(1, 0), partial(1000), finished(1, 0);
  sum_in_last_block<<<1000, 64>>>(total, partial, finished);
  EXPECT_EQ(total.read()[0], 999u * 1000 * 1999 / 6);
}
