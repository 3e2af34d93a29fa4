// Calls that cannot be inlined.

#include "threads.cuh"

#define CALLED __host__ __device__ __noinline__

CALLED unsigned walk_tree(unsigned depth, unsigned seed) {
  if (depth == 0 || seed % 7 == 0) return seed;
  return mix(walk_tree(depth - 1, mix(seed, 1)), walk_tree(depth / 2, mix(seed, 2)));
}

ON_BOTH void recurse_unevenly(Thread t, unsigned* out, const unsigned* in) {
  out[t.x()] = walk_tree(in[t.x()] % 9, in[t.x()]);
}

TEST_CASE(each_thread_recurses_to_its_own_depth) {
  expect_as_on_host<recurse_unevenly>({2, 75}, blank(150), noise(150));
}

CALLED unsigned descend_odd(unsigned depth, unsigned* parent);

// Each level has its own array, and changes its caller's.
CALLED unsigned descend_even(unsigned depth, unsigned* parent) {
  unsigned own[3] = {depth, parent[0], parent[depth % 3]};
  parent[1] += depth;
  const unsigned below = depth == 0 ? 1 : descend_odd(depth - 1, own);
  return mix(below, own[1] + own[below % 3]);
}

CALLED unsigned descend_odd(unsigned depth, unsigned* parent) { return ~descend_even(depth / 2, parent) * 3; }

ON_BOTH void recurse_mutually(Thread t, unsigned* out, const unsigned* in) {
  unsigned top[3] = {in[t.x()], 1, 2};
  const unsigned result = descend_even(in[t.x()] % 40, top);
  out[t.x()] = mix(result, top[1]);
}

TEST_CASE(mutual_recursion_with_local_arrays) {
  expect_as_on_host<recurse_mutually>({2, 75}, blank(150), noise(150));
}

__device__ __noinline__ void reduce_recursively(unsigned* values, unsigned count) {
  if (count == 1) return;
  if (threadIdx.x < count / 2) values[threadIdx.x] += values[threadIdx.x + count / 2];
  __syncthreads();
  reduce_recursively(values, count / 2);
  if (threadIdx.x >= count / 2 && threadIdx.x < count) values[threadIdx.x] = values[0];
}

__global__ void spread_sum(unsigned* values) { reduce_recursively(values, blockDim.x); }

TEST_CASE(barriers_inside_recursion) {
  const std::vector<unsigned> values = noise(128);
  const Buffer<unsigned> data(values);
  spread_sum<<<1, 128>>>(data);
  unsigned sum = 0;
  for (const unsigned value : values) sum += value;
  expect_each("sum", data.read(), [&](size_t) { return sum; });
}
