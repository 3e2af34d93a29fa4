#include "tools/cc/plugin/source_lines.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "support/library_headers.h"

namespace anywarp::cc {
namespace {

using namespace llvm;

bool has_line(const Instruction& instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
}

// A load has its value's users, and a store what computes its value.
DebugLoc find_nearby_line(Instruction& access) {
  constexpr size_t kMostVisited = 16;
  SmallSetVector<Instruction*, kMostVisited> near;
  near.insert(&access);
  for (size_t index = 0; index < std::min(near.size(), kMostVisited); ++index) {
    Instruction* next = near[index];
    if (has_line(*next) && !isa<PHINode>(next)) return next->getDebugLoc();
    const auto add = [&](Value* value) {
      if (auto* instruction = dyn_cast<Instruction>(value)) near.insert(instruction);
    };
    isa<StoreInst>(access) ? (void)for_each(next->operand_values(), add) : (void)for_each(next->users(), add);
  }
  return {};
}

DIType* type_of_elements(DIBuilder& builder, Type* type) {
  const uint64_t bits = type->getPrimitiveSizeInBits();
  if (type->isFloatTy() || type->isDoubleTy())
    return builder.createBasicType(bits == 32 ? "float" : "double", bits, dwarf::DW_ATE_float);
  if (type->isIntegerTy() && bits > 8)
    return builder.createBasicType(bits == 16   ? "short"
                                   : bits == 32 ? "int"
                                                : "long",
                                   bits, dwarf::DW_ATE_signed);
  return builder.createBasicType("unsigned char", 8, dwarf::DW_ATE_unsigned_char);
}

}  // namespace

void settle_lines(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isa<LoadInst, StoreInst>(instruction) && !has_line(instruction)) {
        if (const DebugLoc nearby = find_nearby_line(instruction)) instruction.setDebugLoc(nearby);
      }
      const DILocation* location = instruction.getDebugLoc();
      while (location != nullptr && is_library_header(location->getFilename()))
        location = location->getInlinedAt();
      if (location != nullptr) instruction.setDebugLoc(location);
    }
  }
}

void describe_dynamic_shared_arrays(Module& module) {
  constexpr unsigned kSharedSpace = 3;
  if (module.debug_compile_units().empty()) return;
  DICompileUnit* unit = *module.debug_compile_units_begin();
  if (unit->getEmissionKind() != DICompileUnit::FullDebug) return;
  DIBuilder builder(module, true, unit);
  for (GlobalVariable& variable : module.globals()) {
    auto* array = dyn_cast<ArrayType>(variable.getValueType());
    if (!variable.isDeclaration() || variable.getAddressSpace() != kSharedSpace || array == nullptr) continue;
    DIType* type = builder.createArrayType(0, 0, type_of_elements(builder, array->getElementType()),
                                           builder.getOrCreateArray({builder.getOrCreateSubrange(0, -1)}));
    variable.addDebugInfo(builder.createGlobalVariableExpression(unit, variable.getName(), "",
                                                                 unit->getFile(), 0, type, false));
  }
  builder.finalize();
}

}  // namespace anywarp::cc
