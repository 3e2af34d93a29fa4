// Boost has Joe and Kuo's starting values for 3,667 dimensions. The later ones take the next primitive
// polynomials, as theirs do, with pseudorandom starting values.

#include "api/curand/sobol_tables.h"

#include <algorithm>
#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <random>
#include <vector>

namespace anywarp::rng {
namespace {

using JoeKuo = boost::random::detail::qrng_tables::sobol;

int degree_of(uint32_t polynomial) { return static_cast<int>(std::bit_width(polynomial)) - 1; }

// x^exponent modulo a polynomial over GF(2).
uint32_t power_of_x(uint32_t exponent, uint32_t modulus) {
  const int degree = degree_of(modulus);
  const auto times_x = [&](uint32_t a) { return a << 1 ^ (a >> (degree - 1) ? modulus : 0); };
  uint32_t power = 1;
  for (int bit = degree_of(exponent); bit >= 0; --bit) {
    uint32_t square = 0;
    for (int term = degree - 1; term >= 0; --term) square = times_x(square) ^ (power >> term & 1 ? power : 0);
    power = exponent >> bit & 1 ? times_x(square) : square;
  }
  return power;
}

bool is_primitive(uint32_t polynomial) {
  const uint32_t period = (1u << degree_of(polynomial)) - 1;
  if (std::popcount(polynomial) % 2 == 0 || power_of_x(period, polynomial) != 1) return false;
  for (uint32_t factor = 3; factor * factor <= period; factor += 2) {
    if (period % factor == 0 &&
        (power_of_x(period / factor, polynomial) == 1 || power_of_x(factor, polynomial) == 1))
      return false;
  }
  return true;
}

template <typename Word>
std::vector<Word> make_directions() {
  constexpr int kBits = 8 * sizeof(Word);
  std::vector<Word> table(kMostDimensions * kBits);
  for (int bit = 0; bit < kBits; ++bit) table[bit] = Word{1} << (kBits - 1 - bit);
  std::mt19937 random;
  uint32_t polynomial = 0;
  for (unsigned row = 0; row + 1 < kMostDimensions; ++row) {
    const bool is_listed = row < JoeKuo::num_polynomials;
    if (is_listed) {
      polynomial = JoeKuo::polynomial(row);
    } else {
      do polynomial += 2;
      while (!is_primitive(polynomial));
    }
    const int degree = degree_of(polynomial);
    Word* directions = &table[(row + 1) * kBits];
    for (int bit = 0; bit < degree; ++bit)
      directions[bit] = static_cast<Word>(is_listed ? JoeKuo::minit(row, bit) : random() | 1)
                        << (kBits - 1 - bit);
    for (int bit = degree; bit < kBits; ++bit) {
      directions[bit] = directions[bit - degree] >> degree;
      for (int back = 1; back <= degree; ++back)
        directions[bit] ^= polynomial >> (degree - back) & 1 ? directions[bit - back] : 0;
    }
  }
  return table;
}

// Matousek's linear scramble: each digit changes by a random choice of the digits before it.
template <typename Word>
std::vector<Word> make_scrambled_directions() {
  constexpr int kBits = 8 * sizeof(Word);
  const Word* plain = sobol_directions<Word>(false);
  std::vector<Word> table(kMostDimensions * kBits);
  std::mt19937_64 random(kBits);
  for (size_t first = 0; first < table.size(); first += kBits) {
    for (int digit = 0; digit < kBits; ++digit) {
      const Word own = Word{1} << digit, effect = own | (static_cast<Word>(random()) & (own - 1));
      for (size_t i = first; i < first + kBits; ++i) table[i] ^= plain[i] & own ? effect : 0;
    }
  }
  return table;
}

}  // namespace

template <typename Word>
const Word* sobol_directions(bool is_scrambled) {
  if (is_scrambled) {
    static const auto& scrambled = *new std::vector(make_scrambled_directions<Word>());
    return scrambled.data();
  }
  static const auto& plain = *new std::vector(make_directions<Word>());
  return plain.data();
}

template <typename Word>
const Word* sobol_scrambles() {
  static const Word* const table = [] {
    auto* words = new Word[kMostDimensions];
    std::generate_n(words, kMostDimensions, std::mt19937_64(sizeof(Word)));
    return words;
  }();
  return table;
}

template const unsigned* sobol_directions(bool);
template const unsigned long long* sobol_directions(bool);
template const unsigned* sobol_scrambles();
template const unsigned long long* sobol_scrambles();

}  // namespace anywarp::rng
