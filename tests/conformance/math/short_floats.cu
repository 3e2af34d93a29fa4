// cuda_bf16.h and cuda_fp8.h, on the device and on the host, against the exact model of the formats.

#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include "instructions/float_model.h"

static const Format kBfloat{"bf16", 16, 7}, kE5m2{"e5m2", 8, 2};

struct Operands {
  unsigned short a, b, c;
  float real;
  long long whole;
};

constexpr int kResults = 14;

__host__ __device__ void compute(const Operands& x, unsigned short* out) {
  const nv_bfloat16 a = __ushort_as_bfloat16(x.a), b = __ushort_as_bfloat16(x.b);
  const nv_bfloat162 pair = __halves2bfloat162(a, b);
  const nv_bfloat16 values[] = {a + b,
                                a * b,
                                a / b,
                                (pair - __lowhigh2highlow(pair)).y,
                                __float2bfloat16(x.real),
                                __float2bfloat16_rd(x.real),
                                __ll2bfloat16_rn(x.whole),
                                __float2bfloat16_ru(x.real),
                                nv_bfloat16(static_cast<int>(x.whole)),
                                nv_bfloat16(a < b ? 1 : 0),
                                nv_bfloat16(__nv_fp8_e4m3(x.real)),
                                nv_bfloat16(float4(__nv_fp8x4_e5m2(float4{0, 1, x.real, 2})).z),
                                nv_bfloat16(__half(__nv_cvt_fp8_to_halfraw(
                                    __nv_cvt_float_to_fp8(x.real, __NV_NOSAT, __NV_E5M2), __NV_E5M2))),
                                nv_bfloat16(__half(__nv_cvt_fp8_to_halfraw(
                                    __nv_cvt_float_to_fp8(x.real, __NV_NOSAT, __NV_E4M3), __NV_E4M3)))};
  for (int i = 0; i < kResults; ++i) out[i] = __bfloat16_as_ushort(values[i]);
}

__global__ void compute_all(const Operands* operands, unsigned short* out, unsigned short* fused) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const Operands x = operands[i];
  compute(x, out + i * kResults);
  fused[i] = __bfloat16_as_ushort(
      __hfma(__ushort_as_bfloat16(x.a), __ushort_as_bfloat16(x.b), __ushort_as_bfloat16(x.c)));
}

// Four significant bits, in steps of at least 2^-9.
static Real nearest_e4m3(Real x) {
  if (!std::isfinite(x) || x == 0) return x;
  const int step = std::max(ilogbl(x) - 3, -9);
  return ldexpl(nearbyintl(ldexpl(x, -step)), step);
}

static Real limited(Real x, Real most) { return fabsl(x) > most ? copysignl(most, x) : x; }

static u64 model(const Operands& x, int result) {
  const Real a = kBfloat.decode(x.a), b = kBfloat.decode(x.b);
  const Real e4m3 = nearest_e4m3(x.real), e5m2 = kE5m2.decode(kE5m2.encode(x.real));
  const Real exact[] = {a + b,
                        a * b,
                        a / b,
                        b - a,
                        x.real,
                        x.real,
                        Real(x.whole),
                        x.real,
                        Real(static_cast<int>(x.whole)),
                        Real(a < b),
                        limited(e4m3, 448),
                        limited(e5m2, 57344),
                        e5m2,
                        fabsl(e4m3) > 448 ? NAN : e4m3};
  return kBfloat.encode(exact[result], result == 5 ? "rm" : result == 7 ? "rp" : "rn");
}

static std::vector<Operands> make_operands() {
  Random random(1);
  std::vector<Operands> operands = random.bits<Operands>(4096);
  for (size_t i = 0; i < operands.size(); i += 2) {
    Operands& x = operands[i];
    x.b = x.a ^ random.between(0, 0x3FF);
    x.real = ldexpf(random.between(-64, 64), random.between(-22, 12));
    // At and beside ties.
    x.whole = (random.between(-511LL, 511LL) * (1LL << random.between(0, 54))) + random.between(-1, 1);
  }
  operands[0].real = -INFINITY;
  return operands;
}

TEST_CASE(arithmetic_and_conversions) {
  const std::vector<Operands> operands = make_operands();
  const Buffer<Operands> input(operands);
  const Buffer<unsigned short> results(operands.size() * kResults), fused(operands.size());
  compute_all<<<operands.size() / 64, 64>>>(input, results, fused);
  std::vector<unsigned short> on_host(results.size());
  for (size_t i = 0; i < operands.size(); ++i) compute(operands[i], &on_host[i * kResults]);
  const auto want = [&](size_t i) { return model(operands[i / kResults], i % kResults); };
  const auto matches = [](u64 a, u64 b) { return a == b || (kBfloat.is_nan(a) && kBfloat.is_nan(b)); };
  expect_each("device", results.read(), want, matches);
  expect_each("host", on_host, want, matches);
  // A sum that the model cannot hold may be one step off.
  expect_each(
      "fma", fused.read(),
      [&](size_t i) {
        const Operands& x = operands[i];
        return kBfloat.encode(kBfloat.decode(x.a) * kBfloat.decode(x.b) + kBfloat.decode(x.c));
      },
      [&](int a, int b) { return matches(a, b) || abs(a - b) == 1; });
}

__global__ void count(nv_bfloat162* total) {
  const nv_bfloat16 lane = __shfl_xor_sync(~0U, nv_bfloat16(threadIdx.x % 2), 1);
  atomicAdd(total, nv_bfloat162(lane, hsqrt(nv_bfloat16(4))));
}

TEST_CASE(atomics_and_shuffles) {
  const Buffer<nv_bfloat162> total(1, __float2bfloat162_rn(0));
  count<<<2, 32>>>(total);
  EXPECT_EQ(__low2float(total.read()[0]), 32);
  EXPECT_EQ(__high2float(total.read()[0]), 128);
}
