// flags: -lcusparse
// cuSPARSE's products and solves.

#include "cusparse/sparse.h"

template <typename T, typename Index>
void check_products(Sparse& sparse, cusparseFormat_t format, cublasOperation_t op, const Dense& a) {
  const Factor<T> alpha(2, -1), beta(-3, 1);
  const Dense used = a.under(op), b = random_matrix<T>(used.columns, 5), c = random_matrix<T>(used.rows, 5);
  const SparseMatrix<T, Index> matrix(format, a, sizeof(Index) == 8);
  const DenseVector<T> x(b.columns_of(0, 1)), y(c.columns_of(0, 1));
  const cusparseSpMVAlg_t algorithm = format == CUSPARSE_FORMAT_COO && sizeof(Index) == 8
                                          ? CUSPARSE_SPMV_COO_ALG2
                                          : CUSPARSE_SPMV_ALG_DEFAULT;
  PREPARED(SpMV, sparse_op(op), &alpha.value, matrix, x.descriptor, &beta.value, y.descriptor, kType<T>,
           algorithm);
  const Dense wanted = alpha * (used * b) + beta * c;
  y.expect("SpMV", wanted.columns_of(0, 1));

  const bool is_by_rows = sizeof(Index) == 8;
  const DenseMatrix<T> right(b.under(op), is_by_rows), result(c, is_by_rows);
  PREPARED(SpMM, sparse_op(op), sparse_op(op), &alpha.value, matrix, right.descriptor, &beta.value,
           result.descriptor, kType<T>, CUSPARSE_SPMM_ALG_DEFAULT);
  result.expect("SpMM", wanted);
}

SPARSE_CASE(products_with_dense) {
  for (const cusparseFormat_t format : kFormats) {
    for (const cublasOperation_t op : kOperations) {
      check_products<T, int>(sparse, format, op, random_sparse<T>(37, 21));
      check_products<T, int64_t>(sparse, format, op, random_sparse<T>(5, 33));
    }
    check_products<T, int>(sparse, format, CUBLAS_OP_N, Number() * random_sparse<T>(4, 3));
    check_products<T, int>(sparse, format, CUBLAS_OP_T, random_sparse<T>(0, 3));
  }
}

TEST_CASE(batches_of_halves_with_factors_on_the_device) {
  Sparse sparse;
  const Buffer<float> factors({2, 0});
  CHECK_CUDA(cusparseSetPointerMode(sparse, CUSPARSE_POINTER_MODE_DEVICE));
  for (const cusparseFormat_t format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_COO}) {
    const Dense a = random_sparse<float>(7, 6), b = random_matrix<float>(6, 4);
    const SparseMatrix<__half> matrix(format, a, 0, CUDA_R_16F);
    // The second matrix of the batch is the first one negated.
    Arrays<__half, int> both = matrix.host;
    for (const __half value : matrix.host.values) both.values.push_back(-static_cast<float>(value));
    both.second.insert(both.second.end(), matrix.host.second.begin(), matrix.host.second.end());
    both.first.insert(both.first.end(), matrix.host.first.begin(), matrix.host.first.end());
    const Buffer<int> first(both.first), second(both.second);
    const Buffer<__half> values(both.values);
    const bool is_csr = format == CUSPARSE_FORMAT_CSR;
    CHECK_CUDA((is_csr ? cusparseCsrSetPointers : cusparseCooSetPointers)(matrix, first, second, values));
    CHECK_CUDA(is_csr ? cusparseCsrSetStridedBatch(matrix, 2, 0, matrix.count)
                      : cusparseCooSetStridedBatch(matrix, 2, matrix.count));

    const DenseMatrix<__half> right(b, false, CUDA_R_16F);
    const OnDevice<__half> results(Dense(7, 8, [](int, int) { return Number{NAN}; }));
    const Owned<cusparseDnMatDescr_t> c(cusparseCreateDnMat, cusparseDestroyDnMat, 7, 4, 11,
                                        results.buffer().data(), CUDA_R_16F, CUSPARSE_ORDER_COL);
    CHECK_CUDA(cusparseDnMatSetStridedBatch(right.descriptor, 2, 0));
    CHECK_CUDA(cusparseDnMatSetStridedBatch(c, 2, 44));
    CHECK_CUDA(cusparseSpMM_bufferSize(sparse, kPlain, kPlain, factors, matrix, right.descriptor, factors + 1,
                                       c, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &sparse.bytes));
    void* work = sparse.work();
    run_as_graph(results.buffer(), [&] {
      CHECK_CUDA(cusparseSpMM(sparse, kPlain, kPlain, factors, matrix, right.descriptor, factors + 1, c,
                              CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, work));
    });
    const Dense product = a * b;
    results.expect("the batch",
                   Dense(7, 8, [&](int i, int j) { return Number{j < 4 ? 2.0 : -2.0} * product(i, j % 4); }));
  }
}

