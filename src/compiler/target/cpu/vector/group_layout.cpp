#include "compiler/target/cpu/vector/group_layout.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/block_context.h"
#include "compiler/target/cpu/lower_environment.h"
#include "compiler/target/cpu/vector/local_memory.h"

namespace anywarp::cpu {
namespace {

using llvm::Value;

constexpr std::string_view kLaneIndexName = "aw_cpu_lane";

llvm::Attribute below(llvm::LLVMContext& context, uint64_t limit) {
  const llvm::ConstantRange range(llvm::APInt(32, 0), llvm::APInt(32, limit));
  return llvm::Attribute::get(context, llvm::Attribute::Range, range);
}

Value* call_lane_index(llvm::IRBuilderBase& builder, unsigned lanes) {
  auto* function = llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), false),
                                          llvm::GlobalValue::ExternalLinkage, kLaneIndexName,
                                          builder.GetInsertBlock()->getModule());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->addRetAttr(llvm::Attribute::NoUndef);
  function->addRetAttr(below(builder.getContext(), lanes));
  return builder.CreateCall(function);
}

Value* product(llvm::IRBuilderBase& builder, llvm::ArrayRef<Value*> factors) {
  Value* result = factors.front();
  for (Value* factor : factors.drop_front()) result = builder.CreateMul(result, factor);
  return result;
}

// Each of the blocks that run together has its own shared memory, after that of the one before.
void displace_shared_accesses(llvm::Function& kernel, Value* distance) {
  for (llvm::Instruction& access : llvm::instructions(kernel)) {
    if (!is_access(access) || space_of(access) != ir::Shared) continue;
    llvm::IRBuilder<> builder(&access);
    llvm::Use& pointer = *pointer_operand(access);
    Value* offset = builder.CreatePtrToInt(pointer.get(), builder.getInt32Ty());
    pointer.set(builder.CreateIntToPtr(builder.CreateAdd(offset, distance), pointer->getType()));
  }
}

// `condition` is in the entry block.
void return_unless(llvm::Instruction& condition) {
  llvm::BasicBlock* entry = condition.getParent();
  llvm::BasicBlock* rest = entry->splitBasicBlock(condition.getNextNode());
  llvm::BasicBlock* done = llvm::BasicBlock::Create(entry->getContext(), "", entry->getParent());
  llvm::IRBuilder<>(done).CreateRetVoid();
  entry->getTerminator()->eraseFromParent();
  llvm::IRBuilder<>(entry).CreateCondBr(&condition, rest, done);
}

}  // namespace

GroupLayout::GroupLayout(const CompileOptions& options, unsigned lanes, bool keeps_warps)
    : options_(options), lanes_(lanes) {
  const auto [x, y, z] = options.block;
  max_threads_ = x * y * z != 0 ? x * y * z : cpu_abi::kMaxBlockThreads;
  const bool has_rows = x != 0 && (y != 1 || z != 1);
  by_rows_ = has_rows && (x % lanes == 0 || (!keeps_warps && x >= kMinRowThreads));
  max_groups_ = by_rows_ ? max_threads_ / x * groups_per_row() : llvm::divideCeil(max_threads_, lanes);
}

GroupLayout GroupLayout::joining(unsigned blocks) const {
  GroupLayout joined = *this;
  joined.joined_blocks_ = blocks;
  return joined;
}

GroupLayout GroupLayout::interleaving(unsigned blocks) const {
  GroupLayout interleaved = *this;
  interleaved.interleaved_blocks_ = blocks;
  return interleaved;
}

bool GroupLayout::is_dense() const {
  const auto [x, y, z] = options_.block;
  return x * y * z == max_groups_ * lanes_;
}

Value* GroupLayout::first_x(llvm::IRBuilderBase& builder, Value* group) const {
  Value* column = by_rows_ ? builder.CreateURem(group, builder.getInt32(groups_per_row())) : group;
  return builder.CreateMul(column, builder.getInt32(lanes_));
}

Value* GroupLayout::row(llvm::IRBuilderBase& builder, Value* group) const {
  return builder.CreateUDiv(group, builder.getInt32(groups_per_row()));
}

Value* GroupLayout::group_count(llvm::IRBuilderBase& builder, Value* context) const {
  const auto [x, y, z] = read_block_size(builder, context, options_);
  if (by_rows_) return product(builder, {builder.getInt32(groups_per_row()), y, z});
  return builder.CreateUDiv(builder.CreateAdd(product(builder, {x, y, z}), builder.getInt32(lanes_ - 1)),
                            builder.getInt32(lanes_));
}

