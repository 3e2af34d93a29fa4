// Source that clang would reject or misread without help from anywarp's headers and flags.

#include <algorithm>
#include <array>
#include <complex>
#include <memory>
#include <string>

#include "device_launch_parameters.h"
#include "harness.h"
#include "math_constants.h"

using namespace std;

static_assert(is_same_v<decltype(exp(1.0f)), float> && is_same_v<decltype(sqrt(4)), double>);
static_assert(is_same_v<decltype(rsqrt(1.0f)), float> && is_same_v<decltype(rsqrt(4.0)), double>);
static_assert(is_same_v<decltype(min(1, 2u)), unsigned> && is_same_v<decltype(max(1.0f, 2.0)), double>);
static_assert(is_same_v<decltype(max<long>(1, 2)), const long&>);

__forceinline__ __host__ __device__ float on_both_sides(float x) {
  return rsqrtf(x) + normcdff(0) + erfinvf(erff(x / 8)) + sinpif(x / 8) + max(x, 1.0f) + abs(-x);
}

__noinline__ __device__ int sum_of(uint3 index) { return index.x + index.y + index.z; }

template <typename Function>
__global__ void __launch_bounds__(64) store(float* out, Function function) {
  out[threadIdx.x] = function(threadIdx.x + 1.0f);
}

template <typename Function, typename Model>
void check_on_device(Function function, Model model) {
  // Host code may reuse the built-in variables' names.
  const dim3 blockDim(8);
  Buffer<float> out(blockDim.x);
  store<<<1, blockDim>>>(out.data(), function);
  expect_near("out", out.read(), [&](size_t i) { return model(i + 1.0); }, 1e-5);
}

TEST_CASE(cuda_math_works_on_both_sides) {
  const auto model = [](double x) { return 1 / sqrt(x) + 0.5 + x / 8 + sin(CUDART_PI * x / 8) + 2 * x; };
  check_on_device([] __device__(float x) { return on_both_sides(x); }, model);
  EXPECT(fabs(on_both_sides(3) - model(3)) < 1e-5);
}

TEST_CASE(standard_math_takes_mixed_arguments) {
  check_on_device(
      [] __device__(float x) {
        const long whole = x;
        return std::pow(x, 3) + pow(2, whole) + std::log(whole) + std::abs(-whole) + std::fmod(x, 3) +
               std::isnan(x);
      },
      [](double x) { return x * x * x + exp2(x) + log(x) + x + fmod(x, 3); });
}

TEST_CASE(constexpr_library_code_runs_on_the_device) {
  check_on_device(
      [] __device__(float x) {
        const array<float, 2> parts = {x, numeric_limits<float>::epsilon()};
        const complex<float> z(parts[0], 1);
        return (z * z / complex<float>(0, 1)).real() + std::max(parts[0], parts[1]);
      },
      [](double x) { return 3 * x; });
}

TEST_CASE(builtin_variables_copy_and_convert) {
  check_on_device(
      [] __device__(float) {
        const auto index = threadIdx;
        const dim3 size = blockDim;
        register int narrowed{index.x};
        return sum_of(threadIdx) + narrowed + size.x * warpSize;
      },
      [](double x) { return 2 * (x - 1) + 8 * 32; });
}

TEST_CASE(host_library_functions_still_have_one_address) {
  const unique_ptr<char, decltype(&free)> text(strdup("text"), free);
  const auto root = sqrtf;
  EXPECT_EQ(root(string(text.get()).size()), 2);
}

__device__ float table[4];
__global__ void gather(float* out, float scale) {
  out[threadIdx.x] = scale * (__ldg(table + 1) + __ldcg(table + threadIdx.x));
}

TEST_CASE(overloads_take_symbols_and_kernels) {
  const float values[] = {1, 2, 3, 4};
  CHECK_CUDA(cudaMemcpyToSymbol(table, values, sizeof values));
  int grid = 0, block = 0;
  CHECK_CUDA(cudaOccupancyMaxPotentialBlockSize(&grid, &block, gather, 0, 96));
  EXPECT(grid > 0 && block > 0 && block <= 96);
  Buffer<float> out(4);
  const cudaLaunchConfig_t config = {1, 4};
  CHECK_CUDA(cudaLaunchKernelEx(&config, gather, out.data(), 10));
  expect_equal("out", out.read(), {30, 40, 50, 60});
}

__device__ unsigned from_first_lane(unsigned value) { return __shfl_sync(~0u, value, 0); }

__global__ void claim_slots(unsigned* count, unsigned* out) {
  unsigned first;
  if (threadIdx.x == 0) first = atomicAdd(count, 32);
  out[threadIdx.x] = from_first_lane(first) + threadIdx.x;
}

TEST_CASE(lanes_may_pass_values_that_they_never_set) {
  Buffer<unsigned> count(1, 5), out(32);
  claim_slots<<<1, 32>>>(count, out);
  expect_each("out", out.read(), [](size_t i) { return 5 + i; });
  EXPECT_EQ(count.read()[0], 37);
}

__global__ void overwrite_as_integer(float* values, int index) {
  values[0] = 1;
  reinterpret_cast<int*>(values)[index] = 0x40000000;
  values[1] = values[0];
}

TEST_CASE(memory_may_be_accessed_as_another_type) {
  Buffer<float> values(2);
  overwrite_as_integer<<<1, 1>>>(values, 0);
  expect_equal("values", values.read(), {2, 2});
}

TEST_CASE(conversions_to_integers_saturate) {
  check_on_device(
      [] __device__(float x) {
        float large = INFINITY;
        return static_cast<int>(large) == INT_MAX && static_cast<unsigned>(-x) == 0;
      },
      [](double) { return 1; });
}

struct Shape {
  __noinline__ __device__ Shape() {}
  __device__ virtual float area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(float side) : side(side) {}
  __device__ float area() const override { return side * side; }
  float side;
};

__noinline__ __device__ float area_of(const Shape& shape) { return shape.area(); }

TEST_CASE(abstract_classes_work_on_the_device) {
  check_on_device([] __device__(float x) { return area_of(Square(x)); }, [](double x) { return x * x; });
}

static const cudaError_t status_before_main = [] {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, gather);
}();

TEST_CASE(static_constructors_can_use_kernels) { EXPECT_EQ(status_before_main, cudaSuccess); }
