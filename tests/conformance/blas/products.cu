// flags: -O1 -lcublas -lcublasLt
// The general matrix product: its types, batches and streams in cuBLAS, and its epilogues in cuBLASLt.

#include <cublasLt.h>

#include "api/gate.h"
#include "blas/model.h"

constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;

struct Sizes {
  int m, n, k;
};

EVERY_TYPE_CASE(gemm) {
  const Factor<T> alpha(2, 1), beta(-1, 2);
  for (const auto [m, n, k] : {Sizes{70, 67, 35}, {1, 40, 9}, {9, 1, 40}, {5, 6, 0}}) {
    if (sizeof(T) == 8 && m != 70) continue;
    const Dense a = random_matrix<T>(m, k), b = random_matrix<T>(k, n), c = random_matrix<T>(m, n);
    for (const cublasOperation_t op_a : kOperations) {
      for (const cublasOperation_t op_b : kOperations) {
        const OnDevice<T> da(a.under(op_a)), db(b.under(op_b)), dc(c);
        CALL(gemm, op_a, op_b, m, n, k, alpha, da, da.leading, db, db.leading, beta, dc, dc.leading);
        dc.expect(Text("%d x %d x %d, %d %d", m, n, k, op_a, op_b), alpha * (a * b) + beta * c);
      }
    }
  }
}

TYPED_CASE(a_factor_of_zero_hides_its_matrices) {
  for (const int n : {1, 30}) {
    const Dense a = random_matrix<T>(30, 30), b = random_matrix<T>(30, n), bad = Number{NAN} * a;
    const OnDevice<T> da(a), db(b), dbad(bad), dc(bad.columns_of(0, n));
    const Factor<T> zero(0), two(2);
    CALL(gemm_64, kN, kN, 30, n, 30, two, da, 34, db, 34, zero, dc, 34);
    CALL(gemm_64, kN, kN, 30, n, 30, zero, dbad, 34, dbad, 34, two, dc, 34);
    dc.expect("c", Number{4} * (a * b));
  }
}

template <typename In, typename Out, typename Scale>
void check_mixed(cudaDataType in, cudaDataType out, cublasComputeType_t compute, Sizes sizes, int most = 2) {
  const auto [m, n, k] = sizes;
  const Blas blas;
  const Factor<Scale> alpha(2), beta(-1);
  const Dense a = random_matrix<In>(m, k, most), b = random_matrix<In>(k, n, most),
              c = random_matrix<Out>(m, n);
  const Dense want = alpha * (a * b) + beta * c;
  for (const auto& [op_a, op_b] : {std::pair(kT, kN), {kN, kT}}) {
    const OnDevice<In> da(a.under(op_a)), db(b.under(op_b));
    const OnDevice<Out> dc(c);
    CHECK_CUDA(cublasGemmEx(blas, op_a, op_b, m, n, k, alpha, da, in, da.leading, db, in, db.leading, beta,
                            dc, out, dc.leading, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    dc.expect(Text("types %d to %d, %d x %d x %d", in, out, m, n, k), want);
  }
}

TEST_CASE(mixed_types) {
  constexpr Sizes kSmall = {68, 36, 40};
  check_mixed<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, kSmall);
  check_mixed<__half, __half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, kSmall, 20);
  check_mixed<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, kSmall, 20);
  check_mixed<__nv_bfloat16, float, float>(CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, {300, 1, 1100});
  check_mixed<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, kSmall);
  check_mixed<int8_t, float, float>(CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F, kSmall, 127);
  // Beyond one block in each direction.
  check_mixed<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, {1600, 20, 270});
  check_mixed<__half, __half, float>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F, {20, 1600, 270});
}

