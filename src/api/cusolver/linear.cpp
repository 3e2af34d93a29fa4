#include "api/cusolver/linear.h"

#include "api/cusolver/host_work.h"

namespace anywarp::cusolver {
namespace {

void report_success(const Queue& queue, int* info) {
  if (info != nullptr) queue.clear(info, sizeof *info);
}

}  // namespace

void getrf(Solver solver, Size m, Size n, Array a, Size lda, Unused /*work*/, Pivots pivots, int* info) {
  check_extents({{"m", m}, {"n", n}, {"lda", lda}});
  factor_lu(solver->queue(), {m, n}, general(a, m, lda, "lda"), pivots, info);
}

void getrs(Solver solver, Op op, Size n, Size nrhs, Array a, Size lda, Pivots pivots, Array b, Size ldb,
           int* info) {
  check_extents({{"n", n}, {"nrhs", nrhs}});
  const Queue queue = solver->queue();
  solve_lu(queue, {n, nrhs}, op, general(a, n, lda, "lda"), pivots, general(b, n, ldb, "ldb"));
  report_success(queue, info);
}

void laswp(Solver solver, Size n, Array a, Size lda, int first, int last, Pivots pivots, int step) {
  check_extents({{"n", n}, {"k1 - 1", first - Size{1}}, {"k2", last}});
  if (step != 1 && step != -1) reject(CUDA_ERROR_NOT_SUPPORTED, "incx is {}, and must be 1 or -1", step);
  const RowSwaps swaps = {
      general(a, last, lda, "lda"), static_cast<int>(n), first - 1, last, pivots, step < 0};
  if (n == 0 || first > last) return;
  if (a.data == nullptr || pivots.data == nullptr) api::reject_null("the matrix or its pivots");
  swap_rows(solver->queue(), swaps);
}

void potrf_listed(Solver solver, Uplo uplo, Size n, Array a, Size lda, int* infos, Size batches) {
  check_extents({{"n", n}, {"lda", lda}, {"the batch count", batches}});
  factor_cholesky(solver->queue(), {n, n, batches}, uplo, general(a, n, lda, "lda"), infos);
}

void potrf(Solver solver, Uplo uplo, Size n, Array a, Size lda, Unused /*work*/, Unused /*lwork*/,
           int* info) {
  potrf_listed(solver, uplo, n, a, lda, info, 1);
}

void potrs_listed(Solver solver, Uplo uplo, Size n, Size nrhs, Array a, Size lda, Array b, Size ldb,
                  int* info, Size batches) {
  check_extents({{"n", n}, {"nrhs", nrhs}, {"the batch count", batches}});
  const Queue queue = solver->queue();
  solve_cholesky(queue, {n, nrhs, batches}, uplo, general(a, n, lda, "lda"), general(b, n, ldb, "ldb"));
  report_success(queue, info);
}

void potrs(Solver solver, Uplo uplo, Size n, Size nrhs, Array a, Size lda, Array b, Size ldb, int* info) {
  potrs_listed(solver, uplo, n, nrhs, a, lda, b, ldb, info, 1);
}

void potri(Solver solver, Uplo uplo, Size n, Array a, Size lda, Unused /*work*/, Unused /*lwork*/,
           int* info) {
  check_extents({{"n", n}});
  const char part = letter_of(uplo);
  HostWork work(solver);
  const Matrix matrix = work.map("the matrix", Access::UpdatePart, general(a, n, lda, "lda"), {n, n});
  work.run(info, 1, [=](Size) { return call(Routine::Potri, a.format, part, n, matrix); });
}

void sytrf(Solver solver, Uplo uplo, Size n, Array a, Size lda, int* pivots, Unused /*work*/,
           Unused /*lwork*/, int* info) {
  check_extents({{"n", n}});
  const char part = letter_of(uplo);
  HostWork work(solver);
  const Matrix matrix = work.map("the matrix", Access::UpdatePart, general(a, n, lda, "lda"), {n, n});
  int* rows = work.map("the array of pivots", Access::Write, pivots, n);
  work.run(info, 1,
           [=](Size) { return call(Routine::Sytrf, a.format, part, n, matrix, rows, Work::Numbers); });
}

void getrf_typed(Solver solver, Unused /*params*/, Size m, Size n, Type a_type, const void* a, Size lda,
                 Pivots pivots, Type compute, Unused /*device_work*/, Unused /*device_bytes*/,
                 Unused /*host_work*/, Unused /*host_bytes*/, int* info) {
  getrf(solver, m, n, typed(a, a_type, compute), lda, nullptr, pivots, info);
}

void getrs_typed(Solver solver, Unused /*params*/, Op op, Size n, Size nrhs, Type a_type, const void* a,
                 Size lda, Pivots pivots, Type b_type, const void* b, Size ldb, int* info) {
  getrs(solver, op, n, nrhs, {a, a_type}, lda, pivots, typed(b, b_type, a_type), ldb, info);
}

void potrf_typed(Solver solver, Unused /*params*/, Uplo uplo, Size n, Type a_type, const void* a, Size lda,
                 Type compute, Unused /*device_work*/, Unused /*device_bytes*/, Unused /*host_work*/,
                 Unused /*host_bytes*/, int* info) {
  potrf_listed(solver, uplo, n, typed(a, a_type, compute), lda, info, 1);
}

void potrs_typed(Solver solver, Unused /*params*/, Uplo uplo, Size n, Size nrhs, Type a_type, const void* a,
                 Size lda, Type b_type, const void* b, Size ldb, int* info) {
  potrs(solver, uplo, n, nrhs, {a, a_type}, lda, typed(b, b_type, a_type), ldb, info);
}

void trtri_typed(Solver solver, Uplo uplo, Diag diag, Size n, Type a_type, const void* a, Size lda,
                 Unused /*device_work*/, Unused /*device_bytes*/, Unused /*host_work*/, Unused /*host_bytes*/,
                 int* info) {
  check_extents({{"n", n}});
  const char part = letter_of(uplo), diagonal = is_second_choice(diag, "kind of diagonal") ? 'U' : 'N';
  HostWork work(solver);
  const Matrix matrix =
      work.map("the matrix", Access::UpdatePart, general(typed(a, a_type, a_type), n, lda, "lda"), {n, n});
  work.run(info, 1, [=](Size) { return call(Routine::Trtri, a_type, part, diagonal, n, matrix); });
}

void sytrs_typed(Solver solver, Uplo uplo, Size n, Size nrhs, Type a_type, const void* a, Size lda,
                 const int64_t* pivots, Type b_type, const void* b, Size ldb, Unused /*device_work*/,
                 Unused /*device_bytes*/, Unused /*host_work*/, Unused /*host_bytes*/, int* info) {
  check_extents({{"n", n}, {"nrhs", nrhs}});
  const char part = letter_of(uplo);
  HostWork work(solver);
  const Matrix sides =
      work.map("the right side", Access::Update, general(typed(b, b_type, a_type), n, ldb, "ldb"), {n, nrhs});
  const Matrix matrix = work.map("the matrix", Access::ReadPart, general({a, a_type}, n, lda, "lda"), {n, n});
  const int64_t* rows = work.map("the array of pivots", Access::Read, pivots, n);
  work.run(info, 1, [=](Size) {
    if (std::any_of(rows, rows + n, [&](int64_t row) { return row == 0 || row < -n || row > n; }))
      throw std::out_of_range("a pivot is not a row of the matrix");
    const std::vector<int> narrow(rows, rows + n);
    return call(Routine::Sytrs, a_type, part, n, nrhs, matrix, narrow.data(), sides);
  });
}

}  // namespace anywarp::cusolver
