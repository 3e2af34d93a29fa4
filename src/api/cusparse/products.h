#pragma once

#include "api/cusparse/descriptors.h"

// Products with a dense result or of two dense matrices, and operations on vectors. All are kernels.
namespace anywarp::cusparse {

void multiply_vector(const Handle& handle, cusparseOperation_t op, const void* alpha, const SpMat& a,
                     const DnVec& x, const void* beta, const DnVec& y, Type compute,
                     cusparseSpMVAlg_t algorithm, Unused work);
void multiply_matrix(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                     const void* alpha, const SpMat& a, const DnMat& b, const void* beta, const DnMat& c,
                     Type compute, cusparseSpMMAlg_t algorithm, Unused work);
void sample_product(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                    const void* alpha, const DnMat& a, const DnMat& b, const void* beta, const SpMat& c,
                    Type compute, Unused algorithm, Unused work);

void gather(const Handle& handle, const DnVec& y, const SpVec& x);
void scatter(const Handle& handle, const SpVec& x, const DnVec& y);
void add_vector(const Handle& handle, const void* alpha, const SpVec& x, const void* beta, const DnVec& y);
void dot(const Handle& handle, cusparseOperation_t op, const SpVec& x, const DnVec& y, void* result,
         Type compute, Unused work);

}  // namespace anywarp::cusparse
