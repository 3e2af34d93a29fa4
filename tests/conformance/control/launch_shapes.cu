#include "threads.cuh"

struct Position {
  uint3 index, block, block_size, grid_size;
};

ON_BOTH void record_position(Thread t, Position* out, const unsigned*) {
  const dim3 b = t.block_size, g = t.grid_size;
  out[t.in_grid()] = {t.index, t.block, {b.x, b.y, b.z}, {g.x, g.y, g.z}};
}

static void check_positions(Shape shape) {
  // The spare elements show a thread that should not exist.
  expect_as_on_host<record_position>(shape, blank<Position>(shape.threads() + 64), noise(1));
}

// More shapes than it is worth compiling a kernel for, and then the first ones again.
TEST_CASE(one_kernel_with_many_block_shapes) {
  const dim3 blocks[] = {{1},        {2},       {31},       {32},       {33},        {100},    {1023},
                         {1024},     {1, 1024}, {1, 1, 64}, {2, 2, 2},  {16, 16},    {17, 3},  {3, 17},
                         {8, 4, 32}, {5, 7, 9}, {48, 5},    {64, 2, 2}, {31, 1, 33}, {4, 1, 9}};
  for (int pass = 0; pass < 2; ++pass) {
    for (const dim3 block : blocks) check_positions({{3, 2, 2}, block});
  }
}

TEST_CASE(grids_of_every_rank) {
  for (const dim3 grid : {dim3(1), dim3(70001), dim3(1, 65535), dim3(1, 1, 65535), dim3(13, 11, 7)}) {
    check_positions({grid, 2});
  }
}

__global__ void count_visits(unsigned* visits, unsigned* total) {
  __shared__ unsigned arrived;
  const Thread t = this_thread();
  if (t.in_block() == 0) arrived = 0;
  __syncthreads();
  atomicAdd(&arrived, 1);
  __syncthreads();
  visits[t.in_grid()] += arrived;
  if (t.in_block() == t.block_threads() - 1) atomicAdd(total, arrived);
}

TEST_CASE(each_thread_runs_once_whatever_the_block_size) {
  for (unsigned size = 1; size <= 1024; size += size / 2 + 1) {
    const Buffer<unsigned> visits(5 * size, 0), total(1, 0);
    count_visits<<<5, size>>>(visits, total);
    expect_each(Text("%u threads", size), visits.read(), [&](size_t) { return size; });
    EXPECT_EQ(total.read()[0], 5 * size);
  }
}

__global__ void mark_last_threads(unsigned long long* out) {
  if (threadIdx.x == 1 && blockIdx.x >= gridDim.x - 2) {
    out[gridDim.x - 1 - blockIdx.x] = static_cast<unsigned long long>(blockIdx.x) * blockIdx.x;
  }
}

TEST_CASE(a_million_blocks) {
  const Buffer<unsigned long long> out(2);
  mark_last_threads<<<dim3{1000001}, dim3{2}>>>(out);
  expect_equal("out", out.read(), {1000000ull * 1000000, 999999ull * 999999});
}
