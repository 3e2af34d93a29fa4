#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace anywarp::gpu {

// Finds the spaces that each generic address can point into, by following it back to its cvta.
class Origins {
 public:
  enum Bit : unsigned {
    Plain = 1,  // a global address from the launch record, or no address at all
    Shared = 2,
    Local = 4,
    Loaded = 8,  // from memory, or put together from words
    Mixed = 16,  // from an operation on addresses that we do not follow, such as their difference
  };

  explicit Origins(llvm::Function& kernel);

  // Of Plain, Shared and Local, those that the value can be.
  unsigned spaces_of(const llvm::Value* value) const;
  bool is_untraced(const llvm::Value* value) const { return (bits_of(value) & (Loaded | Mixed)) != 0; }

 private:
  unsigned bits_of(const llvm::Value* value) const;
  unsigned derive(const llvm::Instruction& instruction) const;

  llvm::DenseMap<const llvm::Value*, unsigned> bits_;
  unsigned escaped_ = 0;  // the spaces whose addresses we lose sight of
};

}  // namespace anywarp::gpu
