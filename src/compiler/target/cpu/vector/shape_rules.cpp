#include "compiler/target/cpu/vector/shape_rules.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

#include <optional>

namespace anywarp::cpu {
namespace {

using llvm::Instruction;
using llvm::KnownBits;
__extension__ using Wide = __int128;

// A failed guard recomputes the value from exact ones, so long chains would bloat the code.
constexpr unsigned kMaxDepth = 20;
// A guess that the lanes do not straddle a boundary is made if they span at most this part of a period.
constexpr uint64_t kPeriodsPerSpread = 2;
constexpr unsigned kMaxSampleBits = 60;

unsigned integer_width(const llvm::Value& value) {
  return value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 0;
}

unsigned known_low_bits(const LaneShape& shape) {
  return std::min((shape.first.Zero | shape.first.One).countr_one(), kMaxSampleBits);
}

// The lane's value, if the unknown high bits of lane 0 were zeros.
uint64_t sample(const LaneShape& shape, unsigned lane) {
  return shape.first.One.getLoBits(known_low_bits(shape)).getZExtValue() + shape.offset(lane);
}

// The number of low bits in which lanes differ, if they are all known: no carry then reaches the others.
std::optional<unsigned> window_of(const LaneShape& shape) {
  uint64_t differing = 0;
  for (unsigned lane = 0; lane < shape.offsets.size(); ++lane) {
    differing |= sample(shape, lane) ^ sample(shape, 0);
  }
  const unsigned bits = llvm::bit_width(differing);
  return bits <= known_low_bits(shape) ? std::optional(bits) : std::nullopt;
}

bool never_wraps(const LaneShape& shape, bool is_signed) {
  const KnownBits& first = shape.first;
  const Wide period = Wide{1} << first.getBitWidth();
  if (is_signed) {
    return Wide{first.getSignedMinValue().getSExtValue()} + shape.lowest() >= -period / 2 &&
           Wide{first.getSignedMaxValue().getSExtValue()} + shape.highest() < period / 2;
  }
  return Wide{first.getMinValue().getZExtValue()} + shape.lowest() >= 0 &&
         Wide{first.getMaxValue().getZExtValue()} + shape.highest() < period;
}

bool fits_in_period(const LaneShape& shape, uint64_t period) {
  return shape.spread() <= period / kPeriodsPerSpread;
}

std::optional<uint64_t> constant_of(const LaneShape& shape) {
  if (!shape.is_uniform() || !shape.is_constant()) return std::nullopt;
  return shape.first.getConstant().getZExtValue();
}

class Rules {
 public:
  Rules(const Instruction& instruction, llvm::ArrayRef<LaneShape> operands, unsigned lanes)
      : instruction_(instruction), operands_(operands), lanes_(lanes), width_(integer_width(instruction)) {}

  LaneShape derive() const {
    if (llvm::any_of(operands_, std::mem_fn(&LaneShape::is_varying))) return {};
    const bool is_uniform = llvm::all_of(operands_, std::mem_fn(&LaneShape::is_uniform));
    if (is_uniform) {
      LaneShape shape = uniform_shape(instruction_, instruction_);
      if (const std::optional<KnownBits> known = known_bits()) shape.first = *known;
      return shape;
    }
    const auto is_narrow = [](const LaneShape& shape) {
      return shape.first.getBitWidth() != 0 && shape.first.getBitWidth() <= 64;
    };
    if (width_ == 0 || width_ > 64 || !llvm::all_of(operands_, is_narrow)) return {};
    if (llvm::all_of(operands_, std::mem_fn(&LaneShape::is_constant))) return fold();

    LaneShape shape = llvm::all_of(operands_, std::mem_fn(&LaneShape::is_flat)) ? flat() : apply_rule();
    for (const LaneShape& operand : operands_) {
      shape.certainty = std::max(shape.certainty, operand.certainty);
      shape.depth = std::max(shape.depth, operand.depth);
      shape.follows_join |= operand.follows_join;
    }
    // Adding a uniform value costs a failed guard nothing: see LaneValues::recompute.
    if (shape.is_guarded() && !adds_uniform()) ++shape.depth;
    if (shape.is_varying() || shape.depth > kMaxDepth) return {};
    shape.first = known_bits().value_or(KnownBits(width_));
    return shape;
  }

 private:
  bool adds_uniform() const {
    return instruction_.getOpcode() == Instruction::Add &&
           (operands_[0].is_uniform() || operands_[1].is_uniform());
  }

