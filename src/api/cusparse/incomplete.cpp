#include "api/cusparse/incomplete.h"

#include <cmath>

#include "api/cusparse/host_rows.h"

namespace anywarp::cusparse {
namespace {

class Factoring {
 public:
  Factoring(const Sparse& pattern, const Matrix& values)
      : rows_(pattern), values_(values), diagonals_(pattern.rows, kNone), places_(pattern.rows, kNone) {
    for (Size i = 0; i < pattern.rows; ++i) {
      if (!std::ranges::is_sorted(rows_[i], {}, &Rows::Entry::column))
        throw std::invalid_argument(fmt::format("the columns of row {} are not sorted", i + pattern.base));
      for (const auto [j, place] : rows_[i]) diagonals_[i] = j == i ? place : diagonals_[i];
    }
  }

  // Returns the first row whose pivot is missing or unusable, or -1.
  template <typename T>
  Size run(Incomplete kind) {
    Size failed = kNone;
    for (Size i = 0; i < std::ssize(diagonals_); ++i) {
      for (const auto [j, place] : rows_[i]) places_[j] = place;
      const bool is_usable = kind == Incomplete::Analysis ? diagonals_[i] != kNone
                             : kind == Incomplete::Lu     ? eliminate<T>(i)
                                                          : take_root<T>(i);
      for (const auto [j, place] : rows_[i]) places_[j] = kNone;
      if (!is_usable && failed == kNone) failed = i;
    }
    return failed;
  }

 private:
  static constexpr Size kNone = -1;

  template <typename T>
  T at(Size place) const {
    return place == kNone ? T(0) : values_.get<T>(place, 0);
  }

  template <typename T>
  bool eliminate(Size i) const {
    for (const auto [k, own] : rows_[i]) {
      if (k >= i) break;
      const T factor = divided(at<T>(own), at<T>(diagonals_[k]));
      values_.set(own, 0, factor);
      for (const auto [j, above] : rows_[k]) {
        if (j > k && places_[j] != kNone)
          values_.set(places_[j], 0, at<T>(places_[j]) - factor * at<T>(above));
      }
    }
    return at<T>(diagonals_[i]) != T(0);
  }

  template <typename T>
  bool take_root(Size i) const {
    for (const auto [k, own] : rows_[i]) {
      if (k > i) break;
      T sum = at<T>(own);
      for (const auto [j, other] : rows_[k]) {
        if (j < k) sum = sum - at<T>(places_[j]) * conjugate(at<T>(other));
      }
      values_.set(own, 0, k == i ? T(std::sqrt(real_of(sum))) : divided(sum, at<T>(diagonals_[k])));
    }
    return real_of(at<T>(diagonals_[i])) > 0;
  }

  const Rows rows_;
  const Matrix values_;
  // Among the values: each row's diagonal, and the current row's entry in each column.
  std::vector<Size> diagonals_, places_;
};

}  // namespace

void factor(const Handle& handle, Incomplete kind, const Sparse& matrix, const Pivoting& info) {
  HostWork host(handle);
  const Sparse pattern = host.map_pattern(matrix);
  const Matrix values =
      kind == Incomplete::Analysis ? pattern.values : host.map_values(matrix, Access::Update);
  host.run(1, [=, result = info.zero_pivot](uint64_t) {
    with_type(arithmetic_for(values.format), [&]<typename T> {
      const Size failed = Factoring(pattern, values).run<T>(kind);
      *result = failed < 0 ? -1 : failed + pattern.base;
    });
  });
}

void report_pivot(const Handle& handle, const Pivoting& info, int* position) {
  required(position);
  const Queue queue = handle->queue();
  queue.forbid_capture();
  queue.wait();
  if (handle->is_on_host()) {
    *position = *info.zero_pivot;
  } else {
    queue.upload(position, {*info.zero_pivot});
  }
  // That is an answer, and needs no message.
  if (*info.zero_pivot >= 0) throw api::OwnFailure(CUSPARSE_STATUS_ZERO_PIVOT, "");
}

}  // namespace anywarp::cusparse
