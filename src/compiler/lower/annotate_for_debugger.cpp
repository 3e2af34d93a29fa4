// Each variable gets a slot on the stack, with its value or its address, so that its place never changes.

#include <llvm/IR/Module.h>

#include "compiler/lower/annotator.h"
#include "compiler/lower/source_description.h"
#include "compiler/probes/sites.h"
#include "support/demangle.h"

namespace anywarp::lower {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;
using Scope = SourceMap::Scope;

constexpr std::pair<const char*, ir::Intrinsic> kBuiltInVariables[] = {{"threadIdx", ir::Intrinsic::ThreadId},
                                                                       {"blockIdx", ir::Intrinsic::BlockId},
                                                                       {"blockDim", ir::Intrinsic::BlockSize},
                                                                       {"gridDim", ir::Intrinsic::GridSize}};
constexpr uint64_t kSlotBytes = 16;

class DebugAnnotator final : public Annotator {
 public:
  DebugAnnotator(Emitter& e, SourceMap& map, const debug::DwarfUnit& unit, const DWARFDie& function)
      : e_(e),
        map_(map),
        unit_(unit),
        builder_(e.program().description->builder),
        types_(e.program().description->types) {
    llvm::DISubprogram* subprogram = create_subprogram(function, 0);
    map.begin(subprogram);
    e.SetCurrentDebugLocation(map.locate_entry());
    store_built_in_variables();
    describe_function({subprogram}, function);
    for (const DWARFDie& variable : unit.global_variables()) describe_global({subprogram}, variable);
  }

  // Every thread of the block starts before one goes on, so that each has a frame to look at.
  void before() override {
    const llvm::DebugLoc location = e_.getCurrentDebugLocation();
    if (!e_.routine().source.is_kernel || location.getLine() == 0 || std::exchange(has_started_, true))
      return;
    llvm::cast<llvm::Instruction>(e_.call(ir::Intrinsic::Yield))->setDebugLoc(map_.locate_entry());
  }

  void after() override {
    if (e_.instruction().operands.empty() || e_.GetInsertBlock()->getTerminator() != nullptr) return;
    for (const Operand& written : e_.elements(0)) {
      if (written.kind == Operand::Kind::Register) copy_register(written.index);
    }
  }

 private:
  llvm::DISubprogram* create_subprogram(const DWARFDie& function, size_t first_instruction) {
    llvm::DIFile* file = map_.file_at(first_instruction);
    const auto line = static_cast<unsigned>(debug::number_in(function, DW_AT_decl_line));
    // With no result type, `finish` shows none; results are not where the host's convention has them.
    return builder_.createFunction(
        file, debug::name_of(function),
        toStringRef(function.findRecursively({DW_AT_MIPS_linkage_name, DW_AT_linkage_name})), file, line,
        builder_.createSubroutineType(builder_.getOrCreateTypeArray({nullptr})), line,
        llvm::DINode::FlagPrototyped, llvm::DISubprogram::SPFlagDefinition);
  }

  // Through an integer, so that the slot stays in memory.
  void store(Value* value, llvm::AllocaInst* slot, uint64_t offset = 0) {
    e_.CreateStore(value, e_.to_pointer(e_.to_integer(slot), ir::Local, offset));
  }

  void store_built_in_variables() {
    for (const auto& [name, intrinsic] : kBuiltInVariables) {
      built_in_.push_back(e_.allocate(kSlotBytes, kSlotBytes));
      for (uint32_t axis = 0; axis < 3; ++axis)
        store(e_.call(intrinsic, e_.getInt32(axis)), built_in_.back(), 4 * axis);
    }
  }

  void copy_register(uint32_t index) {
    for (const auto& [operand, slot] : copies_.lookup(index))
      store(probes::as_word(e_, e_.read_as(operand, e_.natural_type(operand))), slot);
  }

  Value* address_of(const debug::Home& home) {
    return e_.CreateAdd(probes::generic_address(e_, e_.pointer_to(*home.memory)), e_.getInt64(home.offset));
  }

  llvm::DIExpression* expression(bool is_indirect) {
    return is_indirect ? builder_.createExpression({DW_OP_deref}) : builder_.createExpression();
  }

  void declare(const Scope& scope, llvm::DILocalVariable* variable, llvm::AllocaInst* slot,
               bool is_indirect) {
    builder_.insertDeclare(slot, variable, expression(is_indirect),
                           llvm::DILocation::get(e_.getContext(), 0, 0, scope.block, scope.inlined_at),
                           e_.GetInsertBlock());
  }

