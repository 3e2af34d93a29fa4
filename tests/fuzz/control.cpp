#include <algorithm>

#include "writer.h"

namespace anywarp::fuzz {
namespace {

constexpr unsigned kMaxDepth = 4;

// The scope inside a statement whose branches have the given spread.
Scope enter(const Scope& outer, Spread spread) {
  Scope inner = outer;
  ++inner.depth;
  inner.spread = std::max(outer.spread, spread);
  if (spread == Spread::Threads) inner.members.clear();
  std::erase_if(inner.targets, [&](const JumpTarget& target) { return target.spread < spread; });
  return inner;
}

void branch_if(Writer& w, const Operand& predicate, const std::string& label) {
  w.emit("@{}{} bra {}", w.pick({"", "!"}), predicate, label);
}

// Emits the two arms of a branch on `predicate`. The second may be missing.
void write_arms(Writer& w, const Operand& predicate, const Scope& when_true, const Scope& when_false) {
  const std::string otherwise = w.label(), end = w.label();
  w.emit("@!{} bra {}", predicate, otherwise);
  write_statements(w, when_true);
  w.emit("bra {}", end);
  w.place(otherwise);
  if (w.one_in(2)) write_statements(w, when_false);
  w.place(end);
}

Operand trip_count(Writer& w, const Scope& scope, Spread spread) {
  if (w.one_in(3)) return std::to_string(2 + w.below(4));
  return w.word("rem.u32", expression(w, scope, spread), 5);
}

}  // namespace

void write_if(Writer& w, const Scope& scope) {
  if (scope.depth == kMaxDepth) return;
  const Spread spread = random_spread(w);
  const Scope inner = enter(scope, spread);
  write_arms(w, condition(w, scope, spread), inner, inner);
}

void write_loop(Writer& w, const Scope& scope) {
  if (scope.depth == kMaxDepth) return;
  const Spread spread = random_spread(w);
  const std::string head = w.label(), next = w.label(), end = w.label();
  const Operand trips = trip_count(w, scope, random_spread(w, Spread::Blocks, spread));
  const Operand counter = w.word("mov.u32", 0);
  Scope inner = enter(scope, spread);
  inner.targets.insert(inner.targets.end(), {{next, spread}, {end, spread}});
  inner.counters.push_back(counter);
  const auto leave_when_done = [&] {
    w.emit("@{} bra {}", w.define('p', "setp.ge.u32", counter, trips), end);
  };

  const bool test_first = w.one_in(2);
  w.place(head);
  if (test_first) leave_when_done();
  write_statements(w, inner);
  w.place(next);
  w.emit("add.u32 {0}, {0}, 1", counter);
  if (!test_first) leave_when_done();
  w.emit("bra {}", head);
  w.place(end);
  w.statement([&] { assign(w, scope, inner.spread, counter); });
}

void write_switch(Writer& w, const Scope& scope) {
  if (scope.depth == kMaxDepth) return;
  const Spread spread = random_spread(w);
  const std::vector<std::string> cases = {w.label(), w.label(), w.label()};
  const std::string table = w.label(), end = w.label();
  Scope inner = enter(scope, spread);
  inner.targets.push_back({end, spread});
  const Operand choice = w.word("rem.u32", expression(w, scope, spread), 5);
  w.emit("{}: .branchtargets {}, {}, {}, {}, {}", table, cases[1], cases[0], end, cases[2], cases[0]);
  w.emit("brx.idx {}, {}", choice, table);
  for (const std::string& label : cases) {
    w.place(label);
    write_statements(w, inner);
    if (!w.one_in(3)) w.emit("bra {}", end);
  }
  w.place(end);
}

// Blocks that jump to each other at random, which often makes loops with several entries.
void write_tangle(Writer& w, const Scope& scope) {
  if (scope.depth + 1 >= kMaxDepth) return;
  const Spread spread = random_spread(w);
  std::vector<std::string> blocks(2 + w.below(3));
  for (std::string& label : blocks) label = w.label();
  const std::string end = w.label();
  const Operand fuel = w.word("mov.u32", 3 + w.below(6));
  Scope inner = enter(scope, spread);
  ++inner.depth;
  inner.targets.push_back({end, spread});
  inner.counters.push_back(fuel);

  const auto jump_somewhere = [&](const Scope& here) {
    w.statement([&] {
      const Operand predicate = condition(w, here, random_spread(w, Spread::Blocks, spread));
      branch_if(w, predicate, blocks[w.below(blocks.size())]);
    });
  };
  jump_somewhere(scope);
  for (const std::string& label : blocks) {
    w.place(label);
    write_statements(w, inner);
    w.emit("sub.u32 {0}, {0}, 1", fuel);
    w.emit("@{} bra {}", w.define('p', "setp.eq.u32", fuel, 0), end);
    jump_somewhere(inner);
  }
  w.place(end);
}

// A break or continue, of any enclosing statement.
void write_jump(Writer& w, const Scope& scope) {
  if (scope.targets.empty()) return;
  const JumpTarget& target = scope.targets[w.below(scope.targets.size())];
  branch_if(w, condition(w, scope, w.one_in(4) ? Spread::Blocks : target.spread), target.label);
}

void write_exit(Writer& w, const Scope& scope) {
  // Two conditions, so that most threads go on.
  const Operand first = condition(w, scope, w.one_in(2) ? Spread::Threads : random_spread(w));
  const Operand leaves = w.define('p', "and.pred", first, condition(w, scope, random_spread(w)));
  w.emit("@{} {}", leaves, w.pick({"bra DONE", "bra DONE", "exit", "ret"}));
}

// A ballot tells each arm its members, so that it can use warp operations although it diverges.
void write_masked_if(Writer& w, const Scope& scope) {
  if (scope.depth == kMaxDepth || scope.members.empty()) return;
  const Operand predicate = condition(w, scope, Spread::Threads);
  Scope when_true = enter(scope, Spread::Threads), when_false = when_true;
  when_true.members = w.word("vote.sync.ballot.b32", predicate, scope.members);
  when_false.members = w.word("vote.sync.ballot.b32", "!" + predicate, scope.members);
  write_arms(w, predicate, when_true, when_false);
}

void write_masked_loop(Writer& w, const Scope& scope) {
  if (scope.depth == kMaxDepth || scope.members.empty()) return;
  const std::string head = w.label(), end = w.label();
  const Operand left = w.word("mov.u32", trip_count(w, scope, Spread::Threads));
  Scope inner = enter(scope, Spread::Threads);
  inner.members = w.word("mov.u32", scope.members);
  inner.counters.push_back(left);
  w.place(head);
  const Operand stays = w.define('p', "setp.ne.u32", left, 0);
  w.emit("vote.sync.ballot.b32 {0}, {1}, {0}", inner.members, stays);
  w.emit("@!{} bra {}", stays, end);
  write_statements(w, inner);
  w.emit("sub.u32 {0}, {0}, 1", left);
  w.emit("bra {}", head);
  w.place(end);
}

}  // namespace anywarp::fuzz
