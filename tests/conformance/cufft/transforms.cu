// flags: -lcufft
// cuFFT, against the sums that define the transform.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cufftXt.h>

#include <cmath>
#include <complex>

#include "library.h"

using Signal = std::vector<std::complex<double>>;
enum Kind { Forward, Inverse, FromReal, ToReal };

// Of a batch, whose first size is its count.
Signal transformed(Signal signal, const std::vector<long long>& sizes, int sign) {
  size_t step = 1;
  for (size_t axis = sizes.size() - 1; axis > 0; step *= sizes[axis--]) {
    const size_t n = sizes[axis];
    Signal roots(n), next(signal.size());
    for (size_t k = 0; k < n; ++k) roots[k] = std::polar(1.0, sign * 2 * M_PI * k / n);
    for (size_t at = 0; at < signal.size(); ++at) {
      const size_t k = at / step % n;
      for (size_t j = 0; j < n; ++j) next[at] += signal[at + (j - k) * step] * roots[j * k % n];
    }
    signal = next;
  }
  return signal;
}

// One side of a transform, as cuFFT's advanced layout has it.
struct Side {
  std::vector<long long> extents = {};  // empty for the basic layout
  long long stride = 1, distance = 0;
};

template <typename R>
struct Problem {
  Problem(Kind kind, std::vector<long long> sizes, bool is_in_place = false, Side from = {}, Side to = {})
      : kind(kind),
        sizes(std::move(sizes)),
        is_in_place(is_in_place),
        from(std::move(from)),
        to(std::move(to)) {}

  // Calls visit(index in the whole signal, index of its first real number in memory) for what is stored.
  template <typename Visit>
  void for_each_stored(const Side& side, bool is_real, Visit visit) const {
    const long long half = sizes.back() / 2 + 1, length = kind >= FromReal && !is_real ? half : sizes.back();
    std::vector<long long> extents = side.extents;
    if (extents.empty()) {
      extents.assign(sizes.begin() + 1, sizes.end());
      extents.back() = is_real && is_in_place ? 2 * half : length;
    }
    for (long long at = 0; at < count(); ++at) {
      long long rest = at, place = 0, step = side.stride;
      for (size_t axis = sizes.size() - 1; axis > 0; rest /= sizes[axis--]) {
        place += rest % sizes[axis] * step;
        step *= extents[axis - 1];
      }
      if (at % sizes.back() < length)
        visit(at, (place + rest * (side.extents.empty() ? step : side.distance)) * (is_real ? 1 : 2));
    }
  }

  long long count() const {
    long long product = 1;
    for (const long long size : sizes) product *= size;
    return product;
  }

  // Out of place, the gaps in the output must be left alone.
  template <typename Execute>
  void check(Execute execute) const {
    Random random(count());
    Signal signal(count());
    for (auto& value : signal)
      value = {random.between(-4, 4) / 4.0, kind >= FromReal ? 0 : random.between(-4, 4) / 4.0};
    Signal input = signal, wanted = transformed(signal, sizes, kind == Inverse ? 1 : -1);
    if (kind == ToReal) {
      input = wanted;
      for (size_t i = 0; i < signal.size(); ++i)
        wanted[i] = signal[i] * (static_cast<double>(count()) / sizes[0]);
    }
    constexpr double kGap = 1024;
    std::vector<R> stored;
    std::vector<double> expected;
    const auto place_all = [&](auto& memory, const Side& side, bool is_real, const Signal& values) {
      for_each_stored(side, is_real, [&](size_t at, size_t place) {
        memory.resize(std::max(memory.size(), place + 4), kGap);
        memory[place] = values[at].real();
        if (!is_real) memory[place + 1] = values[at].imag();
      });
    };
    place_all(stored, from, kind == FromReal, input);
    place_all(expected, to, kind == ToReal, wanted);
    stored.resize(std::max(stored.size(), expected.size()), kGap);
    const Buffer<R> first(stored), second(expected.size(), R(kGap));
    const Buffer<R>& output = is_in_place ? first : second;
    execute(first, output);

    const std::vector<R> got = output.read();
    double largest = 1;
    for (const auto value : wanted) largest = std::max(largest, std::abs(value));
    const double tolerance = largest * (sizeof(R) == 8 ? 1e-13 : sizeof(R) == 4 ? 3e-6 : 2e-2);
    for (size_t i = 0; i < expected.size(); ++i) {
      if ((is_in_place && expected[i] == kGap) ||
          std::abs(static_cast<double>(got[i]) - expected[i]) <= tolerance)
        continue;
      return report("kind %d of %zu bytes, %zu sizes to %lld%s: number %zu is %g, expected %g", kind,
                    sizeof(R), sizes.size(), sizes.back(), is_in_place ? ", in place" : "", i,
                    static_cast<double>(got[i]), expected[i]);
    }
  }