  // One with no home is still described, and shows as optimised out.
  void describe_variable(const Scope& scope, const DWARFDie& entry, unsigned argument) {
    llvm::DIType* type = types_.translate(debug::type_of(entry));
    if (type == nullptr || debug::name_of(entry).empty()) return;
    llvm::DIFile* file = scope.block->getFile();
    const auto line = static_cast<unsigned>(debug::number_in(entry, DW_AT_decl_line));
    llvm::DILocalVariable* variable =
        argument != 0
            ? builder_.createParameterVariable(scope.block, debug::name_of(entry), argument, file, line, type,
                                               true)
            : builder_.createAutoVariable(scope.block, debug::name_of(entry), file, line, type, true);
    const debug::Home home = unit_.home_of(entry, e_.routine().body);
    if (home.memory == nullptr && (home.registers.empty() || debug::bytes_of(entry) > sizeof(uint64_t)))
      return;
    llvm::AllocaInst* slot = e_.allocate(kSlotBytes, kSlotBytes);
    declare(scope, variable, slot, home.memory != nullptr);
    store(home.memory != nullptr ? address_of(home) : e_.getInt64(0), slot);
    if (home.memory != nullptr) return;
    for (const Operand& holder : home.registers) copies_[holder.index].emplace_back(holder, slot);
  }

  void describe_function(const Scope& scope, const DWARFDie& function) {
    describe_scope(scope, function);
    for (const auto& [row, slot] : llvm::zip(kBuiltInVariables, built_in_)) {
      declare(scope,
              builder_.createAutoVariable(scope.block, row.first, scope.block->getFile(), 0,
                                          types_.coordinates(), true),
              slot, false);
    }
  }

  void describe_scope(const Scope& scope, const DWARFDie& parent) {
    unsigned arguments = 0;
    for (const DWARFDie& entry : parent.children()) {
      if (debug::is_variable(entry)) {
        describe_variable(
            scope, entry,
            entry.getTag() == DW_TAG_formal_parameter && llvm::isa<llvm::DISubprogram>(scope.block)
                ? ++arguments
                : 0);
        continue;
      }
      const auto [first, end] = unit_.instructions_of(entry, e_.routine().body);
      if (first >= end) continue;
      if (entry.getTag() == DW_TAG_lexical_block) {
        const Scope inner = {builder_.createLexicalBlock(scope.block, scope.block->getFile(), 0, 0),
                             scope.inlined_at};
        map_.enter(inner, first, end);
        describe_scope(inner, entry);
      } else if (entry.getTag() == DW_TAG_inlined_subroutine) {
        const Scope inner = {
            create_subprogram(entry, first),
            llvm::DILocation::getDistinct(e_.getContext(), debug::number_in(entry, DW_AT_call_line), 0,
                                          scope.block, scope.inlined_at)};
        map_.enter(inner, first, end);
        describe_function(inner, entry);
      }
    }
  }

  // Shared memory differs between blocks, so each function has those variables as its own.
  void describe_global(const Scope& scope, const DWARFDie& entry) {
    const debug::Home home = unit_.home_of(entry, e_.routine().body);
    // nvcc gives the symbol of one in a namespace.
    const std::string name = demangle(debug::name_of(entry).str());
    if (home.memory == nullptr || class_of(home.memory->type) == ptx::TypeClass::Opaque) return;
    if (home.memory->space == ptx::Space::Shared) return describe_variable(scope, entry, 0);
    const bool is_built_in = llvm::is_contained(llvm::make_first_range(kBuiltInVariables), name);
    llvm::DIType* type = types_.translate(debug::type_of(entry));
    if (!e_.routine().source.is_kernel || home.memory->is_extern || is_built_in || name.empty() ||
        type == nullptr)
      return;
    auto* slot = new llvm::GlobalVariable(e_.program().module, e_.getInt64Ty(), false,
                                          llvm::GlobalValue::PrivateLinkage, e_.getInt64(0));
    llvm::DIScope* outer = types_.scope_of(entry);
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(name).split(parts, "::");
    for (const llvm::StringRef part : llvm::drop_end(parts))
      outer = builder_.createNameSpace(outer, part, false);
    slot->addDebugInfo(builder_.createGlobalVariableExpression(
        outer, parts.back(), "", scope.block->getFile(), 0, type, true, true, expression(true)));
    e_.CreateStore(address_of(home), slot);
  }

  Emitter& e_;
  SourceMap& map_;
  const debug::DwarfUnit& unit_;
  llvm::DIBuilder& builder_;
  debug::TypeTranslator& types_;
  bool has_started_ = false;
  llvm::SmallVector<llvm::AllocaInst*, 4> built_in_;
  llvm::DenseMap<uint32_t, std::vector<std::pair<Operand, llvm::AllocaInst*>>> copies_;  // by register
};

}  // namespace

std::unique_ptr<Annotator> annotate_for_debugger(Emitter& e, SourceMap& map) {
  const debug::DwarfUnit& unit = e.program().description->unit_of(e.routine().source);
  const DWARFDie function = unit.subprogram_of(e.routine().source);
  return function ? std::make_unique<DebugAnnotator>(e, map, unit, function) : nullptr;
}

}  // namespace anywarp::lower
