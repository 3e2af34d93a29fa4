#include "api/cusparse/host_rows.h"

#include <numeric>

namespace anywarp::cusparse {
namespace {

// Calls visit(row, column, place) for each entry, in the stored order.
template <typename Visit>
void for_each_entry(const Sparse& a, Visit visit) {
  const auto checked = [&](const Indices& indices, Size k, Size least, Size end, const char* what) {
    const Size value = indices.get(k) - a.base;
    if (value < least || value >= end)
      throw std::out_of_range(fmt::format("{} {} is {}, and must be from {} to {}", what, k, value + a.base,
                                          least + a.base, end - 1 + a.base));
    return value;
  };
  const auto row = [&](Size k) { return checked(a.by_row, k, 0, a.rows, "row index"); };
  const auto column = [&](Size k) { return checked(a.by_column, k, 0, a.columns, "column index"); };
  if (a.form == Sparse::Coo || a.count == 0) {
    for (Size k = 0; k < a.count; ++k) visit(row(k), column(k), k);
    return;
  }
  const bool is_csr = a.form == Sparse::Csr;
  const Indices& offsets = is_csr ? a.by_row : a.by_column;
  Size k = checked(offsets, 0, 0, 1, "offset");
  for (Size line = 0; line < (is_csr ? a.rows : a.columns); ++line) {
    for (const Size end = checked(offsets, line + 1, k, a.count + 1, "offset"); k < end; ++k)
      visit(is_csr ? line : row(k), is_csr ? column(k) : line, k);
  }
}

}  // namespace

Indices HostWork::map(const char* role, Access access, Indices indices, Size count) {
  indices.data = map(role, access, static_cast<std::byte*>(indices.data), count * indices.bytes_each());
  return indices;
}

Sparse HostWork::map_pattern(const Sparse& matrix) {
  Sparse result = matrix;
  result.values.data = nullptr;
  if (matrix.count == 0) return result;
  result.by_row = map("an array of indices", Access::Read, matrix.by_row,
                      matrix.form == Sparse::Csr ? matrix.rows + 1 : matrix.count);
  result.by_column = map("an array of indices", Access::Read, matrix.by_column,
                         matrix.form == Sparse::Csc ? matrix.columns + 1 : matrix.count);
  return result;
}

Rows::Rows(const Sparse& matrix) : starts(matrix.rows + 1) {
  for_each_entry(matrix, [&](Size row, Size, Size) { ++starts[row + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  entries.resize(starts.back());
  std::vector<Size> next = starts;
  for_each_entry(matrix, [&](Size row, Size column, Size place) { entries[next[row]++] = {column, place}; });
}

}  // namespace anywarp::cusparse
