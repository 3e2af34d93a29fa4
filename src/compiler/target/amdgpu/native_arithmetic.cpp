#include "compiler/target/amdgpu/native_arithmetic.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/devlib/rounding_mode.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/amdgpu/directed_rounding.h"

namespace anywarp::amd {
namespace {

namespace llvm_op = llvm::Intrinsic;
using llvm::Value;

// Each method returns null where the portable definition has to serve.
class Replacement : llvm::IRBuilder<> {
 public:
  Replacement(llvm::Instruction& call, const Chip& chip, bool flushes_subnormals)
      : IRBuilder(&call),
        chip_(chip),
        flushes_(flushes_subnormals),
        name_(ir::called_operation(call)),
        x_(ir::inputs_of(call)) {}

  Value* round_directed() {
    return call_directed(*this, name_, llvm::ArrayRef(x_).drop_back(), rounding_mode());
  }

  Value* exp2() { return CreateUnaryIntrinsic(llvm_op::exp2, x_[0]); }
  Value* log2() { return CreateUnaryIntrinsic(llvm_op::log2, x_[0]); }
  Value* root() { return within_one_ulp(CreateUnaryIntrinsic(llvm_op::sqrt, x_[0])); }
  Value* reciprocal() { return within_one_ulp(CreateFDiv(number(1), x_[0])); }

  // The instructions for these two flush subnormals, so a tiny operand is scaled first.
  Value* reciprocal_root() {
    Value* scaled = CreateFMul(x_[0], if_tiny(x_[0], 0x1p24));
    return CreateFMul(CreateUnaryIntrinsic(llvm_op::amdgcn_rsq, scaled), if_tiny(x_[0], 0x1p12));
  }

  // PTX's is a * (1 / b) too, where the reciprocal of a huge divisor is zero.
  Value* divide() {
    Value* scale = if_tiny(x_[1], 0x1p24);
    return CreateFMul(CreateFMul(x_[0], scale),
                      CreateUnaryIntrinsic(llvm_op::amdgcn_rcp, CreateFMul(x_[1], scale)));
  }

  Value* compute_pairs() {
    ir::Values pairs;
    for (Value* word : x_) pairs.push_back(CreateBitCast(word, llvm::FixedVectorType::get(getHalfTy(), 2)));
    Value* result = name_.starts_with("add")   ? CreateFAdd(pairs[0], pairs[1])
                    : name_.starts_with("sub") ? CreateFSub(pairs[0], pairs[1])
                    : name_.starts_with("mul") ? CreateFMul(pairs[0], pairs[1])
                                               : CreateFMA(pairs[0], pairs[1], pairs[2]);
    return CreateBitCast(result, getInt32Ty());
  }

  Value* narrow() { return rounding_mode() == RoundingMode::Nearest ? half_bits(x_[0]) : nullptr; }

  Value* narrow_pair() {
    Value* low = half_bits(x_[0]);
    return CreateOr(CreateShl(half_bits(x_[1]), 16), low);
  }

  Value* add_byte_products() {
    const bool is_a_signed = name_.drop_back().ends_with("s");
    const bool is_b_signed = name_.ends_with("s");
    if (chip_.generation >= 11 && (is_a_signed || is_b_signed))
      return CreateIntrinsic(llvm_op::amdgcn_sudot4,
                             {getInt1(is_a_signed), x_[0], getInt1(is_b_signed), x_[1], x_[2], getFalse()});
    if (is_a_signed != is_b_signed) return nullptr;
    return CreateIntrinsic(is_a_signed ? llvm_op::amdgcn_sdot4 : llvm_op::amdgcn_udot4,
                           {x_[0], x_[1], x_[2], getFalse()});
  }

  // AMD's selectors are bytes, and cannot ask for the sign of every byte. LLVM finds the constant cases
  // itself.
  Value* permute_bytes() {
    if (llvm::isa<llvm::Constant>(x_[2])) return nullptr;
    const auto permute = [&](Value* high, Value* low, Value* selectors) {
      return CreateIntrinsic(llvm_op::amdgcn_perm, {high, low, selectors});
    };
    Value* selectors = permute(CreateLShr(x_[2], 4), x_[2], getInt32(0x05010400));
    Value* bytes = permute(x_[1], x_[0], CreateAnd(selectors, 0x07070707));
    const auto spread_bit = [&](Value* word, unsigned bit) {
      return CreateMul(CreateAnd(CreateLShr(word, bit), 0x01010101), getInt32(0xFF));
    };
    Value* signs = spread_bit(bytes, 7);
    return CreateXor(bytes, CreateAnd(CreateXor(bytes, signs), spread_bit(selectors, 3)));
  }

