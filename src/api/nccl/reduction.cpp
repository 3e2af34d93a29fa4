#include "api/nccl/reduction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "api/library/exports.h"

namespace anywarp::nccl {
namespace {

template <typename T>
struct Plain {
  using Stored = T;
  static T widen(T value) { return value; }
  static T narrow(T value) { return value; }
};

struct Bfloat16 {
  using Stored = uint16_t;
  static float widen(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }
  static uint16_t narrow(float value) {
    const auto bits = std::bit_cast<uint32_t>(value);
    return std::isnan(value) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
};

// A float with a narrower exponent than float's. `kLargest` is the bits of its largest finite number, and
// `kLimit` of what larger numbers become. Without branches, so that loops over it are vectorised.
template <typename Bits, int kFractionBits, Bits kLargest, Bits kLimit, bool kHasInfinity>
struct SmallFloat {
  using Stored = Bits;
  static constexpr int kSignBit = 8 * sizeof(Bits) - 1;
  static constexpr uint32_t kMagnitude = (1U << kSignBit) - 1;
  static constexpr uint32_t kBias = (1U << (kSignBit - kFractionBits - 1)) - 1;
  static constexpr int kShift = 23 - kFractionBits;
  static constexpr uint32_t kLeastNormal = (128 - kBias) << 23;
  static constexpr uint32_t kRebias = (127 - kBias) << 23;
  // Its last place is worth the least subnormal number.
  static constexpr uint32_t kSubnormalBase = kLeastNormal + (kShift << 23);

  static float widen(Bits bits) {
    const uint32_t size = bits & kMagnitude;
    const float subnormal =
        std::bit_cast<float>(kSubnormalBase + size) - std::bit_cast<float>(kSubnormalBase);
    const float finite =
        size >> kFractionBits == 0 ? subnormal : std::bit_cast<float>((size << kShift) + kRebias);
    const float value = size <= kLargest ? finite : kHasInfinity && size == kLargest + 1U ? INFINITY : NAN;
    return bits >> kSignBit != 0 ? -value : value;
  }

  static Bits narrow(float value) {
    const auto size = std::bit_cast<uint32_t>(std::fabs(value));
    const uint32_t subnormal =
        std::bit_cast<uint32_t>(std::fabs(value) + std::bit_cast<float>(kSubnormalBase)) - kSubnormalBase;
    const uint32_t normal = (size - kRebias + (1U << (kShift - 1)) - 1 + (size >> kShift & 1)) >> kShift;
    const uint32_t rounded = std::min<uint32_t>(size < kLeastNormal ? subnormal : normal, kLimit);
    return std::isnan(value) ? kMagnitude : rounded | std::bit_cast<uint32_t>(value) >> 31 << kSignBit;
  }
};

template <ncclRedOp_t kOperator, typename T>
T apply(T a, T b) {
  if constexpr (kOperator == ncclMax || kOperator == ncclMin) {
    if constexpr (std::is_integral_v<T>)
      return kOperator == ncclMax ? std::max(a, b) : std::min(a, b);
    else
      return kOperator == ncclMax ? std::fmax(a, b) : std::fmin(a, b);
  } else {
    using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                                 std::type_identity<T>>::type;
    const auto x = static_cast<Wrapping>(a), y = static_cast<Wrapping>(b);
    return static_cast<T>(kOperator == ncclSum ? x + y : x * y);
  }
}

template <typename Format>
struct Loops {
  using T = typename Format::Stored;

  static void fill(void* out, size_t count, const auto& value_at) {
#pragma clang loop vectorize(assume_safety)
    for (size_t i = 0; i < count; ++i) static_cast<T*>(out)[i] = Format::narrow(value_at(i));
  }
  static auto at(const void* values, size_t i) { return Format::widen(static_cast<const T*>(values)[i]); }

  template <ncclRedOp_t kOperator>
  static void combine(void* out, const void* a, const void* b, size_t count) {
    fill(out, count, [=](size_t i) { return apply<kOperator>(at(a, i), at(b, i)); });
  }
  static void scale(void* out, const void* in, const void* factor, size_t count) {
    fill(out, count, [in, by = at(factor, 0)](size_t i) { return apply<ncclProd>(at(in, i), by); });
  }
  static void divide(void* out, const void* in, int divisor, size_t count) {
    fill(out, count, [=](size_t i) { return at(in, i) / divisor; });
  }

  static constexpr Arithmetic kArithmetic = {
      sizeof(T),
      std::is_integral_v<decltype(Format::widen({}))>,
      {combine<ncclSum>, combine<ncclProd>, combine<ncclMax>, combine<ncclMin>},
      scale,
      divide};
};

template <typename... Formats>
constexpr std::array kArithmetics = {Loops<Formats>::kArithmetic...};

}  // namespace

const Arithmetic& arithmetic_of(ncclDataType_t type) {
  library::check_choice(type, 0, ncclNumTypes - 1, "data type");
  return kArithmetics<Plain<int8_t>, Plain<uint8_t>, Plain<int32_t>, Plain<uint32_t>, Plain<int64_t>,
                      Plain<uint64_t>, SmallFloat<uint16_t, 10, 0x7bff, 0x7c00, true>, Plain<float>,
                      Plain<double>, Bfloat16, SmallFloat<uint8_t, 3, 0x7e, 0x7e, false>,
                      SmallFloat<uint8_t, 2, 0x7b, 0x7b, true>>[type];
}

}  // namespace anywarp::nccl
