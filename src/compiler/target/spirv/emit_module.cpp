#include "compiler/target/spirv/emit_module.h"

#include "compiler/analysis/accesses.h"
#include "compiler/target/spirv/emit_arithmetic.h"
#include "compiler/target/spirv/emit_memory.h"

namespace anywarp::spirv {
namespace {

using llvm::Instruction;
using Section = ModuleBuilder::Section;

class ModuleEmitter {
 public:
  ModuleEmitter(const Kernel& kernel, const Constructs& constructs)
      : kernel_(kernel),
        constructs_(constructs),
        v_(kernel.function.getDataLayout()),
        main_(start_function()),
        memory_(kernel, v_) {}

  std::string run() {
    for (llvm::BasicBlock& block : kernel_.function) {
      if (!block.isEntryBlock()) v_.add(Section::Code, spv::OpLabel, {v_.id_of(&block)});
      for (Instruction& instruction : block) {
        if (const Id result = emit(instruction)) v_.define(instruction, result);
      }
    }
    v_.add(Section::Code, spv::OpFunctionEnd, {});
    describe_entry();
    return v_.bytes();
  }

 private:
  Id start_function() {
    for (const spv::Capability capability :
         {spv::CapabilityShader, spv::CapabilityPhysicalStorageBufferAddresses,
          spv::CapabilityVulkanMemoryModel, spv::CapabilityVulkanMemoryModelDeviceScope}) {
      v_.require(capability);
    }
    const Id nothing = v_.type(spv::OpTypeVoid);
    const Id function = v_.compute(spv::OpFunction, nothing,
                                   {spv::FunctionControlMaskNone, v_.type(spv::OpTypeFunction, {nothing})},
                                   Section::FunctionStart);
    v_.add(Section::FunctionStart, spv::OpLabel, {v_.id_of(&kernel_.function.getEntryBlock())});
    return function;
  }

  void ask_for_exact_floats(const vulkan::FloatTraits& format, uint32_t bits) {
    const auto ask = [&](bool is_offered, spv::Capability capability, spv::ExecutionMode mode) {
      if (!is_offered) return;
      v_.require(capability);
      v_.add(Section::Entry, spv::OpExecutionMode, {main_, mode, bits});
    };
    ask(format.has_preserve_mode, spv::CapabilitySignedZeroInfNanPreserve,
        spv::ExecutionModeSignedZeroInfNanPreserve);
    ask(format.has_nearest_mode, spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE);
    const bool flushes = bits == 32 && kernel_.metadata.flushes_subnormals;
    ask(format.has_flush_mode && flushes, spv::CapabilityDenormFlushToZero,
        spv::ExecutionModeDenormFlushToZero);
    ask(format.has_subnormal_mode && !flushes, spv::CapabilityDenormPreserve,
        spv::ExecutionModeDenormPreserve);
  }

  void describe_entry() {
    v_.add(Section::Entry, spv::OpMemoryModel,
           {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelVulkan});
    Words entry = {spv::ExecutionModelGLCompute, main_};
    entry.append(ModuleBuilder::text("main"));
    llvm::append_range(entry, v_.interface());
    v_.add(Section::Entry, spv::OpEntryPoint, entry);
    v_.add(Section::Entry, spv::OpExecutionMode,
           {main_, spv::ExecutionModeLocalSize, kernel_.metadata.gpu.invocations, 1, 1});
    if (kernel_.device.has_subgroup_uniform_flow && v_.has(spv::CapabilityGroupNonUniform)) {
      v_.require_extension("SPV_KHR_subgroup_uniform_control_flow");
      v_.add(Section::Entry, spv::OpExecutionMode, {main_, spv::ExecutionModeSubgroupUniformControlFlowKHR});
    }
    // For every format, since a device may not let their modes differ.
    ask_for_exact_floats(kernel_.device.f16, 16);
    ask_for_exact_floats(kernel_.device.f32, 32);
    ask_for_exact_floats(kernel_.device.f64, 64);
  }

  Id emit(Instruction& instruction) {
    if (is_access(instruction)) return memory_.access(instruction);
    if (const std::optional<Operation> operation = gpu::called_operation(instruction))
      return emit_operation(*operation, instruction);
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
      Words operands = {v_.type_of(phi->getType()), v_.id_of(phi)};
      for (const auto [value, block] : llvm::zip(phi->incoming_values(), phi->blocks()))
        operands.append({v_.id_of(value), v_.id_of(block)});
      v_.add(Section::Code, spv::OpPhi, operands);
    } else if (const auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction)) {
      memory_.fence(*fence);
    } else if (instruction.isTerminator()) {
      end_block(instruction);
    } else if (!is_exposed_pointer(instruction)) {
      return emit_arithmetic(v_, instruction);
    }
    return 0;
  }

  void end_block(const Instruction& terminator) {
    const Construct construct = constructs_.lookup(terminator.getParent());
    if (construct.latch != nullptr) {
      // The PTX is unrolled already, and Mesa drops an iteration when it unrolls a counter that starts below
      // 0.
      v_.add(Section::Code, spv::OpLoopMerge,
             {v_.id_of(construct.merge), v_.id_of(construct.latch), spv::LoopControlDontUnrollMask});
    } else if (construct.merge != nullptr) {
      v_.add(Section::Code, spv::OpSelectionMerge,
             {v_.id_of(construct.merge), spv::SelectionControlMaskNone});
    }
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
    if (branch == nullptr) return v_.add(Section::Code, spv::OpReturn, {});
    const Id first = v_.id_of(branch->getSuccessor(0));
    if (branch->isUnconditional()) return v_.add(Section::Code, spv::OpBranch, {first});
    v_.add(Section::Code, spv::OpBranchConditional,
           {v_.id_of(branch->getCondition()), first, v_.id_of(branch->getSuccessor(1))});
  }

