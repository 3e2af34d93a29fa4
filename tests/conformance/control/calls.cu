#include "threads.cuh"

#define CALLED __host__ __device__ __noinline__

struct Bundle {
  signed char tag;
  unsigned short counts[3];
  double real;
  unsigned words[5];
};

CALLED Bundle change_copy(Bundle bundle, unsigned index) {
  bundle.words[index % 5] += bundle.tag;
  bundle.counts[index % 3] ^= 0x8001;
  bundle.real *= 2;
  return bundle;
}

CALLED unsigned digest(const Bundle& bundle) {
  unsigned hash = mix(bundle.tag, static_cast<unsigned>(bundle.real));
  for (const unsigned count : bundle.counts) hash = mix(hash, count);
  for (const unsigned word : bundle.words) hash = mix(hash, word);
  return hash;
}

ON_BOTH void pass_structures(Thread t, unsigned* out, const unsigned* in) {
  const unsigned v = in[t.x()];
  const Bundle original = {static_cast<signed char>(v), {1, 2, 3}, v % 1000 * 0.75, {v, 5, 6, 7, t.x()}};
  const Bundle changed = v & 256 ? change_copy(original, v) : change_copy(change_copy(original, 1), t.x());
  out[t.x()] = mix(digest(original), digest(changed));
}

TEST_CASE(structures_by_value_and_by_reference) {
  expect_as_on_host<pass_structures>({2, 75}, blank(150), noise(150));
}

CALLED signed char narrow_sum(signed char a, unsigned char b, short c, bool negate) {
  return static_cast<signed char>(negate ? -(a + b + c) : (a + b + c) >> 4);
}

CALLED long long widen(unsigned short a, float b, long long c) { return a * static_cast<long long>(b) + c; }

ON_BOTH void pass_scalars(Thread t, long long* out, const unsigned* in) {
  const unsigned v = in[t.x()];
  out[t.x()] = widen(v >> 3, narrow_sum(v, v >> 8, v >> 16, v & 1), -(1ll << 40));
}

TEST_CASE(narrow_and_wide_arguments) {
  expect_as_on_host<pass_scalars>({2, 75}, blank<long long>(150), noise(150));
}

CALLED bool find(const unsigned* values, unsigned count, unsigned remainder, unsigned* position) {
  for (unsigned k = 0; k < count; ++k) {
    if (values[k] % 8 != remainder) continue;
    *position = k;
    return true;
  }
  return false;
}

// One function gets global and local arrays, from divergent places.
ON_BOTH void call_under_divergence(Thread t, unsigned* out, const unsigned* in) {
  const unsigned i = t.x();
  unsigned own[6], position = 100;
  for (unsigned k = 0; k < 6; ++k) own[k] = in[i] >> 3 * k;
  for (unsigned round = 0; round < in[i] % 4; ++round) {
    if (find(own, 6, round, &position) && find(in + position, 9, i % 8, &out[150 + i])) break;
  }
  out[i] = position;
}

TEST_CASE(early_returns_and_output_pointers) {
  expect_as_on_host<call_under_divergence>({2, 75}, blank(300), noise(150));
}

__device__ __noinline__ unsigned sum_over_warp(unsigned value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(kAllLanes, value, step);
  return value;
}

__global__ void call_collective(unsigned* values) {
  if (threadIdx.x / 32 != 1) values[threadIdx.x] = sum_over_warp(values[threadIdx.x]);
}

TEST_CASE(shuffles_inside_a_called_function) {
  const std::vector<unsigned> values = noise(96);
  const Buffer<unsigned> data(values);
  call_collective<<<1, 96>>>(data);
  expect_each("sums", data.read(), [&](size_t i) {
    unsigned sum = 0;
    for (size_t lane = 0; lane < 32; ++lane) sum += values[i / 32 * 32 + lane];
    return i / 32 == 1 ? values[i] : sum;
  });
}