Value* GroupLayout::live_lanes(llvm::IRBuilderBase& builder, Value* context, Value* group) const {
  const auto [x, y, z] = read_block_size(builder, context, options_);
  Value* threads = by_rows_ ? x : product(builder, {x, y, z});
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(threads);
  if (known != nullptr && known->getZExtValue() % lanes_ == 0) return nullptr;
  const bool is_first = by_rows_ ? groups_per_row() == 1 : max_groups_ == 1;
  Value* left = is_first ? threads : builder.CreateSub(threads, first_x(builder, group));
  Value* idle = builder.CreateBinaryIntrinsic(llvm::Intrinsic::usub_sat, builder.getInt32(lanes_), left);
  llvm::IntegerType* mask_type = builder.getIntNTy(lanes_);
  return builder.CreateLShr(llvm::Constant::getAllOnesValue(mask_type), builder.CreateTrunc(idle, mask_type));
}

Value* GroupLayout::linear_id(llvm::IRBuilderBase& builder, Value* group, Value* lane) const {
  if (!by_rows_ || options_.block[0] % lanes_ == 0) {
    return builder.CreateAdd(builder.CreateMul(group, builder.getInt32(lanes_)), lane);
  }
  Value* row_start = builder.CreateMul(row(builder, group), builder.getInt32(options_.block[0]));
  return builder.CreateAdd(builder.CreateAdd(row_start, first_x(builder, group)), lane);
}

uint64_t GroupLayout::lower_kernel(llvm::Module& module, const KernelMetadata& metadata) const {
  llvm::IRBuilder<> builder(module.getContext());
  append_parameters(module,
                    {builder.getInt64Ty(), builder.getInt32Ty(), builder.getInt32Ty(), builder.getInt32Ty()});
  llvm::Function& kernel = ir::kernel_of(module);
  for (llvm::Argument& argument : kernel.args()) argument.addAttr(llvm::Attribute::NoUndef);
  kernel.addParamAttr(Group, below(module.getContext(), max_groups()));
  builder.SetInsertPoint(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  Value* turn = max_groups() == 1 ? static_cast<Value*>(builder.getInt32(0)) : kernel.getArg(Group);
  Value* group = interleaved_blocks_ == 1 ? turn : builder.CreateURem(turn, builder.getInt32(max_groups_));
  Value* group_lane = call_lane_index(builder, lanes());
  Value* lane = builder.CreateAnd(group_lane, lanes_ - 1);
  // Which of the blocks that run together the thread is in.
  Value* part = interleaved_blocks_ == 1 ? builder.CreateLShr(group_lane, llvm::Log2_32(lanes_))
                                         : builder.CreateUDiv(turn, builder.getInt32(max_groups_));

  Environment environment;
  environment.context = kernel.getArg(Context);
  environment.block_x = builder.CreateAdd(builder.CreateAnd(kernel.getArg(BlockX), -joined_blocks_), part);
  environment.block_size = read_block_size(builder, environment.context, options_);
  environment.linear_id = linear_id(builder, group, lane);
  if (by_rows_) {
    const auto [y, z, unused] =
        split_linear_id(builder, row(builder, group),
                        {environment.block_size[1], environment.block_size[2], builder.getInt32(1)});
    environment.thread_id = {builder.CreateAdd(first_x(builder, group), lane), y, z};
  } else {
    environment.thread_id = split_linear_id(builder, environment.linear_id, environment.block_size);
  }
  const uint64_t local_bytes =
      uint64_t{place_local_variables(builder, turn, group_lane, lanes())} * lanes() * max_groups();
  environment.local_base = read_local_base(builder, environment.context);
  environment.local_bytes = builder.getInt32(local_bytes);
  if (interleaved_blocks_ > 1) {
    Value* stride =
        read_field(builder, environment.context, offsetof(cpu_abi::BlockContext, shared_stride), 32);
    displace_shared_accesses(kernel, builder.CreateMul(part, stride));
  }
  if (joined_blocks_ > 1) {
    displace_shared_accesses(
        kernel,
        builder.CreateMul(part, builder.getInt32(cpu_abi::shared_stride_for(metadata.static_shared_bytes))));
    return_unless(
        *llvm::cast<llvm::Instruction>(builder.CreateICmpULT(environment.block_x, kernel.getArg(BlockEnd))));
  }
  lower_environment(kernel, environment, metadata);
  return local_bytes == 0 ? 0
                          : llvm::alignTo(local_bytes + 2 * cpu_abi::kSharedSlack, cpu_abi::kBaseAlignment);
}

bool is_lane_index(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && std::string_view(call->getCalledOperand()->getName()) == kLaneIndexName;
}

Value* read_local_base(llvm::IRBuilderBase& builder, Value* context) {
  return builder.CreateAdd(read_field(builder, context, offsetof(cpu_abi::BlockContext, scratch), 64),
                           builder.getInt64(cpu_abi::kSharedSlack));
}

}  // namespace anywarp::cpu
