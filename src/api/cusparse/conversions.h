#pragma once

#include "api/cusparse/descriptors.h"

// Conversions between formats, and sorting.
namespace anywarp::cusparse {

void count_up(const Handle& handle, Size n, int* order);
void compress_rows(const Handle& handle, const int* indices, Size count, Size m, int* offsets,
                   cusparseIndexBase_t base);
void expand_rows(const Handle& handle, const int* offsets, Size count, Size m, int* indices,
                 cusparseIndexBase_t base);
void transpose(const Handle& handle, Size m, Size n, Size count, const void* values, const int* offsets,
               const int* indices, void* new_values, int* new_offsets, int* new_indices, Type type,
               cusparseAction_t action, cusparseIndexBase_t base, Unused algorithm, Unused work);

void sparse_to_dense(const Handle& handle, const SpMat& a, const DnMat& b, Unused algorithm, Unused work);
void count_dense(const Handle& handle, const DnMat& a, const SpMat& b, Unused algorithm, Unused work);
void dense_to_sparse(const Handle& handle, const DnMat& a, const SpMat& b, Unused algorithm, Unused work);

// These are stable, and move the elements of `order`, if there is one, with the entries.
void sort_pairs(const Handle& handle, Size count, int* major, int* minor, int* order);
void sort_rows(const Handle& handle, Sparse matrix, int* order);

template <bool kIsByRow>
void sort_coordinates(const Handle& handle, Size m, Size n, Size count, int* rows, int* columns, int* order,
                      Unused /*work*/) {
  check_sizes({{"m", m}, {"n", n}, {"the number of entries", count}});
  sort_pairs(handle, count, kIsByRow ? rows : columns, kIsByRow ? columns : rows, order);
}

template <bool kIsCsr>
void sort_compressed(const Handle& handle, Size m, Size n, Size count, const Legacy& descriptor,
                     const int* offsets, int* indices, int* order, Unused /*work*/) {
  sort_rows(handle,
            describe_csr(kIsCsr ? m : n, kIsCsr ? n : m, count, offsets, indices,
                         static_cast<const float*>(nullptr), general_base(descriptor)),
            order);
}

}  // namespace anywarp::cusparse
