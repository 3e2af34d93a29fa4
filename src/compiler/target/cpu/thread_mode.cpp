#include "compiler/target/cpu/thread_mode.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/passes/pass_runner.h"
#include "compiler/target/cpu/accesses.h"
#include "compiler/target/cpu/atomics.h"
#include "compiler/target/cpu/block_context.h"
#include "compiler/target/cpu/lower_environment.h"

namespace anywarp::cpu {
namespace {

using cpu_abi::Services;
using cpu_abi::ThreadContext;
using cpu_abi::WarpValues;
using llvm::Value;

Value* thread_argument(llvm::Function& function) { return function.getArg(function.arg_size() - 1); }

Value* read_stack_base(llvm::IRBuilderBase& builder, Value* thread) {
  return read_field(builder, thread, offsetof(ThreadContext, stack_base), 64);
}

Environment read_environment(llvm::Function& function, const CompileOptions& options) {
  llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Value* thread = thread_argument(function);
  Environment environment;
  environment.context = read_field(builder, thread, offsetof(ThreadContext, block), 64);
  environment.block_x =
      read_field(builder, environment.context, offsetof(cpu_abi::BlockContext, block_id), 32);
  environment.linear_id = read_field(builder, thread, offsetof(ThreadContext, linear_id), 32);
  environment.block_size = read_block_size(builder, environment.context, options);
  environment.thread_id = split_linear_id(builder, environment.linear_id, environment.block_size);
  environment.local_base = read_stack_base(builder, thread);
  environment.local_bytes = read_field(builder, thread, offsetof(ThreadContext, stack_bytes), 32);
  return environment;
}

// The blocks that a thread may run again and again while it waits for another thread.
llvm::DenseSet<const llvm::BasicBlock*> repeated_blocks(llvm::Function& function) {
  llvm::DenseSet<const llvm::BasicBlock*> blocks;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    if (component.hasCycle() || function.hasLocalLinkage()) blocks.insert_range(*component);
  }
  return blocks;
}

class ThreadLowering {
 public:
  ThreadLowering(llvm::Function& function, uint32_t& next_site, bool checks_accesses)
      : function_(function),
        builder_(function.getContext()),
        thread_(thread_argument(function)),
        next_site_(next_site),
        checks_accesses_(checks_accesses) {}

  void run() {
    const auto repeated = repeated_blocks(function_);
    std::vector<std::pair<llvm::Instruction*, bool>> work;
    for (llvm::BasicBlock* block : program_order(function_)) {
      for (llvm::Instruction& instruction : *block) work.emplace_back(&instruction, repeated.contains(block));
    }
    for (const auto& [instruction, is_repeated] : work) {
      builder_.SetInsertPoint(instruction);
      if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(instruction)) {
        lower_local_variable(*variable);
      } else if (instruction->isLifetimeStartOrEnd()) {
        instruction->eraseFromParent();  // Inlining adds them, and they can name only a variable itself.
      } else if (is_access(*instruction)) {
        give_way_before(*instruction, is_repeated);
        lower_access(*instruction);
      } else if (llvm::isa<llvm::FenceInst>(instruction) && is_repeated) {
        yield();
      } else if (const std::optional<ir::Intrinsic> intrinsic = ir::called_intrinsic(*instruction)) {
        replace(*instruction, lower_intrinsic(*intrinsic, llvm::cast<llvm::CallInst>(*instruction)));
      }
    }
  }

 private:
  static void replace(llvm::Instruction& instruction, Value* replacement) {
    if (!instruction.use_empty()) instruction.replaceAllUsesWith(replacement);
    instruction.eraseFromParent();
  }

  Value* context() { return read_field(builder_, thread_, offsetof(ThreadContext, block), 64); }

  Value* service(size_t offset, llvm::Type* result, llvm::ArrayRef<Value*> operands) {
    return call_service(builder_, context(), offset, result, operands);
  }

  Value* yield() { return service(offsetof(Services, yield), builder_.getVoidTy(), {thread_}); }

