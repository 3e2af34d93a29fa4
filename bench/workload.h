#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// The description of a benchmark, which CUDA and OpenCL both run.
namespace anywarp::bench {

// How an array's results are compared.
enum class Comparison { None, Bytes, Integers, Floats, Doubles };

struct Array {
  std::string bytes;  // the initial contents
  Comparison comparison;
};

struct ArrayId {
  size_t index;
};

using Argument = std::variant<ArrayId, int, float, double>;

struct Shape {
  int x = 1;
  int y = 1;
  int z = 1;
};

struct Launch {
  std::string kernel;
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  std::vector<Argument> arguments;
};

// The launches are timed together, again and again on the same arrays, so a repeat must do the same work.
struct Workload {
  std::vector<Array> arrays;
  std::vector<Launch> launches;
  // Floats may differ by this share of their own size plus the array's mean size.
  double tolerance = 1e-5;
  // The share of the values that may differ, where one rounding decides a branch.
  double outliers = 0;

  template <typename T>
  ArrayId input(const std::vector<T>& values) {
    return add(values, Comparison::None);
  }

  template <typename T>
  ArrayId output(const std::vector<T>& initial) {
    if constexpr (std::is_same_v<T, float>) return add(initial, Comparison::Floats);
    if constexpr (std::is_same_v<T, double>) return add(initial, Comparison::Doubles);
    return add(initial, sizeof(T) == 1 ? Comparison::Bytes : Comparison::Integers);
  }

  template <typename T>
  ArrayId output(size_t count) {
    return output(std::vector<T>(count));
  }

  // Launches enough blocks to cover `threads`.
  void launch(std::string kernel, Shape threads, Shape block, std::vector<Argument> arguments) {
    const auto cover = [](int total, int step) { return static_cast<unsigned>((total + step - 1) / step); };
    launches.push_back({std::move(kernel),
                        {cover(threads.x, block.x), cover(threads.y, block.y), cover(threads.z, block.z)},
                        {cover(block.x, 1), cover(block.y, 1), cover(block.z, 1)},
                        std::move(arguments)});
  }

 private:
  template <typename T>
  ArrayId add(const std::vector<T>& values, Comparison comparison) {
    arrays.push_back({{reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}, comparison});
    return {arrays.size() - 1};
  }
};

struct Case {
  std::string_view name;
  std::string_view source;  // kernels/SOURCE.cu and kernels/SOURCE.cl
  void (*describe)(Workload&);

  Workload workload() const {
    Workload result;
    describe(result);
    return result;
  }
};

std::span<const Case> all_cases();
// Those that show how near a kernel comes to the machine's bandwidth and arithmetic. Host code is their twin.
std::span<const Case> limit_cases();
// One warp with almost nothing to do, which times a launch and the wait for it.
extern const Case kLaunchCase;

}  // namespace anywarp::bench
