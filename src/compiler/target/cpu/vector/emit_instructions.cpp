#include "compiler/target/cpu/vector/emit_instructions.h"

#include "compiler/ir/editing.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/block_context.h"
#include "compiler/target/cpu/vector/cut_at_waits.h"
#include "compiler/target/cpu/vector/emit_guard.h"
#include "compiler/target/cpu/vector/prefetch.h"
#include "compiler/target/cpu/vector/shape_rules.h"
#include "compiler/target/cpu/vector/widen_instruction.h"

namespace anywarp::cpu {

using llvm::Value;

void InstructionEmitter::emit_body(llvm::BasicBlock& block, bool outlines) {
  const auto runs = find_access_runs(block, shapes_);
  MemoryOrder chunks(shapes_);
  for (llvm::Instruction& instruction :
       llvm::make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
    builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (is_read_modify_write(instruction)) {
      accesses_.emit_read_modify_write(instruction);
    } else if (is_access(instruction)) {
      if (runs.contains(&instruction)) emit_run(runs.at(&instruction), chunks, outlines);
    } else if (const std::optional<ir::Intrinsic> intrinsic = ir::called_intrinsic(instruction)) {
      emit_intrinsic(llvm::cast<llvm::CallInst>(instruction), *intrinsic);
    } else if (is_whole_call(instruction)) {
      emit_whole_call(llvm::cast<llvm::CallInst>(instruction));
    } else if (is_prefetch(instruction)) {
      emit_prefetch(instruction.getOperand(0));
    } else if (llvm::isa<llvm::FenceInst>(instruction)) {
      copy_instruction(builder_, instruction, {});
    } else if (!is_exposed_pointer(instruction)) {
      emit_pure(instruction);
    }
  }
  builder_.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
}

void InstructionEmitter::emit_run(const AccessRun& run, MemoryOrder& chunks, bool outlines) {
  const LaneShape root = shapes_.shape(run.root);
  const bool suits_chunks = !outlines && !builder_.is_masked() && root.certainty <= Certainty::Likely;
  const auto fields = suits_chunks ? dense_fields(run, root) : llvm::SmallVector<llvm::Instruction*, 4>();
  if (!fields.empty() && run.loads()) {
    chunks.add_loads(fields, accesses_.load_chunks(run, fields));
    return;
  }
  const LaneBuilder::Values stored =
      chunks.compute_for(fields, std::bind_front(&InstructionEmitter::widen, this));
  if (stored.empty()) {
    accesses_.emit_run(run, outlines);
  } else {
    accesses_.store_chunks(run, fields, stored);
  }
}

// `given` may have vectors to use in place of some inputs' own.
Value* InstructionEmitter::widen(llvm::Instruction& instruction, llvm::ArrayRef<Value*> given) {
  const bool is_whole = is_whole_call(instruction);
  LaneBuilder::Values widened;
  for (const auto [index, input] : llvm::enumerate(ir::inputs_of(instruction))) {
    if (!given.empty() && given[index] != nullptr) {
      widened.push_back(given[index]);
      continue;
    }
    const bool is_scalar =
        !is_whole && keeps_scalar_input(instruction, index, shapes_.shape(input).is_uniform());
    widened.push_back(is_scalar ? values_.first(input) : values_.vector(input));
  }
  return is_whole ? functions_.emit_call(
                        builder_, *llvm::cast<llvm::CallInst>(instruction).getCalledFunction(), widened)
                  : widen_instruction(builder_, instruction, widened);
}

// A guarded value gets both forms. Whichever has no use is removed later.
void InstructionEmitter::emit_pure(llvm::Instruction& instruction) {
  const LaneShape shape = shapes_.shape(&instruction);
  if (shape.is_constant()) return;
  const llvm::SmallVector<Value*, 4> inputs = ir::inputs_of(instruction);
  if (!shape.is_varying()) {
    LaneBuilder::Values firsts;
    for (Value* input : inputs) firsts.push_back(values_.first(input));
    const bool is_same_for_all =
        llvm::all_of(inputs, [&](Value* input) { return shapes_.shape(input).is_uniform(); });
    values_.define_first(&instruction, is_same_for_all ? copy_instruction(builder_, instruction, firsts)
                                                       : repeat_for_one_lane(builder_, instruction, firsts));
  }
  if (shape.is_guarded()) values_.define_holds(&instruction, emit_guard(builder_, values_, instruction));
  if (!shape.is_exact()) values_.define_vector(&instruction, widen(instruction, {}));
}

void InstructionEmitter::emit_whole_call(llvm::CallInst& call) {
  Value* result = widen(call, {});
  if (shapes_.shape(&call).is_uniform()) {
    values_.define_first(&call, builder_.CreateExtractElement(result, uint64_t{0}));
  } else {
    values_.define_vector(&call, result);
  }
}

void InstructionEmitter::emit_prefetch(Value* address) {
  if (shapes_.shape(address).is_varying()) return;
  // For reading, into every cache, as data.
  builder_.CreateIntrinsic(builder_.getVoidTy(), llvm::Intrinsic::prefetch,
                           {builder_.CreateIntToPtr(values_.first(address), builder_.getPtrTy()),
                            builder_.getInt32(0), builder_.getInt32(3), builder_.getInt32(1)});
}

Value* InstructionEmitter::lanes_where(Value* predicate) {
  return builder_.CreateZExt(builder_.CreateAnd(values_.bits(predicate), builder_.mask()),
                             builder_.getInt32Ty());
}

void InstructionEmitter::emit_intrinsic(llvm::CallInst& call, ir::Intrinsic intrinsic) {
  switch (intrinsic) {
    // A group's lanes are always in step, and polling loops yield by themselves.
    case ir::Intrinsic::WarpSync:
    case ir::Intrinsic::Yield: break;
    case ir::Intrinsic::Barrier: emit_barrier(call, nullptr); break;
    case ir::Intrinsic::BarrierCount: emit_barrier(call, call.getArgOperand(1)); break;
    case ir::Intrinsic::Shuffle: emit_shuffle(call); break;
    case ir::Intrinsic::ActiveMask: values_.define_first(&call, lanes_where(builder_.getTrue())); break;
    case ir::Intrinsic::Ballot: {
      Value* votes = lanes_where(call.getArgOperand(1));
      Value* members = call.getArgOperand(0);
      if (shapes_.shape(&call).is_uniform()) {
        values_.define_first(&call, builder_.CreateAnd(votes, values_.first(members)));
      } else {
        values_.define_vector(&call, builder_.CreateAnd(builder_.splat(votes), values_.vector(members)));
      }
      break;
    }
    case ir::Intrinsic::ProbeIf: emit_rare_probe(call); break;
    default: emit_service(call, intrinsic);
  }
}

void InstructionEmitter::emit_rare_probe(llvm::CallInst& call) {
  Value* const mask = builder_.is_masked() ? builder_.mask() : nullptr;
  Value* lanes = builder_.CreateAnd(values_.bits(call.getArgOperand(0)), builder_.mask());
  builder_.either(
      builder_.CreateIsNull(lanes), [] { return LaneBuilder::Values(); },
      [&] {
        builder_.set_mask(lanes);
        call_for_each_lane(ir::Intrinsic::Probe, llvm::drop_begin(call.args()), false);
        builder_.set_mask(mask);
        return LaneBuilder::Values();
      });
}

void InstructionEmitter::emit_barrier(llvm::CallInst& call, Value* predicate) {
  Value* count = nullptr;
  if (predicate != nullptr)
    count = builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, lanes_where(predicate));
  if (layout_.max_groups() > 1) count = wait_for_block(builder_, count);
  if (predicate != nullptr) values_.define_first(&call, count);
}

