#pragma once

#include "api/cusparse/descriptors.h"

// LU and Cholesky factorisations without fill-in, on the host. Columns must be sorted.
namespace anywarp::cusparse {

struct Pivoting : Descriptor {
  std::shared_ptr<int> zero_pivot = std::make_shared<int>(-1);  // its row, with the index base
};
using Ilu = library::Handle<csrilu02Info_t, Pivoting>;
using Ic = library::Handle<csric02Info_t, Pivoting>;

enum class Incomplete { Analysis, Lu, Cholesky };

void factor(const Handle& handle, Incomplete kind, const Sparse& matrix, const Pivoting& info);
void report_pivot(const Handle& handle, const Pivoting& info, int* position);

template <typename Info, bool kIsNumeric>
void factor_incomplete(const Handle& handle, Size m, Size count, const Legacy& descriptor, Array values,
                       const int* offsets, const int* indices, const Info& info, Unused /*policy*/,
                       Unused /*work*/) {
  const Incomplete kind = !kIsNumeric                 ? Incomplete::Analysis
                          : std::is_same_v<Info, Ilu> ? Incomplete::Lu
                                                      : Incomplete::Cholesky;
  factor(handle, kind, describe_csr(m, m, count, offsets, indices, values, general_base(descriptor)), *info);
}

template <typename Info>
void get_zero_pivot(const Handle& handle, const Info& info, int* position) {
  report_pivot(handle, *info, position);
}

}  // namespace anywarp::cusparse
