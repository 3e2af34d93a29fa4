#include "compiler/target/cpu/vector/schedule_groups.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include "compiler/target/cpu/block_context.h"

namespace anywarp::cpu {
namespace {

using cpu_abi::BlockContext;
using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::Value;

// The state after the last group's.
constexpr uint32_t kNoGroup = ~0U;

// What the groups' states were after a round, as bits.
enum Outcome : uint32_t { Waiting = 1, Running = 2 };

// The entry function has the group's blocks, and this builds its loops round them.
class Scheduler {
 public:
  Scheduler(llvm::Function& entry, llvm::Function& group, const GroupLayout& layout,
            const GroupStates& states)
      : entry_(entry), group_(group), layout_(layout), states_(states), builder_(entry.getContext()) {}

  void emit(uint64_t frames_offset) {
    take_over_dispatch();
    context_ = entry_.getArg(0);
    frames_ = pointer_at(read_field(builder_, context_, offsetof(BlockContext, scratch), 64), frames_offset);
    Value* block_id = pointer_at(context_, offsetof(BlockContext, block_id));
    Value* first_block = read(block_id);
    Value* end = builder_.CreateAdd(first_block, entry_.getArg(1));
    AllocaInst* block = variable();
    builder_.CreateStore(first_block, block);

    BasicBlock* block_start = continue_in("block");
    Value* block_x = read(block);
    builder_.CreateStore(block_x, block_id);
    Value* blocks =
        layout_.interleaved_blocks() == 1
            ? word(1)
            : builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder_.CreateSub(end, block_x),
                                             word(layout_.interleaved_blocks()));
    group_count_ = builder_.CreateMul(layout_.group_count(builder_, context_), blocks);
    block_done_ = new_block("block_done");
    if (states_.can_wait()) {
      run_in_rounds();
    } else {
      run_once();
    }

    builder_.SetInsertPoint(block_done_);
    Value* next = builder_.CreateAdd(block_x, word(layout_.joined_blocks() * layout_.interleaved_blocks()));
    builder_.CreateStore(next, block);
    branch_if(builder_.CreateICmpULT(next, end), block_start);
    builder_.CreateRetVoid();
    replace_parameters(block_x, end);
  }

 private:
  struct Ending {
    BasicBlock* block;
    unsigned state;
    llvm::SmallVector<unsigned, 2> origins;  // the states from which a group can get there
  };

  llvm::ConstantInt* word(uint32_t value) { return builder_.getInt32(value); }
  Value* read(Value* pointer) { return builder_.CreateLoad(builder_.getInt32Ty(), pointer); }
  BasicBlock* new_block(const char* name) { return BasicBlock::Create(entry_.getContext(), name, &entry_); }

  AllocaInst* variable(unsigned words = 1) {
    return llvm::IRBuilder<>(&entry_.front(), entry_.front().begin())
        .CreateAlloca(llvm::ArrayType::get(builder_.getInt32Ty(), words));
  }

  BasicBlock* continue_in(const char* name) {
    BasicBlock* block = new_block(name);
    builder_.CreateBr(block);
    builder_.SetInsertPoint(block);
    return block;
  }

  void branch_if(Value* condition, BasicBlock* target) {
    BasicBlock* otherwise = new_block("otherwise");
    builder_.CreateCondBr(condition, target, otherwise);
    builder_.SetInsertPoint(otherwise);
  }

  Value* pointer_at(Value* address, uint64_t offset) {
    return builder_.CreateIntToPtr(builder_.CreateAdd(address, builder_.getInt64(offset)),
                                   builder_.getPtrTy());
  }

  Value* element(AllocaInst* array, Value* index) {
    return builder_.CreateGEP(builder_.getInt32Ty(), array,
                              builder_.CreateZExt(index, builder_.getInt64Ty()));
  }

