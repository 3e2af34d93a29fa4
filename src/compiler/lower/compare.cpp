// Comparison and selection.

#include "compiler/lower/float_formats.h"

namespace anywarp::lower {
namespace {

using enum llvm::CmpInst::Predicate;

struct Comparison {
  Modifier modifier;
  llvm::CmpInst::Predicate for_floats;
  llvm::CmpInst::Predicate for_unsigned = BAD_ICMP_PREDICATE;
};

constexpr auto kComparisons = std::to_array<Comparison>({
    {Modifier::Eq, FCMP_OEQ, ICMP_EQ},
    {Modifier::Ne, FCMP_ONE, ICMP_NE},
    {Modifier::Lt, FCMP_OLT, ICMP_ULT},
    {Modifier::Le, FCMP_OLE, ICMP_ULE},
    {Modifier::Gt, FCMP_OGT, ICMP_UGT},
    {Modifier::Ge, FCMP_OGE, ICMP_UGE},
    {Modifier::Lo, BAD_FCMP_PREDICATE, ICMP_ULT},
    {Modifier::Ls, BAD_FCMP_PREDICATE, ICMP_ULE},
    {Modifier::Hi, BAD_FCMP_PREDICATE, ICMP_UGT},
    {Modifier::Hs, BAD_FCMP_PREDICATE, ICMP_UGE},
    {Modifier::Equ, FCMP_UEQ},
    {Modifier::Neu, FCMP_UNE},
    {Modifier::Ltu, FCMP_ULT},
    {Modifier::Leu, FCMP_ULE},
    {Modifier::Gtu, FCMP_UGT},
    {Modifier::Geu, FCMP_UGE},
    {Modifier::Num, FCMP_ORD},
    {Modifier::Nan, FCMP_UNO},
});

// Compares one element of the operands `first` and `first + 1`.
Value* compare(Emitter& e, size_t first, unsigned element) {
  const Comparison& row =
      *std::ranges::find_if(kComparisons, [&](const Comparison& c) { return e.has(c.modifier); });
  const Type type = e.operand(first).type;
  if (is_float(type)) {
    Value* a = read_float(e, first, element);
    return e.CreateFCmp(row.for_floats, a, read_float(e, first + 1, element));
  }
  Value* a = e.read(first);
  const auto predicate =
      is_signed(type) ? llvm::ICmpInst::getSignedPredicate(row.for_unsigned) : row.for_unsigned;
  return e.CreateICmp(predicate, a, e.read(first + 1));
}

// Applies .and, .or or .xor with the last operand.
Value* combine(Emitter& e, Value* truth) {
  const Operand& other = e.instruction().operands.back();
  if (!other.is_present()) return truth;
  if (e.has(Modifier::And)) return e.CreateAnd(truth, e.read(other));
  return e.has(Modifier::Or) ? e.CreateOr(truth, e.read(other)) : e.CreateXor(truth, e.read(other));
}

// What `set` writes for true: 1.0, or all ones.
uint64_t true_bits(Type type) {
  switch (element_of(type)) {
    case Type::F32: return 0x3F800000;
    case Type::F16: return 0x3C00;
    case Type::BF16: return 0x3F80;
    default: return UINT64_MAX;
  }
}

void select_operand(Emitter& e, Value* condition) {
  llvm::Type* type = e.natural_type(e.operand(0));
  Value* if_true = e.read_as(e.operand(1), type);
  e.write(0, e.CreateSelect(condition, if_true, e.read_as(e.operand(2), type)));
}

Value* test_property(Emitter& e, Value* value) {
  if (e.has(Modifier::NotANumber)) return is_nan(e, value);
  if (e.has(Modifier::Number)) return e.CreateFCmpORD(value, value);
  Value* magnitude = e.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value);
  Value* infinity = llvm::ConstantFP::getInfinity(value->getType());
  if (e.has(Modifier::Infinite)) return e.CreateFCmpOEQ(magnitude, infinity);
  if (e.has(Modifier::Finite)) return e.CreateFCmpOLT(magnitude, infinity);
  Value* is_tiny =
      e.CreateFCmpOLT(magnitude, float_like(value, e.type() == Type::F32 ? 0x1p-126 : 0x1p-1022));
  Value* is_subnormal = e.CreateAnd(is_tiny, e.CreateFCmpONE(value, float_like(value, 0)));
  // PTX counts zero as normal.
  return e.has(Modifier::Subnormal) ? is_subnormal
                                    : e.CreateXor(e.CreateFCmpOLT(magnitude, infinity), is_subnormal);
}

}  // namespace

void lower_setp(Emitter& e) {
  Value* truth = compare(e, 2, 0);
  Value* first = combine(e, truth);
  if (e.operand(1).is_present())
    e.write(1, combine(e, is_pair(e.type()) ? compare(e, 2, 1) : e.CreateNot(truth)));
  e.write(0, first);
}

void lower_set(Emitter& e) {
  const unsigned count = element_count(e.type(1));
  Value* zero = e.getIntN(bits_of(e.type(0)) / count, 0);
  llvm::SmallVector<Value*, 2> results;
  for (unsigned i = 0; i < count; ++i) {
    results.push_back(
        e.CreateSelect(combine(e, compare(e, 1, i)), e.constant_like(zero, true_bits(e.type(0))), zero));
  }
  e.write(0, join_elements(e, results));
}

void lower_selp(Emitter& e) { select_operand(e, e.read(3)); }

void lower_slct(Emitter& e) {
  if (e.type(1) == Type::S32) return select_operand(e, e.CreateIsNotNeg(e.read(3)));
  Value* c = read_float(e, 3, 0);
  select_operand(e, e.CreateFCmpOGE(c, float_like(c, 0)));
}

void lower_testp(Emitter& e) { e.write(0, test_property(e, e.read(1))); }

}  // namespace anywarp::lower
