#include "compiler/target/amdgpu/matrix_products.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/matrix_product.h"
#include "compiler/target/gpu/collectives.h"
#include "compiler/target/gpu/operations.h"

namespace anywarp::amd {
namespace {

namespace llvm_op = llvm::Intrinsic;
using ir::MatrixProduct;
using ir::Values;
using llvm::Value;

// An instruction takes two operands of 16 lines, X and Y, and gives each dot product of a line of X with one
// of Y. Lane n of each group of 16 holds a part of line n, and afterwards some of the sums for line n of Y.
struct Unit {
  MatrixUnit unit;
  MatrixProduct::Factors factors;
  llvm_op::ID instruction;
  unsigned depth;  // how many of PTX's tiles, which are four words deep
  unsigned words;  // for each lane. Groups that would be past the end of the line repeat it.
};

constexpr Unit kUnits[] = {
    {MatrixUnit::Mfma, MatrixProduct::F16, llvm_op::amdgcn_mfma_f32_16x16x16f16, 2, 2},
    {MatrixUnit::Mfma, MatrixProduct::BF16, llvm_op::amdgcn_mfma_f32_16x16x16bf16_1k, 2, 2},
    {MatrixUnit::Mfma, MatrixProduct::S8, llvm_op::amdgcn_mfma_i32_16x16x32_i8, 2, 2},
    {MatrixUnit::Wmma11, MatrixProduct::F16, llvm_op::amdgcn_wmma_f32_16x16x16_f16, 2, 8},
    {MatrixUnit::Wmma11, MatrixProduct::BF16, llvm_op::amdgcn_wmma_f32_16x16x16_bf16, 2, 8},
    {MatrixUnit::Wmma11, MatrixProduct::S8, llvm_op::amdgcn_wmma_i32_16x16x16_iu8, 1, 4},
    {MatrixUnit::Wmma12, MatrixProduct::F16, llvm_op::amdgcn_wmma_f32_16x16x16_f16, 2, 4},
    {MatrixUnit::Wmma12, MatrixProduct::BF16, llvm_op::amdgcn_wmma_f32_16x16x16_bf16, 2, 4},
    {MatrixUnit::Wmma12, MatrixProduct::S8, llvm_op::amdgcn_wmma_i32_16x16x16_iu8, 1, 2},
};

const Unit* find_unit(const MatrixProduct& product, const Chip& chip) {
  const Unit* unit = std::ranges::find_if(
      kUnits, [&](const Unit& row) { return row.unit == chip.matrices && row.factors == product.factors; });
  return unit != std::end(kUnits) ? unit : nullptr;
}

// In PTX's tile, lane 4 g + t has word t of line g of A and of B, and the sums of row g with columns 2 t and
// 2 t + 1. Y is made of two tiles of A, and X of two of B: neighbours on a wave of 32, and those of the two
// warps on one of 64. The lines of X are ordered so that each sum comes out near where it belongs.
class Expansion : llvm::IRBuilder<> {
 public:
  Expansion(llvm::CallInst& call, const MatrixProduct& product, const Unit& unit)
      : IRBuilder(&call),
        call_(call),
        product_(product),
        unit_(unit),
        is_wide_(unit.unit == MatrixUnit::Mfma),
        lane_(gpu::call(*this, gpu::Operation::SubgroupLane)),
        sums_(size_t{2} * product.rows * product.columns) {
    // A warp that takes no part has no values.
    for (Value* word : call.args()) inputs_.push_back(CreateFreeze(word));
  }

  void run() {
    const unsigned step = is_wide_ ? 1 : 2;
    for (unsigned row = 0; row < product_.rows; row += step) {
      for (unsigned column = 0; column < product_.columns; column += step) {
        Value* sums = llvm::Constant::getNullValue(llvm::FixedVectorType::get(sum_type(), is_wide_ ? 4 : 8));
        for (unsigned depth = 0; depth < product_.depth; depth += unit_.depth)
          sums = multiply(gather(false, column, depth), gather(true, row, depth), sums);
        if (is_wide_) {
          collect_for_two_warps(sums, row, column);
        } else {
          collect(sums, row, column);
        }
      }
    }
    ir::replace(call_, add_c());
  }

