#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <random>
#include <string>
#include <vector>

#include "kernel.h"

// What the parts of the generator share. The prologue, in generator.cpp, defines the named registers.
namespace anywarp::fuzz {

using Operand = std::string;

// Between which threads a value or a path may differ.
enum class Spread { Blocks, Warps, Threads };

// The variables that statements assign. %b0 is the same in a block, %w0 in a warp, and %v0 in no two threads.
inline constexpr unsigned kVariables = 5;
inline constexpr const char* kVariablePrefixes[] = {"%b", "%w", "%v"};
inline constexpr unsigned kLocalWords = 8;

struct JumpTarget {
  std::string label;
  Spread spread;  // the widest that a jump to it may have
};

// What is known at a place in the kernel. The rules that keep a kernel defined all rest on it.
struct Scope {
  // Threads that agree to this degree are all here, or have exited.
  Spread spread = Spread::Blocks;
  // The lanes that are here or have exited; empty where that is unknown.
  Operand members = "0xffffffff";
  std::vector<JumpTarget> targets;
  std::vector<Operand> counters;
  unsigned depth = 0;
};

class Writer {
 public:
  explicit Writer(uint64_t seed) : random_(seed) {}

  uint32_t below(uint64_t count) { return random_() % count; }
  bool one_in(unsigned count) { return below(count) == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  template <typename... Args>
  void emit(fmt::format_string<Args...> format, Args&&... args) {
    kernel.lines.push_back("  " + fmt::format(format, std::forward<Args>(args)...) + ";");
  }
  void place(const std::string& label) { kernel.lines.push_back(label + ":"); }

  // Emits an instruction whose result goes to a new register. `kind` is r, d, p, f or g; see kRegisterKinds.
  template <typename... Operands>
  Operand define(char kind, std::string_view opcode, const Operands&... operands) {
    Operand result = fresh(kind);
    std::string list;
    ((list += fmt::format(", {}", operands)), ...);
    emit("{} {}{}", opcode, result, list);
    return result;
  }
  template <typename... Operands>
  Operand word(std::string_view opcode, const Operands&... operands) {
    return define('r', opcode, operands...);
  }
  Operand fresh(char kind) { return fmt::format("%{}{}", kind, names++); }
  std::string label() { return fmt::format("L{}", names++); }

  // Records the lines that `write` emits as a statement.
  template <typename Write>
  void statement(Write write) {
    const size_t index = kernel.statements.size();
    kernel.statements.push_back({kernel.lines.size(), 0});
    write();
    kernel.statements[index].end = kernel.lines.size();
  }

  Kernel kernel;
  bool is_narrow = false;
  unsigned names = 0;
  int statements_left = 0;
  bool has_farewell_load = false;
  // Each kernel favours other kinds of statement. This has an entry for each row of kStatementKinds.
  std::vector<unsigned> weights;

 private:
  std::mt19937_64 random_;
};

// expressions.cpp. Each result differs between threads by at most `spread`.
Operand expression(Writer& w, const Scope& scope, Spread spread, unsigned depth = 2);
Operand condition(Writer& w, const Scope& scope, Spread spread);
// A value from 0 to `count` - 1, in one of the ways that programs compute an index.
Operand index_below(Writer& w, const Scope& scope, Spread spread, unsigned count);
// A value that is linear in the thread's index, or is so until it wraps, is clamped, divided or masked.
Operand linear_index(Writer& w, const Scope& scope);
// One of the steps after which a vectoriser may still hope that the lanes' values lie side by side.
Operand bend_index(Writer& w, const Scope& scope, const Operand& index);
Operand compare_index(Writer& w, const Scope& scope, const Operand& index);
Spread random_spread(Writer& w, Spread narrowest = Spread::Blocks, Spread widest = Spread::Threads);
Operand variable(Writer& w, Spread spread);
// Gives `value`, which has the given spread, to a variable that may take it here.
void assign(Writer& w, const Scope& scope, Spread spread, const Operand& value);

// generator.cpp
void write_statements(Writer& w, const Scope& scope);

// The kinds of statement. Each writes nothing where the scope forbids it.
using Statement = void(Writer&, const Scope&);
// expressions.cpp
Statement write_assignment, write_predicate_assignment, write_division;
// control.cpp
Statement write_if, write_loop, write_switch, write_tangle, write_jump, write_exit, write_masked_if,
    write_masked_loop;
// memory.cpp
Statement write_input_load, write_guarded_load, write_own_access, write_strided_loop, write_local_access,
    write_generic_access, write_atomic, write_record_access, write_sliding_index;
// collectives.cpp
Statement write_barrier, write_block_publication, write_warp_publication, write_shared_load, write_shuffle,
    write_vote, write_farewell, write_farewell_load;

// memory.cpp: stores the variables, for the end of a thread.
void write_results(Writer& w);
// collectives.cpp: a farewell in the code that early and late leavers share.
void write_final_farewell(Writer& w);

}  // namespace anywarp::fuzz