// Each is past one edge of the blocks in which the CPU multiplies doubles. A beta of 0 must not read the
// output.
TEST_CASE(large_doubles) {
  cublasHandle_t handle = nullptr;
  CHECK_CUDA(cublasCreate(&handle));
  const int shapes[][3] = {{355, 103, 49}, {259, 97, 391}, {129, 4100, 48}, {320, 192, 64}};
  for (int form = 0; form < 8; ++form) {
    const int m = shapes[form % 4][0], n = shapes[form % 4][1], k = shapes[form % 4][2];
    const bool flips_a = form / 4 != form % 2, flips_b = form / 4 != form / 2 % 2;
    const double alpha = 3, beta = form < 4 ? 0 : -2;
    const auto numbers = [&](int count, int seed) {
      const std::vector<int> values = Random(seed).values(count, -9, 9);
      return std::vector<double>(values.begin(), values.end());
    };
    const std::vector<double> a = numbers(m * k, 1), b = numbers(k * n, 2);
    const std::vector<double> c = beta == 0 ? std::vector<double>((m + 1) * n, NAN) : numbers((m + 1) * n, 3);
    const Buffer<double> on_a(a), on_b(b), on_c(c);
    CHECK_CUDA(cublasDgemm(handle, flips_a ? CUBLAS_OP_T : CUBLAS_OP_N, flips_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                           m, n, k, &alpha, on_a, flips_a ? k : m, on_b, flips_b ? n : k, &beta, on_c,
                           m + 1));
    const auto model = [&](size_t index) {
      const size_t i = index % (m + 1), j = index / (m + 1);
      if (i == static_cast<size_t>(m)) return c[index];
      double sum = 0;
      for (int l = 0; l < k; ++l)
        sum += a[flips_a ? l + i * k : i + l * m] * b[flips_b ? j + l * n : l + j * k];
      return alpha * sum + (beta == 0 ? 0 : beta * c[index]);
    };
    harness::expect_near(Text("form %d", form), on_c.read(), model, 0);
  }
  CHECK_CUDA(cublasDestroy(handle));
}

