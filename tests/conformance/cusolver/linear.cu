// flags: -lcusolver -O1
// cuSOLVER's linear systems.

#include "cusolver/solver.h"

SOLVER_CASE(lu_of_every_shape) {
  for (const std::pair<int, int>& shape :
       {std::pair(1, 1), {9, 5}, {4, 41}, {70, 35}, {131, 190}, {170, 129}, {3, 0}}) {
    const int m = shape.first, n = shape.second;
    const Dense a = random_matrix<T>(m, n, 1000);
    const OnDevice<T> factors(a);
    const Buffer<int> pivots(std::min(m, n) + 1);
    SOLVE(getrf_bufferSize, m, n, factors, factors.leading, &solver.lwork);
    T* work = solver.work<T>();
    run_as_graph(factors.buffer(),
                 [&] { SOLVE(getrf, m, n, factors, factors.leading, work, pivots, solver.info); });
    solver.expect_info();
    expect_lu<T>(factors.read(m, n), pivots.read().data(), a);
    EXPECT_EQ(pivots.read().back(), unwritten<int>());
  }
}

SOLVER_CASE(rows_are_swapped_in_either_order) {
  const Dense a = random_matrix<T>(5, 150);
  const OnDevice<T> swapped(a);
  const Buffer<int> pivots(std::vector{4, 5, 5, 1});
  const int sources[] = {0, 4, 1, 3, 2};
  SOLVE(laswp, 150, swapped, swapped.leading, 2, 3, pivots, 1);
  expect_close<T>("forwards", swapped.read(5, 150), a.map([&](int i, int j) { return a(sources[i], j); }));
  SOLVE(laswp, 150, swapped, swapped.leading, 2, 3, pivots, -1);
  expect_close<T>("and back", swapped.read(5, 150), a);
}

SOLVER_CASE(lu_solves) {
  constexpr int n = 37;
  const Dense a = regular_matrix<T>(n), b = random_matrix<T>(n, 3);
  const OnDevice<T> factors(a), wide_factors(a);
  const Buffer<int> pivots(n);
  const Buffer<int64_t> wide_pivots(n);
  SOLVE(getrf_bufferSize, n, n, factors, n + 4, &solver.lwork);
  SOLVE(getrf, n, n, factors, n + 4, solver.work<T>(), pivots, solver.info);
  CHECK_CUDA(cusolverDnSetAdvOptions(solver.params, CUSOLVERDN_GETRF, CUSOLVER_ALG_0));
  CHECK_CUDA(cusolverDnXgetrf_bufferSize(solver, solver.params, n, n, kType<T>, wide_factors, n + 4, kType<T>,
                                         WIDE_SIZES));
  CHECK_CUDA(cusolverDnXgetrf(solver, solver.params, n, n, kType<T>, wide_factors, n + 4, wide_pivots,
                              kType<T>, WIDE_WORK));
  expect_lu<T>(wide_factors.read(n, n), wide_pivots.read().data(), a);
  for (const cublasOperation_t op : kOperations) {
    const OnDevice<T> x(b), y(b);
    SOLVE(getrs, op, n, 3, factors, n + 4, pivots, x, n + 4, solver.info);
    solver.expect_info();
    CHECK_CUDA(cusolverDnXgetrs(solver, solver.params, op, n, 3, kType<T>, wide_factors, n + 4, wide_pivots,
                                kType<T>, y, n + 4, solver.info));
    expect_close<T>("getrs", a.under(op) * x.read(n, 3), b);
    expect_close<T>("Xgetrs", a.under(op) * y.read(n, 3), b);
  }
}

SOLVER_CASE(failures_are_in_info) {
  for (const int n : {6, 270}) {
    const int bad = n - 3;
    const Dense good = definite_matrix<T>(n);
    const OnDevice<T> singular(
        good.map([&](int i, int j) { return j == bad || j == n - 1 ? Number() : good(i, j); }));
    SOLVE(getrf_bufferSize, n, n, singular, n + 4, &solver.lwork);
    SOLVE(getrf, n, n, singular, n + 4, solver.work<T>(), Buffer<int>(n), solver.info);
    solver.expect_info(bad + 1);
    for (const double pivot : {-1.0, static_cast<double>(NAN)}) {
      const OnDevice<T> indefinite(
          good.map([&](int i, int j) { return i == j && j >= bad ? Number{pivot} : good(i, j); }));
      SOLVE(potrf_bufferSize, CUBLAS_FILL_MODE_UPPER, n, indefinite, n + 4, &solver.lwork);
      SOLVE(potrf, CUBLAS_FILL_MODE_UPPER, n, indefinite, n + 4, WORK);
      solver.expect_info(bad + 1);
    }
  }
}

