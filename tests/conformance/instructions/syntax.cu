// flags: -lcuda
// The ways of writing PTX: scopes, labels, constants, initialisers, calls, and inline assembly.

#include "instructions/float_model.h"

TEST_CASE(constant_expressions) {
  Batch batch(integer_rows());
  const std::pair<string, u64> integers[] = {{"1 + 2 * 3 - 4 / 2", 5},
                                             {"0x1E + 010 + 0b11 + 7U", 48},
                                             {"0xE+1", 15},
                                             {"-7 / 2", -3},
                                             {"-1 % 10", ~0ULL % 10},
                                             {"-8 >> 1", -4},
                                             {"(.u64)-8 >> 60", 15},
                                             {"~0 >> 63", 1},
                                             {"-1 < 0U", 0},
                                             {"1 << 4 | 6 & 3 ^ 1", 19},
                                             {"1 < 2 == 1 && !0 ? 10 : 20", 10},
                                             {"WARP_SZ * 2", 64},
                                             {"1.5 > 1e-3", 1},
                                             {"18446744073709551615", ~0ULL}};
  for (const auto& [text, value] : integers) batch.add_code("mov.u64 %d64, " + text + ";", 64, always(value));
  batch.add_code("mov.f32 %d32, 0.1;", 32, always(f32.encode(0.1)));
  batch.add_code("mov.f32 %d32, 0d3FF8000000000000;", 32, always(f32.encode(1.5)));
  batch.add_code("mov.f64 %d64, -(.5 + 1.25e+2) / 2.;", 64, always(f64.encode(-62.75)));
  batch.add_code("mov.b32 %d32, 0F7fA00000;", 32, always(0x7FA00000));
  batch.run();
}

TEST_CASE(scopes_and_labels) {
  Batch batch(integer_rows());
  batch.add_code(".reg .b32 r; mov.b32 r, %a32; { .reg .b32 r; mov.b32 r, 9; } mov.b32 %d32, r;", 32,
                 MODEL(x.a));
  batch.add_code(".reg .b32 r<11>; mov.b32 r10, %a32; { .reg .b32 r<2>; mov.b32 r1, r10; mov.b32 %d32, r1; }",
                 32, MODEL(x.a));
  // The inner branch takes the inner label, though it is defined later.
  batch.add_code(
      "mov.b32 %d32, 0; L: { @%a1 bra L; add.u32 %d32, %d32, 1; L: @%b1 bra out; } add.u32 %d32, %d32, 2; "
      "out:",
      32, MODEL((~x.a & 1) + 2 * (~x.b & 1)));
  batch.add_code(
      "and.b32 %t32, %a32, 7; mov.b32 %d32, 0; L: .pragma \"nounroll\"; add.u32 %d32, %d32, %t32;"
      "sub.u32 %t32, %t32, 1; setp.gt.s32 %t1, %t32, 0; @%t1 bra L;",
      32, MODEL(x.a % 8 * (x.a % 8 + 1) / 2));
  batch.add_code(
      "and.b32 %t32, %a32, 3; mov.b32 %d32, 0; ts: .branchtargets A, B, A, C; @%b1 brx.idx %t32, ts;"
      "add.u32 %d32, %d32, 1; A: add.u32 %d32, %d32, 1; B: add.u32 %d32, %d32, 1; C:",
      32,
      MODEL(x.b % 2 == 0   ? 3
            : x.a % 2 == 0 ? 2
                           : x.a % 4 == 1));
  batch.add_code(
      "mov.b32 %d32, %a32; ts: .branchtargets A, B; mov.u32 %t32, %ctaid.y; brx.idx.uni %t32, ts;"
      "A: bra.uni C; B: mov.b32 %d32, 0; C: nanosleep.u32 %t32; pmevent 3; pmevent.mask 5;",
      32, MODEL(x.a));
  batch.add_code("mad.hi.s32.sat/* } */%d32,%a32,0,%b32; // ; }\n", 32, MODEL(x.b));
  batch.add_code(".reg .v2 .b32 v, w; ld.global.v2.b32 v, [%row]; mov.v2.b32 w, v; xor.b32 %d32, w.x, w.g;",
                 32, MODEL(x.a ^ x.a >> 32));
  batch.set_target(90);
  batch.add_code("griddepcontrol.wait; mov.b32 %d32, %a32; griddepcontrol.launch_dependents;", 32,
                 MODEL(x.a));
  batch.run();
}

