// flags: -lcusolver
// cuSOLVER's QR, singular values and eigenvalues.

#include "cusolver/solver.h"

constexpr cusolverEigMode_t kVectors = CUSOLVER_EIG_MODE_VECTOR, kNoVectors = CUSOLVER_EIG_MODE_NOVECTOR;

// Room for a result.
template <typename T>
struct Result : OnDevice<T> {
  explicit Result(int rows, int columns = 1)
      : OnDevice<T>(random_matrix<T>(rows, columns)), rows(rows), columns(columns) {}
  Dense get() const { return this->read(rows, columns); }

  int rows, columns;
};

Dense as_diagonal(const Dense& values, int rows, int columns, int first = 0) {
  return diagonal_of(rows, columns, [&](int i) { return values(first + i); });
}

SOLVER_CASE(qr) {
  for (const std::pair<int, int>& shape : {std::pair(9, 5), {4, 7}, {45, 40}, {0, 3}}) {
    const int m = shape.first, n = shape.second;
    const int k = std::min(m, n), ld = m + 4;
    const Dense a = random_matrix<T>(m, n);
    const OnDevice<T> factors(a), wide_factors(a);
    const Result<T> tau(k), wide_tau(k);
    SOLVE(geqrf_bufferSize, m, n, factors, ld, &solver.lwork);
    T* work = solver.work<T>();
    run_as_graph(factors.buffer(),
                 [&] { SOLVE(geqrf, m, n, factors, ld, tau, work, solver.lwork, solver.info); });
    solver.expect_info();
    expect_qr<T>(factors.read(m, n), tau.get(), a);
    SOLVE_WIDE(geqrf, solver.params, m, n, kType<T>, wide_factors, ld, kType<T>, wide_tau, kType<T>);
    expect_qr<T>(wide_factors.read(m, n), wide_tau.get(), a);

    const Dense q = q_of(factors.read(m, n), tau.get()), c = random_matrix<T>(m, 2);
    const cublasOperation_t back = kIsComplex<T> ? CUBLAS_OP_C : CUBLAS_OP_T;
    const OnDevice<T> left(c), right(adjoint(c));
    SOLVE_EITHER(ormqr_bufferSize, unmqr_bufferSize, CUBLAS_SIDE_LEFT, back, m, 2, k, factors, ld, tau, left,
                 ld, &solver.lwork);
    SOLVE_EITHER(ormqr, unmqr, CUBLAS_SIDE_LEFT, back, m, 2, k, factors, ld, tau, left, ld, WORK);
    expect_close<T>("Q^H C", left.read(m, 2), adjoint(q) * c);
    SOLVE_EITHER(ormqr_bufferSize, unmqr_bufferSize, CUBLAS_SIDE_RIGHT, CUBLAS_OP_N, 2, m, k, factors, ld,
                 tau, right, 6, &solver.lwork);
    SOLVE_EITHER(ormqr, unmqr, CUBLAS_SIDE_RIGHT, CUBLAS_OP_N, 2, m, k, factors, ld, tau, right, 6, WORK);
    expect_close<T>("C Q", right.read(2, m), adjoint(c) * q);
    SOLVE_EITHER(orgqr_bufferSize, ungqr_bufferSize, m, k, k, factors, ld, tau, &solver.lwork);
    SOLVE_EITHER(orgqr, ungqr, m, k, k, factors, ld, tau, WORK);
    expect_close<T>("Q", factors.read(m, k), corner(q, m, k));
  }
}

SOLVER_CASE(two_diagonals) {
  constexpr int m = 8, n = 5;
  const Dense a = random_matrix<T>(m, n);
  const OnDevice<T> factors(a);
  const Result<Real<T>> d(n), e(n - 1);
  const Result<T> tauq(n), taup(n);
  SOLVE(gebrd_bufferSize, m, n, &solver.lwork);
  SOLVE(gebrd, m, n, factors, m + 4, d, e, tauq, taup, WORK);
  solver.expect_info();
  const Dense diagonal = d.get(), beside = e.get();
  const Dense b = a.map([&](int i, int j) {
    return i == j ? diagonal(i) : i + 1 == j ? beside(i) : Number();
  });
  // A = Q B P^H, and P drops out of A A^H.
  const Dense qb = q_of(factors.read(m, n), tauq.get()) * b;
  expect_close<T>("A A^H", qb * adjoint(qb), a * adjoint(a));
}

