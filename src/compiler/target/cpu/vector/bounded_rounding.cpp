#include "compiler/target/cpu/vector/bounded_rounding.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/devlib/rounding_mode.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"

namespace anywarp::cpu {
namespace {

using namespace llvm::PatternMatch;
using llvm::Value;

// Matches `value` beyond `limit` being replaced by it, and a NaN too.
bool is_limited(Value* value, llvm::CmpInst::Predicate keeps, Value*& operand, double& limit) {
  const llvm::APFloat* compared = nullptr;
  const llvm::APFloat* chosen = nullptr;
  llvm::CmpPredicate predicate;
  if (!match(value, m_Select(m_FCmp(predicate, m_Value(operand), m_APFloat(compared)), m_Deferred(operand),
                             m_APFloat(chosen))))
    return false;
  limit = chosen->convertToDouble();
  return predicate == keeps && compared->bitwiseIsEqual(*chosen) && chosen->isFinite();
}

// The greatest magnitude of a clamped value; infinite for any other.
double greatest_magnitude(Value* value) {
  Value* inner = nullptr;
  Value* unused = nullptr;
  double high = 0;
  double low = 0;
  const bool is_clamped = is_limited(value, llvm::CmpInst::FCMP_OLT, inner, high) &&
                          is_limited(inner, llvm::CmpInst::FCMP_OGT, unused, low);
  return is_clamped ? std::max(std::abs(high), std::abs(low)) : std::numeric_limits<double>::infinity();
}

void simplify(llvm::CallInst& call) {
  Value* factor = call.getArgOperand(0);
  Value* scale = call.getArgOperand(1);
  Value* addend = call.getArgOperand(2);
  const auto mode =
      static_cast<RoundingMode>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(3))->getZExtValue());
  const llvm::APFloat* known_scale = nullptr;
  const llvm::APFloat* known_addend = nullptr;
  if ((mode != RoundingMode::Down && mode != RoundingMode::Up) || !match(scale, m_APFloat(known_scale)) ||
      !match(addend, m_APFloat(known_addend)))
    return;
  // Then the addend minus the sum is exact, and the error neither underflows nor changes its sign.
  const double times = std::abs(known_scale->convertToDouble());
  const double base = known_addend->convertToDouble();
  const bool is_safe =
      times >= 1 && base >= 1 && base <= 0x1p100 && greatest_magnitude(factor) * times <= base / 2;
  if (!is_safe) return;

  llvm::IRBuilder<> builder(&call);
  Value* nearest = builder.CreateFMA(factor, scale, addend);
  Value* error = builder.CreateFMA(factor, scale, builder.CreateFSub(addend, nearest));
  Value* zero = llvm::ConstantFP::getZero(call.getType());
  Value* step = mode == RoundingMode::Down
                    ? builder.CreateSExt(builder.CreateFCmpOLT(error, zero), builder.getInt32Ty())
                    : builder.CreateZExt(builder.CreateFCmpOGT(error, zero), builder.getInt32Ty());
  Value* bits = builder.CreateAdd(builder.CreateBitCast(nearest, builder.getInt32Ty()), step);
  ir::replace(call, builder.CreateBitCast(bits, call.getType()));
}

}  // namespace

void simplify_bounded_rounding(llvm::Function& kernel) {
  for (llvm::Instruction* instruction : ir::instructions_of(kernel)) {
    if (ir::called_operation(*instruction) == "fma_f32") simplify(*llvm::cast<llvm::CallInst>(instruction));
  }
}

}  // namespace anywarp::cpu
