// The video instructions. They extend parts of their operands to 64 bits, where no result overflows.

#include "compiler/lower/emitter.h"

namespace anywarp::lower {
namespace {

namespace llvm_op = llvm::Intrinsic;

struct Field {
  unsigned bits = 32;
  unsigned offset = 0;

  uint64_t mask() const { return ((uint64_t{1} << bits) - 1) << offset; }
};

bool is_comparison(const Emitter& e) { return e.opcode().starts_with("vset"); }
bool has_signed_result(const Emitter& e) { return !is_comparison(e) && is_signed(e.type()); }
// `source` is 0 for a and 1 for b.
bool has_signed_source(const Emitter& e, size_t source) {
  return is_signed(e.type(source + (is_comparison(e) ? 0 : 1)));
}

[[noreturn]] void reject_selector(const Emitter& e, const Operand& operand) {
  e.reject(ErrorKind::InvalidInput,
           fmt::format(".{:.20} is not a selector of this operand", operand.selector));
}

Field field_of(const Emitter& e, const Operand& operand) {
  if (operand.selector.empty()) return {};
  const unsigned bits = operand.selector[0] == 'b' ? 8 : 16;
  const unsigned offset = bits * (operand.selector[1] - '0');
  if (operand.selector.size() != 2 || offset >= 32) reject_selector(e, operand);
  return {bits, offset};
}

Value* extend(Emitter& e, Value* word, Field field, bool is_signed) {
  if (field.offset != 0) word = e.CreateLShr(word, field.offset);
  return e.CreateIntCast(e.CreateTrunc(word, e.getIntNTy(field.bits)), e.getInt64Ty(), is_signed);
}

Value* read_source(Emitter& e, size_t source) {
  return extend(e, e.read(source + 1), field_of(e, e.operand(source + 1)), has_signed_source(e, source));
}

Value* least(Emitter& e, Value* a, Value* b) { return e.CreateBinaryIntrinsic(llvm_op::smin, a, b); }
Value* most(Emitter& e, Value* a, Value* b) { return e.CreateBinaryIntrinsic(llvm_op::smax, a, b); }

Value* clamp(Emitter& e, Value* value, unsigned bits, bool is_signed) {
  const uint64_t highest = (uint64_t{1} << (is_signed ? bits - 1 : bits)) - 1;
  return most(e, least(e, value, e.getInt64(highest)), e.getInt64(is_signed ? ~highest : 0));
}

Value* merge(Emitter& e, Value* word, Value* part, Field field) {
  return e.CreateOr(e.CreateAnd(word, ~field.mask()),
                    e.CreateAnd(e.CreateShl(part, field.offset), field.mask()));
}

Value* compare(Emitter& e, Value* a, Value* b) {
  using enum llvm::CmpInst::Predicate;
  constexpr auto kOrders =
      std::to_array<std::pair<Modifier, llvm::CmpInst::Predicate>>({{Modifier::Eq, ICMP_EQ},
                                                                    {Modifier::Ne, ICMP_NE},
                                                                    {Modifier::Lt, ICMP_SLT},
                                                                    {Modifier::Le, ICMP_SLE},
                                                                    {Modifier::Gt, ICMP_SGT},
                                                                    {Modifier::Ge, ICMP_SGE}});
  const auto* order = std::ranges::find_if(kOrders, [&](const auto& row) { return e.has(row.first); });
  return e.CreateZExt(e.CreateICmp(order->second, a, b), e.getInt64Ty());
}

Value* shift(Emitter& e, Value* a, Value* b) {
  Value* amount = e.has(Modifier::Clamp) ? least(e, b, e.getInt64(32)) : e.CreateAnd(b, 31);
  if (e.opcode() == "vshr") return e.CreateAShr(a, amount);
  // Shifted by 32, all that counts of a value is that it is out of range, and on which side.
  return e.CreateShl(e.CreateSelect(e.CreateICmpEQ(amount, e.getInt64(32)), clamp(e, a, 8, true), a), amount);
}

Value* operate(Emitter& e, Value* a, Value* b) {
  const std::string_view name = e.opcode().substr(0, e.opcode().find_first_of("24"));
  if (name == "vadd") return e.CreateAdd(a, b);
  if (name == "vsub") return e.CreateSub(a, b);
  if (name == "vmin") return least(e, a, b);
  if (name == "vmax") return most(e, a, b);
  if (name == "vabsdiff") return e.CreateSub(most(e, a, b), least(e, a, b));
  if (name == "vset") return compare(e, a, b);
  if (name != "vavrg") return shift(e, a, b);
  Value* sum = e.CreateAdd(a, b);
  return e.CreateAShr(e.CreateAdd(sum, e.CreateZExt(e.CreateIsNotNeg(sum), e.getInt64Ty())), 1);
}

Value* result_of(Emitter& e, Value* a, Value* b, unsigned bits) {
  Value* result = operate(e, a, b);
  return e.has(Modifier::Sat) ? clamp(e, result, bits, has_signed_result(e)) : result;
}

// The digits of a SIMD selector, each of which must be below `limit`.
std::string_view digits_of(const Emitter& e, const Operand& operand, unsigned parts, unsigned limit) {
  const std::string_view digits = operand.selector.substr(1);
  if (operand.selector[0] != (parts == 4 ? 'b' : 'h') || digits.size() > parts ||
      static_cast<unsigned>(std::ranges::max(digits) - '0') >= limit) {
    reject_selector(e, operand);
  }
  return digits;
}

// The parts of b are numbered after those of a.
Value* read_part(Emitter& e, size_t source, unsigned part, unsigned parts) {
  const Operand& operand = e.operand(source + 1);
  unsigned index = source * parts + part;
  if (!operand.selector.empty()) {
    const std::string_view digits = digits_of(e, operand, parts, 2 * parts);
    if (digits.size() != parts) reject_selector(e, operand);
    index = digits[parts - 1 - part] - '0';
  }
  const unsigned bits = 32 / parts;
  return extend(e, e.read(1 + index / parts), {bits, index % parts * bits}, has_signed_source(e, source));
}

}  // namespace

void lower_video(Emitter& e) {
  const Field field = field_of(e, e.operand(0));
  const bool merges = field.bits != 32;
  const bool combines = e.has(Modifier::Add) || e.has(Modifier::Min) || e.has(Modifier::Max);
  if ((merges && combines) || ((merges || combines) && !e.operand(3).is_present())) {
    e.reject(ErrorKind::InvalidInput, "a fourth operand goes with either a second operation or a part of d");
  }
  Value* a = read_source(e, 0);
  Value* result = result_of(e, a, read_source(e, 1), field.bits);
  if (!merges && !combines) return e.write(0, result);
  Value* c = extend(e, e.read(3), {}, has_signed_result(e));
  if (merges) return e.write(0, merge(e, c, result, field));
  if (e.has(Modifier::Add)) return e.write(0, e.CreateAdd(result, c));
  e.write(0, e.has(Modifier::Min) ? least(e, result, c) : most(e, result, c));
}

void lower_video_mad(Emitter& e) {
  const bool negates_product = e.operand(1).has_minus != e.operand(2).has_minus;
  const bool negates_c = e.operand(3).has_minus;
  if (int{negates_product} + int{negates_c} + int{e.has(Modifier::PlusOne)} > 1) {
    e.reject(ErrorKind::InvalidInput, "only one of .po, a negated product and a negated addend is allowed");
  }
  const bool has_signed_product = has_signed_source(e, 0) || has_signed_source(e, 1);
  const bool is_signed = has_signed_product || negates_product || negates_c;
  Value* a = read_source(e, 0);
  Value* product = e.CreateMul(a, read_source(e, 1));
  // An unsigned product can take all 64 bits. One of 62 saturates just the same.
  if (e.has(Modifier::Sat) && !has_signed_product) {
    product = e.CreateBinaryIntrinsic(llvm_op::umin, product, e.getInt64(uint64_t{1} << 62));
  }
  Value* c = extend(e, e.read(3), {}, is_signed);
  Value* sum = negates_product ? e.CreateSub(c, product)
               : negates_c     ? e.CreateSub(product, c)
                               : e.CreateAdd(product, c);
  if (e.has(Modifier::PlusOne)) sum = e.CreateAdd(sum, e.getInt64(1));
  sum = e.CreateAShr(sum, e.has(Modifier::Shr7) ? 7 : e.has(Modifier::Shr15) ? 15 : 0);
  e.write(0, e.has(Modifier::Sat) ? clamp(e, sum, 32, is_signed) : sum);
}

void lower_video_simd(Emitter& e) {
  const unsigned parts = e.opcode().back() - '0';
  const unsigned bits = 32 / parts;
  const std::string_view written =
      e.operand(0).selector.empty() ? "3210" : digits_of(e, e.operand(0), parts, parts);
  Value* result = extend(e, e.read(3), {}, false);
  for (unsigned part = 0; part < parts; ++part) {
    if (written.find(static_cast<char>('0' + part)) == std::string_view::npos) continue;
    Value* a = read_part(e, 0, part, parts);
    Value* value = result_of(e, a, read_part(e, 1, part, parts), bits);
    result = e.has(Modifier::Add) ? e.CreateAdd(result, value) : merge(e, result, value, {bits, part * bits});
  }
  e.write(0, result);
}

}  // namespace anywarp::lower