 private:
  llvm::Type* sum_type() { return product_.factors == MatrixProduct::S8 ? getInt32Ty() : getFloatTy(); }
  Value* lane_bits(unsigned first, unsigned count) {
    return CreateAnd(CreateLShr(lane_, first), (1U << count) - 1);
  }
  Value* lane_has(unsigned bit) { return CreateIsNotNull(lane_bits(bit, 1)); }
  Value* join(Value* high, Value* low, unsigned low_bits) { return CreateOr(CreateShl(high, low_bits), low); }
  Value*& sum_at(unsigned row, unsigned column, unsigned element) {
    return sums_[2 * (column * product_.rows + row) + element];
  }

  Value* from_lane(Value* value, Value* lane) {
    return CreateBitCast(
        gpu::call(*this, gpu::Operation::Shuffle, {CreateBitCast(value, getInt32Ty()), lane}),
        value->getType());
  }

  // Which of the two tiles the lane's line comes from, as a bit of the lane, and which line of that tile it
  // is.
  std::pair<unsigned, Value*> line_of(bool is_a) {
    if (is_a) return {3, lane_bits(0, 3)};
    switch (unit_.unit) {
      // The sums of line m are in group m / 4 and register m % 4.
      case MatrixUnit::Mfma: return {1, join(lane_bits(2, 2), lane_bits(0, 1), 1)};
      // In group m % 2 and register m / 2.
      case MatrixUnit::Wmma11:
        return {3, join(lane_bits(2, 1), join(lane_bits(0, 1), lane_bits(1, 1), 1), 2)};
      // In group m / 8 and register m % 8.
      default: return {2, join(lane_bits(1, 1), join(lane_bits(3, 1), lane_bits(0, 1), 1), 2)};
    }
  }

  Value* gather(bool is_a, unsigned tile, unsigned first_depth) {
    const auto [second_tile, line] = line_of(is_a);
    const auto word_of = [&](unsigned which, unsigned depth) {
      return inputs_[is_a ? depth * product_.rows + which
                          : product_.a_registers + which * product_.depth + depth];
    };
    Value* first_member = CreateAnd(CreateMul(CreateLShr(lane_, 4), getInt32(unit_.words / unit_.depth)), 3);
    Value* first_lane = join(is_wide_ ? join(lane_bits(second_tile, 1), line, 3) : line, first_member, 2);
    Value* words = llvm::Constant::getNullValue(llvm::FixedVectorType::get(getInt32Ty(), unit_.words));
    for (unsigned index = 0; index < unit_.words; ++index) {
      const unsigned depth = first_depth + index % unit_.depth;
      if (depth >= product_.depth) continue;
      Value* source = CreateOr(first_lane, index / unit_.depth);
      Value* word = from_lane(word_of(tile, depth), source);
      if (!is_wide_ && tile + 1 < (is_a ? product_.rows : product_.columns)) {
        Value* other = from_lane(word_of(tile + 1, depth), source);
        word = CreateSelect(lane_has(second_tile), other, word);
      }
      words = CreateInsertElement(words, word, index);
    }
    return words;
  }

  Value* multiply(Value* x, Value* y, Value* sums) {
    llvm::Type* element = product_.factors == MatrixProduct::F16 ? getHalfTy() : getInt16Ty();
    llvm::Type* type = llvm::FixedVectorType::get(element, 2 * unit_.words);
    if (product_.factors == MatrixProduct::S8) type = is_wide_ ? getInt64Ty() : x->getType();
    Values operands = {CreateBitCast(x, type), CreateBitCast(y, type), sums};
    if (is_wide_) {
      operands.append(3, getInt32(0));  // no broadcasts
    } else if (product_.factors == MatrixProduct::S8) {
      operands = {getTrue(), x, getTrue(), y, sums, getFalse()};  // signed, and not saturating
    }
    return CreateIntrinsic(sums->getType(), unit_.instruction, operands);
  }

  // Lane (t, w, g) has the sums for warp w's lane (g, t), in the registers for that warp's columns.
  void collect_for_two_warps(Value* sums, unsigned row, unsigned column) {
    Value* source = join(lane_bits(0, 2), lane_bits(2, 4), 4);
    for (const uint64_t element : {0, 1}) {
      Value* own = CreateSelect(lane_has(3), CreateExtractElement(sums, 2 + element),
                                CreateExtractElement(sums, element));
      sum_at(row, column, element) = from_lane(own, source);
    }
  }