  static LaneShape flat() {
    LaneShape shape;
    shape.certainty = Certainty::Exact;
    return shape;
  }

  // `value_of` may be off by the same amount in every lane.
  LaneShape from_lanes(llvm::function_ref<uint64_t(unsigned)> value_of) const {
    LaneShape shape = flat();
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      shape.offsets.push_back(llvm::SignExtend64(value_of(lane) - value_of(0), width_));
    }
    if (shape.spread() == 0) shape.offsets.clear();
    return shape;
  }

  LaneShape like(const LaneShape& operand) const {
    return from_lanes([&](unsigned lane) { return operand.offset(lane); });
  }

  static LaneShape guarded(LaneShape shape, Certainty certainty, Guard guard, bool is_signed = false) {
    shape.certainty = certainty;
    shape.guard = guard;
    shape.is_signed = is_signed;
    return shape;
  }

  LaneShape unless_wrapping(const LaneShape& shape, bool is_signed) const {
    const auto is_safe = [&](const LaneShape& operand) { return never_wraps(operand, is_signed); };
    return llvm::all_of(operands_, is_safe) ? shape
                                            : guarded(shape, Certainty::Likely, Guard::NoWrap, is_signed);
  }

  static LaneShape by_endpoints(const LaneShape& shape, bool is_signed) {
    return guarded(shape, Certainty::Guessed, Guard::Endpoints, is_signed);
  }

  // For a binary instruction with one flat operand: the other one, and that one.
  const LaneShape& sloped() const { return operands_[operands_[0].is_flat() ? 1 : 0]; }
  const LaneShape& other() const { return operands_[operands_[0].is_flat() ? 0 : 1]; }

