#include "api/cusolver/orthogonal.h"

#include "api/cusolver/host_work.h"

namespace anywarp::cusolver {

void geqrf(Solver solver, Size m, Size n, Array a, Size lda, Array tau, Unused /*work*/, Unused /*lwork*/,
           int* info) {
  check_extents({{"m", m}, {"n", n}});
  HostWork work(solver);
  const Matrix matrix = work.map("the matrix", Access::Update, general(a, m, lda, "lda"), {m, n});
  void* factors = work.map_vector("tau", Access::Write, tau, std::min(m, n)).data;
  work.run(info, 1, [=](Size) {
    return m == 0 ? 0 : call(Routine::Geqrf, a.format, m, n, matrix, factors, Work::Numbers);
  });
}

void geqrf_typed(Solver solver, Unused /*params*/, Size m, Size n, Type a_type, const void* a, Size lda,
                 Type tau_type, const void* tau, Type compute, Unused /*device_work*/,
                 Unused /*device_bytes*/, Unused /*host_work*/, Unused /*host_bytes*/, int* info) {
  geqrf(solver, m, n, typed(a, a_type, compute), lda, typed(tau, tau_type, compute), nullptr, 0, info);
}

void orgqr(Solver solver, Size m, Size n, Size k, Array a, Size lda, Array tau, Unused /*work*/,
           Unused /*lwork*/, int* info) {
  check_extents({{"k", k}, {"n - k", n - k}, {"m - n", m - n}});
  HostWork work(solver);
  const Matrix matrix = work.map("the matrix", Access::UpdatePart, general(a, m, lda, "lda"), {m, n});
  void* factors = work.map_vector("tau", Access::Read, tau, k).data;
  work.run(info, 1,
           [=](Size) { return call(Routine::Orgqr, a.format, m, n, k, matrix, factors, Work::Numbers); });
}

void ormqr(Solver solver, Hand side, Op op, Size m, Size n, Size k, Array a, Size lda, Array tau, Array c,
           Size ldc, Unused /*work*/, Unused /*lwork*/, int* info) {
  const Size order = is_left(side) ? m : n;
  check_extents({{"m", m}, {"n", n}, {"k", k}, {"the order of Q minus k", order - k}});
  library::check_choice(op, CUBLAS_OP_N, CUBLAS_OP_C, "operation");
  if (op == CUBLAS_OP_T && is_complex(a.format))
    reject(CUDA_ERROR_INVALID_VALUE, "a complex Q takes CUBLAS_OP_N or CUBLAS_OP_C");
  const char hand = is_left(side) ? 'L' : 'R', operation = op == CUBLAS_OP_N      ? 'N'
                                                           : is_complex(a.format) ? 'C'
                                                                                  : 'T';
  HostWork work(solver);
  const Matrix reflections =
      work.map("the matrix of reflections", Access::ReadPart, general(a, order, lda, "lda"), {order, k});
  void* factors = work.map_vector("tau", Access::Read, tau, k).data;
  const Matrix matrix = work.map("the matrix", Access::Update, general(c, m, ldc, "ldc"), {m, n});
  work.run(info, 1, [=](Size) {
    // LAPACK writes to the reflections as it goes.
    const HostMatrix copy(reflections, order, k);
    return call(Routine::Ormqr, a.format, hand, operation, m, n, k, copy.matrix, factors, matrix,
                Work::Numbers);
  });
}

void gebrd(Solver solver, Size m, Size n, Array a, Size lda, Array d, Array e, Array tauq, Array taup,
           Unused /*work*/, Unused /*lwork*/, int* info) {
  check_extents({{"m", m}, {"n", n}});
  const Size count = std::min(m, n);
  HostWork work(solver);
  const Matrix matrix = work.map("the matrix", Access::Update, general(a, m, lda, "lda"), {m, n});
  void* diagonal = work.map_vector("d", Access::Write, d, count).data;
  void* beside = work.map_vector("e", Access::Write, e, std::max<Size>(count - 1, 0)).data;
  void* left = work.map_vector("tauq", Access::Write, tauq, count).data;
  void* right = work.map_vector("taup", Access::Write, taup, count).data;
  work.run(info, 1, [=](Size) {
    return count == 0
               ? 0
               : call(Routine::Gebrd, a.format, m, n, matrix, diagonal, beside, left, right, Work::Numbers);
  });
}

}  // namespace anywarp::cusolver
