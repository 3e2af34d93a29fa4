// flags: -lcuda
// Float arithmetic and comparison in every format. Neighbouring instructions round differently.

#include "instructions/float_model.h"

struct Arithmetic {
  string opcode;
  size_t sources;
  Operation operation;
};

static Real minimum(Real a, Real b, Real) { return a == b ? (std::signbit(a) ? a : b) : fminl(a, b); }

static const Arithmetic kAdd{"add", 2, [](Real a, Real b, Real) { return a + b; }};
static const Arithmetic kSub{"sub", 2, [](Real a, Real b, Real) { return a - b; }};
static const Arithmetic kMul{"mul", 2, [](Real a, Real b, Real) { return a * b; }};
static const Arithmetic kFma{"fma", 3, [](Real a, Real b, Real c) { return fmal(a, b, c); }};
static const Arithmetic kMad{"mad", 3, kFma.operation};
static const Arithmetic kDiv{"div", 2, [](Real a, Real b, Real) { return a / b; }};
static const Arithmetic kRcp{"rcp", 1, [](Real a, Real, Real) { return 1 / a; }};
static const Arithmetic kSqrt{"sqrt", 1, [](Real a, Real, Real) { return sqrtl(a); }};
static const Arithmetic kAbs{"abs", 1, [](Real a, Real, Real) { return fabsl(a); }};
static const Arithmetic kNeg{"neg", 1, [](Real a, Real, Real) { return -a; }};
static const Arithmetic kMin{"min", 2, minimum};
static const Arithmetic kMax{"max", 2, [](Real a, Real b, Real) { return -minimum(-a, -b, 0); }};
static const Arithmetic kCopySign{"copysign", 2, [](Real a, Real b, Real) { return copysignl(b, a); }};

// The model reads the modifiers, of which a rounding mode must be the first.
static Batch::Model model_of(const Arithmetic& op, const string& modifiers, const Format& f) {
  const string mode = modifiers.substr(0, 2) == ".r" ? modifiers.substr(1, 2) : "rn";
  return [=](const Row& x) {
    const auto flush = [&](u64 bits) { return contains(modifiers, "ftz") ? f.flush(bits) : bits; };
    const Real a = f.decode(flush(x.a)), b = f.decode(flush(x.b));
    Real result = evaluate(op.operation, a, b, f.decode(flush(x.c)), mode);
    if (contains(modifiers, "NaN") && std::isunordered(a, b)) result = NAN;
    if (contains(modifiers, "sat")) result = saturate(result);
    if (contains(modifiers, "relu")) result = relu(result);
    return flush(f.encode(result, mode));
  };
}

static void add(Batch& batch, const Arithmetic& op, const string& modifiers, const Format& f) {
  const string instruction = op.opcode + modifiers + "." + f.name;
  const Batch::Model model = model_of(op, modifiers, f);
  batch.add(instruction, std::vector<int>(1 + op.sources, f.width), model, f.any_nan());
  if (f.width == 16)
    batch.add(instruction + "x2", std::vector<int>(1 + op.sources, 32), pairwise(model), f.any_nan());
}

static void add_exact_operations(Batch& batch, const string& ftz, const Format& f) {
  for (const Arithmetic& op : {kAbs, kNeg, kMin, kMax}) add(batch, op, ftz, f);
  if (f.width == 64) return;
  for (const Arithmetic& op : {kMin, kMax}) add(batch, op, ftz + ".NaN", f);
}

TEST_CASE(single_precision) {
  Batch batch(float_rows(f32));
  for (const string ftz : {"", ".ftz"}) {
    for (const Arithmetic& op : {kAdd, kSub, kMul, kFma, kMad, kDiv, kRcp, kSqrt}) {
      for (const string& mode : kRoundings) add(batch, op, "." + mode + ftz, f32);
    }
    for (const Arithmetic& op : {kAdd, kSub, kMul, kFma}) {
      for (const string mode : {".rn", ".rm"}) add(batch, op, mode + ftz + ".sat", f32);
    }
    for (const Arithmetic& op : {kAdd, kSub, kMul}) add(batch, op, ftz, f32);
    add_exact_operations(batch, ftz, f32);
  }
  add(batch, kCopySign, "", f32);
  batch.run();
}

TEST_CASE(double_precision) {
  Batch batch(float_rows(f64));
  for (const Arithmetic& op : {kAdd, kSub, kMul, kFma, kMad, kDiv, kRcp, kSqrt}) {
    for (const string& mode : kRoundings) add(batch, op, "." + mode, f64);
  }
  for (const Arithmetic& op : {kAdd, kSub, kMul, kCopySign}) add(batch, op, "", f64);
  add_exact_operations(batch, "", f64);
  batch.run();
}