  LaneShape fold() const {
    llvm::SmallVector<llvm::APInt, 32> results;
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      llvm::SmallVector<llvm::Constant*, 4> constants;
      for (const LaneShape& operand : operands_) {
        constants.push_back(llvm::ConstantInt::get(instruction_.getContext(),
                                                   operand.first.getConstant() + operand.offset(lane)));
      }
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction_)) {
        constants.push_back(call->getCalledFunction());
      }
      const auto* result = llvm::dyn_cast_or_null<llvm::ConstantInt>(
          llvm::ConstantFoldInstOperands(&instruction_, constants, instruction_.getDataLayout()));
      if (result == nullptr) return {};
      results.push_back(result->getValue());
    }
    LaneShape shape = from_lanes([&](unsigned lane) { return results[lane].getZExtValue(); });
    shape.first = KnownBits::makeConstant(results[0]);
    return shape;
  }

  LaneShape apply_rule() const {
    const auto offset = [&](unsigned operand, unsigned lane) -> uint64_t {
      return operands_[operand].offset(lane);
    };
    const unsigned opcode = instruction_.getOpcode();
    // Arithmetic on booleans would be right, but a varying boolean is cheaper as a mask.
    if (operands_.back().first.getBitWidth() == 1 || (width_ == 1 && opcode != Instruction::ICmp)) return {};
    switch (opcode) {
      case Instruction::Add:
        return from_lanes([&](unsigned lane) { return offset(0, lane) + offset(1, lane); });
      case Instruction::Sub:
        return from_lanes([&](unsigned lane) { return offset(0, lane) - offset(1, lane); });
      case Instruction::Mul: return scale(sloped(), constant_of(other()));
      case Instruction::Shl: {
        const std::optional<uint64_t> amount = shift_amount();
        return amount ? scale(operands_[0], uint64_t{1} << *amount) : LaneShape();
      }
      case Instruction::Trunc:
      case Instruction::Freeze: return like(operands_[0]);
      case Instruction::SExt:
      case Instruction::ZExt: return unless_wrapping(like(operands_[0]), opcode == Instruction::SExt);
      case Instruction::LShr:
      case Instruction::AShr: return shift_right(opcode == Instruction::AShr);
      case Instruction::And:
      case Instruction::Or:
      case Instruction::Xor: return bitwise(opcode);
      case Instruction::UDiv:
      case Instruction::SDiv: return divide(flat(), opcode == Instruction::SDiv);
      case Instruction::URem:
      case Instruction::SRem: return divide(like(operands_[0]), opcode == Instruction::SRem);
      case Instruction::ICmp: return compare(llvm::cast<llvm::ICmpInst>(instruction_));
      case Instruction::Select: return select();
      case Instruction::Call: return clamp();
      default: return {};
    }
  }

  LaneShape scale(const LaneShape& operand, std::optional<uint64_t> factor) const {
    if (!factor) return {};
    return from_lanes([&](unsigned lane) { return static_cast<uint64_t>(operand.offset(lane)) * *factor; });
  }

  std::optional<uint64_t> shift_amount() const {
    const std::optional<uint64_t> amount = constant_of(operands_[1]);
    return amount && *amount < width_ ? amount : std::nullopt;
  }

  LaneShape shift_right(bool is_signed) const {
    const std::optional<uint64_t> amount = shift_amount();
    if (!amount) return {};
    const LaneShape& value = operands_[0];
    const LaneShape shifted = from_lanes([&](unsigned lane) {
      return static_cast<uint64_t>((Wide{sample(value, 0)} + value.offset(lane)) >> *amount);
    });
    if (*amount <= std::max(known_low_bits(value), value.shared_low_bits())) {
      return unless_wrapping(shifted, is_signed);
    }
    if (window_of(value)) return flat();
    return fits_in_period(value, uint64_t{1} << *amount) ? by_endpoints(flat(), is_signed) : LaneShape();
  }

  LaneShape bitwise(unsigned opcode) const {
    const auto by_samples = [&] {
      return from_lanes([&](unsigned lane) {
        const uint64_t left = sample(operands_[0], lane);
        const uint64_t right = sample(operands_[1], lane);
        if (opcode == Instruction::And) return left & right;
        return opcode == Instruction::Or ? left | right : left ^ right;
      });
    };
    const unsigned known = std::min(known_low_bits(operands_[0]), known_low_bits(operands_[1]));
    if (window_of(operands_[0]).value_or(64) <= known && window_of(operands_[1]).value_or(64) <= known) {
      return by_samples();
    }
    if (!other().is_flat()) return {};
    const std::optional<uint64_t> constant = constant_of(other());
    if (!constant) return guarded(like(sloped()), Certainty::Guessed, Guard::BitsUntouched);
    if (opcode == Instruction::And && static_cast<unsigned>(llvm::bit_width(*constant)) <= known) {
      return by_samples();
    }
    if (opcode == Instruction::And && clears_only_below(*constant, known)) {
      return from_lanes([&](unsigned lane) {
        const uint64_t cleared =
            sample(sloped(), lane) & ~*constant & llvm::maskTrailingOnes<uint64_t>(known);
        return sloped().offset(lane) - cleared;
      });
    }
    if (opcode == Instruction::Xor && other().first.isAllOnes()) return scale(sloped(), ~uint64_t{0});

    const LaneShape kept =
        unless_touched(like(sloped()), opcode == Instruction::And ? ~*constant : *constant);
    return kept.is_varying() && opcode == Instruction::And ? unless_touched(flat(), *constant) : kept;
  }

  // LLVM takes the bits that are zero anyway out of a mask.
  bool clears_only_below(uint64_t mask, unsigned bit) const {
    const llvm::Value* masked = instruction_.getOperand(operands_[0].is_flat() ? 1 : 0);
    const llvm::APInt kept = llvm::computeKnownBits(masked, instruction_.getDataLayout()).Zero | mask;
    return (~kept).getActiveBits() <= bit;
  }

  // `shape` holds while the lanes agree in the `touched` bits.
  LaneShape unless_touched(const LaneShape& shape, uint64_t touched) const {
    constexpr unsigned kRarelyCrossedBit = 24;
    touched &= llvm::maskTrailingOnes<uint64_t>(width_);
    touched &= llvm::maskTrailingZeros<uint64_t>(sloped().shared_low_bits());
    if (touched == 0) return shape;
    const unsigned bit = llvm::countr_zero(touched);
    if (!fits_in_period(sloped(), uint64_t{1} << bit)) return {};
    return guarded(shape, bit >= kRarelyCrossedBit ? Certainty::Likely : Certainty::Guessed,
                   Guard::BitsUntouched);
  }

  LaneShape divide(const LaneShape& guess, bool is_signed) const {
    if (!operands_[1].is_flat()) return {};
    const std::optional<uint64_t> divisor = constant_of(operands_[1]);
    return !divisor || fits_in_period(operands_[0], *divisor) ? by_endpoints(guess, is_signed) : LaneShape();
  }

  LaneShape compare(const llvm::ICmpInst& comparison) const {
    if (operands_[0].offsets == operands_[1].offsets) {
      return comparison.isEquality() ? flat() : unless_wrapping(flat(), comparison.isSigned());
    }
    if (!other().is_flat()) return {};
    if (comparison.isEquality()) return guarded(flat(), Certainty::Guessed, Guard::Misses);

    // An aligned threshold cannot fall between the lanes: threadIdx.x < 64.
    const auto predicate =
        operands_[1].is_flat() ? comparison.getPredicate() : comparison.getSwappedPredicate();
    const bool splits_below_bound = llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate);
    const KnownBits& bound = other().first;
    const unsigned aligned_bits =
        std::min(splits_below_bound ? bound.countMinTrailingZeros() : bound.countMinTrailingOnes(),
                 bound.getBitWidth() - 1);
    if (window_of(sloped()).value_or(64) <= aligned_bits) return flat();
    return by_endpoints(flat(), comparison.isSigned());
  }

  LaneShape select() const {
    if (!operands_[0].is_flat()) return {};
    if (operands_[1].offsets == operands_[2].offsets) return like(operands_[1]);
    // An edge case replaces an index with a bound; most groups take the index.
    if (operands_[0].is_exact()) return {};
    if (operands_[2].is_flat()) return guarded(like(operands_[1]), Certainty::Guessed, Guard::PicksTrue);
    if (operands_[1].is_flat()) return guarded(like(operands_[2]), Certainty::Guessed, Guard::PicksFalse);
    return {};
  }

  LaneShape clamp() const {
    const auto* bound = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction_);
    return bound != nullptr && other().is_flat() ? by_endpoints(like(sloped()), bound->isSigned())
                                                 : LaneShape();
  }

  std::optional<KnownBits> known_bits() const {
    const auto known = [&](unsigned operand) -> const KnownBits& { return operands_[operand].first; };
    if (width_ == 0) return std::nullopt;
    switch (instruction_.getOpcode()) {
      case Instruction::Add: return KnownBits::add(known(0), known(1));
      case Instruction::Sub: return KnownBits::sub(known(0), known(1));
      case Instruction::Mul: return KnownBits::mul(known(0), known(1));
      case Instruction::And: return known(0) & known(1);
      case Instruction::Or: return known(0) | known(1);
      case Instruction::Xor: return known(0) ^ known(1);
      case Instruction::Shl: return KnownBits::shl(known(0), known(1));
      case Instruction::LShr: return KnownBits::lshr(known(0), known(1));
      case Instruction::AShr: return KnownBits::ashr(known(0), known(1));
      case Instruction::Trunc: return known(0).trunc(width_);
      case Instruction::ZExt: return known(0).zext(width_);
      case Instruction::SExt: return known(0).sext(width_);
      case Instruction::Freeze: return known(0);
      case Instruction::Select: return known(1).intersectWith(known(2));
      default: return std::nullopt;
    }
  }

  const Instruction& instruction_;
  llvm::ArrayRef<LaneShape> operands_;
  unsigned lanes_;
  unsigned width_;  // of the result, or 0 if that is no integer
};

}  // namespace

