#pragma once

#include "api/cusparse/host_rows.h"

// Products and sums of two sparse matrices, which the host computes. Columns come out sorted.
namespace anywarp::cusparse {

// Some rows of a result.
struct Band {
  std::vector<Size> ends, columns;
  std::vector<std::byte> values;
};

struct PendingProduct : Descriptor {
  Size rows = 0, count = 0;
  Type format = CUDA_R_32F;
  std::shared_ptr<std::vector<Band>> bands;
};
using SpGemm = library::Handle<cusparseSpGEMMDescr_t, PendingProduct>;

void compute_sparse_product(const Handle& handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
                            Unused alpha, const SpMat& a, const SpMat& b, Unused beta, const SpMat& c,
                            Type compute, Unused algorithm, const SpGemm& state, size_t* bytes, void* work);
void copy_sparse_product(const Handle& handle, Unused op_a, Unused op_b, const void* alpha, Unused a,
                         Unused b, const void* beta, const SpMat& c, Type compute, Unused algorithm,
                         const SpGemm& state);

void count_sum(const Handle& handle, Size m, Size n, const Legacy& a, Size a_count, const int* a_offsets,
               const int* a_indices, const Legacy& b, Size b_count, const int* b_offsets,
               const int* b_indices, const Legacy& c, int* c_offsets, int* c_count, Unused work);
void add_matrices(const Handle& handle, Size m, Size n, Array alpha, const Legacy& a, Size a_count,
                  Array a_values, const int* a_offsets, const int* a_indices, Array beta, const Legacy& b,
                  Size b_count, Array b_values, const int* b_offsets, const int* b_indices, const Legacy& c,
                  Array c_values, int* c_offsets, int* c_indices, Unused work);

}  // namespace anywarp::cusparse