SPARSE_CASE(sampled_products) {
  const Factor<T> alpha(2, 1), beta(-1);
  for (const int depth : {1, 19}) {
    const Dense a = random_matrix<T>(13, depth), b = random_matrix<T>(depth, 29),
                c = random_sparse<T>(13, 29);
    const DenseMatrix<T> left(a, true), right(b.under(CUBLAS_OP_T));
    const SparseMatrix<T> result(CUSPARSE_FORMAT_CSR, c, 1);
    PREPARED(SDDMM, kPlain, CUSPARSE_OPERATION_TRANSPOSE, &alpha.value, left.descriptor, right.descriptor,
             &beta.value, result, kType<T>, CUSPARSE_SDDMM_ALG_DEFAULT);
    result.expect({CUSPARSE_FORMAT_CSR, c, alpha * (a * b) + beta * c, 1});
  }
}

Dense pattern_of(const Dense& a) {
  return a.map([&](int i, int j) { return Number{is_zero(a(i, j)) ? 0.0 : 1.0}; });
}

SPARSE_CASE(products_of_two_sparse) {
  const Factor<T> alpha(-2, 1), zero(0);
  for (const auto& [rows, depth] : {std::pair(9, 3), std::pair(301, 70), std::pair(2, 0)}) {
    const Dense a = random_sparse<T>(rows, depth), b = random_sparse<T>(depth, 7),
                pattern = pattern_of(a) * pattern_of(b);
    const SparseMatrix<T> left(CUSPARSE_FORMAT_CSR, a), right(CUSPARSE_FORMAT_CSR, b),
        result(CUSPARSE_FORMAT_CSR, pattern);
    result.spoil();
    const Owned<cusparseSpMatDescr_t> c(cusparseCreateCsr, cusparseDestroySpMat, rows, 7, 0,
                                        result.first.data(), nullptr, nullptr, kIndex<int>, kIndex<int>,
                                        CUSPARSE_INDEX_BASE_ZERO, kType<T>);
    const Owned<cusparseSpGEMMDescr_t> state(cusparseSpGEMM_createDescr, cusparseSpGEMM_destroyDescr);
    const auto call = [&](auto function, auto... last) {
      CHECK_CUDA(function(sparse, kPlain, kPlain, &alpha.value, left, right, &zero.value, c, kType<T>,
                          CUSPARSE_SPGEMM_ALG2, state, last...));
    };
    call(cusparseSpGEMM_workEstimation, &sparse.bytes, nullptr);
    call(cusparseSpGEMM_workEstimation, &sparse.bytes, sparse.work());
    size_t compute_bytes = 0;
    call(cusparseSpGEMM_estimateMemory, 1.0f, &sparse.bytes, nullptr, &compute_bytes);
    call(cusparseSpGEMM_estimateMemory, 1.0f, &sparse.bytes, sparse.work(), &compute_bytes);
    sparse.bytes = compute_bytes;
    call(cusparseSpGEMM_compute, &sparse.bytes, sparse.work());
    int64_t sizes[3] = {};
    CHECK_CUDA(cusparseSpMatGetSize(c, &sizes[0], &sizes[1], &sizes[2]));
    EXPECT(sizes[0] == rows && sizes[1] == 7 && sizes[2] == result.count);
    CHECK_CUDA(cusparseCsrSetPointers(c, result.first, result.second, result.values));
    call(cusparseSpGEMM_copy);
    result.expect({CUSPARSE_FORMAT_CSR, pattern, alpha * (a * b), 0});
  }
}

