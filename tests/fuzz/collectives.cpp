// Statements in which threads see each other's values. block_slots and warp_slots are written only between
// two barriers of their scope, so they can be read anywhere else.

#include "writer.h"

namespace anywarp::fuzz {
namespace {

Operand slot(Writer& w, const char* array, const Operand& index) {
  return w.word("mad.lo.u32", index, 4, w.word("mov.u32", array));
}

Operand any_thread(Writer& w, const Scope& scope, Spread spread) {
  const Operand index = index_below(w, scope, spread, 1024);
  return w.one_in(2) ? w.word("rem.u32", index, "%threads")
                     : w.word("min.u32", index, w.word("sub.u32", "%threads", 1));
}

void synchronise_block(Writer& w) { w.emit("{} 0", w.one_in(4) ? "barrier.sync" : "bar.sync"); }

void store_under_condition(Writer& w, const Scope& scope, const Operand& address) {
  const Operand value = expression(w, scope, Spread::Threads);
  const std::string guard = w.one_in(2) ? "@" + condition(w, scope, Spread::Threads) + " " : "";
  w.emit("{}st.shared.{} [{}], {}", guard, w.pick({"u32", "u32", "u8", "u16"}), address, value);
}

Operand true_predicate(Writer& w) { return w.define('p', "setp.eq.u32", "%id", "%id"); }

Operand global_farewell(Writer& w, const Operand& thread) {
  const Operand region = w.define('d', "add.s64", "%out", kFarewellRegion * kRegionBytes);
  return w.define('d', "mad.wide.u32", w.word("mad.lo.u32", "%block", "%threads", thread), 4, region);
}

void store_farewell(Writer& w, const Operand& value, bool in_shared) {
  if (in_shared) return w.emit("st.shared.u32 [{}], {}", slot(w, "farewell_slots", "%thread"), value);
  w.emit("st.global.u32 [{}], {}", global_farewell(w, "%thread"), value);
}

// No thread exits between the two barriers, so the values stand still.
void load_farewell(Writer& w, const Scope& scope, bool in_shared) {
  if (scope.spread != Spread::Blocks) return;
  w.has_farewell_load = true;
  const Operand thread = any_thread(w, scope, Spread::Threads);
  synchronise_block(w);
  const Operand value = in_shared ? w.word("ld.shared.u32", "[" + slot(w, "farewell_slots", thread) + "]")
                                  : w.word("ld.global.u32", "[" + global_farewell(w, thread) + "]");
  synchronise_block(w);
  assign(w, scope, Spread::Threads, value);
}

// The lane that a shuffle reads.
Operand source_lane(Writer& w, std::string_view mode, const Operand& operand, unsigned width) {
  const Operand first = w.word("and.b32", "%lane", 32 - width);
  if (mode == "idx") return w.word("or.b32", first, w.word("and.b32", operand, width - 1));
  const char* opcode = mode == "up" ? "sub.s32" : mode == "down" ? "add.s32" : "xor.b32";
  const Operand wanted = w.word(opcode, "%lane", w.word("and.b32", operand, 31));
  const Operand inside = mode == "up" ? w.define('p', "setp.ge.s32", wanted, first)
                                      : w.define('p', "setp.lt.s32", wanted, w.word("add.s32", first, width));
  return w.word("selp.b32", wanted, "%lane", inside);
}

}  // namespace

void write_barrier(Writer& w, const Scope& scope) {
  if (scope.spread != Spread::Blocks) return;
  if (w.one_in(3)) return synchronise_block(w);
  const Operand predicate = condition(w, scope, Spread::Threads);
  if (w.one_in(2)) return assign(w, scope, Spread::Blocks, w.word("bar.red.popc.u32", 0, predicate));
  const Operand result = w.define('p', w.pick({"bar.red.and.pred", "bar.red.or.pred"}), 0, predicate);
  assign(w, scope, Spread::Blocks, w.word("selp.b32", 5, 2, result));
}

void write_block_publication(Writer& w, const Scope& scope) {
  if (scope.spread != Spread::Blocks) return;
  synchronise_block(w);
  if (w.one_in(4)) {
    const Operand address = slot(w, "block_slots", any_thread(w, scope, random_spread(w)));
    w.emit("red.shared.{} [{}], {}", w.pick({"add.u32", "xor.b32", "max.s32"}), address,
           expression(w, scope, random_spread(w)));
  } else {
    const Operand index =
        w.one_in(3) ? w.word("add.u32", w.word("not.b32", "%thread"), "%threads") : "%thread";
    store_under_condition(w, scope, slot(w, "block_slots", index));
  }
  synchronise_block(w);
  w.statement([&] { write_shared_load(w, scope); });
}

void write_warp_publication(Writer& w, const Scope& scope) {
  if (scope.spread == Spread::Threads) return;
  w.emit("bar.warp.sync 0xffffffff");
  store_under_condition(w, scope, slot(w, "warp_slots", "%thread"));
  w.emit("bar.warp.sync 0xffffffff");
  w.statement([&] { write_shared_load(w, scope); });
}

void write_shared_load(Writer& w, const Scope& scope) {
  if (w.one_in(3)) {
    const Spread spread = random_spread(w, Spread::Warps);
    const Operand wanted = w.word("mad.lo.u32", "%warp", 32, index_below(w, scope, spread, 32));
    const Operand index = w.word("min.u32", wanted, w.word("sub.u32", "%threads", 1));
    return assign(w, scope, spread, w.word("ld.shared.u32", "[" + slot(w, "warp_slots", index) + "]"));
  }
  if (w.one_in(3)) {
    const Operand index = linear_index(w, scope);
    w.emit("@{} ld.shared.u32 {}, [{}]", w.define('p', "setp.lt.u32", index, "%threads"),
           variable(w, Spread::Threads), slot(w, "block_slots", index));
    return;
  }
  const Spread spread = w.one_in(2) ? Spread::Threads : random_spread(w);
  const Operand address = slot(w, "block_slots", any_thread(w, scope, spread));
  assign(w, scope, spread,
         w.word(w.pick({"ld.shared.u32", "ld.shared.u32", "ld.shared.s8"}), "[" + address + "]"));
}

// Some threads leave a value for the others, and exit.
void write_farewell(Writer& w, const Scope& scope) {
  const std::string stay = w.label();
  const Operand first = condition(w, scope, Spread::Threads);
  w.emit("@{} bra {}", w.define('p', "or.pred", first, condition(w, scope, random_spread(w))), stay);
  const bool in_shared = w.one_in(2);
  store_farewell(w, expression(w, scope, Spread::Threads, 1), in_shared);
  w.emit("{}", w.pick({"exit", "bra DONE"}));
  w.place(stay);
  if (!w.one_in(3)) w.statement([&] { load_farewell(w, scope, in_shared); });
}

void write_final_farewell(Writer& w) {
  for (const bool in_shared : {false, true}) {
    if (w.one_in(3)) w.statement([&] { store_farewell(w, variable(w, Spread::Threads), in_shared); });
  }
}

void write_farewell_load(Writer& w, const Scope& scope) { load_farewell(w, scope, w.one_in(2)); }

void write_shuffle(Writer& w, const Scope& scope) {
  if (scope.members.empty()) return;
  const std::string_view mode = w.pick({"idx", "up", "down", "bfly"});
  const unsigned width = w.pick({32, 32, 32, 16, 8, 2});
  const unsigned control = (32 - width) << 8 | (mode == "up" ? 0 : 31);
  const Spread lane_spread = random_spread(w);
  const Operand lane = w.one_in(2) ? std::to_string(w.below(32)) : expression(w, scope, lane_spread, 1);
  const Operand given = expression(w, scope, Spread::Threads);
  const Operand value = w.word(fmt::format("shfl.sync.{}.b32", mode), given, lane, control, scope.members);

  // A lane that has exited, or is no member, gives an undefined value, so find out which lane was read.
  const Operand present = w.word("vote.sync.ballot.b32", true_predicate(w), scope.members);
  const Operand source = source_lane(w, mode, lane, width);
  const Operand valid = w.define('p', "setp.ne.u32", w.word("bfe.u32", present, source, 1), 0);
  const bool broadcast = mode == "idx" && width == 32 && lane_spread != Spread::Threads;
  assign(w, scope, broadcast ? Spread::Warps : Spread::Threads, w.word("selp.b32", value, 77, valid));
}

void write_vote(Writer& w, const Scope& scope) {
  if (scope.members.empty()) return;
  const Operand predicate = condition(w, scope, w.one_in(4) ? random_spread(w) : Spread::Threads);
  if (w.one_in(2))
    return assign(w, scope, Spread::Warps, w.word("vote.sync.ballot.b32", predicate, scope.members));
  const Operand result = w.define('p', fmt::format("vote.sync.{}.pred", w.pick({"all", "any", "uni"})),
                                  predicate, scope.members);
  assign(w, scope, Spread::Warps, w.word("selp.b32", 9, 4, result));
}

}  // namespace anywarp::fuzz
