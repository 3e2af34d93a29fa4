// flags: -ftz=true
// With .ftz, subnormal floats count as zeros. Doubles, moves and other kernels' results are left alone.

#include <cuda_fp16.h>

#include <cfloat>

#include "harness.h"

constexpr float kSubnormal = FLT_MIN / 4;

__global__ void only_floats(float* out, const float* in) {
  const float tiny = in[0];
  const float smallest = in[1];
  const float huge = in[2];
  out[0] = tiny * huge;
  out[1] = smallest * 0.5f;
  out[2] = fmaf(tiny, huge, smallest);
  out[3] = tiny > 0.0f ? 1.0f : 2.0f;
  out[4] = sqrtf(tiny);
  out[5] = fmaxf(tiny, -huge);
  out[6] = -smallest / huge;
  out[7] = tiny;
}

__global__ void with_doubles(float* out, const float* in, double* wide) {
  out[0] = in[1] * 0.5f;
  wide[0] = wide[0] * wide[1];
}

__global__ void only_doubles(double* wide) { wide[0] = wide[0] * wide[1]; }

TEST_CASE(floats_are_flushed) {
  const Buffer<float> in(std::vector<float>{kSubnormal, FLT_MIN, 0x1p100f});
  const Buffer<float> out(8);
  only_floats<<<1, 1>>>(out, in);
  const float expected[] = {0.0f, 0.0f, FLT_MIN, 2.0f, 0.0f, 0.0f, -0.0f, kSubnormal};
  expect_each("out", out.read(), [&](size_t i) { return expected[i]; });
}

TEST_CASE(doubles_keep_their_subnormals) {
  const Buffer<float> in(std::vector<float>{kSubnormal, FLT_MIN, 0x1p100f});
  const Buffer<float> out(8);
  const Buffer<double> wide(std::vector<double>{DBL_MIN, 0.25});
  with_doubles<<<1, 1>>>(out, in, wide);
  EXPECT_EQ(out.read()[0], 0.0f);
  only_floats<<<1, 1>>>(out, in);
  only_doubles<<<1, 1>>>(wide);
  EXPECT_EQ(wide.read()[0], DBL_MIN / 16);
}

__global__ void with_halves(unsigned short* bits) {
  const __half tiny = __ushort_as_half(bits[0]);
  bits[0] = __half_as_ushort(tiny + tiny);
  bits[1] = __half_as_ushort(__float2half(__half2float(tiny) * 4.0f));
  bits[2] = __half_as_ushort(__hfma(tiny, __float2half(2.0f), tiny));
  bits[3] = tiny > __float2half(0.0f) ? 1 : 0;
}

TEST_CASE(halves_keep_their_subnormals) {
  const Buffer<unsigned short> bits(std::vector<unsigned short>{5, 0, 0, 0});
  with_halves<<<1, 1>>>(bits);
  const unsigned short expected[] = {10, 20, 15, 1};
  expect_each("bits", bits.read(), [&](size_t i) { return expected[i]; });
}