SPARSE_CASE(triangular_solves) {
  constexpr int n = 23;
  const Factor<T> alpha(2, 1);
  const Dense a = Number{0.0625} * random_sparse<T>(n, n) + number_for<T>(2, 1) * identity(n),
              b = random_matrix<T>(n, 3);
  int turn = 0;
  for (const cusparseFormat_t format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_COO}) {
    for (const cublasOperation_t op : kOperations) {
      auto fill = static_cast<cusparseFillMode_t>(++turn % 2);
      auto diagonal = static_cast<cusparseDiagType_t>(turn / 4);
      const SparseMatrix<T, int64_t> matrix(format, a, turn % 2);
      CHECK_CUDA(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
      CHECK_CUDA(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
      const Dense part = triangle(a, static_cast<cublasFillMode_t>(fill));
      const Dense used = part.map([&](int i, int j) {
                               return i == j && diagonal == CUSPARSE_DIAG_TYPE_UNIT ? Number{1} : part(i, j);
                             })
                             .under(op);

      const DenseVector<T> x(b.columns_of(0, 1)), y(b.columns_of(1, 1));
      const Owned<cusparseSpSVDescr_t> one(cusparseSpSV_createDescr, cusparseSpSV_destroyDescr);
      const auto for_vector = [&](auto function, auto... last) {
        CHECK_CUDA(function(sparse, sparse_op(op), &alpha.value, matrix, x.descriptor, y.descriptor, kType<T>,
                            CUSPARSE_SPSV_ALG_DEFAULT, one, last...));
      };
      for_vector(cusparseSpSV_bufferSize, &sparse.bytes);
      for_vector(cusparseSpSV_analysis, sparse.work());
      run_as_graph(y.buffer(), [&] { for_vector(cusparseSpSV_solve); });
      expect_close<T>("SpSV", used * y.read(n), alpha * b.columns_of(0, 1));

      const DenseMatrix<T> sides(b.under(CUBLAS_OP_T)), result(b, turn % 2 == 0);
      const Owned<cusparseSpSMDescr_t> many(cusparseSpSM_createDescr, cusparseSpSM_destroyDescr);
      const auto for_matrix = [&](auto function, auto... last) {
        CHECK_CUDA(function(sparse, sparse_op(op), CUSPARSE_OPERATION_TRANSPOSE, &alpha.value, matrix,
                            sides.descriptor, result.descriptor, kType<T>, CUSPARSE_SPSM_ALG_DEFAULT, many,
                            last...));
      };
      for_matrix(cusparseSpSM_bufferSize, &sparse.bytes);
      for_matrix(cusparseSpSM_analysis, sparse.work());
      for_matrix(cusparseSpSM_solve);
      expect_close<T>("SpSM", used * result.read(n, 3), alpha * b);
    }
  }
}

SPARSE_CASE(vectors) {
  constexpr int n = 301;
  const Factor<T> alpha(2, 1), beta(3);
  const Dense x = random_sparse<T>(n, 1), y = random_matrix<T>(n);
  const SparseMatrix<T> entries(CUSPARSE_FORMAT_COO, x, 1);
  const Owned<cusparseSpVecDescr_t> vector(cusparseCreateSpVec, cusparseDestroySpVec, n, entries.count,
                                           entries.first.data(), entries.values.data(), kIndex<int>,
                                           CUSPARSE_INDEX_BASE_ONE, kType<T>);
  const DenseVector<T> kept(y), added(y), scattered(y);
  T product = {};
  WITH_WORK(SpVV, kIsComplex<T> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : kPlain, vector, kept.descriptor,
            &product, kType<T>);
  expect_close<T>("SpVV", Dense(1, 1, [&](int, int) { return number_of(product); }), adjoint(x) * y);
  CHECK_CUDA(cusparseAxpby(sparse, &alpha.value, vector, &beta.value, added.descriptor));
  added.expect("Axpby", alpha * x + beta * y);
  CHECK_CUDA(cusparseScatter(sparse, vector, scattered.descriptor));
  scattered.expect("Scatter", y.map([&](int i, int) { return is_zero(x(i)) ? y(i) : x(i); }));
  CHECK_CUDA(cusparseGather(sparse, kept.descriptor, vector));
  entries.expect({CUSPARSE_FORMAT_COO, x, y, 1});
}