TEST_CASE(half_precision) {
  Batch batch(float_rows(f16));
  for (const string ftz : {"", ".ftz"}) {
    for (const Arithmetic& op : {kAdd, kSub, kMul, kFma}) {
      for (const string sat : {"", ".sat"}) add(batch, op, ".rn" + ftz + sat, f16);
    }
    add(batch, kFma, ".rn.relu" + ftz, f16);
    add_exact_operations(batch, ftz, f16);
  }
  batch.run();
}

TEST_CASE(bfloat16) {
  Batch batch(float_rows(bf16));
  add(batch, kFma, ".rn", bf16);
  add(batch, kFma, ".rn.relu", bf16);
  add_exact_operations(batch, "", bf16);
  batch.run();
}

TEST_CASE(explicit_rounding_prevents_fusing) {
  for (const Format& f : {f32, f64}) {
    Batch batch(float_rows(f));
    const Batch::Model multiply = model_of(kMul, "", f), sum = model_of(kAdd, "", f);
    for (const auto& [first, second] : {std::pair(".rn", ".rn"), {"", ".rn"}, {".rn", ""}}) {
      const Text code("mul%1$s.f%3$d %%t%3$d, %%a%3$d, %%b%3$d; add%2$s.f%3$d %%d%3$d, %%t%3$d, %%c%3$d;",
                      first, second, f.width);
      batch.add_code(code.c_str(), f.width, MODEL(sum({multiply(x), x.c, 0, 0})), f.any_nan());
    }
    batch.run();
  }
}

struct Relation {
  string name;
  bool less, equal, greater, unordered;

  bool operator()(Real a, Real b) const {
    return a < b ? less : a == b ? equal : a > b ? greater : unordered;
  }
};

static const Relation kRelations[] = {
    {"eq", 0, 1, 0, 0},  {"ne", 1, 0, 1, 0},  {"lt", 1, 0, 0, 0},  {"le", 1, 1, 0, 0},  {"gt", 0, 0, 1, 0},
    {"ge", 0, 1, 1, 0},  {"equ", 0, 1, 0, 1}, {"neu", 1, 0, 1, 1}, {"ltu", 1, 0, 0, 1}, {"leu", 1, 1, 0, 1},
    {"gtu", 0, 0, 1, 1}, {"geu", 0, 1, 1, 1}, {"num", 1, 1, 1, 0}, {"nan", 0, 0, 0, 1}};

static void add_property_tests(Batch& batch, const Format& f) {
  const auto test = [&](const string& property, const Batch::Model& model) {
    batch.add("testp." + property + "." + f.name, {1, f.width}, model);
  };
  const auto subnormal = MODEL(f.magnitude(x.a) != 0 && f.magnitude(x.a) < f.smallest_normal());
  test("finite", MODEL(f.magnitude(x.a) < f.infinity()));
  test("infinite", MODEL(f.magnitude(x.a) == f.infinity()));
  test("number", MODEL(!f.is_nan(x.a)));
  test("notanumber", MODEL(f.is_nan(x.a)));
  test("normal", MODEL(f.magnitude(x.a) < f.infinity() && !subnormal(x)));
  test("subnormal", subnormal);
}

TEST_CASE(comparisons) {
  for (const Format& f : {f16, f32, f64}) {
    Batch batch(float_rows(f));
    const int w = f.width;
    for (const Relation& r : kRelations) {
      batch.add("setp." + r.name + "." + f.name, {1, w, w}, MODEL(r(f.decode(x.a), f.decode(x.b))));
    }
    const auto less = MODEL(f.decode(x.a) < f.decode(x.b));
    batch.add("set.lt.s32." + f.name, {32, w, w}, MODEL(-less(x)));
    batch.add("set.lt.f16." + f.name, {16, w, w}, MODEL(f16.encode(less(x))));
    if (w < 64)
      batch.add("setp.lt.ftz." + f.name, {1, w, w}, MODEL(less({f.flush(x.a), f.flush(x.b), 0, 0})));
    if (w > 16) add_property_tests(batch, f);
    if (w == 16) {
      batch.add("set.lt.f16x2.f16x2", {32, 32, 32}, pairwise(MODEL(f16.encode(less(x)))));
      batch.add("set.lt.u32.f16x2", {32, 32, 32}, pairwise(MODEL(-less(x))));
      batch.add_code("setp.lt.f16x2 %t1|%d1, %a32, %b32;", 1, MODEL(pairwise(less)(x) >> 16));
    }
    if (w == 32) {
      batch.add("slct.b32.f32", {32, 32, 32, 32}, MODEL(f.decode(x.c) >= 0 ? x.a : x.b));
      batch.add("slct.ftz.f32.f32", {32, 32, 32, 32}, MODEL(f.decode(f.flush(x.c)) >= 0 ? x.a : x.b));
    }
    batch.run();
  }
}