TEST_CASE(initialisers) {
  Batch batch(integer_rows(), R"(
    .global .u32 unset[4];
    .const .u32 unset_constant;
    .global .s16 grid[3][2] = {{1, -2}, {3}};
    .const .f32 weights[] = {0.25, 0f40000000, -1e1};
    .global .v2 .u32 pairs[] = {{5, 6}, {7, 8}};
    .global .u64 pointers[3] = {generic(grid) + 4, weights + 8, generic(weights)};
    .global .align 8 .u8 packed[9] = {0xFF(generic(grid)), 0xFF00(generic(grid)), 0xFF0000(generic(grid)),
      0xFF000000(generic(grid)), 0xFF00000000(generic(grid)), 0xFF0000000000(generic(grid)),
      0xFF000000000000(generic(grid)), 0xFF00000000000000(generic(grid)), 0xFF00(0x1234)};
  )");
  const std::pair<string, u64> reads[] = {
      {"ld.global.u32 %d32, [unset+12];", 0},
      {"ld.const.u32 %d32, [unset_constant];", 0},
      {"ld.global.s16 %d32, [grid+2];", -2},
      {"ld.global.s16 %d32, [grid+6];", 0},
      {"ld.global.s16 %d32, [grid+10];", 0},
      {"ld.const.f32 %d32, weights[1];", f32.encode(2)},
      {"mov.u64 %t64, pairs+8; ld.global.u32 %d32, [%t64+4];", 8},
      {"ld.global.u64 %t64, [pointers]; ld.s16 %d32, [%t64];", 3},
      {"ld.global.u64 %t64, [pointers+8]; ld.const.f32 %d32, [%t64];", f32.encode(-10)},
      {"ld.global.u64 %t64, [pointers+16]; ld.f32 %d32, [%t64];", f32.encode(0.25)},
      {"ld.global.u64 %t64, [packed]; ld.s16 %d32, [%t64];", 1},
      {"ld.global.u8 %d32, [packed+8];", 0x12}};
  for (const auto& [code, value] : reads) batch.add_code(code, 32, always(value));
  batch.run();
}

TEST_CASE(subscripts) {
  Batch batch(integer_rows(),
              ".global .u16 shorts[5] = {10, 11, 12, 13, 14}; .const .u64 longs[4] = {20, 21, 22, 23};");
  const auto add = [&](const string& code, int width, const Batch::Model& model) {
    batch.add_code("and.b32 %t32, %a32, 3; and.b64 %t64, %b64, 3;" + code, width, model);
  };
  add("ld.global.u16 %d16, shorts[%t32 + 1];", 16, MODEL(11 + x.a % 4));
  add("ld.const.u64 %d64, longs[%t64];", 64, MODEL(20 + x.b % 4));
  add("mov.u64 %u64, shorts[%t32]; ld.global.u16 %d16, [%u64];", 16, MODEL(10 + x.a % 4));
  add(".local .align 8 .u32 own[4]; st.local.v2.b32 [own], {5, 6}; st.local.v2.b32 [own+8], {7, 8}; "
      "st.local.u32 own[%t32], %c32;"
      "ld.local.u32 %d32, own[%t64];",
      32, MODEL(x.a % 4 == x.b % 4 ? x.c : 5 + x.b % 4));
  batch.run();
}

TEST_CASE(calls) {
  Batch batch(integer_rows(), R"(
    .func (.reg .b32 out) difference(.reg .b32 p, .reg .b32 q) { sub.u32 out, p, q; ret.uni; }
    .func (.reg .v2 .b32 out) turned(.reg .b32 p, .reg .v2 .b32 in) { add.u32 out.x, in.y, p; mov.b32 out.y, in.x; ret; }
    .func (.param .align 8 .b8 out[16]) swapped(.param .align 8 .b8 in[16]) {
      .reg .b64 p, q;
      ld.param::func.b64 p, [in];
      mov.b64 q, in;
      ld.local.b64 q, [q+8];
      st.param::func.b64 [out], q;
      st.param.b64 [out+8], p;
      ret;
    }
    .func leave_if(.reg .b32 condition) { .reg .pred p; setp.ne.b32 p, condition, 0; @p exit; ret; }
    .func pass_on(.reg .b32 condition) { call leave_if, (condition); ret; }
  )");
  batch.add_code("mov.b32 %d32, 1; @%c1 call (%d32), difference, (%a32, 5);", 32,
                 MODEL(x.c & 1 ? x.a - 5 : 1));
  batch.add_code(
      ".reg .v2 .b32 v, w; mov.v2.b32 v, {%a32, %b32}; call (w), turned, (%c32, v); mov.b64 %d64, {w.x, "
      "w.y};",
      64, MODEL(low_bits(x.b + x.c, 32) | x.a << 32));
  batch.add_code(
      ".param .align 8 .b8 in[16]; .param .align 8 .b8 out[16]; st.param.b64 [in], %a64; st.param.b64 "
      "[in+8], %b64;"
      "call.uni (out), swapped, (in); ld.param.b64 %t64, [out]; ld.param.b64 %u64, [out+8]; sub.u64 %d64, "
      "%t64, %u64;",
      64, MODEL(x.b - x.a));
  batch.add_code("and.b32 %t32, %b32, 1; call pass_on, (%t32); mov.b64 %d64, %a64;", 64,
                 MODEL(x.b & 1 ? unwritten<u64>() : x.a));
  batch.run();
}

// Both uses declare the same register and label.
__device__ __forceinline__ unsigned halve_until_odd(unsigned x) {
  asm("{\n\t"
      ".reg .pred p;\n\t"
      "again: { .reg .b32 low; and.b32 low, %0, 1; setp.eq.u32 p, low, 0; }\n\t"
      "@p shr.u32 %0, %0, 1;\n\t"
      "@p bra again;\n\t"
      "}"
      : "+r"(x));
  return x;
}

__global__ void odd_parts(unsigned* out) {
  out[threadIdx.x] = halve_until_odd(halve_until_odd(threadIdx.x + 1) + 1);
}

TEST_CASE(inline_assembly) {
  Buffer<unsigned> out(100);
  odd_parts<<<1, 100>>>(out);
  const auto odd_part = [](size_t n) { return n / (n & -n); };
  expect_each("odd parts", out.read(), [&](size_t i) { return odd_part(odd_part(i + 1) + 1); });
}
