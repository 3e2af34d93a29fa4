#include "compiler/ir/matrix_product.h"

#include <llvm/IR/Function.h>

namespace anywarp::ir {
namespace {

// One digit for each field.
constexpr const char* kAttribute = "matrix-product";

}  // namespace

void describe_product(llvm::Function& function, const MatrixProduct& product) {
  const auto& [factors, rows, columns, depth, a_registers, b_registers, has_half_c, has_half_d] = product;
  std::string digits;
  for (const unsigned field : std::initializer_list<unsigned>{factors, rows, columns, depth, a_registers,
                                                              b_registers, has_half_c, has_half_d})
    digits += static_cast<char>('0' + field);
  function.addFnAttr(kAttribute, digits);
}

std::optional<MatrixProduct> product_of(const llvm::Function& function) {
  if (!function.hasFnAttribute(kAttribute)) return std::nullopt;
  const auto field = [&](size_t index) -> unsigned {
    return function.getFnAttribute(kAttribute).getValueAsString()[index] - '0';
  };
  return MatrixProduct{static_cast<MatrixProduct::Factors>(field(0)),
                       field(1),
                       field(2),
                       field(3),
                       field(4),
                       field(5),
                       field(6) != 0,
                       field(7) != 0};
}

}  // namespace anywarp::ir
