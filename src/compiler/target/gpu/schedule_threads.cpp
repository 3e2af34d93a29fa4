#include "compiler/target/gpu/schedule_threads.h"

#include "compiler/analysis/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/intrinsics.h"
#include "compiler/target/gpu/exits.h"
#include "compiler/target/gpu/report_failures.h"
#include "compiler/target/gpu/routines/scheduler.h"
#include "compiler/target/gpu/variables.h"

namespace anywarp::gpu {
namespace {

using ir::Intrinsic;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;
using scheduler::State;

bool is_wait(const Instruction& instruction) {
  return ir::has_effect(instruction, ir::Effect::WarpCollective) ||
         ir::has_effect(instruction, ir::Effect::BlockCollective) ||
         ir::called_intrinsic(instruction) == Intrinsic::Yield;
}

// Resuming inside a loop would make it irreducible, unless every way round it is cut.
void cut_whole_loops(llvm::Function& kernel) {
  const ControlFlow flow(kernel);
  for (const llvm::Loop* loop : flow.loops().getLoopsInPreorder()) {
    bool has_wait = false;
    bool always_waits = false;
    for (const BasicBlock* block : loop->blocks()) {
      if (llvm::none_of(*block, is_wait)) continue;
      has_wait = true;
      always_waits |= flow.dominators().dominates(block, loop->getLoopLatch());
    }
    if (!has_wait || always_waits) continue;
    llvm::IRBuilder<> builder(&*loop->getHeader()->getFirstNonPHIIt());
    ir::call(builder, Intrinsic::Yield);
  }
}

class Scheduling {
 public:
  explicit Scheduling(Kernel& kernel) : kernel_(kernel), b_(kernel.function.getContext()) {}

  void run() {
    BasicBlock* exit = exit_block(kernel_.function);
    std::vector<Instruction*> waits;
    for (BasicBlock* block : program_order(kernel_.function)) {
      llvm::copy_if(llvm::make_pointer_range(*block), std::back_inserter(waits),
                    [](const Instruction* call) { return is_wait(*call); });
    }
    BasicBlock* start = &kernel_.function.getEntryBlock();
    BasicBlock* entry = BasicBlock::Create(b_.getContext(), "entry", &kernel_.function, start);
    BasicBlock* round = new_block("round");
    meeting_ = new_block("meeting");
    b_.SetInsertPoint(entry);
    Instruction* first = b_.CreateBr(round);
    for (Value** variable : {&state_, &key_, &value_, &operand_, &place_, &result_, &rounds_}) {
      *variable = new_variable(kernel_.function, b_.getInt32(0), first);
    }

    BasicBlock* dispatch = new_block("dispatch");
    b_.SetInsertPoint(round);
    b_.CreateCondBr(is_in(read(state_), State::Running), dispatch, meeting_);
    b_.SetInsertPoint(dispatch);
    places_ = b_.CreateSwitch(read(place_), start);
    for (Instruction* wait : waits) cut_at(*wait);
    exit->getTerminator()->eraseFromParent();
    b_.SetInsertPoint(exit);
    b_.CreateStore(constant(State::Exited), state_);
    b_.CreateBr(meeting_);

    meet(round);
    if ((features_ & scheduler::feature(State::AtNamed)) != 0) {
      b_.SetInsertPoint(entry->getTerminator());
      call_routine(b_, "start_named_barriers", b_.getVoidTy(), position());
    }
    demote_undominated_values(kernel_.function, [](const Instruction&) { return nullptr; });
  }

 private:
  BasicBlock* new_block(const char* name) {
    return BasicBlock::Create(b_.getContext(), name, &kernel_.function);
  }
  Value* read(Value* variable) { return b_.CreateLoad(b_.getInt32Ty(), variable); }
  Value* constant(State state) { return b_.getInt32(static_cast<uint32_t>(state)); }
  Value* is_in(Value* state, State wanted) { return b_.CreateICmpEQ(state, constant(wanted)); }

  ir::Values position() {
    return {b_.getInt32(kernel_.shared.scheduler), b_.getInt32(kernel_.metadata.gpu.invocations),
            kernel_.invocation(b_)};
  }

