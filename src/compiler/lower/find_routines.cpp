#include "compiler/lower/find_routines.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace anywarp::lower {
namespace {

using Functions = std::vector<const ptx::Function*>;
using FunctionSet = std::unordered_set<const ptx::Function*>;

void collect_functions(std::span<const ptx::Operand> operands, FunctionSet& functions) {
  for (const ptx::Operand& operand : operands) {
    if (operand.function != nullptr) functions.insert(operand.function);
    collect_functions(operand.elements, functions);
  }
}

void collect_addresses_taken(const ptx::Body& body, FunctionSet& functions) {
  for (const ptx::Instruction& instruction : body.instructions) {
    const bool is_call = instruction.form->opcode == "call";
    collect_functions(std::span(instruction.operands).subspan(is_call ? ptx::kCallArguments : 0), functions);
  }
}

// A pointer may have been stored by any other kernel, so this reads the whole module.
Functions find_pointer_targets(const ptx::Module& module) {
  FunctionSet taken;
  for (const ptx::Variable& variable : module.variables) {
    taken.insert(variable.named_functions.begin(), variable.named_functions.end());
  }
  ptx::for_each_supported_body(module, [&](const ptx::Body& body) { collect_addresses_taken(body, taken); });
  Functions targets;
  for (const ptx::Function& function : module.functions) {
    if (function.body && !function.is_kernel && taken.contains(&function)) targets.push_back(&function);
  }
  return targets;
}

bool sizes_match(const ptx::Operand& actuals, std::span<const ptx::Variable> formals) {
  return std::ranges::equal(
      actuals.elements, formals, [](const ptx::Operand& actual, const ptx::Variable& formal) {
        if (actual.kind == ptx::Operand::Kind::Immediate) return formal.size <= sizeof actual.value;
        return formal.size ==
               (actual.is_call_parameter() ? actual.variable->size : (bits_of(actual.type) + 7) / 8);
      });
}

class RoutineFinder {
 public:
  explicit RoutineFinder(Program& program) : program_(program) {}

  void find(const ptx::Function& kernel) {
    reach(kernel);
    // The list grows during the loop. NOLINTNEXTLINE(modernize-loop-convert)
    for (size_t i = 0; i < program_.routines.size(); ++i) visit(program_.routines[i]);
    while (!exiting_.empty()) {
      Routine* routine = exiting_.back();
      exiting_.pop_back();
      if (std::exchange(routine->may_exit, true)) continue;
      exiting_.insert(exiting_.end(), callers_[routine].begin(), callers_[routine].end());
    }
  }

 private:
  Routine& reach(const ptx::Function& function) {
    Routine*& routine = routine_of_[&function];
    if (routine == nullptr) {
      routine =
          &program_.routines.emplace_back(Routine{function, ptx::parse_body(program_.source, function)});
    }
    return *routine;
  }

  Functions targets_of(const ptx::Instruction& call) {
    if (const ptx::Function* callee = call.operands[ptx::kCallTarget].function) {
      return callee->body ? Functions{callee} : Functions{};
    }
    if (!pointer_targets_) pointer_targets_ = find_pointer_targets(program_.source);
    Functions targets = *pointer_targets_;
    std::erase_if(targets, [&](const ptx::Function* target) {
      return !sizes_match(call.operands[ptx::kCallResults], target->results) ||
             !sizes_match(call.operands[ptx::kCallArguments], target->parameters);
    });
    return targets;
  }

  void visit(Routine& routine) {
    for (const ptx::Instruction& instruction : routine.body.instructions) {
      if (instruction.form->opcode == "exit") exiting_.push_back(&routine);
      program_.counts_threads |= instruction.form->notation.find(", threads") != std::string_view::npos;
      if (instruction.form->opcode != "call") continue;
      std::vector<const Routine*>& callees = program_.callees[&instruction];
      for (const ptx::Function* target : targets_of(instruction)) {
        callees.push_back(&reach(*target));
        callers_[callees.back()].push_back(&routine);
      }
    }
  }

  Program& program_;
  std::unordered_map<const ptx::Function*, Routine*> routine_of_;
  std::unordered_map<const Routine*, std::vector<Routine*>> callers_;
  std::vector<Routine*> exiting_;
  std::optional<Functions> pointer_targets_;
};

}  // namespace

void find_routines(Program& program, const ptx::Function& kernel) { RoutineFinder(program).find(kernel); }

}  // namespace anywarp::lower
