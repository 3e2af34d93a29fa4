// Accesses that need no synchronisation: to the read-only input, to a thread's own places, and atomics whose
// order does not matter.

#include "writer.h"

namespace anywarp::fuzz {
namespace {

struct Element {
  const char* load;
  const char* store;
  unsigned bytes;
};

constexpr Element kWord = {"u32", "u32", 4};
constexpr Element kElements[] = {kWord, kWord, kWord, {"u8", "u8", 1}, {"s8", "u8", 1}, {"s16", "u16", 2}};

// A region whose elements each belong to one thread. `index` finds the thread's element `slot`, of four.
struct OwnRegion {
  Element element;
  Operand (*index)(Writer&, const Operand& slot);
};

Operand in_row(Writer& w, const Operand& slot, const Operand& column) {
  return w.word("mad.lo.u32", slot, "%all", column);
}
Operand by_rows(Writer& w, const Operand& slot) { return in_row(w, slot, "%id"); }
Operand by_records(Writer& w, const Operand& slot) { return w.word("mad.lo.u32", "%id", 4, slot); }
Operand swapped(Writer& w, const Operand& slot) { return w.word("xor.b32", by_rows(w, slot), 5); }
Operand reversed(Writer& w, const Operand& slot) {
  return in_row(w, slot, w.word("sub.s32", w.word("sub.s32", "%all", 1), "%id"));
}
Operand rotated(Writer& w, const Operand& slot) {
  return in_row(w, slot, w.word("rem.u32", w.word("add.u32", "%id", 21), "%all"));
}

constexpr OwnRegion kOwnRegions[] = {
    {kWord, by_rows},
    {kWord, by_records},
    {kWord, reversed},
    {kWord, rotated},
    {kWord, swapped},
    {{"s8", "u8", 1}, by_records},
    {{"u16", "u16", 2}, by_rows},
};
constexpr unsigned kAtomicRegion = std::size(kOwnRegions);
static_assert(kAtomicRegion < kResultRegion);
static_assert(4 * (kFarewellRegion - kResultRegion) > 3 * kVariables);

Operand element_address(Writer& w, const Operand& base, const Operand& index, unsigned bytes) {
  const Operand offset = w.one_in(3) ? w.define('d', "mul.lo.s64", w.define('d', "cvt.s64.s32", index), bytes)
                                     : w.define('d', w.pick({"mul.wide.u32", "mul.wide.s32"}), index, bytes);
  return w.define('d', "add.s64", base, offset);
}

Operand region_address(Writer& w, unsigned region, const Operand& index, unsigned bytes) {
  return element_address(w, w.define('d', "add.s64", "%out", region * kRegionBytes), index, bytes);
}

Operand own_address(Writer& w, const Scope& scope, unsigned region) {
  const Operand slot =
      w.one_in(2) ? w.word("mov.u32", w.below(4)) : index_below(w, scope, random_spread(w), 4);
  return region_address(w, region, kOwnRegions[region].index(w, slot), kOwnRegions[region].element.bytes);
}

Operand local_address(Writer& w, const Scope& scope, unsigned bytes) {
  const Operand index = index_below(w, scope, random_spread(w), 4 * kLocalWords / bytes);
  return element_address(w, w.define('d', "mov.u64", "private_words"), index, bytes);
}

void load_or_store(Writer& w, const Scope& scope, std::string_view space, Element element,
                   const Operand& address) {
  if (w.one_in(3)) {
    const Operand value = w.word(fmt::format("ld{}.{}", space, element.load), "[" + address + "]");
    return assign(w, scope, Spread::Threads, value);
  }
  const Operand value = expression(w, scope, random_spread(w, Spread::Warps));
  const std::string guard = w.one_in(4) ? "@" + condition(w, scope, Spread::Threads) + " " : "";
  w.emit("{}st{}.{} [{}], {}", guard, space, element.store, address, value);
}

Element random_element(Writer& w) { return kElements[w.below(std::size(kElements))]; }

// Mixes into `hash` an input word that a bent form of `index` selects.
void probe_index(Writer& w, const Scope& scope, Operand index, const Operand& hash) {
  constexpr unsigned kWords = kInputBytes / 4;
  const std::string skip = w.label();
  if (w.one_in(3)) w.emit("@{} bra {}", compare_index(w, scope, index), skip);
  for (unsigned bends = 1 + w.below(2); bends > 0; --bends) index = bend_index(w, scope, index);
  if (w.one_in(2)) {
    index = w.word("and.b32", index, kWords - 1);
  } else {
    index = w.word("add.s32", index, kWords / 2);
    w.emit("@{} bra {}", w.define('p', "setp.ge.u32", index, kWords), skip);
  }
  const Operand value = w.word("ld.global.u32", "[" + element_address(w, "%in", index, 4) + "]");
  w.emit("mad.lo.u32 {0}, {0}, 33, {1}", hash, value);
  w.place(skip);
}

}  // namespace

void write_input_load(Writer& w, const Scope& scope) {
  const Spread spread = w.one_in(2) ? Spread::Threads : random_spread(w);
  const Operand index = index_below(w, scope, spread, w.pick({100u, 1000u, kInputBytes / 16}));
  if (w.one_in(5)) {
    const Operand parts[] = {w.fresh('r'), w.fresh('r'), w.fresh('r'), w.fresh('r')};
    w.emit("ld.global.v4.u32 {{{}, {}, {}, {}}}, [{}]", parts[0], parts[1], parts[2], parts[3],
           element_address(w, "%in", index, 16));
    return assign(w, scope, spread, w.word("xor.b32", parts[w.below(2)], parts[2 + w.below(2)]));
  }
  const Element element = random_element(w);
  const std::string opcode = fmt::format("{}.{}", w.pick({"ld.global", "ld.global.nc"}), element.load);
  assign(w, scope, spread, w.word(opcode, "[" + element_address(w, "%in", index, element.bytes) + "]"));
}

// The lanes that skip the load have addresses far outside the input.
void write_guarded_load(Writer& w, const Scope& scope) {
  const Operand index = w.one_in(4) ? expression(w, scope, random_spread(w)) : linear_index(w, scope);
  const Element element = random_element(w);
  const Operand address = element_address(w, "%in", index, element.bytes);
  const Operand inside = w.define('p', "setp.lt.u32", index, w.pick({45u, 300u, kInputBytes / 4}));
  w.emit("@{} ld.global.{} {}, [{}]", inside, element.load, variable(w, Spread::Threads), address);
}

// Slides an index over an edge, one step at a time, so that the edge falls between each pair of lanes. A
// wrong guess about the lanes shows only in addresses and branches, so the index decides both.
void write_sliding_index(Writer& w, const Scope& scope) {
  constexpr unsigned kSteps = 300;
  if (scope.depth > 1) return;
  const std::string head = w.label();
  const Operand start = w.pick({"-150", "-150", "0x7fffff6a", "32618", "%b"});
  const Operand step = w.word("mov.u32", 0), hash = w.word("mov.u32", "%id");
  w.place(head);
  const Operand index = w.word("mad.lo.s32", w.pick({"%x", "%thread", "%lane"}), w.pick({1, 1, 1, -1, 2, 3}),
                               w.word("add.s32", step, start));
  for (unsigned count = 3 + w.below(4); count > 0; --count) {
    w.statement([&] { probe_index(w, scope, index, hash); });
  }
  w.emit("add.u32 {0}, {0}, 1", step);
  w.emit("@{} bra {}", w.define('p', "setp.lt.u32", step, kSteps), head);
  w.emit("red.global.add.u32 [%out+{}], {}", kAtomicRegion * kRegionBytes, hash);
}

void write_own_access(Writer& w, const Scope& scope) {
  const unsigned region = w.below(std::size(kOwnRegions));
  load_or_store(w, scope, w.one_in(12) ? ".volatile.global" : ".global", kOwnRegions[region].element,
                own_address(w, scope, region));
}

// Several accesses to the thread's record in the second region, which a vectoriser may merge.
void write_record_access(Writer& w, const Scope& scope) {
  const Operand record = region_address(w, 1, "%id", 16);
  for (unsigned count = 2 + w.below(4); count > 0; --count) {
    w.statement([&] {
      if (w.one_in(4)) {
        const Operand low = expression(w, scope, Spread::Threads, 0);
        return w.emit("st.global.v2.u32 [{}+{}], {{{}, {}}}", record, w.pick({0, 8}), low,
                      variable(w, Spread::Threads));
      }
      if (w.one_in(6)) return load_or_store(w, scope, ".global", kWord, own_address(w, scope, 1));
      const Element element = random_element(w);
      const unsigned offset = element.bytes * w.below(16 / element.bytes);
      load_or_store(w, scope, ".global", element, fmt::format("{}+{}", record, offset));
    });
  }
}

// A grid-stride loop over the first region, which visits just the elements that the thread owns.
void write_strided_loop(Writer& w, const Scope& scope) {
  const std::string head = w.label(), end = w.label();
  const Operand limit =
      w.word("rem.u32", expression(w, scope, Spread::Blocks), w.word("mul.lo.u32", "%all", 4));
  const Operand index = w.word("mov.u32", "%id");
  Scope inner = {Spread::Threads, "", {}, scope.counters, scope.depth + 1};
  inner.counters.push_back(index);
  w.place(head);
  w.emit("@{} bra {}", w.define('p', "setp.ge.s32", index, limit), end);
  for (unsigned count = 1 + w.below(2); count > 0; --count) {
    w.statement([&] { load_or_store(w, inner, ".global", kWord, region_address(w, 0, index, 4)); });
  }
  w.emit("add.u32 {0}, {0}, %all", index);
  w.emit("bra {}", head);
  w.place(end);
  w.statement([&] { assign(w, scope, Spread::Threads, index); });
}

void write_local_access(Writer& w, const Scope& scope) {
  const Element element = random_element(w);
  load_or_store(w, scope, ".local", element, local_address(w, scope, element.bytes));
}

void write_generic_access(Writer& w, const Scope& scope) {
  const Operand shared = element_address(w, w.define('d', "mov.u64", "own_slots"), "%thread", 4);
  const Operand pointers[] = {w.define('d', "cvta.global.u64", own_address(w, scope, 0)),
                              w.define('d', "cvta.local.u64", local_address(w, scope, 4)),
                              w.define('d', "cvta.shared.u64", shared)};
  const Operand choice = condition(w, scope, random_spread(w));
  load_or_store(w, scope, "", kWord,
                w.define('d', "selp.b64", pointers[w.below(3)], pointers[w.below(3)], choice));
}

void write_atomic(Writer& w, const Scope& scope) {
  const Operand value = expression(w, scope, random_spread(w));
  if (w.one_in(3)) {
    const char* operation = w.pick({"add.u32", "exch.b32", "inc.u32", "min.s32"});
    const Operand old =
        w.word(fmt::format("atom.global.{}", operation), "[" + own_address(w, scope, 0) + "]", value);
    return assign(w, scope, Spread::Threads, old);
  }
  // Different operations do not commute, so each has its own cells.
  constexpr const char* kOperations[] = {"add.u32", "xor.b32", "max.u32", "min.s32", "or.b32", "and.b32"};
  constexpr unsigned kCells = 64;
  const unsigned kind = w.below(std::size(kOperations));
  const Operand cell = w.word("add.u32", index_below(w, scope, random_spread(w), kCells), kind * kCells);
  w.emit("red.global.{} [{}], {}", kOperations[kind], region_address(w, kAtomicRegion, cell, 4), value);
}

void write_results(Writer& w) {
  const auto store = [&](unsigned row, const Operand& value) {
    w.emit("st.global.u32 [%results+{}], {}", row * kRegionBytes / 4, value);
  };
  w.emit("mad.wide.u32 %results, %id, 4, %results");
  for (unsigned row = 0; row < 3 * kVariables; ++row) {
    w.statement(
        [&] { store(row, fmt::format("{}{}", kVariablePrefixes[row / kVariables], row % kVariables)); });
  }
  w.statement(
      [&] { store(3 * kVariables, w.word("selp.b32", w.word("selp.b32", 3, 2, "%flag1"), 1, "%flag0")); });
}

}  // namespace anywarp::fuzz
