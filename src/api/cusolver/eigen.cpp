#include "api/cusolver/eigen.h"

#include "api/cusolver/host_work.h"

namespace anywarp::cusolver {
namespace {

struct Problem {
  Problem(HostWork& host, cusolverEigMode_t mode, Uplo uplo, Size n, Array matrix, Size lda, Array values,
          Size batches = 1)
      : job(wants_vectors(mode) ? 'V' : 'N'), uplo(uplo), part(letter_of(uplo)), n(n) {
    check_extents({{"n", n}, {"the batch count", batches}});
    a = host.map("the matrix", Access::UpdatePart, general(matrix.in_steps_of(lda * n), n, lda, "lda"),
                 {n, n, batches});
    w = host.map_vector("the array of values", Access::Write, values.in_steps_of(n), n, batches);
  }

  Matrix whole(const Matrix& stored) const { return triangle(stored, uplo, Mirror::Hermitian); }

  int give_up(Size batch) const {
    fill_with_nan(w.in_batch(batch), n);
    return n;
  }

  int solve(Size batch) const {
    if (!is_finite(whole(a.in_batch(batch)), n, n)) return give_up(batch);
    return call(Routine::Syevd, a.format, job, part, n, a.in_batch(batch), start_of(w.in_batch(batch)),
                Work::Numbers, Work::Reals, Work::Integers);
  }

