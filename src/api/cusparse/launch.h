#pragma once

#include "api/cusparse/descriptors.h"

namespace anywarp {
std::string_view cusparse_kernels_ptx();
}

namespace anywarp::cusparse {

constexpr unsigned kThreads = 128;

inline library::Kernels& kernels() {
  static auto& all = *new library::Kernels(cusparse_kernels_ptx());
  return all;
}

template <typename Operation>
void launch(const Queue& queue, const char* function, Arithmetic arithmetic, Size blocks,
            const Operation& operation) {
  queue.launch(kernels(), fmt::format("sparse_{}_{}", function, letter_for(arithmetic)), {blocks, kThreads},
               operation);
}

inline void run(const Queue& queue, const Exchange& exchange) {
  const Arithmetic arithmetic = arithmetic_of(exchange.dense.format, {exchange.sparse.values.format});
  launch(queue, "exchange", arithmetic, divide_up(exchange.sparse.count, kThreads), exchange);
}

// A factor of 0 clears it.
inline void scale(const Queue& queue, Shape shape, const Scalar& factor, const Matrix& matrix) {
  if (!factor.is(1))
    run(queue,
        Combination{arithmetic_for(matrix.format), Combination::Sum, shape, factor, {}, matrix, {}, matrix});
}

}  // namespace anywarp::cusparse