  cufftType type() const {
    const int single = kind == FromReal ? CUFFT_R2C : kind == ToReal ? CUFFT_C2R : CUFFT_C2C;
    return static_cast<cufftType>(single + (sizeof(R) == 8 ? CUFFT_Z2Z - CUFFT_C2C : 0));
  }
  int direction() const { return kind == Inverse || kind == ToReal ? CUFFT_INVERSE : CUFFT_FORWARD; }

  void execute(cufftHandle plan, void* in, void* out) const {
    CHECK_CUDA(cufftSetStream(plan, own_stream()));
    using C = cufftComplex*;
    using Z = cufftDoubleComplex*;
    switch (type()) {
      case CUFFT_C2C: return CHECK_CUDA(cufftExecC2C(plan, C(in), C(out), direction()));
      case CUFFT_R2C: return CHECK_CUDA(cufftExecR2C(plan, static_cast<float*>(in), C(out)));
      case CUFFT_C2R: return CHECK_CUDA(cufftExecC2R(plan, C(in), static_cast<float*>(out)));
      case CUFFT_Z2Z: return CHECK_CUDA(cufftExecZ2Z(plan, Z(in), Z(out), direction()));
      case CUFFT_D2Z: return CHECK_CUDA(cufftExecD2Z(plan, static_cast<double*>(in), Z(out)));
      case CUFFT_Z2D: return CHECK_CUDA(cufftExecZ2D(plan, Z(in), static_cast<double*>(out)));
    }
  }
  void check_plan(cufftHandle plan) const {
    check([&](const Buffer<R>& in, const Buffer<R>& out) { execute(plan, in, out); });
  }

  void check_as_many() {
    const Owned<cufftHandle> plan(cufftCreate, cufftDestroy);
    const auto extents = [](Side& side) { return side.extents.empty() ? nullptr : side.extents.data(); };
    size_t bytes = 0;
    CHECK_CUDA(cufftMakePlanMany64(plan, sizes.size() - 1, &sizes[1], extents(from), from.stride,
                                   from.distance, extents(to), to.stride, to.distance, type(), sizes[0],
                                   &bytes));
    check_plan(plan);
  }

  Kind kind;
  std::vector<long long> sizes;
  bool is_in_place;
  Side from, to;
};

void check_every_kind(const std::vector<long long>& sizes) {
  for (const Kind kind : {Forward, Inverse, FromReal, ToReal}) {
    Problem<float>(kind, sizes, sizes.back() % 2 == 0).check_as_many();
    Problem<double>(kind, sizes, sizes.back() % 2 != 0).check_as_many();
  }
}

TEST_CASE(lengths_with_every_factor) {
  for (const long long length : {1, 2, 3, 4, 7, 8, 11, 26, 30, 49, 97, 256, 420})
    check_every_kind({3, length});
  check_every_kind({301, 32});
}

// Two impulses have a spectrum that needs no sum.
TEST_CASE(long_lines) {
  for (const int length : {1 << 14, 17 * 1001, 16411}) {
    for (const int sign : {CUFFT_FORWARD, CUFFT_INVERSE}) {
      const Owned<cufftHandle> plan(cufftPlan1d, cufftDestroy, length, CUFFT_C2C, 2);
      const int places[] = {1234, length + 9871};
      std::vector<float> signal(4 * length);
      for (const int place : places) signal[2 * place] = 1;
      const Buffer<float> data(signal);
      auto* values = reinterpret_cast<cufftComplex*>(data.data());
      CHECK_CUDA(cufftExecC2C(plan, values, values, sign));
      const auto wanted = [&](size_t i) {
        const double angle = sign * 2 * M_PI * (places[i / 2 / length] * (i / 2) % length) / length;
        return i % 2 == 0 ? std::cos(angle) : std::sin(angle);
      };
      expect_near("the spectrum", data.read(), wanted, 5e-6);
    }
  }
}

TEST_CASE(planes_and_volumes) {
  check_every_kind({1, 6, 9});
  check_every_kind({3, 13, 4});
  check_every_kind({2, 5, 1});
  check_every_kind({1, 3, 11, 6});
  check_every_kind({2, 4, 1, 5});
  check_every_kind({1, 96, 90});
}

TEST_CASE(advanced_layouts) {
  for (const Kind kind : {Forward, FromReal, ToReal}) {
    Problem<float>(kind, {3, 5, 6}, false, {{5, 9}, 2, 100}, {{7, 8}, 3, 171}).check_as_many();
    Problem<double>(kind, {2, 2, 3, 5}, false, {{2, 4, 6}, 1, 50}, {{2, 3, 5}, 2, 61}).check_as_many();
    // The batch is interleaved, so in place each line meets the others.
    for (const bool is_in_place : {false, true})
      Problem<float>(kind, {900, 10}, is_in_place, {{10}, 900, 1},
                     {{10}, kind == Forward ? 1 : 900, kind == Forward ? 10 : 1})
          .check_as_many();
  }
}