  char job;
  Uplo uplo;
  char part;
  Size n;
  Matrix a, w;
};

void solve_batch(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w,
                 int* info, Size batches) {
  HostWork host(solver);
  const Problem problem(host, mode, uplo, n, a, lda, w, batches);
  host.run(info, batches, [problem](Size batch) { return problem.solve(batch); });
}

double value_at(const Matrix& reals, Size i) {
  return reals.format == CUDA_R_64F ? reals.get<double>(i, 0) : reals.get<float>(i, 0);
}

struct Selection {
  cusolverEigRange_t range;
  double above, up_to;
  Size first, last;  // from 1
};

// Moves the chosen values and vectors to the front, and returns how many there are.
Size solve_selected(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w,
                    Selection chosen, int* info) {
  library::check_choice(chosen.range, CUSOLVER_EIG_RANGE_ALL, CUSOLVER_EIG_RANGE_V, "range");
  if (chosen.range == CUSOLVER_EIG_RANGE_I && n > 0)
    check_sizes(
        {{"il - 1", chosen.first - 1}, {"iu - il", chosen.last - chosen.first}, {"n - iu", n - chosen.last}});
  if (chosen.range == CUSOLVER_EIG_RANGE_V && !(chosen.above < chosen.up_to))
    reject(CUDA_ERROR_INVALID_VALUE, "vl is {}, and must be below vu, which is {}", chosen.above,
           chosen.up_to);
  HostWork host(solver);
  host.queue().forbid_capture();
  const Problem problem(host, mode, uplo, n, a, lda, w);
  const auto count = std::make_shared<Size>();
  host.run(info, 1, [=](Size) {
    const int result = problem.solve(0);
    Size begin = 0, end = n;
    if (chosen.range == CUSOLVER_EIG_RANGE_I && n > 0) begin = chosen.first - 1, end = chosen.last;
    while (chosen.range == CUSOLVER_EIG_RANGE_V && begin < n && value_at(problem.w, begin) <= chosen.above)
      ++begin;
    while (chosen.range == CUSOLVER_EIG_RANGE_V && end > begin && value_at(problem.w, end - 1) > chosen.up_to)
      --end;
    *count = end - begin;
    copy_on_host(problem.w.from(begin, 0), problem.w, *count, 1);
    if (problem.job == 'V') copy_on_host(problem.a.from(0, begin), problem.a, n, *count);
    return result;
  });
  host.queue().wait();
  return *count;
}

}  // namespace

void syevd(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w,
           Unused /*work*/, Unused /*lwork*/, int* info) {
  solve_batch(solver, mode, uplo, n, a, lda, w, info, 1);
}

void syevj(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w,
           Unused /*work*/, Unused /*lwork*/, int* info, const Syevj& settings) {
  HostWork host(solver);
  const Problem problem(host, mode, uplo, n, a, lda, w);
  settings->residual = wants_vectors(mode) ? std::make_shared<double>() : nullptr;
  host.run(info, 1, [problem, n, residual = settings->residual](Size) {
    if (residual == nullptr) return problem.solve(0);
    const HostMatrix original(problem.whole(problem.a), n, n);
    const int result = problem.solve(0);
    *residual = residual_of(original.matrix, n, n, problem.a, problem.w, problem.a, n);
    return result;
  });
}

void syevj_batched(Solver solver, cusolverEigMode_t mode, Uplo uplo, Size n, Array a, Size lda, Array w,
                   Unused /*work*/, Unused /*lwork*/, int* info, const Syevj& settings, Size batches) {
  settings->residual = nullptr;
  solve_batch(solver, mode, uplo, n, a, lda, w, info, batches);
}

void syevdx(Solver solver, cusolverEigMode_t mode, cusolverEigRange_t range, Uplo uplo, Size n, Array a,
            Size lda, double vl, double vu, Size il, Size iu, int* found, Array w, Unused /*work*/,
            Unused /*lwork*/, int* info) {
  int& count = required(found);
  count = solve_selected(solver, mode, uplo, n, a, lda, w, {range, vl, vu, il, iu}, info);
}

void sygvd(Solver solver, cusolverEigType_t kind, cusolverEigMode_t mode, Uplo uplo, Size n, Array a,
           Size lda, Array b, Size ldb, Array w, Unused /*work*/, Unused /*lwork*/, int* info) {
  library::check_choice(kind, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_TYPE_3, "type of problem");
  HostWork host(solver);
  const Problem problem(host, mode, uplo, n, a, lda, w);
  const Matrix definite = host.map("B", Access::UpdatePart, general(b, n, ldb, "ldb"), {n, n});
  host.run(info, 1, [=](Size) {
    if (!is_finite(problem.whole(problem.a), n, n) || !is_finite(problem.whole(definite), n, n))
      return problem.give_up(0);
    return call(Routine::Sygvd, a.format, static_cast<int>(kind), problem.job, problem.part, n, problem.a,
                definite, problem.w.data, Work::Numbers, Work::Reals, Work::Integers);
  });
}

void sygvj(Solver solver, cusolverEigType_t kind, cusolverEigMode_t mode, Uplo uplo, Size n, Array a,
           Size lda, Array b, Size ldb, Array w, Unused /*work*/, Unused /*lwork*/, int* info,
           const Syevj& settings) {
  settings->residual = nullptr;
  sygvd(solver, kind, mode, uplo, n, a, lda, b, ldb, w, nullptr, 0, info);
}

void syev_batched_typed(Solver solver, Unused /*params*/, cusolverEigMode_t mode, Uplo uplo, Size n,
                        Type a_type, const void* a, Size lda, Type w_type, const void* w, Type compute,
                        Unused /*device_work*/, Unused /*device_bytes*/, Unused /*host_work*/,
                        Unused /*host_bytes*/, int* info, Size batches) {
  const Array matrix = typed(a, a_type, compute);
  solve_batch(solver, mode, uplo, n, matrix, lda, typed(w, w_type, real_type_of(compute)), info, batches);
}

void syevd_typed(Solver solver, Unused /*params*/, cusolverEigMode_t mode, Uplo uplo, Size n, Type a_type,
                 const void* a, Size lda, Type w_type, const void* w, Type compute, Unused /*device_work*/,
                 Unused /*device_bytes*/, Unused /*host_work*/, Unused /*host_bytes*/, int* info) {
  syev_batched_typed(solver, nullptr, mode, uplo, n, a_type, a, lda, w_type, w, compute, nullptr, 0, nullptr,
                     0, info, 1);
}

void syevdx_typed(Solver solver, Unused /*params*/, cusolverEigMode_t mode, cusolverEigRange_t range,
                  Uplo uplo, Size n, Type a_type, const void* a, Size lda, const void* vl, const void* vu,
                  Size il, Size iu, int64_t* found, Type w_type, const void* w, Type compute,
                  Unused /*device_work*/, Unused /*device_bytes*/, Unused /*host_work*/,
                  Unused /*host_bytes*/, int* info) {
  const Array matrix = typed(a, a_type, compute), values = typed(w, w_type, real_type_of(compute));
  const auto bound = [&](const void* value, const char* name) {
    return range == CUSOLVER_EIG_RANGE_V ? host_scalar(value, w_type, name).wide[0] : 0;
  };
  int64_t& count = required(found);
  count = solve_selected(solver, mode, uplo, n, matrix, lda, values,
                         {range, bound(vl, "vl"), bound(vu, "vu"), il, iu}, info);
}

void geev_typed(Solver solver, Unused /*params*/, cusolverEigMode_t left_mode, cusolverEigMode_t right_mode,
                Size n, Type a_type, const void* a, Size lda, Type w_type, const void* w, Type vl_type,
                const void* vl, Size ldvl, Type vr_type, const void* vr, Size ldvr, Type compute,
                Unused /*device_work*/, Unused /*device_bytes*/, Unused /*host_work*/, Unused /*host_bytes*/,
                int* info) {
  check_extents({{"n", n}});
  HostWork host(solver);
  const Matrix matrix =
      host.map("the matrix", Access::Read, general(typed(a, a_type, compute), n, lda, "lda"), {n, n});
  const Type real = real_type_of(a_type), complex = real == CUDA_R_64F ? CUDA_C_64F : CUDA_C_32F;
  // Real storage has the real parts, and then the imaginary ones.
  const bool is_split = w_type == a_type && a_type == real;
  const Matrix values = host.map_vector("the array of values", Access::Write,
                                        typed(w, w_type, is_split ? real : complex), is_split ? 2 * n : n);
  const auto map_vectors = [&](cusolverEigMode_t mode, const void* data, Type type, Size leading) {
    if (!wants_vectors(mode)) return Matrix{.format = a_type};
    return host.map("a matrix of vectors", Access::Write,
                    general(typed(data, type, a_type), n, leading, "ldvl or ldvr"), {n, n});
  };
  const Matrix left = map_vectors(left_mode, vl, vl_type, ldvl),
               right = map_vectors(right_mode, vr, vr_type, ldvr);
  host.run(info, 1, [=](Size) -> int {
    if (n == 0 || !is_finite(matrix, n, n)) {
      fill_with_nan(values, is_split ? 2 * n : n);
      return n;
    }
    const HostMatrix copy(matrix, n, n), parts(real, n, 2);
    const int result = call(Routine::Geev, a_type, left.data != nullptr ? 'V' : 'N',
                            right.data != nullptr ? 'V' : 'N', n, copy.matrix, IfComplex{values.data},
                            IfReal{parts.matrix.data}, IfReal{start_of(parts.matrix.from(0, 1))}, left, right,
                            Work::Numbers, IfComplex{parts.matrix.data});
    const Matrix stored = {
        .data = values.data, .row_step = is_split ? 1 : 2, .column_step = is_split ? n : 1, .format = real};
    if (a_type == real) copy_on_host(parts.matrix, stored, n, 2);
    return result;
  });
}

}  // namespace anywarp::cusolver
