#pragma once

// A host model of every float format. Values are long doubles, which have at least 64 bits of precision.

#include <cfenv>
#include <cfloat>
#include <cmath>

#include "instructions/batch.h"

using Real = long double;

// `mode` starts with "rn", "rz", "rm" or "rp"; "rna" breaks ties away from zero.
inline Real round_to_integer(Real x, const string& mode) {
  if (mode == "rna") return roundl(x);
  return mode[1] == 'n' ? nearbyintl(x) : mode[1] == 'z' ? truncl(x) : mode[1] == 'm' ? floorl(x) : ceill(x);
}

struct Format {
  string name;
  int width;
  int fraction_bits;

  u64 sign() const { return 1ULL << (width - 1); }
  u64 smallest_normal() const { return 1ULL << fraction_bits; }
  u64 infinity() const { return sign() - smallest_normal(); }
  int min_exponent() const { return 2 - (1 << (width - fraction_bits - 2)); }
  u64 magnitude(u64 bits) const { return bits & (sign() - 1); }
  bool is_nan(u64 bits) const { return magnitude(bits) > infinity(); }
  u64 flush(u64 bits) const { return magnitude(bits) < smallest_normal() ? bits & sign() : bits; }

  Real decode(u64 bits) const {
    const int field = magnitude(bits) >> fraction_bits;
    const u64 significand = low_bits(bits, fraction_bits) + (field != 0 ? smallest_normal() : 0);
    Real value = ldexpl(significand, std::max(field - 1, 0) + min_exponent() - fraction_bits);
    if (magnitude(bits) >= infinity()) value = is_nan(bits) ? NAN : INFINITY;
    return bits & sign() ? -value : value;
  }

  u64 encode(Real x, const string& mode = "rn") const {
    if (std::isnan(x)) return sign() - 1;
    const u64 sign_bit = std::signbit(x) ? sign() : 0;
    if (std::isinf(x)) return sign_bit | infinity();
    const int exponent = x == 0 ? min_exponent() : std::max(ilogbl(x), min_exponent());
    if (exponent > 1 - min_exponent())
      return sign_bit | (infinity() - 1 + (round_to_integer(x < 0 ? -0.75 : 0.75, mode) != 0));
    const u64 significand = fabsl(round_to_integer(ldexpl(x, fraction_bits - exponent), mode));
    return sign_bit | ((static_cast<u64>(exponent - min_exponent()) << fraction_bits) + significand);
  }

  // PTX does not specify a NaN's payload. The result may be a pair.
  Batch::Check any_nan() const {
    return [f = *this](u64 got, u64 want, const Row&) {
      for (int shift = 0; shift < 64; shift += f.width) {
        const u64 a = low_bits(got >> shift, f.width), b = low_bits(want >> shift, f.width);
        if (a != b && !(f.is_nan(a) && f.is_nan(b))) return false;
      }
      return true;
    };
  }
};

inline const Format f16{"f16", 16, 10}, bf16{"bf16", 16, 7}, f32{"f32", 32, 23}, f64{"f64", 64, 52};
inline const std::vector<string> kRoundings = {"rn", "rz", "rm", "rp"};

inline Real saturate(Real x) { return x > 0 ? fminl(x, 1) : 0; }
inline Real relu(Real x) { return x <= 0 ? 0 : x; }

using Operation = Real (*)(Real, Real, Real);

// A value that any shorter format rounds as it would the exact result: the odd one of the two around it.
inline Real evaluate(Operation operation, Real a, Real b, Real c, const string& mode) {
  const volatile Operation opaque = operation;
  fesetround(FE_DOWNWARD);
  const Real below = opaque(a, b, c);
  fesetround(FE_UPWARD);
  const Real above = opaque(a, b, c);
  fesetround(FE_TONEAREST);
  if (below == above || std::isnan(below)) return mode == "rm" ? below : above;
  return fmodl(ldexpl(below, LDBL_MANT_DIG - 1 - ilogbl(below)), 2) != 0 ? below : above;
}

inline std::vector<u64> edge_values(const Format& f) {
  const u64 one = f.encode(1);
  std::vector<u64> edges;
  for (const u64 bits : {0ULL, 1ULL, 3ULL, f.smallest_normal() - 1, f.smallest_normal(),
                         f.smallest_normal() + 1, f.encode(0.5), one - 1, one, one + 1, f.encode(1.5),
                         f.encode(3), f.infinity() - 1, f.infinity(), f.infinity() + 1, f.sign() - 1}) {
    edges.insert(edges.end(), {bits, bits | f.sign()});
  }
  return edges;
}

// Every pair of edge values, then random rows: of any size, of similar size, and with sums that cancel.
inline std::vector<Row> float_rows(const Format& f) {
  const std::vector<u64> edges = edge_values(f);
  Random random(2);
  const auto edge = [&] { return edges[random.next() % edges.size()]; };
  const auto any = [&] { return low_bits(random.next(), f.width); };
  const auto moderate = [&] { return f.encode(ldexpl(random.between(-1.0, 1.0), random.between(-8, 8))); };
  const auto short_one = [&] { return f.encode(ldexpl(random.between(-40, 40), random.between(-30, 4))); };
  const auto near = [&](Real x) { return low_bits(f.encode(x) + random.between(-1, 1), f.width); };
  std::vector<Row> rows;
  for (const u64 a : edges) {
    for (const u64 b : edges) rows.push_back({a, b, edge(), 0});
  }
  while (rows.size() < 2560) {
    const u64 a = any(), b = moderate();
    rows.push_back({any(), any(), any(), 0});
    rows.push_back({moderate(), moderate(), moderate(), 0});
    rows.push_back({short_one(), short_one(), short_one(), 0});
    rows.push_back({moderate(), short_one(), edge(), 0});
    rows.push_back({a, b, near(-f.decode(a) * f.decode(b)), 0});
    rows.push_back({a, near(-f.decode(a)), any(), 0});
  }
  // The upper elements of a pair come from another row.
  for (size_t i = 0; f.width == 16 && i < rows.size(); ++i) {
    const Row other = rows[(7 * i + 1) % rows.size()];
    rows[i] = {rows[i].a | other.a << 16, rows[i].b | other.b << 16, rows[i].c | other.c << 16, 0};
  }
  return rows;
}

inline bool contains(const string& text, const char* part) { return text.find(part) != string::npos; }

// Applies the model of one element to both halves of a pair.
inline Batch::Model pairwise(Batch::Model element) {
  return MODEL(low_bits(element(x), 16) | element({x.a >> 16, x.b >> 16, x.c >> 16, 0}) << 16);
}