template <typename T>
void expect_svd(const Dense& a, const Dense& s, const Dense& u, const Dense& v) {
  for (int i = 0; i < s.rows; ++i) EXPECT(s(i).real >= (i + 1 < s.rows ? s(i + 1).real : 0));
  expect_orthonormal<T>(u);
  expect_orthonormal<T>(v);
  expect_close<T>("A V", a * v.columns_of(0, s.rows),
                  u.columns_of(0, s.rows) * as_diagonal(s, s.rows, s.rows));
}

SOLVER_CASE(singular_values) {
  using R = Real<T>;
  constexpr int m = 11, n = 6;
  const Dense a = random_matrix<T>(m, n);
  const Result<R> s(n), alone(n);
  const Result<T> u(m, m), vt(n, n);
  SOLVE(gesvd_bufferSize, m, n, &solver.lwork);
  SOLVE(gesvd, 'A', 'A', m, n, OnDevice<T>(a), m + 4, s, u, m + 4, vt, n + 4, solver.work<T>(), solver.lwork,
        nullptr, solver.info);
  solver.expect_info();
  expect_svd<T>(a, s.get(), u.get(), adjoint(vt.get()));
  SOLVE(gesvd, 'N', 'N', m, n, OnDevice<T>(a), m + 4, alone, nullptr, 1, nullptr, 1, solver.work<T>(),
        solver.lwork, nullptr, solver.info);
  expect_close<T>("the values alone", alone.get(), s.get());

  const OnDevice<T> replaced(a);
  SOLVE_WIDE(gesvd, solver.params, 'O', 'S', m, n, kType<T>, replaced, m + 4, kType<R>, s, kType<T>, nullptr,
             1, kType<T>, vt, n + 4, kType<T>);
  expect_svd<T>(a, s.get(), replaced.read(m, n), adjoint(vt.get()));
}

SOLVER_CASE(singular_values_by_the_other_methods) {
  const Owned<gesvdjInfo_t> settings(cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo);
  CHECK_CUDA(cusolverDnXgesvdjSetTolerance(settings, 1e-14));
  CHECK_CUDA(cusolverDnXgesvdjSetMaxSweeps(settings, 50));
  CHECK_CUDA(cusolverDnXgesvdjSetSortEig(settings, 1));
  for (const auto& [m, n] : {std::pair(7, 4), std::pair(3, 9)}) {
    const int least = std::min(m, n);
    const Dense both = random_matrix<T>(m, 2 * n), a = both.columns_of(0, n);
    for (const int econ : {0, 1}) {
      const OnDevice<T> input(a);
      const Result<Real<T>> s(least);
      const Result<T> u(m, econ ? least : m), v(n, econ ? least : n);
      SOLVE(gesvdj_bufferSize, kVectors, econ, m, n, input, m + 4, s, u, m + 4, v, n + 4, &solver.lwork,
            settings);
      SOLVE(gesvdj, kVectors, econ, m, n, input, m + 4, s, u, m + 4, v, n + 4, WORK, settings);
      expect_svd<T>(a, s.get(), u.get(), v.get());
      double residual = -1;
      int sweeps = -1;
      CHECK_CUDA(cusolverDnXgesvdjGetResidual(solver, settings, &residual));
      CHECK_CUDA(cusolverDnXgesvdjGetSweeps(solver, settings, &sweeps));
      EXPECT(residual > 0 && residual < 1e-4 && sweeps >= 0 && sweeps <= 50);
    }

    const OnDevice<T> input(both);
    const Result<Real<T>> s(2 * least);
    const Result<T> u(m, 2 * m), v(n, 2 * n);
    SOLVE(gesvdjBatched_bufferSize, kVectors, m, n, input, m + 4, s, u, m + 4, v, n + 4, &solver.lwork,
          settings, 2);
    SOLVE(gesvdjBatched, kVectors, m, n, input, m + 4, s, u, m + 4, v, n + 4, WORK, settings, 2);
    expect_equal("info", solver.info.read(), {0, 0});
    const Dense all = s.get(), second(least, 1, [&](int i, int) { return all(least + i); });
    expect_svd<T>(both.columns_of(n, n), second, u.get().columns_of(m, m), v.get().columns_of(n, n));
    if (m < n) continue;

    const OnDevice<T> again(both);
    const Result<Real<T>> largest(2, 2);
    double residuals[2] = {-1, -1};
    SOLVE(gesvdaStridedBatched_bufferSize, kVectors, 2, m, n, again, m + 4, (m + 4) * n, largest, 6, u, m + 4,
          (m + 4) * m, v, n + 4, (n + 4) * n, &solver.lwork, 2);
    SOLVE(gesvdaStridedBatched, kVectors, 2, m, n, again, m + 4, (m + 4) * n, largest, 6, u, m + 4,
          (m + 4) * m, v, n + 4, (n + 4) * n, WORK, residuals, 2);
    EXPECT(residuals[1] > 0 && residuals[1] < 1e-4);
    expect_close<T>("the largest values", largest.get().columns_of(1, 1), corner(second, 2, 1));
    expect_svd<T>(both.columns_of(n, n), corner(second, 2, 1), u.get().columns_of(m, 2),
                  v.get().columns_of(n, 2));
  }
}

