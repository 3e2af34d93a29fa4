#pragma once

#include "api/cusparse/host_rows.h"

// Triangular solves. The analysis groups the entries by row, and each solve substitutes on the host.
namespace anywarp::cusparse {

struct Analysis : Descriptor {
  Sparse analysed;  // only to recognise it
  std::shared_ptr<Rows> rows;
};
using SpSv = library::Handle<cusparseSpSVDescr_t, Analysis>;
using SpSm = library::Handle<cusparseSpSMDescr_t, Analysis>;

void analyse_for_vector(const Handle& handle, cusparseOperation_t op, Unused alpha, const SpMat& a, Unused x,
                        Unused y, Unused compute, Unused algorithm, const SpSv& state, Unused work);
void analyse_for_matrix(const Handle& handle, cusparseOperation_t op_a, Unused op_b, Unused alpha,
                        const SpMat& a, Unused b, Unused c, Unused compute, Unused algorithm,
                        const SpSm& state, Unused work);
void solve_vector(const Handle& handle, cusparseOperation_t op, const void* alpha, const SpMat& a,
                  const DnVec& x, const DnVec& y, Type compute, Unused algorithm, const SpSv& state);
void solve_matrix(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                  const SpMat& a, const DnMat& b, const DnMat& c, Type compute, Unused algorithm,
                  const SpSm& state);

}  // namespace anywarp::cusparse
