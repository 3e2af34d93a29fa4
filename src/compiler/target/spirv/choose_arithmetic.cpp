#include "compiler/target/spirv/choose_arithmetic.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::spirv {
namespace {

using llvm::Instruction;
using llvm::Value;

Value* approximate(Instruction& instruction) {
  constexpr float kVulkanUlps = 2.5;
  llvm::StringRef name = ir::called_operation(instruction);
  if (!name.consume_back("_approx_f32")) return nullptr;
  llvm::IRBuilder<> builder(&instruction,
                            llvm::MDBuilder(instruction.getContext()).createFPMath(kVulkanUlps));
  Value* x = instruction.getOperand(0);
  if (name == "div") {
    // The instruction is a * (1 / b), where the reciprocal of a huge divisor is zero.
    Value* divisor = instruction.getOperand(1);
    Value* size = builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, divisor);
    Value* is_huge = builder.Insert(
        new llvm::FCmpInst(llvm::CmpInst::FCMP_OGT, size, llvm::ConstantFP::get(x->getType(), 0x1p126)));
    return builder.CreateFDiv(
        x,
        builder.CreateSelect(
            is_huge, builder.CreateCopySign(llvm::ConstantFP::getInfinity(x->getType()), divisor), divisor));
  }
  if (name != "rcp" && name != "sqrt" && name != "rsqrt") return nullptr;
  if (name != "rcp") x = builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, x);
  return name == "sqrt" ? x : builder.CreateFDiv(llvm::ConstantFP::get(x->getType(), 1), x);
}

}  // namespace

void use_native_approximations(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (Instruction* call : ir::instructions_of(function)) {
      if (Value* native = approximate(*call)) ir::replace(*call, native);
    }
  }
}

void lower_halves(Kernel& kernel) {
  const bool is_native = kernel.device.f16.supported && kernel.device.f16.keeps_subnormals;
  for (Instruction* cast : ir::instructions_of(kernel.function)) {
    llvm::IRBuilder<> builder(cast);
    const auto convert = [&](Operation operation, const char* name, llvm::Type* result,
                             Value* operand) -> Value* {
      return is_native ? call(builder, operation, operand)
                       : ir::call_pure(builder, llvm::Twine(ir::kLibraryPrefix) + name, result, operand);
    };
    if (llvm::isa<llvm::FPExtInst>(cast) && cast->getOperand(0)->getType()->isHalfTy()) {
      Value* bits = builder.CreateZExt(builder.CreateBitCast(cast->getOperand(0), builder.getInt16Ty()),
                                       builder.getInt32Ty());
      ir::replace(*cast, builder.CreateFPExt(
                             convert(Operation::WidenHalf, "soft_widen_half", builder.getFloatTy(), bits),
                             cast->getType()));
    } else if (llvm::isa<llvm::FPTruncInst>(cast) && cast->getType()->isHalfTy()) {
      Value* bits =
          convert(Operation::NarrowHalf, "soft_narrow_half", builder.getInt32Ty(), cast->getOperand(0));
      ir::replace(*cast,
                  builder.CreateBitCast(builder.CreateTrunc(bits, builder.getInt16Ty()), cast->getType()));
    }
  }
}

}  // namespace anywarp::spirv