  // Removes the switch and the returns, and leaves the builder in the entry block.
  void take_over_dispatch() {
    auto* dispatch = llvm::cast<llvm::SwitchInst>(entry_.front().getTerminator());
    resumptions_.resize(states_.start() + states_.yields + 1);
    resumptions_[states_.start()] = dispatch->getDefaultDest();
    for (const auto& resumption : dispatch->cases())
      resumptions_[resumption.getCaseValue()->getZExtValue()] = resumption.getCaseSuccessor();
    dispatch->eraseFromParent();

    llvm::DenseMap<const BasicBlock*, size_t> positions;
    for (BasicBlock& block : llvm::drop_begin(entry_)) {
      const auto* ending = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
      if (ending == nullptr) continue;
      positions[&block] = endings_.size();
      // LLVM may have merged the returns of 0 through a phi.
      const auto* state = llvm::dyn_cast<llvm::ConstantInt>(ending->getReturnValue());
      endings_.push_back({&block, state != nullptr ? static_cast<unsigned>(state->getZExtValue()) : 0, {}});
    }
    for (unsigned state = 1; state < resumptions_.size(); ++state) {
      for (const BasicBlock* block : llvm::depth_first(resumptions_[state])) {
        if (positions.contains(block)) endings_[positions[block]].origins.push_back(state);
      }
    }
    for (const Ending& ending : endings_) ending.block->getTerminator()->eraseFromParent();

    builder_.SetInsertPoint(&entry_.front());
    if (llvm::DISubprogram* scope = entry_.getSubprogram())
      builder_.SetCurrentDebugLocation(
          llvm::DILocation::get(entry_.getContext(), scope->getLine(), 0, scope));
    group_index_ = variable();
    frame_ = builder_.CreateAlloca(builder_.getPtrTy());
    counts_ = variable(2);
  }

  void rewind() {
    builder_.CreateStore(word(0), group_index_);
    builder_.CreateStore(frames_, frame_);
  }

  Value* advance() {
    Value* next = builder_.CreateNUWAdd(read(group_index_), word(1));
    builder_.CreateStore(next, group_index_);
    Value* frame = builder_.CreateLoad(builder_.getPtrTy(), frame_);
    builder_.CreateStore(builder_.CreatePtrAdd(frame, builder_.getInt64(states_.frame_bytes)), frame_);
    return next;
  }

  void run_once() {
    BasicBlock* start = resumptions_[states_.start()];
    rewind();
    builder_.CreateBr(start);
    BasicBlock* next = new_block("next_group");
    for (const Ending& ending : endings_) llvm::IRBuilder<>(ending.block).CreateBr(next);
    builder_.SetInsertPoint(next);
    builder_.CreateCondBr(builder_.CreateICmpULT(advance(), group_count_), start, block_done_);
  }

  void note(Value* outcome) { builder_.CreateStore(builder_.CreateOr(read(outcomes_), outcome), outcomes_); }

  void start_all_groups() {
    const unsigned at_once = std::min(layout_.max_groups(), 32U);
    group_states_ = variable(llvm::alignTo(layout_.max_groups(), at_once) + 1);
    AllocaInst* filled = variable();
    builder_.CreateStore(word(0), filled);
    BasicBlock* fill = continue_in("start_groups");
    builder_.CreateAlignedStore(builder_.CreateVectorSplat(at_once, word(states_.start())),
                                element(group_states_, read(filled)), llvm::Align(sizeof(uint32_t)));
    builder_.CreateStore(builder_.CreateAdd(read(filled), word(at_once)), filled);
    if (at_once < layout_.max_groups()) branch_if(builder_.CreateICmpULT(read(filled), group_count_), fill);
  }

  // A round runs each group whose state is above those that must keep waiting.
  void run_in_rounds() {
    last_waiting_ = variable();
    outcomes_ = variable();
    start_all_groups();
    builder_.CreateStore(word(kNoGroup), element(group_states_, group_count_));
    for (Value* cleared : std::array<Value*, 3>{last_waiting_, element(counts_, word(Arriving)),
                                                element(counts_, word(Released))})
      builder_.CreateStore(word(0), cleared);

    BasicBlock* round = continue_in("round");
    rewind();
    builder_.CreateStore(word(0), outcomes_);
    BasicBlock* find = continue_in("find_group");
    Value* state = read(element(group_states_, read(group_index_)));
    BasicBlock* skip = new_block("skip_group");
    branch_if(builder_.CreateICmpULE(state, read(last_waiting_)), skip);
    BasicBlock* round_done = new_block("round_done");
    llvm::SwitchInst* dispatch = builder_.CreateSwitch(state, round_done);
    for (unsigned from = 1; from < resumptions_.size(); ++from)
      dispatch->addCase(word(from), resumptions_[from]);

    builder_.SetInsertPoint(skip);
    note(builder_.CreateSelect(builder_.CreateIsNull(state), word(0), word(Waiting)));
    advance();
    builder_.CreateBr(find);
    for (const Ending& ending : endings_) end_turn(ending, find);
    builder_.SetInsertPoint(round_done);
    end_round(round);
  }

