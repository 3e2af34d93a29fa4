// flags: -lcusparse
// cuSPARSE's conversions, sorting, older routines and descriptors.

#include <numeric>

#include "cusparse/sparse.h"

constexpr cusparseIndexBase_t kFromOne = CUSPARSE_INDEX_BASE_ONE;

struct Legacy : Owned<cusparseMatDescr_t> {
  Legacy() : Owned(cusparseCreateMatDescr, cusparseDestroyMatDescr) {
    CHECK_CUDA(cusparseSetMatIndexBase(*this, kFromOne));
  }
};

SPARSE_CASE(to_and_from_dense) {
  for (const cusparseFormat_t format : kFormats) {
    for (const Dense& a : {random_sparse<T>(17, 23), Number() * identity(3)}) {
      const SparseMatrix<T, int64_t> matrix(format, a, 1);
      const DenseMatrix<T> dense(random_matrix<T>(a.rows, a.columns), format == CUSPARSE_FORMAT_CSC);
      WITH_WORK(SparseToDense, matrix, dense.descriptor, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
      dense.expect("the dense matrix", a);

      matrix.spoil();
      CHECK_CUDA(cusparseDenseToSparse_bufferSize(sparse, dense.descriptor, matrix,
                                                  CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &sparse.bytes));
      void* work = sparse.work();
      CHECK_CUDA(cusparseDenseToSparse_analysis(sparse, dense.descriptor, matrix,
                                                CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work));
      int64_t sizes[3] = {};
      CHECK_CUDA(cusparseSpMatGetSize(matrix, &sizes[0], &sizes[1], &sizes[2]));
      EXPECT_EQ(sizes[2], matrix.count);
      CHECK_CUDA(cusparseDenseToSparse_convert(sparse, dense.descriptor, matrix,
                                               CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, work));
      matrix.expect(matrix.host);
    }
  }
}

SPARSE_CASE(between_formats) {
  for (const Dense& a : {random_sparse<T>(131, 9), Number() * identity(3)}) {
    const SparseMatrix<T> csr(CUSPARSE_FORMAT_CSR, a, 1), csc(CUSPARSE_FORMAT_CSC, a, 1),
        coo(CUSPARSE_FORMAT_COO, a, 1);
    csc.spoil();
    const auto transpose = [&](auto function, auto last) {
      CHECK_CUDA(function(sparse, a.rows, a.columns, csr.count, csr.values, csr.first, csr.second, csc.values,
                          csc.first, csc.second, kType<T>, CUSPARSE_ACTION_NUMERIC, kFromOne,
                          CUSPARSE_CSR2CSC_ALG1, last));
    };
    transpose(cusparseCsr2cscEx2_bufferSize, &sparse.bytes);
    transpose(cusparseCsr2cscEx2, sparse.work());
    csc.expect(csc.host);

    const Buffer<int> offsets(a.rows + 1), rows(csr.count);
    CHECK_CUDA(cusparseXcoo2csr(sparse, coo.first, coo.count, a.rows, offsets, kFromOne));
    expect_equal("the offsets", offsets.read(), csr.host.first);
    CHECK_CUDA(cusparseXcsr2coo(sparse, csr.first, csr.count, a.rows, rows, kFromOne));
    if (csr.count > 0) expect_equal("the rows", rows.read(), coo.host.first);
  }
}

// The entries are given in reverse, whole or row by row, and the permutation must say where each came from.
TEST_CASE(sorting) {
  Sparse sparse;
  const Legacy descriptor;
  const Dense a = random_sparse<float>(29, 13);
  const SparseMatrix<float> csr(CUSPARSE_FORMAT_CSR, a, 1), coo(CUSPARSE_FORMAT_COO, a, 1);
  const int count = csr.count;
  const Buffer<int> order(count);
  for (const bool is_by_row : {true, false}) {
    const Buffer<int> major(std::vector<int>(coo.host.first.rbegin(), coo.host.first.rend())),
        minor(std::vector<int>(coo.host.second.rbegin(), coo.host.second.rend()));
    const int m = is_by_row ? 29 : 13, n = is_by_row ? 13 : 29;
    int *rows = is_by_row ? major : minor, *columns = is_by_row ? minor : major;
    CHECK_CUDA(cusparseCreateIdentityPermutation(sparse, count, order));
    CHECK_CUDA(cusparseXcoosort_bufferSizeExt(sparse, m, n, count, rows, columns, &sparse.bytes));
    CHECK_CUDA((is_by_row ? cusparseXcoosortByRow : cusparseXcoosortByColumn)(sparse, m, n, count, rows,
                                                                              columns, order, sparse.work()));
    expect_equal("the major indices", major.read(), coo.host.first);
    expect_equal("the minor indices", minor.read(), coo.host.second);
    expect_each("the permutation", order.read(), [&](size_t k) { return count - 1 - k; });

    std::vector<int> places(count), shuffled;
    std::iota(places.begin(), places.end(), 0);
    for (int i = 0; i < 29; ++i)
      std::reverse(places.begin() + csr.host.first[i] - 1, places.begin() + csr.host.first[i + 1] - 1);
    shuffled.reserve(count);
    for (const int place : places) shuffled.push_back(csr.host.second[place]);
    const Buffer<int> indices(shuffled);
    CHECK_CUDA(cusparseCreateIdentityPermutation(sparse, count, order));
    CHECK_CUDA((is_by_row ? cusparseXcsrsort_bufferSizeExt : cusparseXcscsort_bufferSizeExt)(
        sparse, m, n, count, csr.first, indices, &sparse.bytes));
    CHECK_CUDA((is_by_row ? cusparseXcsrsort : cusparseXcscsort)(sparse, m, n, count, descriptor, csr.first,
                                                                 indices, order, sparse.work()));
    expect_equal("the indices", indices.read(), csr.host.second);
    expect_equal("the permutation", order.read(), places);
  }
}

SPARSE_CASE(sums) {
  const Legacy descriptor;
  const Factor<T> alpha(2, 1), beta(-1);
  const Dense a = random_sparse<T>(11, 7), b = random_sparse<T>(11, 7);
  const Dense pattern = a.map([&](int i, int j) { return is_zero(a(i, j)) ? b(i, j) : a(i, j); });
  const SparseMatrix<T> x(CUSPARSE_FORMAT_CSR, a, 1), y(CUSPARSE_FORMAT_CSR, b, 1),
      sum(CUSPARSE_FORMAT_CSR, pattern, 1);
  sum.spoil();
  const auto call = [&](auto function, auto last) {
    CHECK_CUDA(function(sparse, 11, 7, alpha, descriptor, x.count, x.values, x.first, x.second, beta,
                        descriptor, y.count, y.values, y.first, y.second, descriptor, sum.values, sum.first,
                        sum.second, last));
  };
  call(TYPED(csrgeam2_bufferSizeExt), &sparse.bytes);
  void* work = sparse.work();
  int count = 0;
  CHECK_CUDA(cusparseXcsrgeam2Nnz(sparse, 11, 7, descriptor, x.count, x.first, x.second, descriptor, y.count,
                                  y.first, y.second, descriptor, sum.first, &count, work));
  EXPECT_EQ(count, sum.count);
  call(TYPED(csrgeam2), work);
  sum.expect({CUSPARSE_FORMAT_CSR, pattern, alpha * a + beta * b, 1});
}

// Runs the three calls, and returns the factors. Where the matrix has an entry, their product must equal it.
template <typename T, typename Info, typename Size, typename Analyse, typename Factorise>
Dense incomplete_factors(Sparse& sparse, const Dense& a, const Info& info, Size get_size, Analyse analyse,
                         Factorise factorise) {
  const Legacy descriptor;
  const SparseMatrix<T> matrix(CUSPARSE_FORMAT_CSR, a, 1);
  const auto call = [&](auto function, auto... last) {
    CHECK_CUDA(function(sparse, a.rows, matrix.count, descriptor, matrix.values, matrix.first, matrix.second,
                        info, last...));
  };
  int bytes = 0;
  call(get_size, &bytes);
  sparse.bytes = bytes;
  void* work = sparse.work();
  call(analyse, CUSPARSE_SOLVE_POLICY_USE_LEVEL, work);
  call(factorise, CUSPARSE_SOLVE_POLICY_USE_LEVEL, work);
  const std::vector<T> values = matrix.values.read();
  size_t next = 0;
  return a.map([&](int j, int i) { return is_zero(a(i, j)) ? Number() : number_of(values[next++]); })
      .under(CUBLAS_OP_T);
}

SPARSE_CASE(incomplete_factorisations) {
  constexpr int n = 15;
  const Dense half = random_sparse<T>(n, n).band(n, 0), a = half + adjoint(half) + Number{60} * identity(n);
  const auto on_pattern = [&](const Dense& product) {
    return a.map([&](int i, int j) { return is_zero(a(i, j)) ? Number() : product(i, j); });
  };
  const Owned<csrilu02Info_t> lu(cusparseCreateCsrilu02Info, cusparseDestroyCsrilu02Info);
  const Owned<csric02Info_t> cholesky(cusparseCreateCsric02Info, cusparseDestroyCsric02Info);
  const auto factor_lu = [&](const Dense& matrix) {
    return incomplete_factors<T>(sparse, matrix, lu, TYPED(csrilu02_bufferSize), TYPED(csrilu02_analysis),
                                 TYPED(csrilu02));
  };
  const Dense both = factor_lu(a);
  expect_close<T>("L U", on_pattern((both.band(n, -1) + identity(n)) * both.band(0, n)), a);
  const Dense l = incomplete_factors<T>(sparse, a, cholesky, TYPED(csric02_bufferSize),
                                        TYPED(csric02_analysis), TYPED(csric02))
                      .band(n, 0);
  expect_close<T>("L L^H", on_pattern(l * adjoint(l)), a);

  int first = 0, second = 0;
  CHECK_CUDA(cusparseXcsrilu02_zeroPivot(sparse, lu, &first));
  CHECK_CUDA(cusparseXcsric02_zeroPivot(sparse, cholesky, &second));
  EXPECT(first == -1 && second == -1);
  factor_lu(a.map([&](int i, int j) { return i == 4 && j == 4 ? Number() : a(i, j); }));
  EXPECT_EQ(cusparseXcsrilu02_zeroPivot(sparse, lu, &first), CUSPARSE_STATUS_ZERO_PIVOT);
  EXPECT_EQ(first, 5);
}

// What a descriptor gives back, with pointers to `Void`.
template <typename Void>
struct Facts {
  int64_t rows = 0, columns = 0, count = 0;
  Void *first = nullptr, *second = nullptr, *values = nullptr;
  cusparseIndexType_t first_type = unwritten<cusparseIndexType_t>(), second_type = first_type;
  cusparseIndexBase_t base = {};
  cudaDataType type = {};
  cusparseOrder_t order = unwritten<cusparseOrder_t>();
};

template <typename Void, typename Descriptor, typename Create, typename Get>
void check_compressed(Create create, Get get, char* memory) {
  const Owned<Descriptor> matrix(create, cusparseDestroySpMat, 3, 4, 5, memory, memory + 8, memory + 16,
                                 kIndex<int64_t>, kIndex<int64_t>, kFromOne, CUDA_C_32F);
  Facts<Void> f;
  CHECK_CUDA(get(matrix, &f.rows, &f.columns, &f.count, &f.first, &f.second, &f.values, &f.first_type,
                 &f.second_type, &f.base, &f.type));
  EXPECT(f.rows == 3 && f.columns == 4 && f.count == 5 && f.first == memory && f.second == memory + 8 &&
         f.values == memory + 16);
  EXPECT(f.first_type == kIndex<int64_t> && f.second_type == kIndex<int64_t> && f.base == kFromOne &&
         f.type == CUDA_C_32F);
}

// Each function here comes in a form for const data too.
#define CHECK_DESCRIPTORS(Const, Void)                                                                       \
  {                                                                                                          \
    check_compressed<Void, cusparse##Const##SpMatDescr_t>(cusparseCreate##Const##Csr,                        \
                                                          cusparse##Const##CsrGet, memory);                  \
    check_compressed<Void, cusparse##Const##SpMatDescr_t>(cusparseCreate##Const##Csc,                        \
                                                          cusparse##Const##CscGet, memory);                  \
    Facts<Void> f, g, h, k;                                                                                  \
    Void* values[4] = {};                                                                                    \
    const Owned<cusparse##Const##SpMatDescr_t> coo(cusparseCreate##Const##Coo, cusparseDestroySpMat, 3, 4,   \
                                                   5, memory, memory + 8, memory + 16, kIndex<int>,          \
                                                   kFromOne, CUDA_R_64F);                                    \
    CHECK_CUDA(cusparse##Const##CooGet(coo, &f.rows, &f.columns, &f.count, &f.first, &f.second, &f.values,   \
                                       &f.first_type, &f.base, &f.type));                                    \
    CHECK_CUDA(cusparse##Const##SpMatGetValues(coo, &values[0]));                                            \
    EXPECT(f.rows == 3 && f.second == memory + 8 && f.first_type == kIndex<int> &&                           \
           values[0] == memory + 16);                                                                        \
    const Owned<cusparse##Const##SpVecDescr_t> few(cusparseCreate##Const##SpVec, cusparseDestroySpVec, 9, 2, \
                                                   memory, memory + 8, kIndex<int>, kFromOne, CUDA_R_32F);   \
    CHECK_CUDA(cusparse##Const##SpVecGet(few, &g.rows, &g.count, &g.first, &g.values, &g.first_type,         \
                                         &g.base, &g.type));                                                 \
    CHECK_CUDA(cusparse##Const##SpVecGetValues(few, &values[1]));                                            \
    EXPECT(g.rows == 9 && g.count == 2 && g.first == memory && g.values == memory + 8 &&                     \
           values[1] == g.values);                                                                           \
    const Owned<cusparse##Const##DnVecDescr_t> vector(cusparseCreate##Const##DnVec, cusparseDestroyDnVec, 9, \
                                                      memory, CUDA_R_64F);                                   \
    CHECK_CUDA(cusparse##Const##DnVecGet(vector, &h.rows, &h.values, &h.type));                              \
    CHECK_CUDA(cusparse##Const##DnVecGetValues(vector, &values[2]));                                         \
    EXPECT(h.rows == 9 && h.values == memory && h.type == CUDA_R_64F && values[2] == memory);                \
    const Owned<cusparse##Const##DnMatDescr_t> matrix(cusparseCreate##Const##DnMat, cusparseDestroyDnMat, 2, \
                                                      3, 5, memory, CUDA_R_32F, CUSPARSE_ORDER_ROW);         \
    CHECK_CUDA(                                                                                              \
        cusparse##Const##DnMatGet(matrix, &k.rows, &k.columns, &k.count, &k.values, &k.type, &k.order));     \
    CHECK_CUDA(cusparse##Const##DnMatGetValues(matrix, &values[3]));                                         \
    EXPECT(k.rows == 2 && k.columns == 3 && k.count == 5 && k.order == CUSPARSE_ORDER_ROW &&                 \
           values[3] == memory);                                                                             \
  }

TEST_CASE(descriptors_give_back_their_facts) {
  const Buffer<char> buffer(256);
  char* memory = buffer;
  CHECK_DESCRIPTORS(, void)
  CHECK_DESCRIPTORS(Const, const void)
}

TEST_CASE(descriptors_change) {
  const SparseMatrix<float> matrix(CUSPARSE_FORMAT_CSC, identity(2), 1);
  const DenseMatrix<float> dense(identity(2));
  const DenseVector<float> vector(random_matrix<float>(2));
  const Owned<cusparseSpVecDescr_t> few(cusparseCreateSpVec, cusparseDestroySpVec, 2, 1, matrix.second.data(),
                                        matrix.values.data(), kIndex<int>, kFromOne, CUDA_R_32F);
  const Buffer<float> other(16);
  const auto check_values = [&](auto set, auto get, const auto& descriptor) {
    void* values = nullptr;
    CHECK_CUDA(set(descriptor, other));
    CHECK_CUDA(get(descriptor, &values));
    EXPECT(values == other);
  };
  check_values(cusparseSpMatSetValues, cusparseSpMatGetValues, matrix);
  check_values(cusparseSpVecSetValues, cusparseSpVecGetValues, few);
  check_values(cusparseDnMatSetValues, cusparseDnMatGetValues, dense.descriptor);
  check_values(cusparseDnVecSetValues, cusparseDnVecGetValues, vector.descriptor);

  Facts<void> f;
  CHECK_CUDA(cusparseCscSetPointers(matrix, other, other + 4, other + 8));
  CHECK_CUDA(cusparseCscGet(matrix, &f.rows, &f.columns, &f.count, &f.first, &f.second, &f.values,
                            &f.first_type, &f.second_type, &f.base, &f.type));
  EXPECT(f.first == other && f.second == other + 4 && f.values == other + 8);

  auto format = unwritten<cusparseFormat_t>();
  cusparseIndexBase_t base = {}, vector_base = {};
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_UPPER, kept = {};
  int batches = 0, dense_batches = 0;
  int64_t stride = 0;
  CHECK_CUDA(cusparseSpMatGetFormat(matrix, &format));
  CHECK_CUDA(cusparseSpMatGetIndexBase(matrix, &base));
  CHECK_CUDA(cusparseSpVecGetIndexBase(few, &vector_base));
  CHECK_CUDA(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  CHECK_CUDA(cusparseSpMatGetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &kept, sizeof kept));
  CHECK_CUDA(cusparseSpMatGetStridedBatch(matrix, &batches));
  CHECK_CUDA(cusparseDnMatSetStridedBatch(dense.descriptor, 3, 40));
  CHECK_CUDA(cusparseDnMatGetStridedBatch(dense.descriptor, &dense_batches, &stride));
  EXPECT(format == CUSPARSE_FORMAT_CSC && base == kFromOne && vector_base == kFromOne && kept == fill);
  EXPECT(batches == 1 && dense_batches == 3 && stride == 40);
}

TEST_CASE(settings) {
  const Sparse sparse;
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t mode = CUSPARSE_POINTER_MODE_DEVICE;
  int version = 0, major = 0;
  CHECK_CUDA(cusparseGetStream(sparse, &stream));
  CHECK_CUDA(cusparseGetPointerMode(sparse, &mode));
  CHECK_CUDA(cusparseGetVersion(sparse, &version));
  CHECK_CUDA(cusparseGetProperty(MAJOR_VERSION, &major));
  EXPECT(stream == own_stream() && mode == CUSPARSE_POINTER_MODE_HOST && major == CUSPARSE_VER_MAJOR &&
         version / 1000 == major);
  EXPECT(strcmp(cusparseGetErrorName(CUSPARSE_STATUS_ZERO_PIVOT), "CUSPARSE_STATUS_ZERO_PIVOT") == 0);
  EXPECT(strstr(cusparseGetErrorString(CUSPARSE_STATUS_ZERO_PIVOT), "pivot") != nullptr);

  const Legacy descriptor;
  CHECK_CUDA(cusparseSetMatType(descriptor, CUSPARSE_MATRIX_TYPE_TRIANGULAR));
  CHECK_CUDA(cusparseSetMatFillMode(descriptor, CUSPARSE_FILL_MODE_UPPER));
  CHECK_CUDA(cusparseSetMatDiagType(descriptor, CUSPARSE_DIAG_TYPE_UNIT));
  EXPECT(cusparseGetMatType(descriptor) == CUSPARSE_MATRIX_TYPE_TRIANGULAR &&
         cusparseGetMatIndexBase(descriptor) == kFromOne);
  EXPECT(cusparseGetMatFillMode(descriptor) == CUSPARSE_FILL_MODE_UPPER &&
         cusparseGetMatDiagType(descriptor) == CUSPARSE_DIAG_TYPE_UNIT);
}