  void request(State state, llvm::ArrayRef<Value*> details) {
    features_ |= scheduler::feature(state);
    b_.CreateStore(constant(state), state_);
    for (const auto [detail, variable] : llvm::zip(details, std::array{key_, value_, operand_})) {
      b_.CreateStore(b_.CreateZExt(detail, b_.getInt32Ty()), variable);
    }
  }

  void describe_wait(const Instruction& wait, Intrinsic intrinsic, Value* place) {
    const ir::Values x = ir::inputs_of(wait);
    Value* zero = b_.getInt32(0);
    switch (intrinsic) {
      case Intrinsic::Barrier: return request(State::AtBarrier, {zero, zero});
      case Intrinsic::BarrierCount: return request(State::AtBarrier, {zero, x[1]});
      case Intrinsic::NamedBarrier: {
        Value* twice = b_.CreateShl(x[2], 1);
        return request(State::AtNamed,
                       {x[1], x[3], b_.CreateOr(twice, b_.CreateZExt(x[0], b_.getInt32Ty()))});
      }
      case Intrinsic::WarpSync: return request(State::AtExchange, {x[0], zero, zero});
      case Intrinsic::Shuffle: return request(State::AtExchange, x);
      case Intrinsic::Ballot:
        return request(State::AtExchange, {x[0], x[1], b_.getInt32(scheduler::kBallot)});
      case Intrinsic::ActiveMask: return request(State::AtSite, place);
      default: return request(State::Yielding, {});
    }
  }

  void cut_at(Instruction& wait) {
    BasicBlock* before = wait.getParent();
    BasicBlock* after = before->splitBasicBlock(&wait);
    llvm::ConstantInt* place = b_.getInt32(places_->getNumCases() + 1);
    places_->addCase(place, after);
    before->getTerminator()->setSuccessor(0, meeting_);
    b_.SetInsertPoint(before->getTerminator());
    b_.CreateStore(place, place_);
    describe_wait(wait, ir::called_intrinsic(wait).value_or(Intrinsic::Yield), place);
    b_.SetInsertPoint(&wait);
    ir::replace(wait, wait.use_empty() ? nullptr : read(result_));
  }

  void meet(BasicBlock* round) {
    b_.SetInsertPoint(meeting_);
    ir::Values operands = position();
    for (Value* variable : {state_, key_, value_}) operands.push_back(read(variable));
    call_routine(b_, "publish", b_.getVoidTy(), operands);
    Value* alive = ir::call(b_, Intrinsic::BarrierCount,
                            {b_.getTrue(), b_.CreateNot(is_in(read(state_), State::Exited))});

    Value* rounds = b_.CreateAdd(read(rounds_), b_.getInt32(1));
    b_.CreateStore(rounds, rounds_);
    operands.append({read(operand_), b_.getInt32(kernel_.warp_lanes), b_.getInt32(kernel_.threads),
                     b_.getInt32(features_), rounds, alive});
    Value* outcome = call_routine(b_, "resolve", b_.getInt64Ty(), operands);
    b_.CreateStore(b_.CreateTrunc(outcome, b_.getInt32Ty()), result_);
    Value* state = b_.CreateTrunc(b_.CreateLShr(outcome, 32), b_.getInt32Ty());
    Value* is_stuck = is_in(state, State::Deadlocked);
    b_.CreateStore(b_.CreateSelect(is_stuck, constant(State::Exited), state), state_);

    BasicBlock* done = new_block("done");
    llvm::ReturnInst::Create(b_.getContext(), done);
    b_.SetInsertPoint(b_.CreateCondBr(b_.CreateIsNull(alive), done, round));
    ir::when(b_, is_stuck, {}, [&] {
      report_failure(kernel_, b_, gpu_abi::Failure::Deadlock);
      return ir::Values();
    });
  }

  Kernel& kernel_;
  llvm::IRBuilder<> b_;
  BasicBlock* meeting_ = nullptr;
  llvm::SwitchInst* places_ = nullptr;
  uint32_t features_ = 0;
  // A thread's variables. Its place says where it resumes.
  Value *state_ = nullptr, *key_ = nullptr, *value_ = nullptr, *operand_ = nullptr;
  Value *place_ = nullptr, *result_ = nullptr, *rounds_ = nullptr;
};

}  // namespace

void schedule_threads(Kernel& kernel) {
  cut_whole_loops(kernel.function);
  Scheduling(kernel).run();
}

}  // namespace anywarp::gpu
