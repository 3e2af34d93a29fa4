// flags: -lcuda
// Loads, stores and atomics of every type, in every state space, directly and through generic addresses.

#include <algorithm>

#include "instructions/float_model.h"

// A way to reach the thread's own bytes at [%u64].
struct Place {
  string space;
  bool generic;

  string prepare() const {
    return (generic ? "cvta." + space : "mov") + ".u64 %u64, %" + space + "; st" + modifier() +
           ".v2.b64 [%u64], {%a64, %c64}; ";
  }
  string modifier() const { return generic ? "" : "." + space; }
};

static const Place kPlaces[] = {{"global", false}, {"shared", false}, {"local", false},
                                {"global", true},  {"shared", true},  {"local", true}};

static unsigned __int128 contents(const Row& x) { return static_cast<unsigned __int128>(x.c) << 64 | x.a; }

TEST_CASE(loads_and_stores) {
  Batch batch(integer_rows());
  for (const Place& place : kPlaces) {
    const string ld = "ld" + place.modifier(), st = "st" + place.modifier();
    const auto add = [&](const string& code, int width, const Batch::Model& model) {
      batch.add_code(place.prepare() + code, width, model);
    };
    for (const IntType t : {"u8", "s8", "u16", "s16", "u32", "s32"}) {
      const int w = t.width;
      const string second = "[%u64+" + to_string(w / 8) + "]";
      add(ld + "." + t.name + " %d64, " + second + ";", 64, MODEL(t(x.a >> w)));
      if (t.is_signed) {
        add(ld + ".v4." + t.name + " {_, %t32, _, %d32}, [%u64];", 32, MODEL(t(contents(x) >> 3 * w)));
      } else {
        add(st + "." + t.name + " " + second + ", %b64; " + ld + ".b64 %d64, [%u64];", 64,
            MODEL(x.a ^ low_bits(x.a >> w ^ x.b, w) << w));
      }
    }
    add(st + ".v2.f32 [%u64+8], {%b32, 0f7FA00001}; " + ld + ".f64 %d64, [%u64+8];", 64,
        MODEL(0x7FA00001ULL << 32 | low_bits(x.b, 32)));
    add("add.u64 %u64, %u64, 16; " + ld + ".v2.u64 {%u64, %d64}, [%u64+-16];", 64, MODEL(x.c));
    add("@%b1 " + st + ".b64 [%u64], 5; mov.b64 %d64, 6; @%e1 " + ld + ".b64 %d64, [%u64];", 64,
        MODEL(x.e & 1 ? (x.b & 1 ? 5 : x.a) : 6));
  }
  batch.run();
}

TEST_CASE(orderings_and_hints) {
  Batch batch(integer_rows());
  const char* const pairs[][2] = {{".volatile.global", ".global.volatile"},
                                  {".release.gpu", ".acquire.gpu"},
                                  {".relaxed.cta.global", ".relaxed.sys.global"},
                                  {".global.wt", ".global.cv"},
                                  {".weak.global.cs", ".global.L1::evict_last.L2::128B"}};
  for (const auto& [st, ld] : pairs) {
    batch.add_code(
        Text("st%s.b64 [%%global], %%a64; fence.acq_rel.gpu; ld%s.b64 %%d64, [%%global];", st, ld).c_str(),
        64, MODEL(x.a));
  }
  batch.add_code("prefetch.global.L2 [%row]; membar.gl; ld.global.nc.v2.u32 {_, %d32}, [%row+8];", 32,
                 MODEL(x.b >> 32));
  batch.add_code(
      "createpolicy.fractional.L2::evict_last.b64 %t64, 1.0; ld.global.L2::cache_hint.b64 %d64, [%row], "
      "%t64;",
      64, MODEL(x.a));
  batch.add_code("ldu.global.u16 %d16, [%row+16];", 16, MODEL(x.c));
  batch.run();
}

