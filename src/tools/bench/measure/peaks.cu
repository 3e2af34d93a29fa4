// What the device does at best: memory, launches, and multiply-adds in vectors and in matrices.
#include <cuda_fp16.h>
#include <mma.h>

#include <algorithm>

#include "measure.cuh"

namespace {

namespace wmma = nvcuda::wmma;

__global__ void fill(float* values, float value) { values[thread_index()] = value; }

__global__ void triad(float* __restrict__ out, const float* __restrict__ a, const float* __restrict__ b) {
  const size_t i = thread_index();
  out[i] = a[i] + 3 * b[i];
}

__global__ void do_nothing() {}

// Enough independent chains to hide the latency of a multiply-add.
constexpr int kChains = 8;

__device__ float multiply_add(float a, float b, float c) { return fmaf(a, b, c); }
__device__ double multiply_add(double a, double b, double c) { return fma(a, b, c); }
__device__ half2 multiply_add(half2 a, half2 b, half2 c) { return __hfma2(a, b, c); }

// With a factor of a half, each chain settles at 1.
template <typename T>
__global__ void multiply_vectors(T* out, T factor, int rounds) {
  T chains[kChains];
  for (int chain = 0; chain < kChains; ++chain)
    chains[chain] = out[thread_index() + chain * size_t{gridDim.x} * kBlockThreads];
  for (int round = 0; round < rounds; ++round) {
    for (T& chain : chains) chain = multiply_add(chain, factor, factor);
  }
  for (int chain = 0; chain < kChains; ++chain)
    out[thread_index() + chain * size_t{gridDim.x} * kBlockThreads] = chains[chain];
}

constexpr int kMatrixChains = 4;

template <typename T, typename Sum, int kSide, int kDepth>
__global__ void multiply_matrices(Sum* out, float element, int rounds) {
  wmma::fragment<wmma::matrix_a, kSide, kSide, kDepth, T, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, kSide, kSide, kDepth, T, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, kSide, kSide, kDepth, Sum> sums[kMatrixChains];
  wmma::fill_fragment(a, static_cast<T>(element));
  wmma::fill_fragment(b, static_cast<T>(element));
  for (int chain = 0; chain < kMatrixChains; ++chain)
    wmma::fill_fragment(sums[chain], static_cast<Sum>(chain));
  for (int round = 0; round < rounds; ++round) {
    for (auto& sum : sums) wmma::mma_sync(sum, a, b, sum);
  }
  Sum total = 0;
  for (const auto& sum : sums) {
    for (int i = 0; i < sum.num_elements; ++i) total += sum.x[i];
  }
  out[thread_index()] = total;
}

int busy_blocks() { return device.multiProcessorCount * 16; }

// Lengthens the kernel until its start and end no longer count.
int choose_rounds(int least, const std::function<void(int)>& launch) {
  int rounds = least;
  while (rounds < 1 << 17 && is_brief([&] { launch(rounds); })) rounds *= 2;
  return rounds;
}

double first_of(double value) { return value; }
double first_of(half2 pair) { return __low2float(pair); }

template <typename T>
void measure_vectors(const char* name, T half_value, int numbers) {
  const size_t count = size_t{kChains} * busy_blocks() * kBlockThreads;
  const Array<T> chains(count);
  CHECK(cudaMemset(chains.data(), 0, count * sizeof(T)));
  const auto launch = [&](int rounds) {
    multiply_vectors<<<busy_blocks(), kBlockThreads>>>(chains.data(), half_value, rounds);
  };
  const int rounds = choose_rounds(64, launch);
  const Timing timing = time_repeated([&] { launch(rounds); });
  expect_near(name, first_of(chains.read(count - 1)), 1, 1e-3);
  report(name, 2.0 * numbers * count * rounds * job::ranks(), timing, 0, "multiply-adds in registers");
}

template <typename T, typename Sum, int kSide, int kDepth>
void measure_matrices(const char* name, const char* note) {
  const size_t threads = size_t{kBlockThreads} * busy_blocks();
  const Array<Sum> totals(threads);
  const auto launch = [&](int rounds) {
    multiply_matrices<T, Sum, kSide, kDepth><<<busy_blocks(), kBlockThreads>>>(totals.data(), 0.25F, rounds);
  };
  const int rounds = choose_rounds(1, launch);
  const Timing timing = time_repeated([&] { launch(rounds); });
  const double mean_element = (kMatrixChains - 1) / 2.0 + rounds * kDepth / 16.0;
  expect_near(name, totals.read(threads - 1), mean_element * kMatrixChains * kSide * kSide / 32,
              1e-3 * mean_element);
  report(name, 2.0 * kSide * kSide * kDepth * kMatrixChains * rounds * threads / 32 * job::ranks(), timing, 0,
         note);
}

}  // namespace

void measure_memory() {
  // Far more than a cache holds.
  const size_t most_bytes =
      settings.seconds > 0 ? std::max<size_t>(256 << 20, size_t{4} * device.l2CacheSize) : 1 << 20;
  const unsigned blocks = blocks_for(std::min(most_bytes, device.totalGlobalMem / 16) / sizeof(float));
  const size_t count = size_t{blocks} * kBlockThreads;
  const Array<float> out(count), a(count), b(count);
  fill<<<blocks, kBlockThreads>>>(a.data(), 1);
  fill<<<blocks, kBlockThreads>>>(b.data(), 2);
  const Timing timing =
      time_repeated([&] { triad<<<blocks, kBlockThreads>>>(out.data(), a.data(), b.data()); });
  expect_near("memory", out.read(count - 1), 7, 0);
  const size_t bytes = 3 * count * sizeof(float);
  report("memory", 1.0 * bytes * job::ranks(), timing, bytes,
         "a triad over " + std::to_string(bytes >> 20) + " MiB");
}

void measure_launch() {
  const auto launch = [] { do_nothing<<<1, 32>>>(); };
  const auto launch_and_wait = [&] {
    launch();
    CHECK(cudaStreamSynchronize(nullptr));
  };
  report("launch", 0, time_repeated(launch_and_wait), 0, "an empty kernel, and the wait for it");
  report("launch-queued", 0, time_repeated(launch), 0, "each of many empty kernels in a row");
}

void measure_fp16() {
  attempt("fp16-vector", [] { measure_vectors("fp16-vector", __floats2half2_rn(0.5F, 0.5F), 2); });
  attempt("fp16-matrix",
          [] { measure_matrices<half, float, 16, 16>("fp16-matrix", "wmma, with FP32 sums"); });
}

void measure_fp32() { measure_vectors("fp32-vector", 0.5F, 1); }

void measure_fp64() {
  attempt("fp64-vector", [] { measure_vectors("fp64-vector", 0.5, 1); });
  attempt("fp64-matrix", [] { measure_matrices<double, double, 8, 4>("fp64-matrix", "wmma"); });
}