  // Lane (t % 2, r, g) has the sums of row tile r for two lanes, in the registers (column tile, t / 2,
  // element). Those two read the row tiles in opposite order, so that each lane is asked for one value at a
  // time.
  void collect(Value* sums, unsigned row, unsigned column) {
    for (unsigned tile = 0; tile < std::min(2U, product_.columns - column); ++tile) {
      for (const unsigned element : {0, 1}) {
        const auto fetch = [&](unsigned turn) {
          const auto held = [&](unsigned reader) {
            return CreateExtractElement(sums, 4 * tile + 2 * reader + element);
          };
          Value* source =
              join(join(lane_bits(0, 1), CreateXor(lane_bits(1, 1), turn), 1), lane_bits(2, 3), 3);
          return from_lane(CreateSelect(lane_has(3), held(turn ^ 1), held(turn)), source);
        };
        const std::array turns = {fetch(0), fetch(1)};
        for (unsigned half = 0; half < std::min(2U, product_.rows - row); ++half)
          sum_at(row + half, column + tile, element) =
              CreateSelect(lane_has(1), turns.at(half ^ 1), turns.at(half));
      }
    }
  }

  Value* read_c(unsigned index) {
    const llvm::ArrayRef<Value*> c =
        llvm::ArrayRef(inputs_).drop_front(product_.a_registers + product_.b_registers);
    if (!product_.has_half_c) return CreateBitCast(c[index], sum_type());
    return CreateFPExt(CreateExtractElement(CreateBitCast(c[index / 2], pair_type()), index % 2),
                       getFloatTy());
  }

  llvm::Type* pair_type() { return llvm::FixedVectorType::get(getHalfTy(), 2); }

  Value* add_c() {
    for (const auto [index, sum] : llvm::enumerate(sums_))
      sum = sum->getType()->isIntegerTy() ? CreateAdd(sum, read_c(index)) : CreateFAdd(sum, read_c(index));
    Value* d = llvm::PoisonValue::get(call_.getType());
    for (unsigned index = 0; index < d->getType()->getStructNumElements(); ++index) {
      Value* word = product_.has_half_d ? llvm::PoisonValue::get(pair_type()) : sums_[index];
      for (unsigned half = 0; half < 2 && product_.has_half_d; ++half)
        word = CreateInsertElement(word, CreateFPTrunc(sums_[2 * index + half], getHalfTy()), half);
      d = CreateInsertValue(d, CreateBitCast(word, d->getType()->getStructElementType(index)), index);
    }
    return d;
  }

  llvm::CallInst& call_;
  const MatrixProduct product_;
  const Unit& unit_;
  const bool is_wide_;
  Value* lane_;
  Values inputs_;
  Values sums_;
};

}  // namespace

bool is_native_product(const llvm::Function& function, const Chip& chip) {
  const std::optional<MatrixProduct> product = ir::product_of(function);
  return product && find_unit(*product, chip) != nullptr;
}

bool has_native_products(const llvm::Module& module, const Chip& chip) {
  return llvm::any_of(module,
                      [&](const llvm::Function& function) { return is_native_product(function, chip); });
}

void declare_native_products(llvm::Module& module, const Chip& chip) {
  for (llvm::Function& function : module) {
    if (!is_native_product(function, chip)) continue;
    function.deleteBody();
    function.addFnAttr(gpu::kSubgroupCallAttribute);
    function.setOnlyAccessesInaccessibleMemory();
  }
}

void expand_native_products(llvm::Function& kernel, const Chip& chip) {
  for (llvm::Instruction* instruction : ir::instructions_of(kernel)) {
    if (!gpu::is_subgroup_call(*instruction)) continue;
    auto& call = llvm::cast<llvm::CallInst>(*instruction);
    if (const std::optional<MatrixProduct> product = ir::product_of(*call.getCalledFunction()))
      Expansion(call, *product, *find_unit(*product, chip)).run();
  }
}

}  // namespace anywarp::amd