  Id words(uint32_t count) {
    return count == 1 ? v_.integer(32) : v_.type(spv::OpTypeVector, {v_.integer(32), count});
  }

  Id read_built_in(spv::BuiltIn built_in, std::optional<uint32_t> dimension = std::nullopt) {
    const Id type = words(dimension ? 3 : 1);
    Id& variable = built_ins_[built_in];
    if (variable == 0) {
      variable = v_.variable(spv::StorageClassInput, type);
      v_.decorate(variable, spv::DecorationBuiltIn, {built_in});
    }
    const Id value = v_.compute(spv::OpLoad, type, {variable});
    return dimension ? v_.compute(spv::OpCompositeExtract, words(1), {value, *dimension}) : value;
  }

  Id read_pushed(uint32_t index) {
    if (pushed_ == 0) {
      pushed_ = v_.variable(spv::StorageClassPushConstant,
                            v_.block_of(Words(kernel_.metadata.gpu.pushed_words.size(), words(1)), 4));
    }
    const Id pointer = v_.compute(spv::OpAccessChain, v_.pointer(spv::StorageClassPushConstant, words(1)),
                                  {pushed_, v_.word(index)});
    return v_.compute(spv::OpLoad, words(1), {pointer});
  }

  Id across_subgroup(spv::Op opcode, spv::Capability capability, Id type, Words operands) {
    v_.require(spv::CapabilityGroupNonUniform);
    v_.require(capability);
    operands.insert(operands.begin(), v_.word(spv::ScopeSubgroup));
    return v_.compute(opcode, type, operands);
  }

  Id ballot(Id predicate) {
    const Id votes = across_subgroup(spv::OpGroupNonUniformBallot, spv::CapabilityGroupNonUniformBallot,
                                     words(4), {predicate});
    if (kernel_.device.subgroup_lanes > 32)
      return v_.compute(spv::OpBitcast, v_.integer(64),
                        {v_.compute(spv::OpVectorShuffle, words(2), {votes, votes, 0, 1})});
    return v_.compute(spv::OpUConvert, v_.integer(64),
                      {v_.compute(spv::OpCompositeExtract, words(1), {votes, 0})});
  }

  Id emit_operation(Operation operation, const Instruction& call) {
    const auto operand = [&](unsigned index) { return v_.id_of(call.getOperand(index)); };
    const auto constant = [&] {
      return static_cast<uint32_t>(llvm::cast<llvm::ConstantInt>(call.getOperand(0))->getZExtValue());
    };
    switch (operation) {
      case Operation::LocalIndex: return read_built_in(spv::BuiltInLocalInvocationId, 0);
      case Operation::SubgroupIndex:
      case Operation::SubgroupLane:
        v_.require(spv::CapabilityGroupNonUniform);
        return read_built_in(operation == Operation::SubgroupIndex ? spv::BuiltInSubgroupId
                                                                   : spv::BuiltInSubgroupLocalInvocationId);
      case Operation::WorkgroupId: return read_built_in(spv::BuiltInWorkgroupId, constant());
      case Operation::Pause: return 0;
      case Operation::PushedWord: return read_pushed(constant());
      case Operation::WidenHalf: {
        const Id half = v_.compute(spv::OpBitcast, v_.real(16),
                                   {v_.compute(spv::OpUConvert, v_.integer(16), {operand(0)})});
        return v_.exact(v_.compute(spv::OpFConvert, v_.real(32), {half}));
      }
      case Operation::NarrowHalf: {
        const Id half = v_.exact(v_.compute(spv::OpFConvert, v_.real(16), {operand(0)}));
        return v_.compute(spv::OpUConvert, words(1), {v_.compute(spv::OpBitcast, v_.integer(16), {half})});
      }
      case Operation::Clock:
        v_.require(spv::CapabilityShaderClockKHR, "SPV_KHR_shader_clock");
        return v_.compute(spv::OpReadClockKHR, v_.integer(64), {v_.word(spv::ScopeDevice)});
      case Operation::Any:
        return across_subgroup(spv::OpGroupNonUniformAny, spv::CapabilityGroupNonUniformVote, v_.boolean(),
                               {operand(0)});
      case Operation::Ballot: return ballot(operand(0));
      case Operation::Shuffle:
        return across_subgroup(spv::OpGroupNonUniformShuffle, spv::CapabilityGroupNonUniformShuffle, words(1),
                               {operand(0), operand(1)});
      case Operation::SubgroupBarrier: memory_.barrier(spv::ScopeSubgroup, true); break;
      case Operation::ExchangeBarrier: memory_.barrier(spv::ScopeWorkgroup, false); break;
      case Operation::WorkgroupBarrier: memory_.barrier(spv::ScopeWorkgroup, true); break;
    }
    return 0;
  }

  const Kernel& kernel_;
  const Constructs& constructs_;
  ValueTable v_;
  Id main_;
  MemoryEmitter memory_;
  std::map<spv::BuiltIn, Id> built_ins_;
  Id pushed_ = 0;
};

}  // namespace

std::string emit_module(const Kernel& kernel, const Constructs& constructs) {
  expose_addresses(kernel.function);
  return ModuleEmitter(kernel, constructs).run();
}

}  // namespace anywarp::spirv
