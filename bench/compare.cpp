#include "compare.h"

#include <fmt/core.h>

#include <cmath>

namespace anywarp::bench {
namespace {

template <typename T>
std::span<const T> view_as(const std::string& bytes) {
  return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

template <typename T>
std::string compare(const Workload& workload, const std::string& got_bytes, const std::string& want_bytes) {
  const std::span<const T> got = view_as<T>(got_bytes), want = view_as<T>(want_bytes);
  const double tolerance = std::is_floating_point_v<T> ? workload.tolerance : 0;
  // A sum that cancels keeps the rounding errors of its terms, so small values get the array's typical error.
  double mean = 0;
  for (const T value : want) mean += std::abs(static_cast<double>(value)) / want.size();

  size_t wrong = 0, first = 0;
  for (size_t i = 0; i < want.size(); ++i) {
    const double expected = want[i];
    const bool close = std::abs(got[i] - expected) <= tolerance * (std::abs(expected) + mean);
    if (!close && wrong++ == 0) first = i;
  }
  if (wrong <= workload.outliers * want.size()) return "";
  return fmt::format("{} of {} values differ, first [{}]: {} against {}", wrong, want.size(), first,
                     got[first], want[first]);
}

}  // namespace

std::string describe_difference(const Workload& workload, ArrayId array, const std::string& got,
                                const std::string& reference) {
  if (got == workload.arrays[array.index].bytes) return "the kernel left an output unwritten";
  switch (workload.arrays[array.index].comparison) {
    case Comparison::Bytes: return compare<uint8_t>(workload, got, reference);
    case Comparison::Integers: return compare<int32_t>(workload, got, reference);
    case Comparison::Floats: return compare<float>(workload, got, reference);
    case Comparison::Doubles: return compare<double>(workload, got, reference);
    case Comparison::None: break;
  }
  return "";
}

}  // namespace anywarp::bench