// The four functions of a form agree with each other.
template <typename Plan, typename Make, typename Size, typename Estimate, typename... Arguments>
void check_form(const Problem<float>& problem, Plan create, Make make, Size get_size, Estimate estimate,
                Arguments... arguments) {
  problem.check_plan(Owned<cufftHandle>(create, cufftDestroy, arguments...));

  const Owned<cufftHandle> plan(cufftCreate, cufftDestroy);
  size_t estimated = 0, refined = 0, needed = 0, kept = 0;
  CHECK_CUDA(estimate(arguments..., &estimated));
  CHECK_CUDA(get_size(plan, arguments..., &refined));
  CHECK_CUDA(cufftSetAutoAllocation(plan, 0));
  CHECK_CUDA(make(plan, arguments..., &needed));
  CHECK_CUDA(cufftGetSize(plan, &kept));
  EXPECT(kept == needed && refined >= needed && estimated >= needed);
  const Buffer<char> work(needed + 8);
  CHECK_CUDA(cufftSetWorkArea(plan, work));
  problem.check([&](const Buffer<float>& in, const Buffer<float>& out) {
    run_as_graph(out, [&] { problem.execute(plan, in, out); });
  });
  EXPECT_EQ(work.read()[needed], unwritten<char>());
}

#define FORM(name) cufftPlan##name, cufftMakePlan##name, cufftGetSize##name, cufftEstimate##name

TEST_CASE(every_form_of_plan) {
  int sizes[] = {3, 22};
  check_form({FromReal, {2, 15}}, FORM(1d), 15, CUFFT_R2C, 2);
  check_form({ToReal, {1, 6, 7}}, FORM(2d), 6, 7, CUFFT_C2R);
  check_form({Inverse, {1, 2, 3, 4}}, FORM(3d), 2, 3, 4, CUFFT_C2C);
  // Without extents, the strides are ignored.
  check_form({Forward, {5, 3, 22}}, FORM(Many), 2, sizes, nullptr, 9, 9, nullptr, 9, 9, CUFFT_C2C, 5);
}

template <typename R>
void check_typed(cudaDataType real, cudaDataType complex) {
  for (const Kind kind : {Inverse, FromReal, ToReal}) {
    Problem<R> problem(kind, {3, 4, 16});
    const cudaDataType from = kind == FromReal ? real : complex, to = kind == ToReal ? real : complex;
    const Owned<cufftHandle> plan(cufftCreate, cufftDestroy);
    size_t refined = 0, needed = 0;
    CHECK_CUDA(cufftXtGetSizeMany(plan, 2, &problem.sizes[1], nullptr, 1, 1, from, nullptr, 1, 1, to, 3,
                                  &refined, complex));
    CHECK_CUDA(cufftXtMakePlanMany(plan, 2, &problem.sizes[1], nullptr, 1, 1, from, nullptr, 1, 1, to, 3,
                                   &needed, complex));
    EXPECT(refined >= needed);
    problem.check([&](const Buffer<R>& in, const Buffer<R>& out) {
      CHECK_CUDA(cufftXtExec(plan, in, out, problem.direction()));
    });
  }
}

TEST_CASE(plans_with_types) {
  check_typed<__half>(CUDA_R_16F, CUDA_C_16F);
  check_typed<__nv_bfloat16>(CUDA_R_16BF, CUDA_C_16BF);
  check_typed<float>(CUDA_R_32F, CUDA_C_32F);
  check_typed<double>(CUDA_R_64F, CUDA_C_64F);
}

TEST_CASE(sizes_and_versions) {
  const Owned<cufftHandle> plan(cufftCreate, cufftDestroy);
  long long length = 64;
  size_t refined = 0, needed = 0, least = 0;
  CHECK_CUDA(cufftGetSizeMany64(plan, 1, &length, nullptr, 1, 1, nullptr, 1, 1, CUFFT_C2C, 2, &refined));
  CHECK_CUDA(cufftMakePlan1d(plan, 64, CUFFT_C2C, 2, &needed));
  CHECK_CUDA(cufftXtSetWorkAreaPolicy(plan, CUFFT_WORKAREA_MINIMAL, &least));
  EXPECT(refined >= needed && least <= needed);
  int version = 0, major = 0;
  CHECK_CUDA(cufftGetVersion(&version));
  CHECK_CUDA(cufftGetProperty(MAJOR_VERSION, &major));
  EXPECT(major == CUFFT_VER_MAJOR && version / 1000 == major);
}