template <typename T>
Dense hermitian_matrix(int order) {
  const Dense half = random_matrix<T>(order, order, 9);
  return half + adjoint(half);
}

// Of A V = B V W.
template <typename T>
void expect_eigen(const Dense& a, const Dense& b, const Dense& w, const Dense& v, int first = 0) {
  for (int i = 1; i < v.columns; ++i) EXPECT(w(first + i - 1).real <= w(first + i).real);
  expect_close<T>("V^H B V", adjoint(v) * (b * v), identity(v.columns));
  expect_close<T>("A V", a * v, b * v * as_diagonal(w, v.columns, v.columns, first));
}

SOLVER_CASE(eigenvalues) {
  using R = Real<T>;
  const Owned<syevjInfo_t> settings(cusolverDnCreateSyevjInfo, cusolverDnDestroySyevjInfo);
  CHECK_CUDA(cusolverDnXsyevjSetTolerance(settings, 1e-14));
  CHECK_CUDA(cusolverDnXsyevjSetMaxSweeps(settings, 50));
  CHECK_CUDA(cusolverDnXsyevjSetSortEig(settings, 1));
  for (const int n : {0, 1, 9, 30}) {
    const cublasFillMode_t uplo = kTriangles[n % 2];
    const int ld = n + 4;
    const Dense a = hermitian_matrix<T>(n), b = definite_matrix<T>(n);
    const Result<R> w(n), alone(n);
    const auto check = [&](const Dense& metric, auto solve) {
      const OnDevice<T> v(triangle(a, uplo));
      solve(v);
      solver.expect_info();
      expect_eigen<T>(a, metric, w.get(), v.read(n, n));
    };
    check(b, [&](T* v) {
      const OnDevice<T> metric(triangle(b, uplo));
      SOLVE_EITHER(sygvd_bufferSize, hegvd_bufferSize, CUSOLVER_EIG_TYPE_1, kVectors, uplo, n, v, ld, metric,
                   ld, w, &solver.lwork);
      SOLVE_EITHER(sygvd, hegvd, CUSOLVER_EIG_TYPE_1, kVectors, uplo, n, v, ld, metric, ld, w, WORK);
    });
    check(b, [&](T* v) {
      const OnDevice<T> metric(triangle(b, uplo));
      SOLVE_EITHER(sygvj_bufferSize, hegvj_bufferSize, CUSOLVER_EIG_TYPE_1, kVectors, uplo, n, v, ld, metric,
                   ld, w, &solver.lwork, settings);
      SOLVE_EITHER(sygvj, hegvj, CUSOLVER_EIG_TYPE_1, kVectors, uplo, n, v, ld, metric, ld, w, WORK,
                   settings);
    });
    check(identity(n), [&](T* v) {
      SOLVE_WIDE(syevd, solver.params, kVectors, uplo, n, kType<T>, v, ld, kType<R>, w, kType<T>);
    });
    check(identity(n), [&](T* v) {
      SOLVE_EITHER(syevj_bufferSize, heevj_bufferSize, kVectors, uplo, n, v, ld, w, &solver.lwork, settings);
      SOLVE_EITHER(syevj, heevj, kVectors, uplo, n, v, ld, w, WORK, settings);
    });
    double residual = -1;
    int sweeps = -1;
    CHECK_CUDA(cusolverDnXsyevjGetResidual(solver, settings, &residual));
    CHECK_CUDA(cusolverDnXsyevjGetSweeps(solver, settings, &sweeps));
    EXPECT((n > 1 ? residual > 0 : residual == 0) && residual < 1e-2 && sweeps >= 0 && sweeps <= 50);

    const OnDevice<T> half(a, triangle_by_columns(ld, uplo));
    SOLVE_EITHER(syevd_bufferSize, heevd_bufferSize, kNoVectors, uplo, n, half, ld, alone, &solver.lwork);
    SOLVE_EITHER(syevd, heevd, kNoVectors, uplo, n, half, ld, alone, WORK);
    expect_close<T>("the values alone", alone.get(), w.get());
  }
}

