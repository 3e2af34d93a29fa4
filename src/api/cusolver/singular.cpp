#include "api/cusolver/singular.h"

#include "api/cusolver/host_work.h"

namespace anywarp::cusolver {
namespace {

// The first `values` singular values, and that many columns of U and of V. The input is kept.
struct Decomposition {
  Shape shape;
  Matrix a, s;
  Size values;
  Matrix u = {};
  Size u_columns = 0;
  Matrix v = {};
  Size v_columns = 0;
  bool stores_adjoint = false;                  // of V
  std::shared_ptr<double> residuals = nullptr;  // in host memory, for each matrix
};

int decompose_one(const Decomposition& work, Size batch) {
  const auto [m, n, batches] = work.shape;
  const Size least = std::min(m, n);
  const Type type = work.a.format;
  const Matrix a = work.a.in_batch(batch);
  if (!is_finite(a, m, n)) {
    fill_with_nan(work.s.in_batch(batch), work.values);
    if (work.residuals != nullptr) work.residuals.get()[batch] = NAN;
    return least + 1;
  }
  const Size wanted = std::max(work.u_columns, work.v_columns);
  const char job = wanted > least ? 'A' : wanted > 0 || work.residuals != nullptr ? 'S' : 'N';
  const auto kept = [&](Size all) { return job == 'A' ? all : job == 'S' ? least : 0; };
  const HostMatrix copy(a, m, n), s(work.s.format, least), u(type, m, kept(m)), vt(type, kept(n), n);
  const Size reals = !is_complex(type) ? 0
                     : job == 'N'      ? 7 * least
                                       : least * (5 * least + 2 * std::max(m, n) + 7);
  const HostMatrix real_work(work.s.format, reals);
  std::vector<int> integer_work(8 * least);
  const int info = call(Routine::Gesdd, type, job, m, n, copy.matrix, s.matrix.data, u.matrix, vt.matrix,
                        Work::Numbers, IfComplex{real_work.matrix.data}, integer_work.data());
  const Matrix v = apply(CUBLAS_OP_C, vt.matrix);
  if (work.residuals != nullptr)
    work.residuals.get()[batch] = residual_of(a, m, n, u.matrix, s.matrix, v, work.values);
  copy_on_host(s.matrix, work.s.in_batch(batch), work.values, 1);
  if (work.u_columns > 0) copy_on_host(u.matrix, work.u.in_batch(batch), m, work.u_columns);
  if (work.v_columns > 0 && work.stores_adjoint)
    copy_on_host(vt.matrix, work.v.in_batch(batch), work.v_columns, n);
  if (work.v_columns > 0 && !work.stores_adjoint) copy_on_host(v, work.v.in_batch(batch), n, work.v_columns);
  return info;
}

void decompose(HostWork& host, Decomposition work, int* info) {
  const auto [m, n, batches] = work.shape;
  if (m == 0 || n == 0) return host.run(info, batches, [](Size) { return 0; });
  work.a = host.map("the matrix", Access::Read, work.a, work.shape);
  work.s = host.map("the array of values", Access::Write, work.s, {work.values, 1, batches});
  work.u = host.map("U", Access::Write, work.u, {m, work.u_columns, batches});
  work.v =
      host.map("V", Access::Write, work.v,
               work.stores_adjoint ? Shape{work.v_columns, n, batches} : Shape{n, work.v_columns, batches});
  host.run(info, batches, [work](Size batch) { return decompose_one(work, batch); });
}

// How many vectors a job of gesvd asks for.
Size count_for(signed char job, Size all, Size least) {
  const int letter = std::toupper(job);
  if (letter != 'A' && letter != 'S' && letter != 'O' && letter != 'N')
    reject(CUDA_ERROR_INVALID_VALUE, "a job is {}, and must be A, S, O or N", int{job});
  return letter == 'A' ? all : letter == 'N' ? 0 : least;
}

// With V itself, for the routines other than gesvd.
Decomposition with_vectors(Shape shape, Array a, Size lda, Array s, Size values, Array u, Size ldu,
                           Size u_columns, Array v, Size ldv, Size v_columns) {
  check_extents({{"m", shape.rows}, {"n", shape.columns}, {"the batch count", shape.batches}});
  Decomposition work = {shape, general(a, shape.rows, lda, "lda"), vector(s, values, 1), values};
  if (u_columns > 0) work.u = general(u, shape.rows, ldu, "ldu"), work.u_columns = u_columns;
  if (v_columns > 0) work.v = general(v, shape.columns, ldv, "ldv"), work.v_columns = v_columns;
  return work;
}

}  // namespace

void gesvd(Solver solver, signed char jobu, signed char jobvt, Size m, Size n, Array a, Size lda, Array s,
           Array u, Size ldu, Array vt, Size ldvt, Unused /*work*/, Unused /*lwork*/, Unused /*rwork*/,
           int* info) {
  const Size least = std::min(m, n);
  const bool u_replaces = std::toupper(jobu) == 'O', vt_replaces = std::toupper(jobvt) == 'O';
  if (u_replaces && vt_replaces)
    reject(CUDA_ERROR_INVALID_VALUE, "only one of U and V can replace the matrix");
  Decomposition work = with_vectors({m, n}, a, lda, s, least, u_replaces ? a : u, u_replaces ? lda : ldu,
                                    count_for(jobu, m, least), vt, 0, 0);
  work.v_columns = count_for(jobvt, n, least);
  work.stores_adjoint = true;
  if (work.v_columns > 0) work.v = vt_replaces ? work.a : general(vt, work.v_columns, ldvt, "ldvt");
  HostWork host(solver);
  decompose(host, work, info);
}

void gesvd_typed(Solver solver, Unused /*params*/, signed char jobu, signed char jobvt, Size m, Size n,
                 Type a_type, const void* a, Size lda, Type s_type, const void* s, Type u_type, const void* u,
                 Size ldu, Type vt_type, const void* vt, Size ldvt, Type compute, Unused /*device_work*/,
                 Unused /*device_bytes*/, Unused /*host_work*/, Unused /*host_bytes*/, int* info) {
  const Array matrix = typed(a, a_type, compute);
  gesvd(solver, jobu, jobvt, m, n, matrix, lda, typed(s, s_type, real_type_of(compute)),
        typed(u, u_type, compute), ldu, typed(vt, vt_type, compute), ldvt, nullptr, 0, nullptr, info);
}

void gesvdj(Solver solver, cusolverEigMode_t mode, int is_economical, Size m, Size n, Array a, Size lda,
            Array s, Array u, Size ldu, Array v, Size ldv, Unused /*work*/, Unused /*lwork*/, int* info,
            const Gesvdj& settings) {
  const Size least = std::min(m, n);
  const auto kept = [&](Size all) { return !wants_vectors(mode) ? 0 : is_economical != 0 ? least : all; };
  Decomposition work = with_vectors({m, n}, a, lda, s, least, u, ldu, kept(m), v, ldv, kept(n));
  settings->residual = work.residuals = wants_vectors(mode) ? std::make_shared<double>() : nullptr;
  HostWork host(solver);
  decompose(host, work, info);
}

void gesvdj_batched(Solver solver, cusolverEigMode_t mode, Size m, Size n, Array a, Size lda, Array s,
                    Array u, Size ldu, Array v, Size ldv, Unused /*work*/, Unused /*lwork*/, int* info,
                    const Gesvdj& settings, Size batches) {
  const Size least = std::min(m, n);
  const bool vectors = wants_vectors(mode);
  settings->residual = nullptr;
  HostWork host(solver);
  decompose(host,
            with_vectors({m, n, batches}, a.in_steps_of(lda * n), lda, s.in_steps_of(least), least,
                         u.in_steps_of(ldu * m), ldu, vectors ? m : 0, v.in_steps_of(ldv * n), ldv,
                         vectors ? n : 0),
            info);
}

void gesvda(Solver solver, cusolverEigMode_t mode, Size rank, Size m, Size n, Array a, Size lda,
            Size stride_a, Array s, Size stride_s, Array u, Size ldu, Size stride_u, Array v, Size ldv,
            Size stride_v, Unused /*work*/, Unused /*lwork*/, int* info, double* residuals, Size batches) {
  check_extents({{"the rank", rank}, {"min(m, n) minus the rank", std::min(m, n) - rank}});
  const Size kept = wants_vectors(mode) ? rank : 0;
  Decomposition work =
      with_vectors({m, n, batches}, a.in_steps_of(stride_a), lda, s.in_steps_of(stride_s), rank,
                   u.in_steps_of(stride_u), ldu, kept, v.in_steps_of(stride_v), ldv, kept);
  HostWork host(solver);
  if (residuals != nullptr) {
    host.queue().forbid_capture();
    work.residuals = std::shared_ptr<double>(residuals, [](double*) {});
  }
  decompose(host, work, info);
  if (residuals != nullptr) host.queue().wait();
}

}  // namespace anywarp::cusolver
