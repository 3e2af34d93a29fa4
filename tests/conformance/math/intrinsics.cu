// The intrinsics that the headers compose from several instructions. math/ has the library's functions, and
// instructions/ the instructions themselves.

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "harness.h"

using Word = unsigned;

// Each row is (device expression, host model) in the words x, y and z.
#define INTEGER_ROWS(ROW)                                                                               \
  ROW(__clz(x), x ? __builtin_clz(x) : 32)                                                              \
  ROW(__ffsll(wide(x, y)), __builtin_ffsll(wide(x, y)))                                                 \
  ROW(__byte_perm(x, y, z), permuted(wide(y, x), z))                                                    \
  ROW(__funnelshift_l(x, y, z), wide(y, x) << z % 32 >> 32)                                             \
  ROW(__funnelshift_lc(x, y, z % 64), wide(y, x) << std::min(z % 64, 32u) >> 32)                        \
  ROW(__funnelshift_rc(x, y, z % 64), wide(y, x) >> std::min(z % 64, 32u))                              \
  ROW(__hadd(int(x), int(y)), (1LL * int(x) + int(y)) >> 1)                                             \
  ROW(__rhadd(x, y), (1LL * int(x) + int(y) + 1) >> 1)                                                  \
  ROW(__urhadd(x, y), (1ULL * x + y + 1) >> 1)                                                          \
  ROW(__umul24(x, y), (x & 0xffffff) * (y & 0xffffff))                                                  \
  ROW(__mulhi(x, y), 1LL * int(x) * int(y) >> 32)                                                       \
  ROW(min(int(x), y), std::min(x, y))                                                                   \
  ROW(max(int(x), int(y)), std::max<int>(x, y))                                                         \
  ROW(__double2hiint(__hiloint2double(x, y)), x)                                                        \
  ROW(__dp4a(int(x), int(y), int(z)), z + sum<int8_t>(x, y, [](int a, int b) { return a * b; }))        \
  ROW(__vsadu4(x, y), sum<uint8_t>(x, y, [](int a, int b) { return std::abs(a - b); }))                 \
  ROW(__vsub2(x, y), packed<int16_t>(x, y, [](int a, int b) { return a - b; }))                         \
  ROW(__vaddss4(x, y), packed<int8_t>(x, y, [](int a, int b) { return std::clamp(a + b, -128, 127); })) \
  ROW(__vsubus2(x, y), packed<uint16_t>(x, y, [](int a, int b) { return std::max(a - b, 0); }))         \
  ROW(__vabsss4(x), packed<int8_t>(x, y, [](int a, int) { return std::min(std::abs(a), 127); }))        \
  ROW(__vavgu4(x, y), packed<uint8_t>(x, y, [](int a, int b) { return (a + b + 1) / 2; }))              \
  ROW(__vcmplts2(x, y), packed<int16_t>(x, y, [](int a, int b) { return a < b ? -1 : 0; }))             \
  ROW(__vsetgeu4(x, y), packed<uint8_t>(x, y, [](int a, int b) { return a >= b; }))

__host__ __device__ uint64_t wide(Word high, Word low) { return uint64_t(high) << 32 | low; }

static Word permuted(uint64_t bytes, Word selectors) {
  Word result = 0;
  for (int i = 0; i < 4; ++i) result |= Word(bytes >> 8 * (selectors >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

template <typename Field, typename Operation>
Word packed(Word x, Word y, Operation operation) {
  Word result = 0;
  for (size_t shift = 0; shift < 32; shift += 8 * sizeof(Field)) {
    result |= Word(std::make_unsigned_t<Field>(operation(Field(x >> shift), Field(y >> shift)))) << shift;
  }
  return result;
}

template <typename Field, typename Operation>
Word sum(Word x, Word y, Operation operation) {
  Word result = 0;
  for (size_t shift = 0; shift < 32; shift += 8) result += operation(Field(x >> shift), Field(y >> shift));
  return result;
}

constexpr int kCount = 512;

#define STORE(expression, ...) *out = (expression), out += kCount;

__global__ void integer_rows(const uint3* in, Word* out) {
  const auto [x, y, z] = in[threadIdx.x];
  out += threadIdx.x;
  INTEGER_ROWS(STORE)
}

template <typename T>
std::vector<T> next_row(typename std::vector<T>::const_iterator& position) {
  position += kCount;
  return {position - kCount, position};
}

TEST_CASE(integer_intrinsics) {
  std::vector<uint3> words = Random(1).bits<uint3>(kCount);
  const Word edges[] = {0, 1, 0x7fffffff, 0x80000000, 0x80808080, 0xffffffff};
  for (int i = 0; i < 36; ++i) words[i].x = edges[i % 6], words[i].y = edges[i / 6];
  Buffer<uint3> in(words);
  Buffer<Word> out(32 * kCount);
  integer_rows<<<1, kCount>>>(in, out);
  const std::vector<Word> results = out.read();
  auto position = results.begin();
#define CHECK_ROW(expression, ...)                                   \
  expect_each(#expression, next_row<Word>(position), [&](size_t i) { \
    [[maybe_unused]] const auto [x, y, z] = words[i];                \
    return __VA_ARGS__;                                              \
  });
  INTEGER_ROWS(CHECK_ROW)
}

// (device expression, the host's rounding mode, host model) in the floats x, y and z.
#define ROUNDED_ROWS(ROW)                                            \
  ROW(__fadd_ru(x, y), FE_UPWARD, x + y)                             \
  ROW(__fsub_rd(x, y), FE_DOWNWARD, x - y)                           \
  ROW(__fmul_rz(x, y), FE_TOWARDZERO, x* y)                          \
  ROW(__fdiv_rd(x, y), FE_DOWNWARD, x / y)                           \
  ROW(__fmaf_ru(x, y, z), FE_UPWARD, fmaf(x, y, z))                  \
  ROW(__fadd_rn(__fmul_rn(x, y), z), FE_TONEAREST, stored(x* y) + z) \
  ROW(__double2float_rd(double(x) * y), FE_DOWNWARD, x* y)           \
  ROW(__float2int_ru(x), FE_TONEAREST, int(ceilf(x)))                \
  ROW(__saturatef(x), FE_TONEAREST, std::clamp<float>(+x, 0, 1))

static float stored(float value) {
  const volatile float memory = value;
  return memory;
}

__global__ void rounded_rows(const float* in, float* out) {
  const float x = in[threadIdx.x], y = in[threadIdx.x + 1], z = in[threadIdx.x + 2];
  out += threadIdx.x;
  ROUNDED_ROWS(STORE)
}

TEST_CASE(named_rounding_modes) {
  const std::vector<float> values = Random(2).values<float>(kCount + 2, -4, 4);
  Buffer<float> in(values);
  Buffer<float> out(16 * kCount);
  rounded_rows<<<1, kCount>>>(in, out);
  const std::vector<float> results = out.read();
  auto position = results.begin();
#define CHECK_ROUNDED(expression, mode, ...)                                                   \
  expect_each(#expression, next_row<float>(position), [&](size_t i) {                          \
    fesetround(mode);                                                                          \
    [[maybe_unused]] const volatile float x = values[i], y = values[i + 1], z = values[i + 2]; \
    const float result = stored(__VA_ARGS__);                                                  \
    fesetround(FE_TONEAREST);                                                                  \
    return result;                                                                             \
  });
  ROUNDED_ROWS(CHECK_ROUNDED)
}
