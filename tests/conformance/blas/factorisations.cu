// flags: -lcublas
// cuBLAS's batched factorisations.

#include "blas/factors.h"

EVERY_TYPE_CASE(lu_solves_and_inverts) {
  CHECK_CUDA(cublasSetStream(blas, own_stream()));
  for (const int n : {1, 7, 35}) {
    const std::vector<Dense> a = {regular_matrix<T>(n), regular_matrix<T>(n)},
                             b = {random_matrix<T>(n, 3), random_matrix<T>(n, 3)};
    const Batch<T> factors(a), inverses(a);
    const Buffer<int> pivots(2 * n), infos(2);
    if (n <= 32) {
      CALL(matinvBatched, n, factors.list, factors.leading, inverses.list, inverses.leading, infos, 2);
      expect_close<T>("matinv", inverses.each[1].read(n, n) * a[1], identity(n));
    }
    run_as_graph(infos, [&] { CALL(getrfBatched, n, factors.list, factors.leading, pivots, infos, 2); });
    expect_equal("info", infos.read(), {0, 0});
    for (const int k : {0, 1}) expect_lu<T>(factors.each[k].read(n, n), &pivots.read()[k * n], a[k]);

    for (const cublasOperation_t op : kOperations) {
      const Batch<T> x(b);
      int info = -1;
      CALL(getrsBatched, op, n, 3, factors.list, factors.leading, pivots, x.list, x.leading, &info, 2);
      EXPECT_EQ(info, 0);
      for (const int k : {0, 1}) expect_close<T>("getrs", a[k].under(op) * x.each[k].read(n, 3), b[k]);
    }
    CALL(getriBatched, n, factors.list, factors.leading, pivots, inverses.list, inverses.leading, infos, 2);
    expect_close<T>("getri", a[0] * inverses.each[0].read(n, n), identity(n));
  }
}

TYPED_CASE(singular_matrices_and_no_pivots) {
  const Dense good = definite_matrix<T>(5),
              bad = good.map([&](int i, int j) { return j == 2 ? Number() : good(i, j); });
  const Buffer<int> pivots(10), infos(2);
  for (int* rows : {pivots.data(), static_cast<int*>(nullptr)}) {
    const Batch<T> factors({good, bad}), inverses({good, good});
    CALL(getrfBatched, 5, factors.list, factors.leading, rows, infos, 2);
    expect_equal("getrf's info", infos.read(), {0, 3});
    expect_lu<T>(factors.each[0].read(5, 5), rows != nullptr ? pivots.read().data() : nullptr, good);
    CALL(getriBatched, 5, factors.list, factors.leading, rows, inverses.list, inverses.leading, infos, 2);
    expect_equal("getri's info", infos.read(), {0, 3});
    CALL(getrfBatched, 5, factors.list, factors.leading, rows, infos, 0);
  }
}

EVERY_TYPE_CASE(qr_and_least_squares) {
  int info = -1;
  for (const auto& [m, n] : {std::pair(9, 5), std::pair(3, 6)}) {
    const int least = std::min(m, n);
    const std::vector<Dense> a = {random_matrix<T>(m, n), random_matrix<T>(m, n)};
    const Batch<T> factors(a), tau({random_matrix<T>(least), random_matrix<T>(least)});
    CALL(geqrfBatched, m, n, factors.list, factors.leading, tau.list, &info, 2);
    for (const int k : {0, 1}) expect_qr<T>(factors.each[k].read(m, n), tau.each[k].read(least), a[k]);
  }
  const Dense a = corner(regular_matrix<T>(9), 9, 5), b = random_matrix<T>(9, 2);
  const Batch<T> factors({a, a.map([&](int i, int j) { return j == 0 ? Number() : a(i, j); })}), x({b, b});
  const Buffer<int> infos(2);
  CALL(gelsBatched, CUBLAS_OP_N, 9, 5, 2, factors.list, factors.leading, x.list, x.leading, &info, infos, 2);
  expect_close<T>("the normal equations", adjoint(a) * (a * x.each[0].read(5, 2)), adjoint(a) * b);
  expect_equal("info", infos.read(), {info, 1});
}