  Value* converge() {
    return service(offsetof(Services, active_mask), builder_.getInt32Ty(),
                   {thread_, builder_.getInt32(next_site_++)});
  }

  // Older code relies on a warp running its volatile accesses in step. In a loop, a lane may be waiting for
  // one that is further on, so there they only take turns.
  void give_way_before(const llvm::Instruction& access, bool is_repeated) {
    const llvm::IRBuilderBase::InsertPointGuard restore(builder_);
    // No other thread may come between an access and its check.
    if (checks_accesses_ && last_probe_ != nullptr) builder_.SetInsertPoint(last_probe_);
    if (is_repeated && (access.isVolatile() || access.isAtomic())) {
      yield();
    } else if (access.isVolatile()) {
      converge();
    }
  }

  Value* barrier(Value* predicate) {
    return service(offsetof(Services, barrier), builder_.getInt32Ty(),
                   {thread_, builder_.CreateZExt(predicate, builder_.getInt32Ty())});
  }

  // Exchanges `value` with the warp, and reads the word at `offset` in the cpu_abi::WarpValues.
  Value* exchange(Value* members, Value* value, Value* offset) {
    Value* values = service(offsetof(Services, exchange), builder_.getPtrTy(),
                            {thread_, members, builder_.CreateZExt(value, builder_.getInt32Ty())});
    return builder_.CreateLoad(builder_.getInt32Ty(), builder_.CreatePtrAdd(values, offset));
  }

  Value* lower_intrinsic(ir::Intrinsic intrinsic, const llvm::CallInst& call) {
    const llvm::SmallVector<Value*> operands(call.args());
    switch (intrinsic) {
      case ir::Intrinsic::Barrier: return barrier(builder_.getFalse());
      case ir::Intrinsic::BarrierCount: return barrier(operands[1]);
      case ir::Intrinsic::NamedBarrier:
        return service(offsetof(Services, named_barrier), builder_.getInt32Ty(),
                       {thread_, builder_.CreateZExt(operands[0], builder_.getInt32Ty()), operands[1],
                        operands[2], builder_.CreateZExt(operands[3], builder_.getInt32Ty())});
      case ir::Intrinsic::StackAllocate: return grow_stack(operands[0], operands[1]);
      case ir::Intrinsic::StackSave:
        return local_address(builder_.CreateIntrinsic(llvm::Intrinsic::stacksave, builder_.getPtrTy(), {}));
      case ir::Intrinsic::StackRestore:
        return builder_.CreateStackRestore(host_pointer(builder_, base_of(ir::Local), operands[0], 0));
      case ir::Intrinsic::WarpSync: return exchange(operands[0], builder_.getFalse(), builder_.getInt32(0));
      case ir::Intrinsic::Ballot:
        return exchange(operands[0], operands[1], builder_.getInt32(offsetof(WarpValues, nonzero)));
      case ir::Intrinsic::Shuffle: {
        Value* offset = builder_.CreateShl(builder_.CreateAnd(operands[2], cpu_abi::kWarpLanes - 1), 2);
        return exchange(operands[0], operands[1],
                        builder_.CreateAdd(offset, builder_.getInt32(offsetof(WarpValues, values))));
      }
      case ir::Intrinsic::ActiveMask: return converge();
      case ir::Intrinsic::Yield: return yield();
      case ir::Intrinsic::Probe:
        return last_probe_ = llvm::cast<llvm::Instruction>(call_own_service(intrinsic, operands));
      case ir::Intrinsic::ProbeIf:
        ir::when(builder_, operands[0], {}, [&] {
          call_own_service(ir::Intrinsic::Probe, llvm::ArrayRef(operands).drop_front());
          return ir::Values();
        });
        return nullptr;
      default: return call_own_service(intrinsic, operands);
    }
  }

  Value* call_own_service(ir::Intrinsic intrinsic, llvm::ArrayRef<Value*> operands) {
    return call_service_for(builder_, context(), intrinsic,
                            read_field(builder_, thread_, offsetof(ThreadContext, linear_id), 32), operands);
  }

