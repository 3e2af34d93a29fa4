#pragma once

#include <optional>

namespace llvm {
class Function;
}

namespace anywarp::ir {

// Describes a warp function that is D = A B + C, for a target with instructions for that. Its arguments are
// the registers of A, B and C, and its results those of D, laid out as lower/matrix_fragments.h says.
struct MatrixProduct {
  enum Factors : unsigned { F16, BF16, S8 };

  Factors factors;
  // In tiles.
  unsigned rows, columns, depth;
  unsigned a_registers, b_registers;
  // Otherwise they are floats, or for bytes integers.
  bool has_half_c, has_half_d;
};

void describe_product(llvm::Function& function, const MatrixProduct& product);
std::optional<MatrixProduct> product_of(const llvm::Function& function);

}  // namespace anywarp::ir
