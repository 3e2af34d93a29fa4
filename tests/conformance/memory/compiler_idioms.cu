// flags: -lcuda
// Forms that nvcc emits and a device may treat specially, with near misses that it must not mistake for them.

#include <cfenv>
#include <cmath>

#include "instructions/ptx_module.h"

constexpr int kThreads = 64;

// The kernel gets %in, %data, %n and %t, and leaves its result for the thread in %sum.
static std::string kernel_text(const std::string& body) {
  return Target().header() + R"(
.visible .entry test(.param .u64 in, .param .u64 data, .param .u64 out, .param .u32 n) {
  .reg .b64 %in, %data, %out, %from, %to, %offset;
  .reg .b32 %n, %t, %i, %span, %left, %sum, %x, %y;
  .reg .b16 %low, %high;
  .reg .pred %p;
  ld.param.u64 %in, [in];
  ld.param.u64 %data, [data];
  ld.param.u64 %out, [out];
  ld.param.u32 %n, [n];
  mov.u32 %t, %tid.x;
  mov.u32 %sum, 1;
)" + body +
         R"(
done:
  mad.wide.u32 %out, %t, 4, %out;
  st.global.u32 [%out], %sum;
  ret;
})";
}

// A loop over `for (i = t; i < n; i += 64)`, as a remainder and a main loop of four. The defaults are a true
// unrolling.
struct Unrolled {
  const char* name;
  int last_factor = 3;     // in the main loop's last copy
  int last_offset = 3;     // of that copy's load, in steps
  int last_store = 3;      // and of its store
  int advance = 4;         // of the main loop's addresses
  int remainder_bias = 1;  // with another, the remainder is not what is left over
  int least_span = 192;    // for the main loop to run
  int bound_slack = 0;

  std::string text() const {
    const auto copy = [](int factor, int load, int store) {
      return std::string(
          Text("ld.global.u32 %%x, [%%from+%d]; mad.lo.u32 %%sum, %%sum, %d, %%x; st.global.u32 [%%to+%d], "
               "%%sum;\n",
               256 * load, factor, 256 * store));
    };
    const std::string addresses =
        "mul.wide.s32 %offset, %i, 4; add.u64 %from, %in, %offset; add.u64 %to, %data, %offset;\n";
    const auto step = [](int indices, int rows) {
      return std::string(Text("add.u32 %%i, %%i, %d; add.u64 %%from, %%from, %d; add.u64 %%to, %%to, %d;\n",
                              64 * indices, 256 * rows, 256 * rows));
    };
    return kernel_text(
        "mov.u32 %i, %t; add.u32 %y, %n, " + std::to_string(bound_slack) +
        "; setp.ge.s32 %p, %i, %n; @%p bra done;\n" +
        "not.b32 %span, %t; add.u32 %span, %span, %n; shr.u32 %left, %span, 6; add.u32 %left, %left, " +
        std::to_string(remainder_bias) +
        "; and.b32 %left, %left, 3; setp.eq.u32 %p, %left, 0; @%p bra joined;\n" + addresses +
        "remainder:\n" + copy(3, 0, 0) + step(1, 1) +
        "sub.u32 %left, %left, 1; setp.ne.u32 %p, %left, 0; @%p bra remainder;\n" +
        "joined: setp.lt.u32 %p, %span, " + std::to_string(least_span) + "; @%p bra done;\n" + addresses +
        "by_four:\n" + copy(3, 0, 0) + copy(3, 1, 1) + copy(3, 2, 2) +
        copy(last_factor, last_offset, last_store) + step(4, advance) +
        "setp.lt.s32 %p, %i, %y; @%p bra by_four;");
  }

  unsigned run(int t, int n, const std::vector<unsigned>& in, std::vector<unsigned>& data) const {
    unsigned sum = 1;
    if (t >= n) return sum;
    int i = t;
    const int span = n - 1 - t;
    for (int left = (span / 64 + remainder_bias) % 4; left > 0; --left, i += 64)
      data[i] = sum = sum * 3 + in[i];
    if (span < least_span) return sum;
    int place = i;
    do {
      for (int copy = 0; copy < 3; ++copy) data[place + 64 * copy] = sum = sum * 3 + in[place + 64 * copy];
      data[place + 64 * last_store] = sum = sum * last_factor + in[place + 64 * last_offset];
      place += 64 * advance;
      i += 256;
    } while (i < n + bound_slack);
    return sum;
  }
};