template <typename T>
void expect_cholesky(const Dense& factor, cublasFillMode_t uplo, const Dense& a) {
  const Dense l = uplo == CUBLAS_FILL_MODE_LOWER ? triangle(factor, uplo) : adjoint(triangle(factor, uplo));
  // One column takes the place of the whole product.
  const Dense x = random_matrix<T>(a.rows);
  expect_close<T>("L L^H", l * (adjoint(l) * x), a * x);
}

SOLVER_CASE(cholesky) {
  for (const cublasFillMode_t uplo : kTriangles) {
    for (const int n : {0, 1, 39, 261}) {
      const int ld = n + 4;
      const Dense a = definite_matrix<T>(n), b = random_matrix<T>(n, 2);
      const OnDevice<T> factor(a, triangle_by_columns(ld, uplo)),
          wide_factor(a, triangle_by_columns(ld, uplo)), x(b), y(b);
      SOLVE(potrf_bufferSize, uplo, n, factor, ld, &solver.lwork);
      SOLVE(potrf, uplo, n, factor, ld, WORK);
      solver.expect_info();
      expect_cholesky<T>(factor.read(n, n), uplo, a);
      SOLVE(potrs, uplo, n, 2, factor, ld, x, ld, solver.info);
      expect_close<T>("potrs", a * x.read(n, 2), b);
      if (n > 100) continue;

      SOLVE_WIDE(potrf, solver.params, uplo, n, kType<T>, wide_factor, ld, kType<T>);
      CHECK_CUDA(cusolverDnXpotrs(solver, solver.params, uplo, n, 2, kType<T>, wide_factor, ld, kType<T>, y,
                                  ld, solver.info));
      expect_close<T>("Xpotrs", a * y.read(n, 2), b);

      const Dense root = factor.read(n, n);
      SOLVE_WIDE(trtri, uplo, CUBLAS_DIAG_NON_UNIT, n, kType<T>, wide_factor, ld);
      expect_close<T>("trtri", wide_factor.read(n, n) * root, identity(n));

      SOLVE(potri_bufferSize, uplo, n, factor, ld, &solver.lwork);
      SOLVE(potri, uplo, n, factor, ld, WORK);
      const Dense half = factor.read(n, n);
      expect_close<T>("potri", (half + adjoint(half) + Number{-1} * half.band(0, 0)) * a, identity(n));
    }
  }
}

SOLVER_CASE(cholesky_in_batches) {
  constexpr int n = 34;
  for (const cublasFillMode_t uplo : kTriangles) {
    const Dense a = definite_matrix<T>(n), b = random_matrix<T>(n);
    const Batch<T> factors({a, Number{-1} * a}), x({b, b});
    SOLVE(potrfBatched, uplo, n, factors.list, n + 4, solver.info, 2);
    expect_equal("info", solver.info.read(), {0, 1});
    expect_cholesky<T>(factors.each[0].read(n, n), uplo, a);
    SOLVE(potrsBatched, uplo, n, 1, factors.list, n + 4, x.list, n + 4, solver.info, 1);
    expect_close<T>("potrs", a * x.each[0].read(n), b);
  }
}

SOLVER_CASE(symmetric_indefinite) {
  constexpr int n = 11;
  for (const cublasFillMode_t uplo : kTriangles) {
    const Dense half = regular_matrix<T>(n), a = half + half.under(CUBLAS_OP_T), b = random_matrix<T>(n, 2);
    const OnDevice<T> factors(a, triangle_by_columns(n + 4, uplo)), x(b);
    const Buffer<int> pivots(n);
    SOLVE(sytrf_bufferSize, n, factors, n + 4, &solver.lwork);
    SOLVE(sytrf, uplo, n, factors, n + 4, pivots, WORK);
    solver.expect_info();
    const std::vector<int> rows = pivots.read();
    const Buffer<int64_t> wide_pivots(std::vector<int64_t>(rows.begin(), rows.end()));
    SOLVE_WIDE(sytrs, uplo, n, 2, kType<T>, factors, n + 4, wide_pivots, kType<T>, x, n + 4);
    expect_close<T>("sytrs", a * x.read(n, 2), b);
  }
}

TEST_CASE(settings) {
  const Solver solver;
  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t mode = unwritten<cusolverDeterministicMode_t>();
  int version = 0, major = 0;
  CHECK_CUDA(cusolverDnGetStream(solver, &stream));
  CHECK_CUDA(cusolverDnSetDeterministicMode(solver, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS));
  CHECK_CUDA(cusolverDnGetDeterministicMode(solver, &mode));
  CHECK_CUDA(cusolverGetVersion(&version));
  CHECK_CUDA(cusolverGetProperty(MAJOR_VERSION, &major));
  EXPECT(stream == own_stream() && mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
  EXPECT(major == CUSOLVER_VER_MAJOR && version / 1000 == major);
}
