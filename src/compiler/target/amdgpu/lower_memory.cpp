#include "compiler/target/amdgpu/lower_memory.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/amdgpu/private_memory.h"
#include "compiler/target/gpu/launch_record.h"

namespace anywarp::amd {
namespace {

using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;

static_assert(unsigned{ir::Global} == llvm::AMDGPUAS::GLOBAL_ADDRESS &&
              unsigned{ir::Shared} == llvm::AMDGPUAS::LOCAL_ADDRESS &&
              unsigned{ir::Local} == llvm::AMDGPUAS::PRIVATE_ADDRESS);

constexpr llvm::Align kRecordAlignment = llvm::Align::Constant<128>();

void rename_scope(Instruction& instruction) {
  llvm::LLVMContext& context = instruction.getContext();
  const std::optional<llvm::SyncScope::ID> scope = llvm::getAtomicSyncScopeID(&instruction);
  if (scope == context.getOrInsertSyncScopeID(ir::kBlockScope))
    llvm::setAtomicSyncScopeID(&instruction, context.getOrInsertSyncScopeID("workgroup"));
  if (scope == context.getOrInsertSyncScopeID(ir::kDeviceScope))
    llvm::setAtomicSyncScopeID(&instruction, context.getOrInsertSyncScopeID("agent"));
}

// LLVM has no atomic access of 16 bytes, but an aligned one that bypasses the caches is one transaction.
void lower_wide_access(Instruction& access) {
  const auto fence = [](const auto& atomic, Instruction* before) {
    if (llvm::isStrongerThanMonotonic(atomic.getOrdering()))
      llvm::IRBuilder<>(before).CreateFence(atomic.getOrdering(), atomic.getSyncScopeID());
  };
  llvm::IRBuilder<> builder(&access);
  llvm::Type* words = llvm::FixedVectorType::get(builder.getInt32Ty(), 4);
  Value* pointer = pointer_operand(access)->get();
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    fence(*store, store);
    builder.CreateAlignedStore(builder.CreateBitCast(store->getValueOperand(), words), pointer,
                               store->getAlign(), true);
    return ir::replace(access, nullptr);
  }
  auto& load = llvm::cast<llvm::LoadInst>(access);
  fence(load, load.getNextNode());
  ir::replace(load, builder.CreateBitCast(builder.CreateAlignedLoad(words, pointer, load.getAlign(), true),
                                          load.getType()));
}

// PCIe has these, and compare-and-swap.
bool crosses_bus(const AtomicRMWInst& atomic) {
  return atomic.getOperation() == AtomicRMWInst::Add || atomic.getOperation() == AtomicRMWInst::Xchg;
}

void allow_device_atomic(AtomicRMWInst& atomic) {
  llvm::MDNode* yes = llvm::MDNode::get(atomic.getContext(), {});
  atomic.setMetadata("amdgpu.no.fine.grained.memory", yes);
  atomic.setMetadata("amdgpu.no.remote.memory", yes);
  // In PTX too, adding a float to global memory flushes subnormals.
  if (atomic.getType()->isFloatTy()) atomic.setMetadata("amdgpu.ignore.denormal.mode", yes);
}

llvm::Function& create_entry(llvm::Function& kernel, uint32_t argument_bytes) {
  llvm::IRBuilder<> builder(kernel.getContext());
  auto* type =
      llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(llvm::AMDGPUAS::CONSTANT_ADDRESS), false);
  auto* entry =
      llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, kEntrySymbol, kernel.getParent());
  entry->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  entry->setVisibility(llvm::GlobalValue::ProtectedVisibility);
  entry->addFnAttr(llvm::Attribute::NullPointerIsValid);
  entry->setConvergent();
  entry->setDoesNotThrow();
  entry->addParamAttrs(0, llvm::AttrBuilder(kernel.getContext())
                              .addByRefAttr(llvm::ArrayType::get(builder.getInt8Ty(), argument_bytes))
                              .addAlignmentAttr(kRecordAlignment));
  entry->splice(entry->end(), &kernel);
  return *entry;
}

class RecordReader {
 public:
  RecordReader(llvm::Function& entry, bool is_whole) : argument_(entry.getArg(0)), is_whole_(is_whole) {}

