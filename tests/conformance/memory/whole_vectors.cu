// A volatile or relaxed vector is read and written whole. CUB's scans pass a value and its status that way.

#include "harness.h"

constexpr unsigned kRounds = 20000;

struct Narrow {
  using Word = unsigned;
  static __device__ void store(Word* pair, Word value) {
    asm volatile("st.relaxed.gpu.v2.u32 [%0], {%1, %1};" ::"l"(pair), "r"(value) : "memory");
  }
  static __device__ bool is_torn(const Word* pair) {
    Word first = 0, second = 0;
    asm volatile("ld.relaxed.gpu.v2.u32 {%0, %1}, [%2];" : "=r"(first), "=r"(second) : "l"(pair) : "memory");
    return first != second;
  }
};

struct Wide {
  using Word = unsigned long long;
  static __device__ void store(Word* pair, Word value) {
    asm volatile("st.volatile.v2.u64 [%0], {%1, %1};" ::"l"(pair), "l"(value) : "memory");
  }
  static __device__ bool is_torn(const Word* pair) {
    Word first = 0, second = 0;
    asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(first), "=l"(second) : "l"(pair) : "memory");
    return first != second;
  }
};

// Every thread writes its own pair, and reads those that another warp and another block are writing.
template <typename Pair>
__global__ void write_and_watch(typename Pair::Word* pairs, unsigned* torn) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned seen = 0;
  for (unsigned round = 1; round <= kRounds; ++round) {
    Pair::store(pairs + 2 * i, round);
    seen += Pair::is_torn(pairs + 2 * (i ^ 32)) + Pair::is_torn(pairs + 2 * (i ^ 64));
  }
  torn[i] = seen;
}

template <typename Pair>
static void expect_whole_pairs() {
  const Buffer<typename Pair::Word> pairs(256, 0);
  const Buffer<unsigned> torn(128);
  write_and_watch<Pair><<<2, 64>>>(pairs, torn);
  expect_each("torn", torn.read(), [](size_t /*thread*/) { return 0U; });
  expect_each("pairs", pairs.read(), [](size_t /*word*/) { return typename Pair::Word{kRounds}; });
}

TEST_CASE(pairs_of_32_bits) { expect_whole_pairs<Narrow>(); }
TEST_CASE(pairs_of_64_bits) { expect_whole_pairs<Wide>(); }
