#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

#include <map>
#include <vector>

// Runs loop bodies on symbols, to show that two of them compute the same.
namespace anywarp::cpu {

// A polynomial over numbered symbols. Any value that is not a sum or a product is one symbol. A 32-bit index
// and its extension are the same term, which takes it not to wrap.
class Term {
 public:
  Term() = default;
  static Term constant(uint64_t value);
  static Term symbol(unsigned number);

  Term operator+(const Term& other) const;
  Term operator*(const Term& other) const;
  auto operator<=>(const Term&) const = default;
  bool has_any(const llvm::DenseSet<unsigned>& symbols) const;
  size_t size() const { return coefficients_.size(); }

 private:
  void add(const std::vector<unsigned>& factors, uint64_t coefficient);

  std::map<std::vector<unsigned>, uint64_t> coefficients_;
};

// Gives equal operations on equal terms the same symbol.
class Symbols {
 public:
  Term fresh() { return Term::symbol(count_++); }
  Term of(const void* identity, std::vector<Term> operands = {}, bool is_data = false);
  // Whether the term depends on what a loop has read or carried, and so is no index that it counts.
  bool is_data(const Term& term) const { return term.has_any(data_); }

 private:
  std::map<std::pair<const void*, std::vector<Term>>, unsigned> numbers_;
  llvm::DenseSet<unsigned> data_;
  unsigned count_ = 0;
};

// The terms of some values, and the writes to memory on the way to them.
class SymbolicRun {
 public:
  explicit SymbolicRun(Symbols& symbols) : symbols_(symbols) {}

  void assume(const llvm::Value* value, Term term) { terms_[value] = std::move(term); }
  // Runs a block whose phis have been assumed. It may have plain accesses, but no call with an effect.
  void run(const llvm::BasicBlock& block);
  // For a value that has been assumed or run, or that is defined before those.
  Term term_of(const llvm::Value* value, unsigned depth = 0);
  const std::vector<Term>& writes() const { return writes_; }

 private:
  Term evaluate(const llvm::Instruction& instruction, unsigned depth);

  Symbols& symbols_;
  llvm::DenseMap<const llvm::Value*, Term> terms_;
  std::vector<Term> writes_;
};

}  // namespace anywarp::cpu
