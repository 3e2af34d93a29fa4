#include "compiler/target/cpu/vector/schedule_groups.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/target/cpu/block_context.h"
#include "support/error.h"

namespace anywarp::cpu {
namespace {

using cpu_abi::BlockContext;
using llvm::BasicBlock;
using llvm::Value;

class Scheduler {
 public:
  Scheduler(llvm::Function& entry, llvm::Function& group, const GroupLayout& layout,
            const GroupStates& states)
      : entry_(entry), group_(group), layout_(layout), states_(states), builder_(new_block("entry")) {
    if (llvm::DISubprogram* scope = entry.getSubprogram()) {
      builder_.SetCurrentDebugLocation(llvm::DILocation::get(entry.getContext(), scope->getLine(), 0, scope));
    }
  }

  // Returns the one call of the group's function.
  llvm::CallInst* emit(uint64_t frames_offset) {
    Value* context = entry_.getArg(0);
    group_states_ = builder_.CreateAlloca(word(), builder_.getInt32(layout_.max_groups()));
    counts_ = builder_.CreateAlloca(llvm::ArrayType::get(word(), 2));
    last_waiting_ = builder_.CreateAlloca(word());
    highest_ = builder_.CreateAlloca(word());
    group_count_ = layout_.group_count(builder_, context);
    frames_ = pointer_at(read_field(builder_, context, offsetof(BlockContext, scratch), 64), frames_offset);

    Value* block_id = pointer_at(context, offsetof(BlockContext, block_id));
    Value* first_block = builder_.CreateLoad(word(), block_id);
    repeat(entry_.getArg(1), [&](Value* index) {
      block_x_ = builder_.CreateAdd(first_block, index);
      builder_.CreateStore(block_x_, block_id);
      if (states_.can_wait()) {
        run_in_rounds();
      } else {
        repeat(group_count_, [&](Value* group) { run_group(group, builder_.getInt32(states_.start())); });
      }
    });
    builder_.CreateRetVoid();
    return call_;
  }

 private:
  llvm::Type* word() { return builder_.getInt32Ty(); }
  Value* read(Value* pointer) { return builder_.CreateLoad(word(), pointer); }

  BasicBlock* new_block(const char* name) { return BasicBlock::Create(entry_.getContext(), name, &entry_); }

  Value* pointer_at(Value* address, uint64_t offset) {
    return builder_.CreateIntToPtr(builder_.CreateAdd(address, builder_.getInt64(offset)),
                                   builder_.getPtrTy());
  }

  // `count` is at least 1.
  void repeat(Value* count, llvm::function_ref<void(Value*)> body) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* loop = new_block("loop");
    builder_.CreateBr(loop);
    builder_.SetInsertPoint(loop);
    llvm::PHINode* index = builder_.CreatePHI(word(), 2);
    index->addIncoming(builder_.getInt32(0), before);
    body(index);
    Value* next = builder_.CreateNUWAdd(index, builder_.getInt32(1));
    index->addIncoming(next, builder_.GetInsertBlock());
    BasicBlock* after = new_block("after_loop");
    builder_.CreateCondBr(builder_.CreateICmpULT(next, count), loop, after);
    builder_.SetInsertPoint(after);
  }

  Value* run_group(Value* group, Value* state) {
    Value* offset = builder_.CreateMul(builder_.CreateZExt(group, builder_.getInt64Ty()),
                                       builder_.getInt64(states_.frame_bytes));
    call_ = builder_.CreateCall(
        &group_, {entry_.getArg(0), block_x_, group, state, builder_.CreatePtrAdd(frames_, offset), counts_});
    return call_;
  }

  Value* state_of(Value* group) {
    return builder_.CreateGEP(word(), group_states_, builder_.CreateZExt(group, builder_.getInt64Ty()));
  }

  Value* counter(BarrierCounter which) { return builder_.CreateConstGEP1_32(word(), counts_, which); }

  // A round runs each group whose state is above those that must keep waiting.
  void run_in_rounds() {
    Value* zero = builder_.getInt32(0);
    repeat(group_count_,
           [&](Value* group) { builder_.CreateStore(builder_.getInt32(states_.start()), state_of(group)); });
    builder_.CreateStore(zero, last_waiting_);
    builder_.CreateStore(zero, counter(Arriving));
    builder_.CreateStore(zero, counter(Released));
    BasicBlock* round = new_block("round");
    builder_.CreateBr(round);

    builder_.SetInsertPoint(round);
    builder_.CreateStore(zero, highest_);
    repeat(group_count_, [&](Value* group) { give_turn(group); });
    Value* highest = read(highest_);
    Value* last_barrier = builder_.getInt32(states_.barriers);
    Value* releases =
        states_.yields == 0 ? builder_.getTrue() : builder_.CreateICmpULE(highest, last_barrier);
    builder_.CreateStore(builder_.CreateSelect(releases, zero, last_barrier), last_waiting_);
    Value* arrived = read(counter(Arriving));
    builder_.CreateStore(builder_.CreateSelect(releases, arrived, read(counter(Released))),
                         counter(Released));
    builder_.CreateStore(builder_.CreateSelect(releases, zero, arrived), counter(Arriving));
    BasicBlock* done = new_block("block_done");
    builder_.CreateCondBr(builder_.CreateIsNull(highest), done, round);
    builder_.SetInsertPoint(done);
  }

  void give_turn(Value* group) {
    Value* state = read(state_of(group));
    BasicBlock* turn = new_block("turn");
    BasicBlock* next = new_block("next_group");
    builder_.CreateCondBr(builder_.CreateICmpUGT(state, read(last_waiting_)), turn, next);
    builder_.SetInsertPoint(turn);
    builder_.CreateStore(run_group(group, state), state_of(group));
    builder_.CreateBr(next);
    builder_.SetInsertPoint(next);
    builder_.CreateStore(
        builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, read(highest_), read(state_of(group))),
        highest_);
  }

  llvm::Function& entry_;
  llvm::Function& group_;
  const GroupLayout& layout_;
  const GroupStates& states_;
  llvm::IRBuilder<> builder_;
  Value* group_states_ = nullptr;
  Value* counts_ = nullptr;
  Value* last_waiting_ = nullptr;
  Value* highest_ = nullptr;
  Value* group_count_ = nullptr;
  Value* frames_ = nullptr;
  Value* block_x_ = nullptr;
  llvm::CallInst* call_ = nullptr;
};

}  // namespace

void schedule_groups(llvm::Function& group, const GroupLayout& layout, const GroupStates& states,
                     uint64_t frames_offset) {
  llvm::IRBuilder<> types(group.getContext());
  auto* type = llvm::FunctionType::get(types.getVoidTy(), {types.getInt64Ty(), types.getInt32Ty()}, false);
  auto* entry = llvm::Function::Create(type, group.getLinkage(), "", group.getParent());
  entry->takeName(&group);
  entry->copyAttributesFrom(&group);
  if (const llvm::DISubprogram* scope = group.getSubprogram()) {
    entry->setSubprogram(llvm::MDNode::replaceWithDistinct(scope->clone()));
  }
  llvm::InlineFunctionInfo unused;
  llvm::CallInst* call = Scheduler(*entry, group, layout, states).emit(frames_offset);
  const llvm::InlineResult result =
      llvm::InlineFunction(*call, unused, false, nullptr, /*InsertLifetime=*/false);
  if (!result.isSuccess())
    fail(ErrorKind::Internal, "cannot inline the group: {}", result.getFailureReason());
  group.eraseFromParent();
}

}  // namespace anywarp::cpu
