// The kernels of libexec/anywarp-peaks.

namespace {

// Enough independent chains to hide the latency of a multiply-add.
constexpr int kChains = 8;

template <typename T>
__device__ void multiply_and_add(T* out, int rounds) {
  const T factor = out[0] + T{0.5};
  T sums[kChains];
  for (int chain = 0; chain < kChains; ++chain) sums[chain] = threadIdx.x + chain;
  for (int round = 0; round < rounds; round += kChains) {
    for (T& sum : sums) sum = sum * factor + factor;
  }
  T total = 0;
  for (const T sum : sums) total += sum;
  out[1 + blockIdx.x * blockDim.x + threadIdx.x] = total;
}

}  // namespace

// Each thread does `rounds` multiply-adds.
extern "C" __global__ void floats(float* out, int rounds) { multiply_and_add(out, rounds); }
extern "C" __global__ void doubles(double* out, int rounds) { multiply_and_add(out, rounds); }

// Each thread reads three words and writes one of them back.
extern "C" __global__ void stream(int* words, int threads) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  words[index] += words[index + threads] + words[index + 2 * threads];
}
