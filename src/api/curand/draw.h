#pragma once

#include <anywarp/host_special.h>
#include <curand_kernel.h>

#include "api/blas/numbers.h"

// What one thread does for a call of the host API. Kernels and host generators share it.
//
// A pseudorandom generator has many states, which take turns to give a group of values. NVIDIA's order
// depends on the count of states and the size of a group, so those are fixed.
namespace anywarp::rng {

#ifndef __CUDACC__
inline double normcdfinv(double x) {
  return static_cast<double>(-__anywarp_host::__root_two * __anywarp_host::__erfcinv(2.0L * x));
}
inline float normcdfinvf(float x) { return static_cast<float>(normcdfinv(x)); }
#endif

#define ANYWARP_PSEUDO_ENGINES(row, ...)                                                 \
  row(Xorwow, curandStateXORWOW, __VA_ARGS__) row(Mrg, curandStateMRG32k3a, __VA_ARGS__) \
      row(Philox, curandStatePhilox4_32_10, __VA_ARGS__)
#define ANYWARP_QUASI_ENGINES(row, ...) \
  row(Sobol32, unsigned, __VA_ARGS__) row(Sobol64, unsigned long long, __VA_ARGS__)
#define ANYWARP_DRAWS(row, ...)                                                                             \
  row(Bits, __VA_ARGS__) row(Uniform, __VA_ARGS__) row(UniformDouble, __VA_ARGS__) row(Normal, __VA_ARGS__) \
      row(NormalDouble, __VA_ARGS__) row(Poisson, __VA_ARGS__)

#define ANYWARP_ENUMERATOR(name, ...) name,
enum class Engine : uint8_t {
  ANYWARP_PSEUDO_ENGINES(ANYWARP_ENUMERATOR, ) ANYWARP_QUASI_ENGINES(ANYWARP_ENUMERATOR, )
};
enum class Draw : uint8_t { ANYWARP_DRAWS(ANYWARP_ENUMERATOR, ) };
#undef ANYWARP_ENUMERATOR

constexpr unsigned group_size(bool is_philox, Draw draw) {
  return is_philox ? 4 : draw == Draw::Normal || draw == Draw::NormalDouble ? 2 : 1;
}

template <Draw kDraw, typename Word = unsigned>
using Value = std::conditional_t<
    kDraw == Draw::Bits, Word,
    std::conditional_t<kDraw == Draw::Poisson, unsigned,
                       std::conditional_t<kDraw == Draw::Uniform || kDraw == Draw::Normal, float, double>>>;

struct Output {
  void* values;
  uint64_t count;
  bool is_exponentiated = false;
  // In each type, as a device may have no doubles.
  float narrow_mean = 0, narrow_deviation = 1;
  double mean = 0, deviation = 1;

