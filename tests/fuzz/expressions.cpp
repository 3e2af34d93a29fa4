#include <algorithm>

#include "writer.h"

namespace anywarp::fuzz {
namespace {

Operand constant(Writer& w) {
  if (w.one_in(4))
    return w.pick({"0x7fffffff", "0x80000000", "0xffffffff", "0xfffffff3", "0x9e3779b1", "65535"});
  return std::to_string(w.one_in(2) ? w.below(8) : w.pick({8, 13, 16, 31, 32, 33, 64, 100, 255}));
}

Operand leaf(Writer& w, const Scope& scope, Spread spread) {
  if (spread >= scope.spread && !scope.counters.empty() && w.one_in(4)) {
    return scope.counters[w.below(scope.counters.size())];
  }
  if (w.one_in(3)) spread = random_spread(w, Spread::Blocks, spread);
  if (w.below(5) < 3) return variable(w, spread);
  if (spread == Spread::Threads) return w.pick({"%x", "%y", "%z", "%thread", "%id", "%lane"});
  if (spread == Spread::Warps) return "%warp";
  // The last is uniform, and no compiler can know it.
  return w.pick({"%a", "%b", "%c", "%block", "%threads", "%hidden"});
}

Operand real_arithmetic(Writer& w, const Operand& a, const Operand& b) {
  const bool wide = w.one_in(3);
  const char kind = wide ? 'g' : 'f';
  const auto typed = [&](std::string_view opcode) {
    return fmt::format("{}.{}", opcode, wide ? "f64" : "f32");
  };
  const Operand x = w.define(kind, typed("cvt.rn") + ".s32", a);
  const Operand y = w.define(kind, typed("cvt.rn") + ".u32", b);
  const Operand result = w.define(kind, typed(w.pick({"add.rn", "mul.rn", "div.rn", "sub.rz", "min"})), x, y);
  return w.word(typed(w.pick({"cvt.rzi.s32", "cvt.rni.u32"})), result);
}

Operand wide_arithmetic(Writer& w, const Operand& a, const Operand& b) {
  const Operand x = w.define('d', w.pick({"cvt.s64.s32", "cvt.u64.u32"}), a);
  const Operand y = w.define('d', w.pick({"mul.wide.s32", "mul.wide.u32"}), b, constant(w));
  const Operand sum = w.define('d', w.pick({"add.s64", "sub.s64", "mul.lo.s64", "min.s64", "max.u64"}), x, y);
  return w.word("cvt.u32.u64", w.define('d', "shr.u64", sum, w.pick({0, 3, 17, 32})));
}

Operand positive_divisor(Writer& w, const Scope& scope, Spread spread) {
  if (w.one_in(2)) return std::to_string(w.pick({2, 3, 7, 16, 24, 32, 100}));
  return w.word("add.u32", w.word("and.b32", leaf(w, scope, random_spread(w, Spread::Blocks, spread)), 63),
                1);
}

const char* comparison(Writer& w) {
  return w.pick({"setp.lt.u32", "setp.ge.s32", "setp.lt.s32", "setp.gt.s32", "setp.le.u32", "setp.ne.u32",
                 "setp.eq.u32"});
}

// A uniform operand for a step of an index computation.
Operand boundary(Writer& w, const Scope& scope) {
  if (w.one_in(2)) return leaf(w, scope, Spread::Blocks);
  if (w.one_in(2)) return constant(w);
  const unsigned power = 1u << w.below(w.one_in(4) ? 32 : 9);
  return std::to_string(w.pick({power, power - 1, 0 - power}));
}

}  // namespace

Operand bend_index(Writer& w, const Scope& scope, const Operand& index) {
  const Operand bound = boundary(w, scope);
  switch (w.below(10)) {
    case 0: return w.word(w.pick({"shl.b32", "shr.u32", "shr.s32"}), index, w.below(w.one_in(4) ? 32 : 7));
    case 1:
    case 2: return w.word(w.pick({"and.b32", "or.b32", "xor.b32"}), index, bound);
    case 3: return w.word(w.pick({"min.s32", "max.s32", "min.u32", "max.u32"}), index, bound);
    case 4:
      return w.word(w.pick({"div.u32", "rem.u32", "div.s32", "rem.s32"}), index,
                    positive_divisor(w, scope, Spread::Blocks));
    case 5: return w.word(w.pick({"cvt.s32.s8", "cvt.u32.u8", "cvt.s32.s16", "not.b32", "abs.s32"}), index);
    case 6: {
      const Operand other = w.one_in(2) ? boundary(w, scope) : w.word("sub.s32", index, bound);
      const Operand beyond = w.define('p', comparison(w), index, bound);
      return w.one_in(2) ? w.word("selp.b32", index, other, beyond)
                         : w.word("selp.b32", other, index, beyond);
    }
    case 7: return w.word(w.pick({"add.s32", "sub.s32", "xor.b32", "or.b32"}), index, linear_index(w, scope));
    case 8: return wide_arithmetic(w, index, w.word("mov.u32", bound));
    default: return w.word("add.s32", index, bound);
  }
}

Operand compare_index(Writer& w, const Scope& scope, const Operand& index) {
  return w.define('p', comparison(w), index, w.one_in(4) ? linear_index(w, scope) : boundary(w, scope));
}

Spread random_spread(Writer& w, Spread narrowest, Spread widest) {
  const Spread wish =
      w.pick({Spread::Blocks, Spread::Blocks, Spread::Warps, Spread::Threads, Spread::Threads});
  return std::clamp(wish, narrowest, widest);
}

Operand variable(Writer& w, Spread spread) {
  return fmt::format("{}{}", kVariablePrefixes[static_cast<int>(spread)], w.below(kVariables));
}

Operand expression(Writer& w, const Scope& scope, Spread spread, unsigned depth) {
  if (depth == 0 || w.one_in(4)) return leaf(w, scope, spread);
  Operand a = expression(w, scope, spread, depth - 1);
  const Operand b = w.one_in(3) ? w.word("mov.u32", constant(w)) : expression(w, scope, spread, depth - 1);
  switch (w.below(16)) {
    case 0: return w.word("mad.lo.u32", a, constant(w), b);
    case 1: return w.word(w.pick({"shl.b32", "shr.u32", "shr.s32"}), a, w.below(8));
    case 2: return w.word(w.pick({"shl.b32", "shr.u32", "shr.s32"}), a, w.word("and.b32", b, 63));
    case 3: return w.word(w.pick({"min.s32", "max.s32", "min.u32", "max.u32", "mul.hi.u32"}), a, b);
    case 4:
      return w.word(w.pick({"neg.s32", "not.b32", "popc.b32", "clz.b32", "cvt.s32.s8", "cvt.u32.u16"}), a);
    case 5:
      return w.word(w.pick({"div.u32", "rem.u32", "div.s32", "rem.s32"}), a,
                    positive_divisor(w, scope, spread));
    case 6: return w.word("selp.b32", a, b, condition(w, scope, spread));
    case 7: return real_arithmetic(w, a, b);
    case 8: return wide_arithmetic(w, a, b);
    case 9:
    case 10: return w.word(w.pick({"and.b32", "or.b32", "xor.b32", "xor.b32"}), a, b);
    default: return w.word(w.pick({"add.u32", "add.s32", "sub.s32", "mul.lo.u32"}), a, b);
  }
}

Operand condition(Writer& w, const Scope& scope, Spread spread) {
  if (spread == Spread::Threads && w.one_in(8)) return w.pick({"%flag0", "%flag1"});
  if (spread == Spread::Threads && w.one_in(6)) return compare_index(w, scope, linear_index(w, scope));
  if (spread == Spread::Threads && w.one_in(3)) {
    const Operand bound =
        w.one_in(2) ? std::to_string(w.below(70)) : w.word("and.b32", variable(w, Spread::Blocks), 127);
    return w.define('p', comparison(w),
                    w.one_in(3) ? linear_index(w, scope) : w.pick({"%x", "%thread", "%lane", "%id"}), bound);
  }
  const Operand value = expression(w, scope, spread, 1);
  if (w.one_in(4)) {
    return w.define('p', w.pick({"setp.lt.u32", "setp.lt.s32", "setp.ge.u32"}), value,
                    leaf(w, scope, spread));
  }
  return w.define('p', w.pick({"setp.eq.u32", "setp.ne.u32"}), w.word("and.b32", value, w.pick({1, 2, 3, 5})),
                  0);
}

Operand linear_index(Writer& w, const Scope& scope) {
  const Operand offset = w.one_in(2) ? std::to_string(w.pick({0, 1, -1, -19, 37, 250, 0x7fffffe9}))
                                     : leaf(w, scope, Spread::Blocks);
  const Operand base = w.one_in(5) ? w.word("mad.lo.u32", "%y", w.pick({"16", "17", "%a"}), "%x")
                                   : w.pick({"%id", "%id", "%thread", "%x", "%lane"});
  Operand index = w.word("mad.lo.s32", base, w.pick({"1", "1", "1", "1", "-1", "2", "3", "4", "%a"}), offset);
  while (w.one_in(2)) index = bend_index(w, scope, index);
  return index;
}

Operand index_below(Writer& w, const Scope& scope, Spread spread, unsigned count) {
  Operand value =
      spread == Spread::Threads && !w.one_in(3) ? linear_index(w, scope) : expression(w, scope, spread);
  if (w.one_in(5))
    value = w.word(w.pick({"div.u32", "rem.u32"}), value, positive_divisor(w, scope, Spread::Blocks));
  switch (w.below(4)) {
    case 0: return w.word("min.s32", w.word("max.s32", value, 0), count - 1);
    case 1:
      if (count >= 256) return w.word("cvt.u32.u8", value);
      [[fallthrough]];
    default: return w.word("rem.u32", value, count);
  }
}

void assign(Writer& w, const Scope& scope, Spread spread, const Operand& value) {
  const Operand target = variable(w, random_spread(w, std::max(spread, scope.spread)));
  // Overwriting keeps a value uniform or linear, and mixing keeps a wrong one from being lost.
  if (w.one_in(3)) return w.emit("mov.u32 {}, {}", target, value);
  w.emit("mad.lo.u32 {0}, {0}, {1}, {2}", target, w.pick({1, 3, 33}), value);
}

void write_assignment(Writer& w, const Scope& scope) {
  const Spread spread = random_spread(w);
  const Operand value = expression(w, scope, spread);
  if (!w.one_in(6)) return assign(w, scope, spread, value);
  w.emit("@{} mov.u32 {}, {}", condition(w, scope, Spread::Threads), variable(w, Spread::Threads), value);
}

void write_predicate_assignment(Writer& w, const Scope& scope) {
  const Operand a = condition(w, scope, random_spread(w));
  const Operand b = condition(w, scope, random_spread(w));
  w.emit("{}.pred %flag{}, {}, {}", w.pick({"and", "or", "xor"}), w.below(2), a, b);
}

// The lanes that skip the division have a zero divisor.
void write_division(Writer& w, const Scope& scope) {
  const Operand divisor = w.word("and.b32", expression(w, scope, random_spread(w)), 3);
  const Operand dividend = expression(w, scope, random_spread(w));
  w.emit("@{} {} {}, {}, {}", w.define('p', "setp.ne.u32", divisor, 0), w.pick({"div.u32", "rem.s32"}),
         variable(w, Spread::Threads), dividend, divisor);
}

}  // namespace anywarp::fuzz
