#include "compiler/target/cpu/vector/terms.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/thread_ir.h"
#include "compiler/target/cpu/accesses.h"

namespace anywarp::cpu {
namespace {

using llvm::Instruction;

constexpr size_t kMaxMonomials = 24;
constexpr unsigned kMaxDepth = 32;

bool is_index_type(const llvm::Type* type) { return type->isIntegerTy(32) || type->isIntegerTy(64); }

bool reads_constant_memory(const Instruction& instruction) {
  return llvm::isa<llvm::LoadInst>(instruction) &&
         (instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load) ||
          space_of(instruction) == ir::Parameter);
}

// What tells operations with one opcode and result type apart.
uint64_t variant_of(const Instruction& instruction) {
  if (const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction)) return comparison->getPredicate();
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) return update->getOperation();
  if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
    return part->getIndices().front();
  if (const auto* part = llvm::dyn_cast<llvm::InsertValueInst>(&instruction))
    return part->getIndices().front();
  return 0;
}

}  // namespace

Term Term::constant(uint64_t value) {
  Term term;
  term.add({}, value);
  return term;
}

Term Term::symbol(unsigned number) {
  Term term;
  term.add({number}, 1);
  return term;
}

void Term::add(const std::vector<unsigned>& factors, uint64_t coefficient) {
  uint64_t& sum = coefficients_[factors];
  sum += coefficient;
  if (sum == 0) coefficients_.erase(factors);
}

Term Term::operator+(const Term& other) const {
  Term sum = *this;
  for (const auto& [factors, coefficient] : other.coefficients_) sum.add(factors, coefficient);
  return sum;
}

Term Term::operator*(const Term& other) const {
  Term product;
  for (const auto& [left, left_coefficient] : coefficients_) {
    for (const auto& [right, right_coefficient] : other.coefficients_) {
      std::vector<unsigned> factors;
      std::ranges::merge(left, right, std::back_inserter(factors));
      product.add(factors, left_coefficient * right_coefficient);
    }
  }
  return product;
}

bool Term::has_any(const llvm::DenseSet<unsigned>& symbols) const {
  return llvm::any_of(llvm::make_first_range(coefficients_), [&](const std::vector<unsigned>& factors) {
    return llvm::any_of(factors, [&](unsigned factor) { return symbols.contains(factor); });
  });
}

Term Symbols::of(const void* identity, std::vector<Term> operands, bool is_data) {
  is_data |= llvm::any_of(operands, [&](const Term& operand) { return this->is_data(operand); });
  const auto [entry, is_new] = numbers_.try_emplace({identity, std::move(operands)}, count_);
  if (is_new) ++count_;
  if (is_data) data_.insert(entry->second);
  return Term::symbol(entry->second);
}

void SymbolicRun::run(const llvm::BasicBlock& block) {
  for (const Instruction& instruction :
       llvm::make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
    Term term = evaluate(instruction, 0);
    if (instruction.mayWriteToMemory()) writes_.push_back(term);
    terms_[&instruction] = std::move(term);
  }
}

Term SymbolicRun::term_of(const llvm::Value* value, unsigned depth) {
  if (const auto known = terms_.find(value); known != terms_.end()) return known->second;
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
      constant != nullptr && is_index_type(value->getType()))
    return Term::constant(constant->getSExtValue());
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  const bool is_repeatable = instruction != nullptr &&
                             !llvm::isa<llvm::PHINode, llvm::CallInst>(instruction) &&
                             (!instruction->mayReadOrWriteMemory() || reads_constant_memory(*instruction));
  Term term = is_repeatable && depth < kMaxDepth ? evaluate(*instruction, depth + 1) : symbols_.of(value);
  return terms_[value] = std::move(term);
}

Term SymbolicRun::evaluate(const Instruction& instruction, unsigned depth) {
  using namespace llvm::PatternMatch;
  std::vector<Term> operands;
  for (const llvm::Value* operand : instruction.operand_values()) operands.push_back(term_of(operand, depth));
  const auto is_small = [](const Term& term) { return term.size() <= kMaxMonomials; };
  if (is_index_type(instruction.getType()) && !operands.empty() && llvm::all_of(operands, is_small)) {
    uint64_t amount = 0;
    const Term minus_one = Term::constant(-1);
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(instruction) &&
        is_index_type(instruction.getOperand(0)->getType()) && !symbols_.is_data(operands[0]))
      return operands[0];
    if (match(&instruction, m_Add(m_Value(), m_Value()))) return operands[0] + operands[1];
    if (match(&instruction, m_Sub(m_Value(), m_Value()))) return operands[0] + operands[1] * minus_one;
    if (match(&instruction, m_Mul(m_Value(), m_Value()))) return operands[0] * operands[1];
    if (match(&instruction, m_Shl(m_Value(), m_ConstantInt(amount))) && amount < 32)
      return operands[0] * Term::constant(uint64_t{1} << amount);
    // A field that is shifted and masked is a multiple of the field.
    const llvm::Value* whole = nullptr;
    uint64_t mask = 0;
    if (match(&instruction, m_And(m_Value(whole), m_ConstantInt(mask))) &&
        instruction.getType()->isIntegerTy(32) && mask >> 31 == 0) {
      if (const llvm::Value* unshifted = nullptr;
          match(whole, m_Shl(m_Value(unshifted), m_ConstantInt(amount))) && amount < 32) {
        whole = unshifted;
      } else {
        amount = 0;
      }
      return symbols_.of(nullptr, {term_of(whole, depth), Term::constant(mask >> amount)}) *
             Term::constant(uint64_t{1} << amount);
    }
  }
  if (instruction.isCommutative() && operands[1] < operands[0]) std::swap(operands[0], operands[1]);
  for (const llvm::Value* operand : instruction.operand_values())
    operands.push_back(symbols_.of(operand->getType()));
  operands.push_back(Term::constant(instruction.getOpcode()));
  operands.push_back(Term::constant(variant_of(instruction)));
  if (is_access(instruction) && !reads_constant_memory(instruction))
    operands.push_back(Term::constant(writes_.size()));
  return symbols_.of(instruction.getType(), std::move(operands), is_access(instruction) && depth == 0);
}

}  // namespace anywarp::cpu