TEST_CASE(unrolled_loops_run_as_written) {
  std::vector<Unrolled> loops = {{"a true unrolling"}, {"another factor"}, {"another load"},
                                 {"another store"},    {"another step"},   {"another remainder"},
                                 {"another guard"},    {"another bound"}};
  loops[1].last_factor = 5;
  loops[2].last_offset = 2;
  loops[3].last_store = 1;
  loops[4].advance = 5;
  loops[5].remainder_bias = 3;
  loops[6].least_span = 70;
  loops[7].bound_slack = 100;
  const std::vector<unsigned> values = Random(1).values<unsigned>(4096, 0, 1u << 30);
  const Buffer<unsigned> in(values);
  for (const Unrolled& loop : loops) {
    const PtxModule module(loop.text());
    for (const int n : {0, 20, 64, 100, 140, 210, 256, 270, 330, 512, 530, 1000}) {
      std::vector<unsigned> expected(values.size(), 0), sums;
      const Buffer<unsigned> data(expected), out(kThreads);
      module.launch(1, kThreads, static_cast<unsigned*>(in), static_cast<unsigned*>(data),
                    static_cast<unsigned*>(out), n);
      for (int t = 0; t < kThreads; ++t) sums.push_back(loop.run(t, n, values, expected));
      expect_each(Text("%s, sums to %d", loop.name, n), out.read(), [&](size_t t) { return sums[t]; });
      expect_each(Text("%s, stores to %d", loop.name, n), data.read(), [&](size_t i) { return expected[i]; });
    }
  }
}

template <typename Expected>
static void check(const char* name, const std::string& body, const std::vector<unsigned>& values, int n,
                  Expected expected) {
  const Buffer<unsigned> in(values), out(kThreads);
  PtxModule(kernel_text(body))
      .launch(1, kThreads, static_cast<unsigned*>(in), static_cast<unsigned*>(in),
              static_cast<unsigned*>(out), n);
  expect_each(name, out.read(), expected);
}

TEST_CASE(lanes_leave_a_loop_in_many_phases) {
  const std::vector<unsigned> values = Random(2).values<unsigned>(1024, 0, 1u << 30);
  const std::string body = R"(
    mov.u32 %i, %t; mad.wide.u32 %from, %t, 4, %in; ld.global.u32 %left, [%from]; rem.u32 %left, %left, %n;
  again:
    add.u32 %i, %i, 64; mad.wide.s32 %from, %i, 4, %in; ld.global.u32 %x, [%from]; mad.lo.u32 %sum, %sum, 3, %x;
    setp.ne.u32 %p, %left, 0; sub.u32 %left, %left, 1; @%p bra again;
    mad.wide.s32 %from, %i, 4, %in; ld.global.u32 %x, [%from+256]; add.u32 %sum, %sum, %x;)";
  for (const int phases : {1, 2, 5}) {
    check(Text("%d phases", phases), body, values, phases, [&](size_t t) {
      unsigned sum = 1, i = t;
      for (unsigned round = 0; round <= values[t] % phases; ++round) sum = sum * 3 + values[i += 64];
      return sum + values[i + 64];
    });
  }
}

// With n = 0 the second place lies far outside the buffer, and no thread may touch it.
TEST_CASE(an_index_with_two_values) {
  const std::vector<unsigned> values = Random(3).values<unsigned>(kThreads, 0, 1u << 30);
  for (const unsigned bit : {16u, 1u << 28}) {
    const std::string body =
        "mad.wide.u32 %from, %t, 4, %in; ld.global.u32 %x, [%from]; and.b32 %x, %x, %n; and.b32 %x, %x, " +
        std::to_string(bit) +
        "; mad.wide.u32 %from, %x, 4, %in; ld.global.u32 %x, [%from]; ld.global.u32 %y, [%from+4];"
        "mad.lo.u32 %sum, %x, 3, %y;";
    const int n = bit == 16 ? 16 : 0;
    check(Text("bit %u", bit), body, values, n,
          [&](size_t t) { return values[values[t] & n] * 3 + values[(values[t] & n) + 1]; });
  }
}

TEST_CASE(a_pair_of_halves_passes_round_a_loop_in_parts) {
  const std::vector<unsigned> values = Random(4).values<unsigned>(kThreads, 0, 1u << 30);
  const std::string body = R"(
    mad.wide.u32 %from, %t, 4, %in; ld.global.u32 %x, [%from]; mov.b16 %low, 7; mov.b16 %high, 9; and.b32 %left, %x, 3;
    setp.eq.u32 %p, %left, 0; @%p bra after;
  again:
    mov.b32 %y, {%low, %high}; mad.lo.u32 %y, %y, 77777, %x; mov.b32 {%low, %high}, %y;
    sub.u32 %left, %left, 1; setp.ne.u32 %p, %left, 0; @%p bra again;
  after:
    mov.b32 %sum, {%high, %low};)";
  check("swapped pair", body, values, 0, [&](size_t t) {
    unsigned pair = 9 << 16 | 7;
    for (unsigned left = values[t] % 4; left > 0; --left) pair = pair * 77777 + values[t];
    return pair << 16 | pair >> 16;
  });
}

