#include "compiler/debug/dwarf_unit.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/MemoryBuffer.h>

namespace anywarp::debug {
namespace {

using namespace llvm::dwarf;
using llvm::DWARFDie;

constexpr uint8_t kAddressBytes = 8;

// Its number spells its name.
std::string register_name(uint64_t number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

// The linker renames private symbols that clash.
llvm::StringRef original_name(llvm::StringRef symbol) { return symbol.split("$link").first; }

const ptx::Variable* formal_of(const DWARFDie& parameter, const ptx::Body& body) {
  size_t later = 0;
  for (DWARFDie next = parameter.getSibling(); next; next = next.getSibling())
    later += next.getTag() == DW_TAG_formal_parameter ? 1 : 0;
  return later < body.formals.size() ? body.formals[body.formals.size() - 1 - later].variable : nullptr;
}

}  // namespace

DwarfUnit::DwarfUnit(const ptx::Module& module, size_t first_section)
    : module_(module), sections_(ptx::assemble_debug_sections(module, first_section)) {
  for (const auto& [name, bytes] : sections_.bytes)
    buffers_[name] = llvm::MemoryBuffer::getMemBuffer(bytes, name, false);
  context_ =
      llvm::DWARFContext::create(buffers_, kAddressBytes, true, llvm::consumeError, llvm::consumeError);
  for (const auto& unit : context_->compile_units()) index(unit->getUnitDIE(false));
}

DwarfUnit::~DwarfUnit() = default;

void DwarfUnit::index(const DWARFDie& parent) {
  for (const DWARFDie& entry : parent.children()) {
    if (entry.getTag() == DW_TAG_variable) {
      globals_.push_back(entry);
    } else if (entry.getTag() != DW_TAG_subprogram) {
      index(entry);
    } else if (const char* name = entry.getName(llvm::DINameKind::LinkageName);
               name && entry.find(DW_AT_low_pc)) {
      subprograms_[name] = entry;
    }
  }
}

DWARFDie DwarfUnit::subprogram_of(const ptx::Function& function) const {
  return subprograms_.lookup(original_name(function.name));
}

void DwarfUnit::add_expression(llvm::ArrayRef<uint8_t> expression, const ptx::Body& body, Home& home) const {
  const llvm::DataExtractor data(expression, true, kAddressBytes);
  uint64_t cursor = 0;
  const uint8_t operation = data.getU8(&cursor);
  if (operation == DW_OP_regx) {
    const auto found = body.names.find(register_name(data.getULEB128(&cursor)));
    if (cursor == data.size() && found != body.names.end() &&
        found->second.kind == ptx::Operand::Kind::Register)
      home.registers.push_back(found->second);
  } else if (operation == DW_OP_addr) {
    const std::string_view symbol = sections_.symbol_at(data.getAddress(&cursor));
    if (cursor < data.size()) {
      if (data.getU8(&cursor) != DW_OP_plus_uconst) return;
      home.offset = data.getULEB128(&cursor);
    }
    const auto found = body.names.find(symbol);
    if (cursor == data.size())
      home.memory = found != body.names.end() ? found->second.variable : module_.find_variable(symbol);
  }
}

Home DwarfUnit::home_of(const DWARFDie& variable, const ptx::Body& body) const {
  Home home;
  for (const llvm::DWARFLocationExpression& location :
       llvm::expectedToOptional(variable.getLocations(DW_AT_location))
           .value_or(llvm::DWARFLocationExpressionsVector())) {
    add_expression(location.Expr, body, home);
  }
  if (home.memory != nullptr || !home.registers.empty()) return home;
  // clang leaves a structure that was passed by value where it is.
  if (variable.getTag() == DW_TAG_formal_parameter && variable.getParent().getTag() == DW_TAG_subprogram) {
    const ptx::Variable* formal = formal_of(variable, body);
    if (formal != nullptr && formal->size == bytes_of(variable)) return {formal, 0, {}};
  }
  return {};
}

std::pair<size_t, size_t> DwarfUnit::instructions_of(const DWARFDie& scope, const ptx::Body& body) const {
  const auto index_at = [&](Attribute attribute) {
    const auto label = body.label_names.find(sections_.symbol_at(toAddress(scope.find(attribute), 0)));
    return label != body.label_names.end() ? label->second : 0;
  };
  return {index_at(DW_AT_low_pc), index_at(DW_AT_high_pc)};
}

bool is_variable(const DWARFDie& entry) {
  return entry.getTag() == DW_TAG_variable || entry.getTag() == DW_TAG_formal_parameter;
}

llvm::StringRef name_of(const DWARFDie& entry) { return toStringRef(entry.findRecursively(DW_AT_name)); }

DWARFDie type_of(const DWARFDie& entry) {
  const std::optional<llvm::DWARFFormValue> type = entry.findRecursively(DW_AT_type);
  return type ? entry.getAttributeValueAsReferencedDie(*type) : DWARFDie();
}

uint64_t number_in(const DWARFDie& entry, Attribute attribute) {
  const std::optional<llvm::DWARFFormValue> value = entry.findRecursively(attribute);
  return value ? value->getRawUValue() : 0;
}

uint64_t bytes_of(const DWARFDie& variable) {
  DWARFDie type = type_of(variable);
  while (type &&
         llvm::is_contained({DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_restrict_type},
                            type.getTag()))
    type = type_of(type);
  if (!type) return 0;
  if (type.getTag() != DW_TAG_array_type) return type.getTypeSize(kAddressBytes).value_or(0);
  uint64_t bytes = bytes_of(type);
  for (const DWARFDie& range : type.children()) bytes *= extent_of(range);
  return bytes;
}

uint64_t extent_of(const DWARFDie& subrange) {
  return subrange.find(DW_AT_upper_bound) ? number_in(subrange, DW_AT_upper_bound) + 1
                                          : number_in(subrange, DW_AT_count);
}

}  // namespace anywarp::debug