LaneShape uniform_shape(const llvm::Value& value, const Instruction& user) {
  LaneShape shape;
  shape.certainty = Certainty::Exact;
  if (integer_width(value) != 0) shape.first = llvm::computeKnownBits(&value, user.getDataLayout());
  return shape;
}

LaneShape derive_shape(const Instruction& instruction, llvm::ArrayRef<LaneShape> operands, unsigned lanes) {
  return Rules(instruction, operands, lanes).derive();
}

llvm::SmallVector<int, 32> source_lanes(const LaneShape& sources, unsigned lanes) {
  llvm::SmallVector<int, 32> order;
  for (unsigned lane = 0; lane < lanes; ++lane)
    order.push_back((sources.first.getConstant().getZExtValue() + sources.offset(lane)) & (lanes - 1));
  return order;
}

LaneShape shuffled_shape(const LaneShape& value, llvm::ArrayRef<int> sources) {
  if (value.is_varying() || value.depth >= kMaxDepth) return {};
  LaneShape shape;
  shape.certainty = value.certainty;
  shape.depth = value.is_exact() ? 0 : value.depth + 1;
  const int64_t start = value.offset(sources.front());
  for (const int source : sources)
    shape.offsets.push_back(llvm::SignExtend64<32>(value.offset(source) - start));
  if (shape.spread() == 0) shape.offsets.clear();
  shape.first = KnownBits::add(value.first, KnownBits::makeConstant(llvm::APInt(32, start, true)));
  return shape;
}

}  // namespace anywarp::cpu