// The first two addends dwarf the product, and the last does not.
TEST_CASE(a_directed_multiply_add_of_a_clamped_value) {
  std::vector<float> inputs = Random(5).values<float>(kThreads, -0.2f, 1.2f);
  inputs[0] = NAN, inputs[1] = 0x1p-149f, inputs[2] = 0.5f, inputs[3] = 0x1p-30f;
  std::vector<unsigned> bits(kThreads);
  memcpy(bits.data(), inputs.data(), sizeof(float) * kThreads);
  for (const float addend : {12582913.0f, 512.0f, 1.3f}) {
    for (const bool is_up : {false, true}) {
      unsigned addend_bits = 0;
      memcpy(&addend_bits, &addend, sizeof addend);
      const Text body(
          "mad.wide.u32 %%from, %%t, 4, %%in; ld.global.f32 %%x, [%%from]; cvt.sat.f32.f32 %%x, %%x; "
          "fma.%s.f32 %%sum, %%x, 0f437C0000, 0f%08X;",
          is_up ? "rp" : "rm", addend_bits);
      check(Text("%g, %d", addend, is_up), body.c_str(), bits, 0, [&](size_t t) {
        const volatile float clamped = inputs[t] > 0 ? std::fmin(inputs[t], 1.0f) : 0.0f;
        std::fesetround(is_up ? FE_UPWARD : FE_DOWNWARD);
        const volatile float sum = std::fma(clamped, 252.0f, addend);
        std::fesetround(FE_TONEAREST);
        const float result = sum;
        unsigned result_bits = 0;
        memcpy(&result_bits, &result, sizeof result);
        return result_bits;
      });
    }
  }
}

// The sum keeps subnormals, so the whole kernel cannot run in a flushing mode.
TEST_CASE(a_flushing_power_of_two_among_other_arithmetic) {
  std::vector<float> inputs = {NAN,      INFINITY, -INFINITY, 128,  127.9f,    -126,
                               -126.01f, -125.9f,  -1e9f,     1e9f, 0x1p-140f, 0};
  for (const float input : Random(6).values<float>(kThreads - inputs.size(), -130, 130))
    inputs.push_back(input);
  const Buffer<float> in(inputs), out(kThreads);
  PtxModule(kernel_text("mad.wide.u32 %from, %t, 4, %in; ld.global.f32 %x, [%from]; add.f32 %x, %x, %n; "
                        "ex2.approx.ftz.f32 %sum, %x;"))
      .launch(1, kThreads, static_cast<float*>(in), static_cast<float*>(in), static_cast<float*>(out), 0);
  const auto exact = [&](size_t t) {
    return inputs[t] < -126 ? 0.0f : static_cast<float>(std::exp2(double{inputs[t]}));
  };
  expect_each("power", out.read(), exact, [](float got, float want) {
    return std::isnormal(want) ? std::fabs(got - want) <= want * 0x1p-21f : harness::same(got, want);
  });
}

// Only the first form treats all fields alike, and needs none of them elsewhere.
template <int kForm>
__host__ __device__ int4 combine_fields(int4 a, int4 b, int uniform, int own, int& aside) {
  const auto mix = [](int x, int y, int z) { return (x > y ? x - y : x ^ y) + z; };
  const int4 result = {mix(a.x, b.x, kForm == 1 ? own : uniform),
                       mix(a.y, kForm == 2 ? b.z : b.y, kForm == 1 ? own : uniform),
                       mix(a.z, kForm == 2 ? b.y : b.z, kForm == 1 ? own : uniform),
                       mix(a.w, b.w,
                           kForm == 1   ? own
                           : kForm == 3 ? 5
                                        : uniform)};
  if (kForm == 4) aside = result.y;
  return result;
}

template <int kForm>
__global__ void combine_in_place(int4* a, const int4* b, int* asides, int uniform) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int aside = 0;
  a[i] = combine_fields<kForm>(a[i], b[i], uniform, i, aside);
  asides[i] = aside;
}

template <int kForm>
static void check_fields() {
  std::vector<int4> a = Random(7).bits<int4>(3 * kThreads);
  for (int4& value : a) value = {value.x / 8, value.y / 8, value.z / 8, value.w / 8};
  const std::vector<int4> b(a.rbegin(), a.rend());
  const Buffer<int4> left(a), right(b);
  const Buffer<int> asides(a.size());
  combine_in_place<kForm><<<3, kThreads>>>(left, right, asides, 9);
  std::vector<int> expected(a.size(), 0);
  expect_each(Text("form %d", kForm), left.read(),
              [&](size_t i) { return combine_fields<kForm>(a[i], b[i], 9, i, expected[i]); });
  expect_equal("asides", asides.read(), expected);
}

TEST_CASE(fields_that_are_treated_alike_or_nearly) {
  check_fields<0>();
  check_fields<1>();
  check_fields<2>();
  check_fields<3>();
  check_fields<4>();
}