SOLVER_CASE(eigenvalues_in_batches_and_ranges) {
  using R = Real<T>;
  constexpr int n = 7, ld = n + 4;
  constexpr cublasFillMode_t uplo = CUBLAS_FILL_MODE_UPPER;
  const Owned<syevjInfo_t> settings(cusolverDnCreateSyevjInfo, cusolverDnDestroySyevjInfo);
  const Dense a = hermitian_matrix<T>(n),
              both(n, 2 * n, [&](int i, int j) { return Number{j < n ? 3.0 : 1} * a(i, j % n); });
  const Result<R> w(2 * n), some(n);
  const OnDevice<T> v(both), wide_v(both), by_index(a), by_value(a);
  SOLVE_EITHER(syevjBatched_bufferSize, heevjBatched_bufferSize, kVectors, uplo, n, v, ld, w, &solver.lwork,
               settings, 2);
  SOLVE_EITHER(syevjBatched, heevjBatched, kVectors, uplo, n, v, ld, w, WORK, settings, 2);
  expect_eigen<T>(a, identity(n), w.get(), v.read(n, 2 * n).columns_of(n, n), n);
  CHECK_CUDA(cusolverDnXsyevBatched_bufferSize(solver, solver.params, kVectors, uplo, n, kType<T>, wide_v, ld,
                                               kType<R>, w, kType<T>, WIDE_SIZES, 2));
  CHECK_CUDA(cusolverDnXsyevBatched(solver, solver.params, kVectors, uplo, n, kType<T>, wide_v, ld, kType<R>,
                                    w, kType<T>, WIDE_WORK, 2));
  const Dense all = w.get(), middle(3, 1, [&](int i, int) { return all(n + 2 + i); });
  expect_eigen<T>(a, identity(n), all, wide_v.read(n, 2 * n).columns_of(n, n), n);

  int found = 0;
  SOLVE_EITHER(syevdx_bufferSize, heevdx_bufferSize, kVectors, CUSOLVER_EIG_RANGE_I, uplo, n, by_index, ld, 0,
               0, 3, 5, &found, some, &solver.lwork);
  SOLVE_EITHER(syevdx, heevdx, kVectors, CUSOLVER_EIG_RANGE_I, uplo, n, by_index, ld, 0, 0, 3, 5, &found,
               some, WORK);
  expect_close<T>("the chosen values", some.read(3), middle);
  expect_eigen<T>(a, identity(n), middle, by_index.read(n, 3));

  R above = middle(0).real - 0.01, up_to = middle(2).real + 0.01;
  int64_t wide_found = 0;
  SOLVE_WIDE(syevdx, solver.params, kVectors, CUSOLVER_EIG_RANGE_V, uplo, n, kType<T>, by_value, ld, &above,
             &up_to, 0, 0, &wide_found, kType<R>, some, kType<T>);
  expect_eigen<T>(a, identity(n), middle, by_value.read(n, 3));
  EXPECT(found == 3 && wide_found == 3);
}

SOLVER_CASE(general_eigenvalues) {
  using C = std::conditional_t<sizeof(Real<T>) == 4, cuComplex, cuDoubleComplex>;
  constexpr int n = 7;
  const Dense a = regular_matrix<T>(n);
  const OnDevice<T> input(a);
  const Result<C> values(n);
  const Result<T> vectors(n, n);
  SOLVE_WIDE(geev, solver.params, kNoVectors, kVectors, n, kType<T>, input, n + 4, kType<C>, values, kType<T>,
             nullptr, 1, kType<T>, vectors, n + 4, kType<T>);
  solver.expect_info();
  // A real matrix's pair of conjugate vectors is stored as their real and imaginary parts.
  const Dense w = values.get(), stored = vectors.get(), v = stored.map([&](int i, int j) {
    if (kIsComplex<T> || w(j).imaginary == 0) return stored(i, j);
    return w(j).imaginary > 0 ? Number{stored(i, j).real, stored(i, j + 1).real}
                              : Number{stored(i, j - 1).real, -stored(i, j).real};
  });
  expect_close<T>("the vectors' lengths", (adjoint(v) * v).band(0, 0), identity(n));
  expect_close<T>("A V", a * v, v * as_diagonal(w, n, n));
}