TEST_CASE(integer_sums_beyond_floats) {
  const Blas blas;
  const int n = 8, k = 2052, alpha = 3, beta = -2;
  const Buffer<int8_t> a(n * k, 127), b(n * k, -127);
  const Buffer<int> c(n * n, 5);
  CHECK_CUDA(cublasGemmEx(blas, kT, kN, n, n, k - 1, &alpha, a, CUDA_R_8I, k, b, CUDA_R_8I, k, &beta, c,
                          CUDA_R_32I, n, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
  expect_each("c", c.read(), [&](size_t) { return alpha * 127 * -127 * (k - 1) + beta * 5; });
}

// A batch is the column blocks of one matrix.
Dense batch_of(int count, const std::function<Dense(int)>& member) {
  Dense all = member(0);
  for (int i = 1; i < count; ++i) {
    const Dense next = member(i);
    all.values.insert(all.values.end(), next.values.begin(), next.values.end());
    all.columns += next.columns;
  }
  return all;
}

template <typename T>
std::vector<T*> members(const OnDevice<T>& all, int count, int columns) {
  std::vector<T*> list(count);
  for (int i = 0; i < count; ++i) list[i] = all + i * columns * all.leading;
  return list;
}

TEST_CASE(batches) {
  const Blas blas;
  const int m = 20, n = 9, k = 12, count = 5;
  const Dense a = random_matrix<float>(m, k * count), b = random_matrix<float>(k, n * count);
  const auto products = [&](int b_step, int columns) {
    return batch_of(count, [&](int i) { return a.columns_of(i * k, k) * b.columns_of(i * b_step, columns); });
  };
  const OnDevice<__half> ha(a), hb(b), hc(products(0, n));
  const OnDevice<float> fa(a), fb(b), fc(Number{NAN} * products(0, n)), fy(products(0, 1));
  const int lda = fa.leading, ldb = fb.leading, ldc = fc.leading;
  const Buffer<__half*> has(members(ha, count, k)), hbs(members(hb, count, n)), hcs(members(hc, count, n));
  const Buffer<float*> fas(members(fa, count, k)), fbs(members(fb, count, n)), fcs(members(fc, count, n));
  const Factor<float> one(1), zero(0);

  CHECK_CUDA(cublasSgemmStridedBatched(blas, kN, kN, m, n, k, one, fa, lda, k * lda, fb, ldb, 0, zero, fc,
                                       ldc, n * ldc, count));
  fc.expect("strided, with one b", products(0, n));
  CHECK_CUDA(cublasHgemmBatched(blas, kN, kN, m, n, k, Factor<__half>(1), has, lda, hbs, ldb,
                                Factor<__half>(2), hcs, ldc, count));
  hc.expect("listed halves", products(n, n) + Number{2} * products(0, n));
  CHECK_CUDA(cublasGemmBatchedEx(blas, kN, kN, m, n, k, one, reinterpret_cast<void**>(has.data()), CUDA_R_16F,
                                 lda, reinterpret_cast<void**>(hbs.data()), CUDA_R_16F, ldb, zero,
                                 reinterpret_cast<void**>(fcs.data()), CUDA_R_32F, ldc, count,
                                 CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  CHECK_CUDA(cublasGemmStridedBatchedEx(blas, kN, kN, m, n, k, one, ha, CUDA_R_16F, lda, k * lda, hb,
                                        CUDA_R_16F, ldb, n * ldb, one, fc, CUDA_R_32F, ldc, n * ldc, count,
                                        CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  fc.expect("both Ex forms", Number{2} * products(n, n));
  CHECK_CUDA(cublasHSSgemvStridedBatched(blas, kN, m, k, one, ha, lda, k * lda, hb, 1, ldb, zero, fy, 1, ldc,
                                         count));
  fy.expect("gemv", products(1, 1));

  const cublasOperation_t ops[] = {kN, kN};
  const int ms[] = {m, m}, ns[] = {n, n}, ks[] = {k, k}, ldas[] = {lda, lda}, ldbs[] = {ldb, ldb},
            ldcs[] = {ldc, ldc}, sizes[] = {2, 3};
  const float alphas[] = {3, 1}, betas[] = {0, 1};
  CHECK_CUDA(cublasSgemmGroupedBatched(blas, ops, ops, ms, ns, ks, alphas, fas, ldas, fbs, ldbs, betas, fcs,
                                       ldcs, 2, sizes));
  fc.expect("groups", Number{3} * products(n, n));
}

// Factors on the host are read during the call, and those on the device when the work runs.
TEST_CASE(streams_and_graphs) {
  const Blas blas;
  const Stream stream(cudaStreamNonBlocking);
  const int n = 40;
  const Dense a = random_matrix<float>(n, n), c = random_matrix<float>(n, n);
  const OnDevice<float> da(a), dc(c), ones(Dense(50000, 1, [](int, int) { return Number{1}; }));
  const Buffer<float> factors(std::vector{0.0f, 1.0f});
  const auto gemm = [&](const float* alpha, const float* beta) {
    CHECK_CUDA(cublasSgemm(blas, kN, kN, n, n, n, alpha, da, n + 4, da, n + 4, beta, dc, n + 4));
  };
  CHECK_CUDA(cublasSetStream(blas, stream));
  float host_factors[] = {1, 1};
  gemm(host_factors, host_factors + 1);
  {
    const Gate gate(stream);
    gemm(host_factors, host_factors + 1);
    host_factors[0] = NAN;
    EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  }
  dc.expect("held", c + Number{2} * (a * a));

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK_CUDA(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  CHECK_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_CUDA(cublasSnrm2(blas, 40000, ones, 1, factors));
  gemm(factors, factors + 1);
  CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  dc.expect("captured", c + Number{2} * (a * a));
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  for (int i = 0; i < 2; ++i) CHECK_CUDA(cudaGraphLaunch(executable, stream));
  dc.expect("replayed", c + Number{402} * (a * a));
  CHECK_CUDA(cudaGraphExecDestroy(executable));
  CHECK_CUDA(cudaGraphDestroy(graph));
}

// A batch of two products in cuBLASLt, with one a. Its descriptors are of both kinds.
template <typename T>
struct Matmul {
  static constexpr int m = 75, n = 21, k = 12;

  Matmul(cudaDataType type, cublasComputeType_t compute = CUBLAS_COMPUTE_32F) {
    CHECK_CUDA(cublasLtCreate(&handle));
    CHECK_CUDA(cublasLtMatmulDescCreate(&descriptor, compute, CUDA_R_32F));
    set(CUBLASLT_MATMUL_DESC_TRANSA, kT);
    init(layouts[0], type, k, m, da.leading, 0);
    init(layouts[1], type, k, n, db.leading, n * db.leading);
    init(layouts[2], type, m, n, dc.leading, n * dc.leading);
    init(layouts[3], type, m, n, m + 1, n * (m + 1));
  }
  ~Matmul() {
    cublasLtMatmulDescDestroy(descriptor);
    cublasLtDestroy(handle);
  }

  static void init(cublasLtMatrixLayoutOpaque_t& layout, cudaDataType type, int rows, int columns,
                   int leading, int64_t step) {
    const int count = 2;
    CHECK_CUDA(cublasLtMatrixLayoutInit(&layout, type, rows, columns, leading));
    CHECK_CUDA(
        cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
    CHECK_CUDA(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &step,
                                                sizeof step));
  }

  template <typename Value>
  void set(cublasLtMatmulDescAttributes_t attribute, Value value) {
    CHECK_CUDA(
        cublasLtMatmulDescSetAttribute(descriptor, attribute, static_cast<void*>(&value), sizeof(Value)));
  }
  void set_aux(void* aux, int64_t leading) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, leading);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, leading * n);
  }
  void set_bias(const OnDevice<T>& bias) {
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, static_cast<T*>(bias));
    set(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, int64_t{bias.leading});
  }

  void run(cublasLtEpilogue_t epilogue, const float* alpha = Factor<float>(0.25),
           const float* beta = Factor<float>(-1)) {
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    cublasLtMatmulPreference_t preference;
    cublasLtMatmulHeuristicResult_t choices[2];
    int count = 0;
    CHECK_CUDA(cublasLtMatmulPreferenceCreate(&preference));
    CHECK_CUDA(cublasLtMatmulAlgoGetHeuristic(handle, descriptor, layouts, layouts + 1, layouts + 2,
                                              layouts + 3, preference, 2, choices, &count));
    CHECK_CUDA(cublasLtMatmulPreferenceDestroy(preference));
    EXPECT(count > 0 && choices[0].state == CUBLAS_STATUS_SUCCESS);
    CHECK_CUDA(cublasLtMatmul(handle, descriptor, alpha, da, layouts, db, layouts + 1, beta, dc, layouts + 2,
                              dd, layouts + 3, &choices[0].algo, nullptr, 0, nullptr));
  }

  const Dense a = random_matrix<T>(m, k), b = random_matrix<T>(k, 2 * n), c = random_matrix<T>(m, 2 * n);
  const Dense plain = Number{0.25} * (a * b) + Number{-1} * c;
  const Dense bias = random_matrix<T>(m, 2),
              biased = plain.map([&](int i, int j) { return plain(i, j) + bias(i, j / n); });
  const OnDevice<T> da{a.under(kT)}, db{b}, dc{c}, dd{c, by_columns(m + 1)}, dbias{bias};
  cublasLtHandle_t handle = nullptr;
  cublasLtMatmulDesc_t descriptor = nullptr;
  cublasLtMatrixLayoutOpaque_t layouts[4];
};

Dense row_sums(const Dense& batch) {
  const int columns = batch.columns / 2;
  return batch * Dense(batch.columns, 2, [&](int i, int j) { return Number{i / columns == j ? 1.0 : 0.0}; });
}

double gelu(double x) { return x / 2 * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); }

template <typename T>
void check_gelu(cudaDataType type, double tolerance) {
  Matmul<T> lt(type);
  const Dense& x = lt.biased;
  const OnDevice<T> aux(lt.c, by_columns(80));
  lt.set_bias(lt.dbias);
  lt.run(CUBLASLT_EPILOGUE_BIAS);
  lt.dd.expect("bias", x);
  lt.set_aux(aux, 80);
  lt.run(CUBLASLT_EPILOGUE_GELU_AUX_BIAS);
  aux.expect("GELU's input", x);
  lt.dd.expect("GELU", x.map([&](int i, int j) { return Number{gelu(x(i, j).real)}; }), tolerance);
  lt.run(CUBLASLT_EPILOGUE_DGELU_BGRAD);
  const Dense gradient = x.map([&](int i, int j) {
    return lt.plain(i, j) * Number{(gelu(x(i, j).real + 1e-5) - gelu(x(i, j).real - 1e-5)) / 2e-5};
  });
  lt.dd.expect("GELU's gradient", gradient, tolerance);
  lt.dbias.expect("its sums", row_sums(gradient), 10 * tolerance);
}

TEST_CASE(gelu_epilogues) {
  check_gelu<float>(CUDA_R_32F, 1e-5);
  check_gelu<__nv_bfloat16>(CUDA_R_16BF, 0x1p-7);
}

TEST_CASE(relu_epilogues) {
  Matmul<__half> lt(CUDA_R_16F);
  const Dense& x = lt.biased;
  const Buffer<uint8_t> mask(16 * x.columns);
  lt.set_bias(lt.dbias);
  lt.set_aux(mask, 128);
  lt.run(CUBLASLT_EPILOGUE_RELU_AUX_BIAS);
  lt.dd.expect("ReLU", x.map([&](int i, int j) { return Number{std::max(x(i, j).real, 0.0)}; }));
  const std::vector<uint8_t> bytes = mask.read();
  std::vector<int> bits(lt.m * x.columns);
  for (int at = 0; at < lt.m * x.columns; ++at)
    bits[at] = bytes[at / lt.m * 16 + at % lt.m / 8] >> at % lt.m % 8 & 1;
  expect_each("mask", bits, [&](size_t at) { return x.values[at].real > 0; });
  lt.run(CUBLASLT_EPILOGUE_DRELU_BGRAD);
  const Dense gradient = x.map([&](int i, int j) { return x(i, j).real > 0 ? lt.plain(i, j) : Number(); });
  lt.dd.expect("ReLU's gradient", gradient);
  lt.dbias.expect("its sums", row_sums(gradient));
}

TEST_CASE(bias_gradients_of_the_factors) {
  Matmul<float> lt(CUDA_R_32F);
  lt.set_bias(lt.dbias);
  lt.run(CUBLASLT_EPILOGUE_BGRADA);
  lt.dd.expect("d", lt.plain);
  lt.dbias.expect("of a", row_sums(batch_of(2, [&](int) { return lt.a; })));
  const OnDevice<float> of_b(random_matrix<float>(lt.n, 2));
  lt.set_bias(of_b);
  lt.run(CUBLASLT_EPILOGUE_BGRADB);
  of_b.expect("of b",
              row_sums(batch_of(2, [&](int i) { return lt.b.columns_of(i * lt.n, lt.n).under(kT); })));
}

TEST_CASE(bytes_with_a_factor_for_each_row) {
  Matmul<int8_t> lt(CUDA_R_8I, CUBLAS_COMPUTE_32I);
  const Dense factors = Number{2.5} * random_matrix<float>(lt.m), product = lt.a * lt.b;
  const OnDevice<float> alphas(factors);
  lt.set(CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
  lt.run(CUBLASLT_EPILOGUE_DEFAULT, alphas);
  lt.dd.expect("d", product.map([&](int i, int j) {
    return Number{
        std::clamp(std::rint(factors(i).real * product(i, j).real - lt.c(i, j).real), -128.0, 127.0)};
  }));
}

TEST_CASE(matrices_by_rows) {
  const Blas blas;
  const auto handle = reinterpret_cast<cublasLtHandle_t>(static_cast<cublasHandle_t>(blas));
  const int m = 30, n = 17;
  const Dense a = random_matrix<float>(m, n), b = random_matrix<float>(n, n);
  const OnDevice<float> da(a.under(kT)), db(b), dd(a.under(kT));
  const OnDevice<__half> converted(a);
  cublasLtMatrixLayoutOpaque_t by_rows, square, halves;
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  CHECK_CUDA(cublasLtMatrixLayoutInit(&by_rows, CUDA_R_32F, m, n, da.leading));
  CHECK_CUDA(cublasLtMatrixLayoutSetAttribute(&by_rows, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  CHECK_CUDA(cublasLtMatrixLayoutInit(&square, CUDA_R_32F, n, n, db.leading));
  CHECK_CUDA(cublasLtMatrixLayoutInit(&halves, CUDA_R_16F, m, n, converted.leading));
  cublasLtMatmulDescOpaque_t matmul;
  cublasLtMatrixTransformDescOpaque_t transform;
  CHECK_CUDA(cublasLtMatmulDescInit(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK_CUDA(cublasLtMatrixTransformDescInit(&transform, CUDA_R_32F));
  const Factor<float> two(2), one(1);
  CHECK_CUDA(cublasLtMatmul(handle, &matmul, two, da, &by_rows, db, &square, one, dd, &by_rows, dd, &by_rows,
                            nullptr, nullptr, 0, nullptr));
  dd.expect("product", (two * (a * b) + a).under(kT));
  CHECK_CUDA(cublasLtMatrixTransform(handle, &transform, one, dd, &by_rows, two, da, &by_rows, converted,
                                     &halves, nullptr));
  converted.expect("transform", two * (a * b) + Number{3} * a);
}