  Value* local_address(Value* pointer) {
    Value* offset = builder_.CreateSub(builder_.CreatePtrToInt(pointer, builder_.getInt64Ty()),
                                       read_stack_base(builder_, thread_));
    return builder_.CreateTrunc(offset, builder_.getInt32Ty());
  }

  Value* grow_stack(Value* bytes, Value* alignment) {
    llvm::AllocaInst* storage =
        builder_.CreateAlloca(builder_.getInt8Ty(), 0, builder_.CreateZExt(bytes, builder_.getInt64Ty()));
    storage->setAlignment(llvm::cast<llvm::ConstantInt>(alignment)->getAlignValue());
    return local_address(storage);
  }

  void lower_local_variable(llvm::AllocaInst& variable) {
    llvm::AllocaInst* storage =
        builder_.CreateAlloca(variable.getAllocatedType(), 0, variable.getArraySize());
    storage->setAlignment(variable.getAlign());
    for (llvm::DbgVariableRecord* record : llvm::findDVRDeclares(&variable))
      record->replaceVariableLocationOp(&variable, storage);
    replace(variable, builder_.CreateIntToPtr(local_address(storage), variable.getType()));
  }

  Value* base_of(unsigned space) {
    if (holds_host_addresses(space)) return nullptr;
    return space == ir::Local ? read_stack_base(builder_, thread_)
                              : read_space_base(builder_, context(), space);
  }

  void lower_access(llvm::Instruction& access) {
    const DisplacedValue address = split_displacement(address_of(access));
    Value* pointer = host_pointer(builder_, base_of(space_of(access)), address.root, address.displacement);
    if (!is_read_modify_write(access)) {
      pointer_operand(access)->set(pointer);
      return;
    }
    llvm::BasicBlock* after = nullptr;
    if (needs_loop(access)) {
      llvm::BasicBlock* before = access.getParent();
      after = before->splitBasicBlock(&access);
      before->getTerminator()->eraseFromParent();
      builder_.SetInsertPoint(before);
    }
    const llvm::SmallVector<Value*> operands(llvm::drop_begin(access.operand_values()));
    Value* old = emit_atomic(builder_, access, pointer, operands);
    replace(access, atomic_result(builder_, access, old, operands[0]));
    if (after != nullptr) builder_.CreateBr(after);
  }

  llvm::Function& function_;
  llvm::IRBuilder<> builder_;
  Value* thread_;
  uint32_t& next_site_;
  const bool checks_accesses_;
  llvm::Instruction* last_probe_ = nullptr;
};

void keep_as_written(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::AlwaysInline);
  function.addFnAttr(llvm::Attribute::NoInline);
  function.addFnAttr(llvm::Attribute::OptimizeNone);
  function.addFnAttr("frame-pointer", "all");
}

auto definitions(llvm::Module& module) {
  return llvm::make_filter_range(module, [](llvm::Function& function) { return !function.isDeclaration(); });
}

}  // namespace

void build_thread_mode(llvm::Module& module, const CompileOptions& options, const Machine& machine,
                       const KernelMetadata& metadata) {
  PassRunner passes(module);
  passes.run("lower_environment", [&] {
    append_parameters(module, llvm::Type::getInt64Ty(module.getContext()));
    for (llvm::Function& function : definitions(module)) {
      lower_environment(function, read_environment(function, options), metadata);
    }
  });
  const bool is_optimised = options.instrumentation != Instrumentation::Debugger;
  if (is_optimised) passes.run_llvm("simplify", "function(early-cse,simplifycfg,adce)");
  passes.run("lower_threads", [&] {
    uint32_t next_site = 0;
    for (llvm::Function& function : definitions(module)) {
      expose_addresses(function);
      ThreadLowering(function, next_site, options.instrumentation == Instrumentation::Checks).run();
      if (!is_optimised) keep_as_written(function);
    }
    machine.adopt(module);
  });
  if (!is_optimised) return;
  PassRunner(module, machine.llvm_machine())
      .run_llvm("optimise", "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce)");
}

}  // namespace anywarp::cpu
