#include "compiler/lower/annotator.h"
#include "compiler/lower/source_description.h"
#include "compiler/probes/sites.h"

namespace anywarp::lower {
namespace {

using probes::SiteKind;

// For one thread. Comparisons, conversions and changes of sign count as none.
uint32_t count_operations(const ptx::Instruction& instruction) {
  constexpr std::string_view kSingle[] = {"add", "sub", "mul", "div", "rcp",  "sqrt", "rsqrt",
                                          "ex2", "lg2", "sin", "cos", "tanh", "atom", "red"};
  if (instruction.types.empty() || !is_float(instruction.types[0])) return 0;
  const std::string_view opcode = instruction.form->opcode;
  const uint32_t elements = is_pair(instruction.types[0]) ? 2 : 1;
  if (llvm::is_contained(kSingle, opcode)) return elements;
  if (opcode == "fma" || opcode == "mad") return 2 * elements;
  if (opcode != "mma" && !instruction.spelling.starts_with("wmma.mma")) return 0;
  const auto [m, n, k] = instruction.shape;
  // On halves, this shape is four products.
  const uint32_t products = m == 8 && k == 4 && instruction.types[0] != Type::F64 ? 4 : 1;
  return products * 2 * m * n * k / 32;
}

class ProbeAnnotator final : public Annotator {
 public:
  explicit ProbeAnnotator(Emitter& e) : e_(e), table_(*e.program().probes) {
    if (table_.instrumentation != Instrumentation::Checks || e.program().description == nullptr) return;
    const debug::DwarfUnit& unit = e.program().description->unit_of(e.routine().source);
    if (const llvm::DWARFDie subprogram = unit.subprogram_of(e.routine().source))
      find_frame_variables(unit, subprogram);
  }

  void before() override {
    if (table_.instrumentation == Instrumentation::Counts) count();
    if (table_.instrumentation == Instrumentation::Checks) order_copies();
  }

  // Unoptimised code takes a local variable's address as the frame pointer plus its offset.
  void after() override {
    if (frame_.empty() || e_.opcode() != "add" || e_.operand(2).kind != Operand::Kind::Immediate) return;
    const auto& names = e_.routine().body.names;
    const auto frame_pointer = names.find("%SP");
    const auto variable = frame_.find(e_.operand(2).value);
    if (frame_pointer == names.end() || variable == frame_.end() ||
        e_.operand(1).kind != Operand::Kind::Register || e_.operand(1).index != frame_pointer->second.index ||
        bits_of(e_.type()) != 64) {
      return;
    }
    e_.write(0, e_.call(ir::Intrinsic::StartOf, {e_.read(0), e_.getInt64(variable->second)}));
  }

 private:
  void find_frame_variables(const debug::DwarfUnit& unit, const llvm::DWARFDie& scope) {
    for (const llvm::DWARFDie& entry : scope.children()) {
      find_frame_variables(unit, entry);
      const debug::Home home =
          debug::is_variable(entry) ? unit.home_of(entry, e_.routine().body) : debug::Home();
      if (home.memory == nullptr || home.memory->space != ptx::Space::Local || debug::bytes_of(entry) == 0)
        continue;
      const uint64_t mark =
          add_object(table_, {debug::name_of(entry).str(), probes::Space::Local, debug::bytes_of(entry)});
      // Variables that share a place cannot be told apart.
      if (mark != 0 && !frame_.emplace(home.offset, mark).second) frame_.erase(home.offset);
    }
  }

  Value* guard() {
    return e_.instruction().guard.is_present() ? e_.read(e_.instruction().guard) : e_.getTrue();
  }
  uint32_t add(const probes::Site& site) { return add_site(table_, site, e_.getCurrentDebugLocation()); }
  void probe(const probes::Site& site) { probes::call_probe_if(e_, guard(), add(site)); }

  void count() {
    if (const uint32_t operations = count_operations(e_.instruction())) {
      probe({.kind = SiteKind::Arithmetic, .count = operations, .is_for_doubles = e_.type() == Type::F64});
    } else if (e_.opcode() == "brx") {
      probes::call_probe_together(e_, add({SiteKind::Branch}), e_.read(0));
    } else if (e_.instruction().form->kind == ptx::FormKind::Jump && e_.instruction().guard.is_present()) {
      probes::call_probe_together(e_, add({SiteKind::Branch}), guard());
    } else if (e_.opcode() == "bra") {
      // Or lanes would start a loop's next round before others have ended this one.
      e_.call(ir::Intrinsic::ActiveMask);
    }
  }

  void order_copies() {
    const std::string_view spelling = e_.instruction().spelling;
    if (spelling.starts_with("cp.async.commit_group")) {
      probe({SiteKind::CommitCopies});
    } else if (spelling.starts_with("cp.async.wait_group")) {
      probe({.kind = SiteKind::AwaitCopies, .count = static_cast<uint32_t>(e_.operand(0).value)});
    } else if (spelling.starts_with("cp.async.wait_all") || spelling.starts_with("cp.async.mbarrier")) {
      probe({.kind = SiteKind::AwaitCopies, .count = probes::kAllCopies});
    }
  }

  Emitter& e_;
  probes::Table& table_;
  std::map<uint64_t, uint64_t> frame_;  // the marks of objects, by their offsets
};

}  // namespace

std::unique_ptr<Annotator> annotate_for_probes(Emitter& e) { return std::make_unique<ProbeAnnotator>(e); }

}  // namespace anywarp::lower
