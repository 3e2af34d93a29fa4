// cuda_fp16.h on the device and on the host, against a search of all the halves.

#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>

#include "harness.h"

using Bits = unsigned short;
constexpr Bits kNan = 0x7fff;

static double value_of(Bits bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double size = exponent == 31
                          ? (fraction ? NAN : INFINITY)
                          : std::ldexp(fraction + (exponent ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits & 0x8000 ? -size : size;
}

enum Mode { kNearest, kZero, kUp, kDown };

static Bits round_to_half(double x, int mode = kNearest) {
  if (x != x) return kNan;
  const double size = std::fabs(x);
  Bits below = 0;
  for (Bits bit = 0x4000; bit != 0; bit /= 2) {
    if (value_of(below | bit) <= size) below |= bit;
  }
  const double middle = below == 0x7bff ? 65520 : (value_of(below) + value_of(below + 1)) / 2;
  const bool away = mode == kNearest ? size > middle || (size == middle && below % 2)
                                     : mode == (std::signbit(x) ? kDown : kUp) && size != value_of(below);
  return (std::signbit(x) ? 0x8000 : 0) | (below + away);
}

__host__ __device__ Bits canonical(__half h) { return __hisnan(h) ? kNan : __half_as_ushort(h); }

template <typename Function>
__global__ void for_each(const unsigned* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Function()(in[i], i % Function::kChoices);
}

// Function picks one of kChoices operations on a word.
template <typename Function, bool kAlsoOnHost = true, typename Model>
void check_operations(Model model) {
  std::vector<unsigned> words = Random(1).bits<unsigned>(16384);
  for (size_t i = 0; i < words.size(); i += 5) words[i] &= 0xfc01fc01;  // zeros, infinities and powers of two
  Buffer<unsigned> in(words);
  Buffer<int> out(words.size());
  for_each<Function><<<words.size() / 128, 128>>>(in, out);
  const auto expected = [&](size_t i) { return model(words[i], i % Function::kChoices); };
  expect_each("device", out.read(), expected);
  if constexpr (kAlsoOnHost) {
    std::vector<int> on_host(words.size());
    for (size_t i = 0; i < words.size(); ++i) on_host[i] = Function()(words[i], i % Function::kChoices);
    expect_each("host", on_host, expected);
  }
}

// From 2^-28 to 2^19, often a tie.
__host__ __device__ float float_near_half_range(unsigned word) {
  return ldexpf(static_cast<int>(word) >> (word & 1 ? 19 : 8), (word >> 1 & 31) - (word & 1 ? 26 : 36));
}

struct Narrow {
  static constexpr int kChoices = 6;
  __host__ __device__ int operator()(unsigned word, int choice) const {
    const float x = float_near_half_range(word);
    const __half results[] = {__float2half_rn(x),
                              __float2half_rz(x),
                              __float2half_ru(x),
                              __float2half_rd(x),
                              __double2half(x * (1 + 0x1p-40)),
                              __int2half_rd(static_cast<int>(word) >> 14)};
    return canonical(results[choice]);
  }
};

TEST_CASE(rounds_to_half) {
  check_operations<Narrow>([](unsigned word, int choice) {
    const double x = float_near_half_range(word);
    if (choice == 5) return round_to_half(static_cast<int>(word) >> 14, kDown);
    return choice == 4 ? round_to_half(x * (1 + 0x1p-40)) : round_to_half(x, choice);
  });
}

// CUDA has most of these only on the device.
struct ToInteger {
  static constexpr int kChoices = 4;
  __device__ int operator()(unsigned word, int choice) const {
    const __half h = __ushort_as_half(word);
    const int results[] = {__half2int_rn(h), __half2short_rz(h), __half2ushort_ru(h), __half2int_rd(h)};
    return results[choice];
  }
};

TEST_CASE(converts_to_integers_with_saturation) {
  check_operations<ToInteger, false>([](unsigned word, int choice) {
    const double x = value_of(word);
    const double results[] = {std::rint(x), std::clamp(std::trunc(x), -32768., 32767.),
                              std::clamp(std::ceil(x), 0., 65535.), std::floor(x)};
    return x != x ? 0 : static_cast<int>(std::clamp(results[choice], -0x1p31, 0x1p31 - 1));
  });
}

struct Arithmetic {
  static constexpr int kChoices = 11;
  __host__ __device__ int operator()(unsigned word, int choice) const {
    const __half a = __ushort_as_half(word), b = __ushort_as_half(word >> 16);
    const __half2 ab(a, b), ba = __lowhigh2highlow(ab);
    const __half results[] = {a + b,
                              (ab - ba).y,
                              __hmul(a, b),
                              a / b,
                              -a,
                              __habs(a),
                              __hmax(a, b),
                              __hadd_sat(a, b),
                              __hadd_rn(__hmul_rn(a, a), b),
                              __hlt2(ab, ba).x,
                              __hgeu(a, b) ? a : b};
    return canonical(results[choice]);
  }
};

TEST_CASE(computes_with_one_rounding) {
  check_operations<Arithmetic>([](unsigned word, int choice) {
    const double a = value_of(word), b = value_of(word >> 16);
    const double larger = a == 0 && b == 0 ? a + b : std::fmax(a, b);
    const double results[] = {a + b,
                              b - a,
                              a * b,
                              a / b,
                              -a,
                              std::fabs(a),
                              larger,
                              a + b > 0 ? std::min(a + b, 1.) : 0,
                              value_of(round_to_half(a * a)) + b,
                              a < b ? 1. : 0,
                              a < b ? b : a};
    return round_to_half(results[choice]);
  });
}

__global__ void use_device_functions(__half* sum, __half2* sums, float* out) {
  const __half lane = static_cast<int>(threadIdx.x);
  atomicAdd(sum, lane);
  atomicAdd(sums, __half2(lane, __half(1.0f)));
  out[threadIdx.x] = __hfma(hsqrt(lane * lane), hexp2(__half(2.0f)), __shfl_xor_sync(~0u, lane, 1));
}

TEST_CASE(has_atomics_shuffles_and_math) {
  Buffer<__half> sum(1, __half(0.0f));
  Buffer<__half2> sums(1, __float2half2_rn(0));
  Buffer<float> out(32);
  use_device_functions<<<1, 32>>>(sum, sums, out);
  expect_each("out", out.read(), [](size_t i) { return 4 * i + (i ^ 1); });
  EXPECT_EQ(__half2float(sum.read()[0]), 496);
  EXPECT_EQ(__low2float(sums.read()[0]), 496);
  EXPECT_EQ(__high2float(sums.read()[0]), 32);
}