 private:
  Value* number(double value) { return llvm::ConstantFP::get(getFloatTy(), value); }

  RoundingMode rounding_mode() const {
    return static_cast<RoundingMode>(llvm::cast<llvm::ConstantInt>(x_.back())->getZExtValue());
  }

  Value* within_one_ulp(Value* result) {
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(result))
      instruction->setMetadata(llvm::LLVMContext::MD_fpmath, llvm::MDBuilder(getContext()).createFPMath(1));
    return result;
  }

  // 1 for any other value.
  Value* if_tiny(Value* value, double factor) {
    if (flushes_ || ir::called_operation(*value) == "ftz_f32") return number(1);
    return CreateSelect(createIsFPClass(value, llvm::fcSubnormal), number(factor), number(1));
  }

  // The instruction on halves whose result `value` stands for, if it is one.
  Value* as_half_arithmetic(Value* value) {
    using namespace llvm::PatternMatch;
    const auto* source = llvm::dyn_cast<llvm::Instruction>(value);
    const bool is_fma = ir::called_operation(*value) == "fma_of_halves";
    if (!is_fma && !llvm::isa<llvm::BinaryOperator>(value)) return nullptr;
    ir::Values halves;
    for (Value* input : ir::inputs_of(*source)) {
      if (!match(input, m_FPExt(m_Value(halves.emplace_back()))) || !halves.back()->getType()->isHalfTy())
        return nullptr;
    }
    return is_fma ? CreateFMA(halves[0], halves[1], halves[2]) : CreateNAryOp(source->getOpcode(), halves);
  }

  Value* half_bits(Value* value) {
    constexpr uint16_t kCanonicalNan = 0x7FFF;
    Value* half = as_half_arithmetic(value);
    if (half == nullptr) half = CreateFPTrunc(value, getHalfTy());
    return CreateZExt(
        CreateSelect(CreateFCmpUNO(half, half), getInt16(kCanonicalNan), CreateBitCast(half, getInt16Ty())),
        getInt32Ty());
  }

  const Chip& chip_;
  bool flushes_;
  llvm::StringRef name_;
  ir::Values x_;
};

struct Row {
  std::string_view operation;
  Value* (Replacement::*replace)();  // null for one that only another row looks at
};

constexpr Row kRows[] = {
    {"add_f32", &Replacement::round_directed},
    {"mul_f32", &Replacement::round_directed},
    {"fma_f32", &Replacement::round_directed},
    {"add_f64", &Replacement::round_directed},
    {"mul_f64", &Replacement::round_directed},
    {"fma_f64", &Replacement::round_directed},
    {"ex2_approx_f32", &Replacement::exp2},
    {"lg2_approx_f32", &Replacement::log2},
    {"sqrt_approx_f32", &Replacement::root},
    {"rcp_approx_f32", &Replacement::reciprocal},
    {"rsqrt_approx_f32", &Replacement::reciprocal_root},
    {"div_approx_f32", &Replacement::divide},
    {"add_f16x2", &Replacement::compute_pairs},
    {"sub_f16x2", &Replacement::compute_pairs},
    {"mul_f16x2", &Replacement::compute_pairs},
    {"fma_f16x2", &Replacement::compute_pairs},
    {"f16_from_f32", &Replacement::narrow},
    {"pair_f16x2", &Replacement::narrow_pair},
    {"dp4a_ss", &Replacement::add_byte_products},
    {"dp4a_su", &Replacement::add_byte_products},
    {"dp4a_us", &Replacement::add_byte_products},
    {"dp4a_uu", &Replacement::add_byte_products},
    {"prmt_b32", &Replacement::permute_bytes},
    {"fma_of_halves", nullptr},
    {"ftz_f32", nullptr},
};

const Row* find_row(std::string_view operation) {
  const Row* row = std::ranges::find(kRows, operation, &Row::operation);
  return row != std::end(kRows) ? row : nullptr;
}

}  // namespace

bool may_be_native(const llvm::Function& function) {
  return find_row(ir::operation_name(function)) != nullptr;
}

void use_native_arithmetic(llvm::Module& module, const Chip& chip, bool flushes_subnormals) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction* call : ir::instructions_of(function)) {
      const Row* row = find_row(ir::called_operation(*call));
      if (row == nullptr || row->replace == nullptr) continue;
      Replacement replacement(*call, chip, flushes_subnormals);
      if (Value* native = (replacement.*row->replace)()) ir::replace(*call, native);
    }
  }
}

}  // namespace anywarp::amd
