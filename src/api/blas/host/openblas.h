#pragma once

#include <cblas.h>

// A private copy of OpenBLAS, which starts no threads. Its library exports only this table, so it neither
// meets the program's own BLAS nor obeys that one's settings.
namespace anywarp::blas::host {

#define ANYWARP_OPENBLAS_TYPED(row, name) \
  row(cblas_s##name) row(cblas_d##name) row(cblas_c##name) row(cblas_z##name)
#define ANYWARP_OPENBLAS_FUNCTIONS(row) \
  ANYWARP_OPENBLAS_TYPED(row, gemm)     \
  ANYWARP_OPENBLAS_TYPED(row, gemv)     \
  ANYWARP_OPENBLAS_TYPED(row, trmm)     \
  ANYWARP_OPENBLAS_TYPED(row, trsm)     \
  row(openblas_get_corename) row(openblas_get_num_threads)

// Each row has the name of a Fortran routine for real numbers, and for complex ones.
#define ANYWARP_LAPACK_ROUTINES(row)                                                                      \
  row(gebrd, gebrd) row(geev, geev) row(gemm, gemm) row(geqrf, geqrf) row(gesdd, gesdd) row(getrf, getrf) \
      row(orgqr, ungqr) row(ormqr, unmqr) row(potrf, potrf) row(potri, potri) row(syevd, heevd)           \
          row(sygvd, hegvd) row(sytrf, sytrf) row(sytrs, sytrs) row(trsm, trsm) row(trtri, trtri)

struct OpenBlas {
#define ANYWARP_FIELD(name) decltype(&::name) name;
  ANYWARP_OPENBLAS_FUNCTIONS(ANYWARP_FIELD)
#undef ANYWARP_FIELD
  // For each row, in S, D, C and Z.
  void (*const* lapack)();
};

}  // namespace anywarp::blas::host

extern "C" __attribute__((visibility("default"))) const anywarp::blas::host::OpenBlas anywarpOpenBlas_v1;
