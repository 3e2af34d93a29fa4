#include "compiler/debug/translate_types.h"

#include <llvm/Support/LEB128.h>

#include "compiler/debug/dwarf_unit.h"

namespace anywarp::debug {
namespace {

using namespace llvm::dwarf;
using llvm::DIType;
using llvm::DWARFDie;

constexpr uint64_t kPointerBits = 64;
constexpr auto kNoFlags = llvm::DINode::FlagZero;

uint64_t bits_of(const DWARFDie& type) { return 8 * number_in(type, DW_AT_byte_size); }

bool is_structure(const DWARFDie& type) {
  return llvm::is_contained({DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type}, type.getTag());
}

// Empty for a static member or a virtual base.
std::optional<uint64_t> offset_of(const DWARFDie& member) {
  const std::optional<llvm::DWARFFormValue> place = member.find(DW_AT_data_member_location);
  if (!place) return member.find({DW_AT_declaration, DW_AT_external}) ? std::nullopt : std::optional(0);
  const auto expression = place->getAsBlock();
  if (!expression) return place->getRawUValue();
  if (expression->size() < 2 || expression->front() != DW_OP_plus_uconst) return std::nullopt;
  return llvm::decodeULEB128(expression->begin() + 1, nullptr, expression->end());
}

}  // namespace

DIType* TypeTranslator::translate(const DWARFDie& type) {
  if (!type) return nullptr;
  if (const auto known = types_.find(type.getDebugInfoEntry()); known != types_.end()) return known->second;
  DIType* result = is_structure(type) ? create_structure(type) : create(type);
  types_[type.getDebugInfoEntry()].reset(result);
  return result;
}

// A class serves only to qualify names here, so that no type has to wait for the one around it.
llvm::DIScope* TypeTranslator::scope_of(const DWARFDie& entry) {
  const DWARFDie declaration = entry.getAttributeValueAsReferencedDie(DW_AT_specification);
  const DWARFDie parent = (declaration ? declaration : entry).getParent();
  if (!parent || (parent.getTag() != DW_TAG_namespace && !is_structure(parent))) return nullptr;
  return builder_.createNameSpace(scope_of(parent), name_of(parent), false);
}

DIType* TypeTranslator::create(const DWARFDie& type) {
  const auto inner = [&] { return translate(type_of(type)); };
  llvm::SmallVector<llvm::Metadata*> parts;
  switch (const Tag tag = type.getTag()) {
    case DW_TAG_base_type:
      return builder_.createBasicType(name_of(type), bits_of(type), number_in(type, DW_AT_encoding));
    case DW_TAG_pointer_type: return builder_.createPointerType(inner(), kPointerBits);
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type: return builder_.createReferenceType(tag, inner(), kPointerBits);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_restrict_type: return builder_.createQualifiedType(tag, inner());
    case DW_TAG_typedef: return builder_.createTypedef(inner(), name_of(type), nullptr, 0, scope_of(type));
    case DW_TAG_array_type:
      for (const DWARFDie& range : type.children())
        parts.push_back(builder_.getOrCreateSubrange(
            0, extent_of(range) != 0 ? static_cast<int64_t>(extent_of(range)) : -1));
      return builder_.createArrayType(0, 0, inner(), builder_.getOrCreateArray(parts));
    case DW_TAG_enumeration_type:
      for (const DWARFDie& value : type.children())
        parts.push_back(builder_.createEnumerator(name_of(value), number_in(value, DW_AT_const_value)));
      return builder_.createEnumerationType(scope_of(type), name_of(type), nullptr, 0, bits_of(type), 0,
                                            builder_.getOrCreateArray(parts), inner());
    default: return builder_.createUnspecifiedType(name_of(type).empty() ? "void" : name_of(type));
  }
}

DIType* TypeTranslator::create_structure(const DWARFDie& type) {
  const bool is_declaration = number_in(type, DW_AT_declaration) != 0;
  llvm::DICompositeType* structure =
      llvm::MDNode::replaceWithDistinct(llvm::TempDICompositeType(builder_.createReplaceableCompositeType(
          type.getTag() == DW_TAG_union_type ? DW_TAG_union_type : DW_TAG_structure_type, name_of(type),
          scope_of(type), nullptr, 0, 0, bits_of(type), 0,
          is_declaration ? llvm::DINode::FlagFwdDecl : kNoFlags)));
  // Its members may point to it.
  types_[type.getDebugInfoEntry()].reset(structure);
  llvm::SmallVector<llvm::Metadata*> members;
  for (const DWARFDie& child : type.children()) {
    if (DIType* member = create_member(structure, child)) members.push_back(member);
  }
  builder_.replaceArrays(structure, builder_.getOrCreateArray(members));
  return structure;
}

DIType* TypeTranslator::create_member(DIType* owner, const DWARFDie& member) {
  const bool is_base = member.getTag() == DW_TAG_inheritance;
  const std::optional<uint64_t> offset =
      is_base || member.getTag() == DW_TAG_member ? offset_of(member) : std::nullopt;
  DIType* type = offset ? translate(type_of(member)) : nullptr;
  if (type == nullptr) return nullptr;
  if (is_base) return builder_.createInheritance(owner, type, 8 * *offset, 0, llvm::DINode::FlagPublic);
  const uint64_t width = number_in(member, DW_AT_bit_size);
  if (width == 0)
    return builder_.createMemberType(owner, name_of(member), nullptr, 0, 8 * bytes_of(member), 0, 8 * *offset,
                                     kNoFlags, type);
  // DWARF 2 counts from the highest bit.
  const uint64_t start = member.find(DW_AT_data_bit_offset)
                             ? number_in(member, DW_AT_data_bit_offset)
                             : 8 * *offset + bits_of(member) - number_in(member, DW_AT_bit_offset) - width;
  return builder_.createBitFieldMemberType(owner, name_of(member), nullptr, 0, width, start, 8 * *offset,
                                           kNoFlags, type);
}

DIType* TypeTranslator::coordinates() {
  if (coordinates_ != nullptr) return coordinates_;
  DIType* word = builder_.createBasicType("unsigned int", 32, DW_ATE_unsigned);
  llvm::SmallVector<llvm::Metadata*> members;
  for (const char* name : {"x", "y", "z"})
    members.push_back(
        builder_.createMemberType(nullptr, name, nullptr, 0, 32, 0, 32 * members.size(), kNoFlags, word));
  return coordinates_ = builder_.createStructType(nullptr, "uint3", nullptr, 0, 96, 0, kNoFlags, nullptr,
                                                  builder_.getOrCreateArray(members));
}

}  // namespace anywarp::debug