TEST_CASE(address_spaces) {
  Batch batch(integer_rows(), ".const .u32 table[4] = {10, 11, 12, 13};");
  const string constant = ".reg .b64 %const; mov.u64 %const, table; ";
  for (const string space : {"global", "shared", "local", "const"}) {
    const string generic = constant + "cvta." + space + ".u64 %u64, %" + space + "; ";
    batch.add_code(generic + "cvta.to." + space + ".u64 %t64, %u64; setp.eq.u64 %d1, %t64, %" + space + ";",
                   1, [](const Row&) { return 1; });
    for (const string asked : {"global", "shared", "local", "const"}) {
      batch.add_code(generic + "isspacep." + asked + " %d1, %u64;", 1,
                     [=](const Row&) { return asked == space; });
    }
  }
  const string index = "and.b64 %t64, %a64, 12; ";
  batch.add_code(constant + index + "add.u64 %t64, %t64, %const; ld.const.u32 %d32, [%t64];", 32,
                 MODEL(10 + (x.a & 12) / 4));
  batch.add_code(index + "cvta.const.u64 %u64, table; add.u64 %t64, %t64, %u64; ld.u32 %d32, [%t64];", 32,
                 MODEL(10 + (x.a & 12) / 4));
  batch.add_code("cvt.u32.u64 %t32, %shared; st.shared.b32 [%t32+4], %a32; ld.shared.b32 %d32, [%shared+4];",
                 32, MODEL(x.a));
  batch.run();
}

// Checks the value that `atom` returns, and what it and `red` leave in memory.
static void add_atomic(Batch& batch, const string& operation, int w, const Batch::Model& updated,
                       const Batch::Check& check = {}) {
  for (const Place& place : {kPlaces[0], kPlaces[1], kPlaces[4]}) {
    const string bits = to_string(w);
    const string sources = "[%u64], %b" + bits + (contains(operation, "cas") ? ", %e" + bits : "") + "; ";
    const string atom =
        place.prepare() + "atom" + place.modifier() + operation + " %d" + bits + ", " + sources;
    const string read_back = "ld" + place.modifier() + ".b" + bits + " %d" + bits + ", [%u64];";
    batch.add_code(atom + read_back, w, updated, check);
    if (place.space != "global") continue;
    batch.add_code(atom, w, MODEL(x.a));
    if (contains(operation, "cas") || contains(operation, "exch")) continue;
    batch.add_code(place.prepare() + "red.global" + operation + " " + sources + read_back, w, updated, check);
  }
}

TEST_CASE(integer_atomics) {
  Batch batch(integer_rows());
  for (const IntType t : {"u32", "s32", "u64", "s64"}) {
    if (t.name != "s64") add_atomic(batch, ".add." + t.name, t.width, MODEL(x.a + x.b));
    add_atomic(batch, ".min." + t.name, t.width, MODEL(std::min(t(x.a), t(x.b))));
    add_atomic(batch, ".max." + t.name, t.width, MODEL(std::max(t(x.a), t(x.b))));
  }
  for (const IntType t : {"b16", "b32", "b64"}) {
    add_atomic(batch, ".acq_rel.cta.cas." + t.name, t.width, MODEL(t(x.a) == t(x.b) ? x.e : x.a));
    if (t.width == 16) continue;
    add_atomic(batch, ".and." + t.name, t.width, MODEL(x.a & x.b));
    add_atomic(batch, ".release.sys.or." + t.name, t.width, MODEL(x.a | x.b));
    add_atomic(batch, ".xor." + t.name, t.width, MODEL(x.a ^ x.b));
    add_atomic(batch, ".exch." + t.name, t.width, MODEL(x.b));
  }
  const IntType u32 = "u32";
  add_atomic(batch, ".inc.u32", 32, MODEL(u32(x.a) >= u32(x.b) ? 0 : x.a + 1));
  add_atomic(batch, ".dec.u32", 32, MODEL(u32(x.a) == 0 || u32(x.a) > u32(x.b) ? x.b : x.a - 1));
  batch.run();
}

TEST_CASE(float_atomics) {
  for (const Format& f : {f16, f32, f64}) {
    Batch batch(float_rows(f));
    const auto sum = MODEL(f.encode(
        evaluate([](Real a, Real b, Real) { return a + b; }, f.decode(x.a), f.decode(x.b), 0, "rn")));
    // An f32 addition in global memory may flush subnormal numbers.
    const auto may_flush = [=](u64 got, u64 want, const Row& x) {
      return f.any_nan()(got, want, x) ||
             (f.width == 32 && got == f.flush(sum({f.flush(x.a), f.flush(x.b), 0, 0})));
    };
    add_atomic(batch, (f.width == 16 ? ".add.noftz." : ".add.") + f.name, f.width, sum, may_flush);
    if (f.width == 16) add_atomic(batch, ".add.noftz.f16x2", 32, pairwise(sum), may_flush);
    batch.run();
  }
}
