#include "compiler/probes/sites.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::probes {
namespace {

using llvm::Value;

constexpr const char* kPartMetadata = "aw.part";

llvm::AtomicOrdering ordering_of(const llvm::Instruction& access) {
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) return store->getOrdering();
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) return update->getOrdering();
  const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access);
  return swap != nullptr ? swap->getSuccessOrdering() : llvm::AtomicOrdering::NotAtomic;
}

llvm::Align alignment_of(const llvm::Instruction& access) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) return update->getAlign();
  const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access);
  return swap != nullptr ? swap->getAlign() : llvm::getLoadStoreAlignment(&access);
}

void append_words(llvm::IRBuilderBase& builder, llvm::SmallVectorImpl<Value*>& list,
                  llvm::ArrayRef<Value*> operands, size_t size) {
  for (Value* operand : operands) list.push_back(as_word(builder, operand));
  list.resize(size, builder.getInt64(0));
}

}  // namespace

void set_part(llvm::Instruction& access, const Part& part) {
  llvm::LLVMContext& context = access.getContext();
  const std::array<uint32_t, 3> fields = {part.offset, part.whole_bytes, part.is_async};
  access.setMetadata(kPartMetadata,
                     llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(
                                                    llvm::ConstantDataArray::get(context, fields))));
}

Part part_of(const llvm::Instruction& access) {
  const llvm::MDNode* node = access.getMetadata(kPartMetadata);
  if (node == nullptr)
    return {0, static_cast<uint32_t>(access.getDataLayout().getTypeStoreSize(accessed_type(access)))};
  const auto* fields = llvm::mdconst::extract<llvm::ConstantDataArray>(node->getOperand(0));
  const auto field = [&](unsigned index) {
    return static_cast<uint32_t>(fields->getElementAsInteger(index));
  };
  return {field(0), field(1), field(2) != 0};
}

Space space_numbered(unsigned address_space) {
  switch (address_space) {
    case ir::Global: return Space::Global;
    case ir::Shared: return Space::Shared;
    case ir::Constant: return Space::Constant;
    case ir::Local: return Space::Local;
    case ir::Parameter: return Space::Parameter;
    default: return Space::Generic;
  }
}

Site describe_access(const llvm::Instruction& access) {
  const Part part = part_of(access);
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access);
  return {.kind = is_read_modify_write(access)        ? SiteKind::Atomic
                  : llvm::isa<llvm::LoadInst>(access) ? SiteKind::Load
                                                      : SiteKind::Store,
          .space = space_numbered(space_of(access)),
          .bytes = static_cast<uint32_t>(access.getDataLayout().getTypeStoreSize(accessed_type(access))),
          .alignment = static_cast<uint32_t>(alignment_of(access).value()),
          .vector_bytes = part.whole_bytes,
          .is_strong = access.isAtomic() || access.isVolatile(),
          .is_for_block = llvm::getAtomicSyncScopeID(&access) ==
                          access.getContext().getOrInsertSyncScopeID(ir::kBlockScope),
          .releases = llvm::isReleaseOrStronger(ordering_of(access)),
          .is_used = !access.use_empty(),
          .is_exchange = update != nullptr && update->getOperation() == llvm::AtomicRMWInst::Xchg,
          .is_async = part.is_async};
}

uint32_t add_site(Table& table, Site site, const llvm::DebugLoc& location) {
  const llvm::StringRef file = location ? location->getFilename() : "";
  site.file = llvm::find(table.files, file) - table.files.begin();
  if (site.file == table.files.size()) table.files.emplace_back(file);
  site.line = location ? location.getLine() : 0;
  table.sites.push_back(site);
  return table.sites.size() - 1;
}

uint64_t add_object(Table& table, Object object) {
  if (table.objects.size() == kMaxTagNumber) return 0;
  table.objects.push_back(std::move(object));
  return table.objects.size() << kTagShift;
}

Value* call_probe(llvm::IRBuilderBase& builder, uint32_t site, llvm::ArrayRef<Value*> operands) {
  llvm::SmallVector<Value*, 4> list = {builder.getInt32(site)};
  append_words(builder, list, operands, 4);
  return ir::call(builder, ir::Intrinsic::Probe, list);
}

void call_probe_if(llvm::IRBuilderBase& builder, Value* condition, uint32_t site,
                   llvm::ArrayRef<Value*> operands) {
  if (condition == builder.getFalse()) return;
  llvm::SmallVector<Value*, 5> list = {condition, builder.getInt32(site)};
  append_words(builder, list, operands, 5);
  ir::call(builder, ir::Intrinsic::ProbeIf, list);
}

void call_probe_together(llvm::IRBuilderBase& builder, uint32_t site, Value* word) {
  builder.CreateStore(as_word(builder, word), own_word_pointer(builder))
      ->setMetadata(kOwnAccessMetadata, llvm::MDNode::get(builder.getContext(), {}));
  call_probe(builder, site, ir::call(builder, ir::Intrinsic::ActiveMask));
}

Value* word_pointer(llvm::IRBuilderBase& builder, Value* index) {
  Value* offset = builder.CreateShl(as_word(builder, index), 3);
  return builder.CreateIntToPtr(builder.CreateAdd(ir::call(builder, ir::Intrinsic::ProbeWords), offset),
                                builder.getPtrTy(ir::Global));
}

Value* own_word_pointer(llvm::IRBuilderBase& builder) {
  return word_pointer(builder, ir::call(builder, ir::Intrinsic::LinearThreadId));
}

Value* generic_address(llvm::IRBuilderBase& builder, Value* pointer) {
  return builder.CreatePtrToInt(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy(ir::Generic)),
                                builder.getInt64Ty());
}

Value* as_word(llvm::IRBuilderBase& builder, Value* value) {
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  return builder.CreateZExtOrTrunc(
      builder.CreateBitCast(value, builder.getIntNTy(type->getPrimitiveSizeInBits())), builder.getInt64Ty());
}

}  // namespace anywarp::probes