void InstructionEmitter::emit_shuffle(llvm::CallInst& call) {
  Value* value = call.getArgOperand(1);
  Value* source = call.getArgOperand(2);
  if (shapes_.shape(value).is_uniform()) {
    values_.define_first(&call, values_.first(value));
    return;
  }
  const unsigned last_lane = builder_.lanes() - 1;
  const LaneShape sources = shapes_.shape(source);
  const LaneShape shape = shapes_.shape(&call);
  if (sources.is_constant() && !sources.is_uniform() && !shape.is_varying()) {
    const int64_t offset = shapes_.shape(value).offset(source_lanes(sources, builder_.lanes()).front());
    values_.define_first(&call, builder_.CreateAdd(values_.first(value), builder_.getInt32(offset)));
    if (shape.is_exact()) return;
    values_.define_holds(&call, values_.holds(value));
  }
  // A source lane may be idle, and hold poison.
  Value* vector = builder_.CreateFreeze(values_.vector(value));
  if (sources.is_uniform()) {
    values_.define_first(
        &call, builder_.CreateExtractElement(vector, builder_.CreateAnd(values_.first(source), last_lane)));
  } else if (sources.is_constant()) {
    values_.define_vector(&call,
                          builder_.CreateShuffleVector(vector, source_lanes(sources, builder_.lanes())));
  } else {
    Value* indices = builder_.CreateAnd(builder_.CreateFreeze(values_.vector(source)), last_lane);
    values_.define_vector(&call, builder_.permute(vector, indices));
  }
}

void InstructionEmitter::emit_service(llvm::CallInst& call, ir::Intrinsic intrinsic) {
  Value* context = builder_.function().getArg(Context);
  const bool has_result = !call.getType()->isVoidTy();
  if (ir::info(intrinsic).variation == ir::Variation::Uniform) {
    Value* result = call_service_for(builder_, context, intrinsic, nullptr, {});
    if (has_result) values_.define_first(&call, result);
    return;
  }
  Value* results = call_for_each_lane(intrinsic, call.args(), has_result);
  if (has_result) values_.define_vector(&call, results);
}

Value* InstructionEmitter::call_for_each_lane(ir::Intrinsic intrinsic, llvm::User::op_range arguments,
                                              bool has_result) {
  const OperandReaders operands(builder_, values_, arguments);
  return builder_.for_each_lane([&](Value* lane) {
    Value* thread = layout_.linear_id(builder_, builder_.function().getArg(Group), lane);
    Value* result =
        call_service_for(builder_, builder_.function().getArg(Context), intrinsic, thread, operands.at(lane));
    return has_result ? result : nullptr;
  });
}

}  // namespace anywarp::cpu