  ANYWARP_BOTH float scaled(float normal) const {
    const float value = fmaf(normal, narrow_deviation, narrow_mean);
    return is_exponentiated ? expf(value) : value;
  }
  ANYWARP_BOTH double scaled(double normal) const {
    const double value = fma(normal, deviation, mean);
    return is_exponentiated ? exp(value) : value;
  }
  ANYWARP_BOTH unsigned poisson(double uniform) const {
    if (mean <= 4000) return __anywarp_random::__invert_poisson(uniform, mean);
    return static_cast<unsigned>(fmax(rint(sqrt(mean) * normcdfinv(fmin(uniform, 1 - 0x1p-53)) + mean), 0.0));
  }
};

struct Seeding {
  void* states;
  uint32_t count;
  uint64_t seed, groups_to_skip;
};

template <typename State>
constexpr bool kIsPhilox = std::is_same_v<State, curandStatePhilox4_32_10>;

template <typename State>
ANYWARP_BOTH void seed_state(const Seeding& seeding, uint32_t index) {
  const uint64_t groups =
      seeding.groups_to_skip / seeding.count + (index < seeding.groups_to_skip % seeding.count);
  curand_init(seeding.seed, index, groups * (kIsPhilox<State> ? 4 : 1),
              static_cast<State*>(seeding.states) + index);
}

struct PseudoDraw {
  void* states;
  uint32_t state_count;
  uint32_t next_state;
  uint32_t values_taken;  // of that state's group, by earlier calls
  Output output;
};

template <Draw kDraw, typename State, typename T, unsigned kSize>
ANYWARP_BOTH void draw_group(State& state, const Output& output, T (&values)[kSize]) {
  if constexpr (kDraw == Draw::Normal || kDraw == Draw::NormalDouble) {
    for (unsigned i = 0; i < kSize; i += 2) {
      const auto pair = [&] {
        if constexpr (kDraw == Draw::Normal) {
          return curand_normal2(&state);
        } else {
          return curand_normal2_double(&state);
        }
      }();
      values[i] = output.scaled(pair.x);
      values[i + 1] = output.scaled(pair.y);
    }
  } else if constexpr (kIsPhilox<State> && kDraw == Draw::UniformDouble) {
    const double4 four = curand_uniform4_double(&state);
    values[0] = four.x, values[1] = four.y, values[2] = four.z, values[3] = four.w;
  } else if constexpr (kIsPhilox<State>) {
    const uint4 four = curand4(&state);
    const unsigned words[] = {four.x, four.y, four.z, four.w};
    for (unsigned i = 0; i < kSize; ++i) {
      if constexpr (kDraw == Draw::Bits) values[i] = words[i];
      if constexpr (kDraw == Draw::Uniform) values[i] = __anywarp_random::__middle(words[i]);
      if constexpr (kDraw == Draw::Poisson) values[i] = output.poisson((words[i] + 0.5) * 0x1p-32);
    }
  } else {
    if constexpr (kDraw == Draw::Bits) values[0] = curand(&state);
    if constexpr (kDraw == Draw::Uniform) values[0] = curand_uniform(&state);
    if constexpr (kDraw == Draw::UniformDouble) values[0] = curand_uniform_double(&state);
    if constexpr (kDraw == Draw::Poisson) values[0] = output.poisson(curand_uniform_double(&state));
  }
}

// A state stays before a group of which only a part is taken.
template <typename State, Draw kDraw>
ANYWARP_BOTH void draw_pseudo(const PseudoDraw& draw, uint32_t turn) {
  constexpr unsigned kSize = group_size(kIsPhilox<State>, kDraw);
  const auto count = static_cast<int64_t>(draw.output.count);
  int64_t first = int64_t{turn} * kSize - draw.values_taken;
  if (first >= count) return;
  const uint32_t index = draw.next_state + turn;
  State& stored =
      static_cast<State*>(draw.states)[index < draw.state_count ? index : index - draw.state_count];
  State state = stored;
  for (; first < count; first += int64_t{draw.state_count} * kSize) {
    const bool is_part = kIsPhilox<State> && first + kSize > count;
    if (is_part) stored = state;
    Value<kDraw> values[kSize];
    draw_group<kDraw>(state, draw.output, values);
    for (unsigned i = 0; i < kSize; ++i) {
      if (!kIsPhilox<State> || (first + i >= 0 && first + i < count))
        static_cast<Value<kDraw>*>(draw.output.values)[first + i] = values[i];
    }
    if (is_part) return;
  }
  stored = state;
}

struct QuasiDraw {
  const void* directions;
  const void* scrambles;  // or null
  uint64_t first_point, points;
  Output output;
};

template <typename Word, Draw kDraw>
ANYWARP_BOTH void draw_quasi(const QuasiDraw& draw, uint32_t dimension, uint64_t point) {
  using namespace __anywarp_random;
  constexpr unsigned kBits = 8 * sizeof(Word);
  const Word* directions = static_cast<const Word*>(draw.directions) + dimension * kBits;
  Word bits = draw.scrambles != nullptr ? static_cast<const Word*>(draw.scrambles)[dimension] : 0;
  const Word position = draw.first_point + point;
  for (Word gray = position ^ position >> 1; gray != 0; gray >>= 1, ++directions)
    bits ^= gray & 1 ? *directions : 0;

  // Inverting the nearer tail keeps the precision of both.
  const bool is_upper = bits >> (kBits - 1);
  const Word tail = is_upper ? ~bits : bits;
  const auto middle = [](Word part) {
    return kBits == 32 ? (part + 0.5) * __step32 : __middle53(part >> 11);
  };
  Value<kDraw, Word>& value =
      static_cast<Value<kDraw, Word>*>(draw.output.values)[dimension * draw.points + point];
  if constexpr (kDraw == Draw::Bits) value = bits;
  if constexpr (kDraw == Draw::Uniform) value = __middle(bits >> (kBits - 32));
  if constexpr (kDraw == Draw::UniformDouble) value = kBits == 32 ? (bits + 1.0) * __step32 : middle(bits);
  if constexpr (kDraw == Draw::Normal)
    value = draw.output.scaled((is_upper ? -1 : 1) * normcdfinvf(__middle(tail >> (kBits - 32))));
  if constexpr (kDraw == Draw::NormalDouble)
    value = draw.output.scaled((is_upper ? -1 : 1) * normcdfinv(middle(tail)));
  if constexpr (kDraw == Draw::Poisson) value = draw.output.poisson(middle(bits));
}

}  // namespace anywarp::rng
