#include "compiler/target/amdgpu/directed_rounding.h"

#include <fmt/core.h>
#include <llvm/IR/InlineAsm.h>

#include "compiler/ir/editing.h"

namespace anywarp::amd {
namespace {

constexpr llvm::StringLiteral kPrefix = "amd.directed.";

// The register has two bits for floats, and two for the other formats.
std::string set_mode(const Chip& chip, uint64_t mode) {
  const uint64_t bits = mode << 2 | mode;
  return chip.generation >= 10
             ? fmt::format("s_round_mode {}", bits)
             : fmt::format("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), {}\n\ts_nop 1", bits);
}

}  // namespace

llvm::Value* call_directed(llvm::IRBuilderBase& builder, llvm::StringRef operation,
                           llvm::ArrayRef<llvm::Value*> operands, RoundingMode mode) {
  if (mode == RoundingMode::Nearest || mode == RoundingMode::Odd) return nullptr;
  // The mode is in the name, since LLVM may turn an operand into a phi.
  const unsigned number = mode == RoundingMode::Up ? 1 : mode == RoundingMode::Down ? 2 : 3;
  return ir::call_pure(builder, kPrefix + operation + "." + llvm::Twine(number), operands[0]->getType(),
                       operands);
}

void lower_directed_calls(llvm::Function& kernel, const Chip& chip) {
  for (llvm::Instruction* instruction : ir::instructions_of(kernel)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
    llvm::StringRef operation = call != nullptr ? call->getCalledOperand()->getName() : "";
    if (!operation.consume_front(kPrefix)) continue;
    const ir::Values operands = ir::inputs_of(*call);
    const auto [name, mode] = operation.rsplit('.');
    const bool has_three = operands.size() == 3;
    // LLVM does not see that the operand of an assembly statement may need this wait.
    const char* wait = chip.generation >= 11 ? "s_waitcnt_depctr 0xfff\n\t" : "";
    const std::string text =
        fmt::format("{}{}\n\tv_{} $0, $1, $2{}\n\t{}", wait, set_mode(chip, mode.front() - '0'),
                    std::string_view(name), has_three ? ", $3" : "", set_mode(chip, 0));
    auto* assembly =
        llvm::InlineAsm::get(call->getFunctionType(), text, has_three ? "=v,v,v,v" : "=v,v,v", false);
    llvm::CallInst* result = llvm::IRBuilder<>(instruction).CreateCall(assembly, operands);
    result->setDoesNotAccessMemory();
    result->setDoesNotThrow();
    result->addFnAttr(llvm::Attribute::WillReturn);
    ir::replace(*instruction, result);
  }
}

}  // namespace anywarp::amd
