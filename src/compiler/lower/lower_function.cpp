#include "compiler/lower/lower_function.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/lower/annotator.h"
#include "compiler/lower/float_formats.h"

namespace anywarp::lower {
namespace {

void lower_unsupported(Emitter& e) { e.reject(ErrorKind::Unsupported, "this instruction is not supported"); }

constexpr auto kHandlers = std::to_array<void (*)(Emitter&)>({
#define ANYWARP_SET(name, choices)
#define ANYWARP_PURE(handler, notation) lower_##handler,
#define ANYWARP_EFFECT(handler, notation) lower_##handler,
#define ANYWARP_JUMP(handler, notation) lower_##handler,
#define ANYWARP_UNSUPPORTED(notation) lower_unsupported,
#include "compiler/ptx/instructions.def"
});

std::unique_ptr<Annotator> begin_annotating(Emitter& e, SourceMap& map) {
  const probes::Table* table = e.program().probes;
  const bool is_for_debugger = table != nullptr && table->instrumentation == Instrumentation::Debugger;
  if (auto annotator = is_for_debugger ? annotate_for_debugger(e, map) : nullptr) return annotator;
  map.begin();
  e.SetCurrentDebugLocation(map.locate_entry());
  return table != nullptr ? annotate_for_probes(e) : std::make_unique<Annotator>();
}

void receive_parameters(Emitter& e) {
  const Routine& routine = e.routine();
  for (llvm::Argument& pointer : routine.function->args()) {
    const Operand& formal = routine.body.formals[pointer.getArgNo()];
    if (formal.kind == Operand::Kind::Variable) {
      e.bind(*formal.variable, &pointer);
    } else if (pointer.getArgNo() >= routine.source.results.size()) {
      e.write(formal, e.CreateLoad(e.llvm_type(formal.type), &pointer));
    }
  }
}

void emit_return(Emitter& e) {
  const Routine& routine = e.routine();
  for (size_t i = 0; i < routine.source.results.size(); ++i) {
    const Operand& result = routine.body.formals[i];
    if (result.kind == Operand::Kind::Register) e.CreateStore(e.read(result), routine.function->getArg(i));
  }
  if (routine.function->getReturnType()->isVoidTy()) {
    e.CreateRetVoid();
  } else {
    e.CreateRet(e.getFalse());
  }
}

// Keeps the blocks in program order, which decides the order in which waiting threads resume.
void continue_in(Emitter& e, llvm::BasicBlock* block) {
  if (e.GetInsertBlock()->getTerminator() == nullptr) e.CreateBr(block);
  block->moveAfter(e.GetInsertBlock());
  e.SetInsertPoint(block);
}

void lower_instruction(Emitter& e, const ptx::Instruction& instruction) {
  const auto handler = kHandlers[instruction.form->row];
  const ptx::FormKind kind = instruction.form->kind;
  if (!instruction.guard.is_present() || kind == ptx::FormKind::Jump) return handler(e);
  Value* guard = e.read(instruction.guard);
  if (kind == ptx::FormKind::Pure) {
    e.set_write_guard(guard);
    handler(e);
    return e.set_write_guard(nullptr);
  }
  llvm::BasicBlock* guarded = e.new_block();
  llvm::BasicBlock* rest = e.new_block();
  e.CreateCondBr(guard, guarded, rest);
  continue_in(e, guarded);
  handler(e);
  continue_in(e, rest);
}

}  // namespace

void lower_function(Program& program, Routine& routine, llvm::DIBuilder& debug_info) {
  SourceMap map(program, routine, debug_info);
  Emitter e(program, routine);
  receive_parameters(e);
  const std::unique_ptr<Annotator> annotator = begin_annotating(e, map);
  const std::vector<ptx::Instruction>& instructions = routine.body.instructions;
  const bool grows_stack =
      llvm::any_of(instructions, [](const auto& one) { return one.form->opcode == "alloca"; });
  Value* stack_mark = grows_stack ? e.call(ir::Intrinsic::StackSave) : nullptr;
  for (const size_t target : routine.body.labels) e.block_at(target);
  for (size_t i = 0; i < instructions.size(); ++i) {
    if (e.existing_block_at(i) != nullptr || e.GetInsertBlock()->getTerminator() != nullptr) {
      continue_in(e, e.block_at(i));
    }
    e.SetCurrentDebugLocation(map.locate(i));
    e.begin(instructions[i]);
    annotator->before();
    lower_instruction(e, instructions[i]);
    annotator->after();
  }
  continue_in(e, e.return_block());
  if (grows_stack) e.call(ir::Intrinsic::StackRestore, stack_mark);
  emit_return(e);
  llvm::EliminateUnreachableBlocks(*routine.function);
  e.promote_registers();
  remove_repeated_ftz(*routine.function);
  pair_conversions(*routine.function);
}

}  // namespace anywarp::lower
