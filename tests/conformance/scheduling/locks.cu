#include "threads.cuh"

__device__ void lock(int* mutex) {
  while (atomicCAS(mutex, 0, 1) != 0) {
  }
  __threadfence();
}

__device__ void unlock(int* mutex) {
  __threadfence();
  atomicExch(mutex, 0);
}

// Not atomic, so it loses updates unless a lock protects it.
__device__ void add_plainly(volatile unsigned* total, unsigned value) { *total = *total + value; }

__global__ void lock_once_a_block(unsigned* total, int* mutex) {
  if (threadIdx.x == 0) lock(mutex);
  __syncthreads();
  for (unsigned turn = 0; turn < blockDim.x; ++turn) {
    if (threadIdx.x == turn) add_plainly(total, this_thread().x());
    __syncthreads();
  }
  if (threadIdx.x == 0) unlock(mutex);
}

__global__ void lock_once_a_warp(unsigned* total, int* mutex) {
  unsigned sum = this_thread().x();
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(kAllLanes, sum, step);
  if (threadIdx.x % 32 != 0) return;
  lock(mutex);
  add_plainly(total, sum);
  unlock(mutex);
}

// In lockstep, the lane that holds the lock would wait at the loop's end for the lanes that want it.
__global__ void lock_in_every_thread(unsigned* total, int* mutex) {
  lock(mutex);
  add_plainly(total, this_thread().x());
  unlock(mutex);
}

// The form that was written for GPUs that ran a warp in lockstep.
__global__ void try_lock_in_a_loop(unsigned* total, int* mutex) {
  for (bool done = false; !done;) {
    if (atomicExch(mutex, 1) == 0) {
      __threadfence();
      add_plainly(total, this_thread().x());
      unlock(mutex);
      done = true;
    }
  }
}

__global__ void lock_with_tickets(unsigned* total, int*) {
  __shared__ unsigned next, sum;
  __shared__ volatile unsigned serving;
  if (threadIdx.x == 0) next = sum = serving = 0;
  __syncthreads();
  const unsigned ticket = atomicAdd(&next, 1);
  while (serving != ticket) {
  }
  __threadfence_block();
  add_plainly(&sum, this_thread().x());
  __threadfence_block();
  serving = ticket + 1;
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

static void check_total(void (*kernel)(unsigned*, int*)) {
  const unsigned threads = 12 * 96;
  const Buffer<unsigned> total(1, 0);
  const Buffer<int> mutex(1, 0);
  kernel<<<12, 96>>>(total, mutex);
  EXPECT_EQ(total.read()[0], threads * (threads - 1) / 2);
  EXPECT_EQ(mutex.read()[0], 0);
}

TEST_CASE(lock_held_by_a_block) { check_total(lock_once_a_block); }
TEST_CASE(lock_held_by_a_warp) { check_total(lock_once_a_warp); }
TEST_CASE(lock_held_by_a_thread) { check_total(lock_in_every_thread); }
TEST_CASE(lock_released_inside_its_loop) { check_total(try_lock_in_a_loop); }
TEST_CASE(ticket_lock_in_shared_memory) { check_total(lock_with_tickets); }

__global__ void lock_buckets(unsigned* totals, int* mutexes, const unsigned* in) {
  const unsigned value = in[this_thread().x()];
  lock(&mutexes[value % 7]);
  add_plainly(&totals[value % 7], value);
  unlock(&mutexes[value % 7]);
}

TEST_CASE(a_lock_for_each_bucket) {
  const std::vector<unsigned> values = noise(800);
  const Buffer<unsigned> in(values), totals(7, 0);
  const Buffer<int> mutexes(7, 0);
  lock_buckets<<<8, 100>>>(totals, mutexes, in);
  std::vector<unsigned> want(7);
  for (const unsigned value : values) want[value % 7] += value;
  expect_equal("totals", totals.read(), want);
}