  void lower(llvm::LoadInst& load) const {
    constexpr int64_t kOrigin = gpu_abi::kParametersOffset;
    constexpr int64_t kAddressField = offsetof(gpu_abi::LaunchHeader, record);
    llvm::IRBuilder<> builder(&load);
    Value* offset = builder.CreateAdd(builder.CreateSExt(address_of(load), builder.getInt64Ty()),
                                      builder.getInt64(kOrigin));
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(offset);
    if (is_whole_ && constant != nullptr && constant->equalsInt(kAddressField))
      return ir::replace(load, builder.CreatePtrToInt(argument_, load.getType()));
    Value* record = argument_;
    if (!is_whole_ && (constant == nullptr || constant->getSExtValue() >= kOrigin))
      record = gpu::load_invariant(builder, record->getType(),
                                   builder.CreatePtrAdd(record, builder.getInt64(kAddressField)));
    if (constant != nullptr)
      load.setAlignment(llvm::commonAlignment(kRecordAlignment, constant->getZExtValue()));
    pointer_operand(load)->set(builder.CreatePtrAdd(record, offset));
  }

 private:
  Value* argument_;
  bool is_whole_;
};

// With nothing of the compiler's after it, dynamic shared memory can have just the size that a launch asks
// for.
uint32_t choose_lds_bytes(gpu::Kernel& kernel) {
  KernelMetadata& metadata = kernel.metadata;
  metadata.amd.takes_dynamic_lds = kernel.dynamic_shared_capacity != 0 && kernel.shared.program != 0 &&
                                   kernel.shared.program == kernel.shared.end;
  return metadata.amd.takes_dynamic_lds ? metadata.dynamic_shared_offset : kernel.shared.end;
}

}  // namespace

void lower_atomics(gpu::Kernel& kernel, bool meets_host_memory) {
  for (Instruction* instruction : ir::instructions_of(kernel.function)) {
    if (!instruction->isAtomic()) continue;
    rename_scope(*instruction);
    if (!is_access(*instruction)) continue;
    if (accessed_type(*instruction)->isIntegerTy(128)) {
      lower_wide_access(*instruction);
      continue;
    }
    auto* atomic = llvm::dyn_cast<AtomicRMWInst>(instruction);
    if (atomic == nullptr || space_of(*atomic) != ir::Global || crosses_bus(*atomic)) continue;
    kernel.metadata.amd.has_device_atomics = true;
    if (meets_host_memory) {
      atomic->setSyncScopeID(llvm::SyncScope::System);
    } else {
      allow_device_atomic(*atomic);
    }
  }
}

llvm::Function& lower_memory(gpu::Kernel& kernel) {
  const size_t record_bytes = gpu::record_bytes(kernel);
  const bool is_whole = record_bytes <= kMaxArgumentBytes;
  kernel.metadata.gpu.reads_record = !is_whole;
  kernel.metadata.amd.argument_bytes = is_whole ? record_bytes : gpu_abi::kParametersOffset;
  expose_addresses(kernel.function);
  llvm::Function& entry = create_entry(kernel.function, kernel.metadata.amd.argument_bytes);
  kernel.function.eraseFromParent();
  entry.addFnAttr("amdgpu-lds-size", std::to_string(choose_lds_bytes(kernel)));

  const RecordReader record(entry, is_whole);
  for (Instruction* access : ir::instructions_of(entry)) {
    if (!is_access(*access) || space_of(*access) != ir::Parameter) continue;
    auto* exposed = llvm::cast<Instruction>(pointer_operand(*access)->get());
    record.lower(llvm::cast<llvm::LoadInst>(*access));
    exposed->eraseFromParent();
  }
  place_private_memory(entry, kernel.private_bytes);
  return entry;
}

void expose_offsets(llvm::Function& entry) {
  using namespace llvm::PatternMatch;
  for (Instruction* access : ir::instructions_of(entry)) {
    llvm::Use* pointer = pointer_operand(*access);
    Value* base = nullptr;
    if (pointer == nullptr) continue;
    llvm::IRBuilder<> builder(access);
    llvm::Type* type = pointer->get()->getType();
    llvm::IntegerType* index =
        entry.getDataLayout().getIndexType(entry.getContext(), type->getPointerAddressSpace());
    if (!match(pointer->get(), m_IntToPtr(m_Value(base))) || base->getType() != index) continue;
    llvm::APInt offset(index->getBitWidth(), 0);
    for (const llvm::APInt* term = nullptr; match(base, m_AddLike(m_Value(), m_APInt(term)));) {
      offset += *term;
      base = llvm::cast<llvm::User>(base)->getOperand(0);
    }
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(base)) {
      offset += constant->getValue();
      base = llvm::ConstantInt::get(index, 0);
    }
    pointer->set(builder.CreatePtrAdd(builder.CreateIntToPtr(base, type), builder.getInt(offset)));
  }
}

}  // namespace anywarp::amd