  // The next group is usually where this one was, so each stretch between waits gets a loop of its own.
  void end_turn(const Ending& ending, BasicBlock* find) {
    builder_.SetInsertPoint(ending.block);
    builder_.CreateStore(word(ending.state), element(group_states_, read(group_index_)));
    if (ending.state != 0) note(word(ending.state <= states_.barriers ? Waiting : Running));
    Value* next_state = read(element(group_states_, advance()));
    if (!ending.origins.empty()) {
      // Of several origins, those in loops are the frequent ones.
      unsigned likely = ending.origins.back();
      if (likely == states_.start() && ending.origins.size() > 1) likely = ending.origins.end()[-2];
      Value* follows = builder_.CreateICmpEQ(next_state, word(likely));
      if (ending.origins.size() > 1 && likely <= states_.barriers && states_.yields != 0)
        follows = builder_.CreateAnd(follows, builder_.CreateIsNull(read(last_waiting_)));
      branch_if(follows, resumptions_[likely]);
    }
    builder_.CreateBr(find);
  }

  void end_round(BasicBlock* round) {
    Value* outcomes = read(outcomes_);
    Value* releases =
        states_.yields == 0 ? builder_.getTrue() : builder_.CreateICmpULT(outcomes, word(Running));
    builder_.CreateStore(builder_.CreateSelect(releases, word(0), word(states_.barriers)), last_waiting_);
    Value* arriving = element(counts_, word(Arriving));
    Value* released = element(counts_, word(Released));
    Value* arrived = read(arriving);
    builder_.CreateStore(builder_.CreateSelect(releases, arrived, read(released)), released);
    builder_.CreateStore(builder_.CreateSelect(releases, word(0), arrived), arriving);
    builder_.CreateCondBr(builder_.CreateIsNull(outcomes), block_done_, round);
  }

  void replace_parameters(Value* block_x, Value* end) {
    group_.getArg(Context)->replaceAllUsesWith(context_);
    group_.getArg(BlockX)->replaceAllUsesWith(block_x);
    group_.getArg(BlockEnd)->replaceAllUsesWith(end);
    group_.getArg(Counts)->replaceAllUsesWith(counts_);
    for (const GroupParameter parameter : {Group, Frame}) {
      llvm::DenseMap<BasicBlock*, Value*> by_block;
      for (llvm::Use& use : llvm::make_early_inc_range(group_.getArg(parameter)->uses())) {
        auto* user = llvm::cast<llvm::Instruction>(use.getUser());
        const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
        BasicBlock* block = phi != nullptr ? phi->getIncomingBlock(use) : user->getParent();
        Value*& value = by_block[block];
        builder_.SetInsertPoint(block, block->getFirstInsertionPt());
        if (value == nullptr)
          value = parameter == Group ? read(group_index_) : builder_.CreateLoad(builder_.getPtrTy(), frame_);
        use.set(value);
      }
    }
  }

  llvm::Function& entry_;
  llvm::Function& group_;
  const GroupLayout& layout_;
  const GroupStates& states_;
  llvm::IRBuilder<> builder_;
  llvm::SmallVector<BasicBlock*> resumptions_;  // by state
  llvm::SmallVector<Ending> endings_;
  BasicBlock* block_done_ = nullptr;
  Value* context_ = nullptr;
  Value* group_count_ = nullptr;
  Value* frames_ = nullptr;
  AllocaInst* group_index_ = nullptr;
  AllocaInst* frame_ = nullptr;
  AllocaInst* group_states_ = nullptr;
  AllocaInst* counts_ = nullptr;
  AllocaInst* last_waiting_ = nullptr;
  AllocaInst* outcomes_ = nullptr;
};

}  // namespace

void schedule_groups(llvm::Function& group, const GroupLayout& layout, const GroupStates& states,
                     uint64_t frames_offset) {
  llvm::IRBuilder<> types(group.getContext());
  auto* type = llvm::FunctionType::get(types.getVoidTy(), {types.getInt64Ty(), types.getInt32Ty()}, false);
  auto* entry = llvm::Function::Create(type, group.getLinkage(), "", group.getParent());
  entry->takeName(&group);
  entry->copyAttributesFrom(&group);
  entry->setSubprogram(group.getSubprogram());
  entry->splice(entry->end(), &group);
  Scheduler(*entry, group, layout, states).emit(frames_offset);
  group.eraseFromParent();
}

}  // namespace anywarp::cpu
