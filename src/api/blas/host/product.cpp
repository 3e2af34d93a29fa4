// Each task takes a tile of the output. What OpenBLAS cannot use in place, for its format or its structure,
// goes through buffers in pieces that stay in the cache.

#include <numeric>

#include "api/blas/formats.h"
#include "api/blas/host/epilogue.h"
#include "api/blas/host/footprint.h"
#include "api/blas/host/host.h"
#include "api/blas/host/operands.h"

namespace anywarp::blas::host {
namespace {

constexpr int64_t kPanelDepth = 256;
// Tiles start at multiples of this, which suits OpenBLAS's kernels and keeps tasks out of each other's bytes.
constexpr int64_t kGrain = 16;

template <typename Sum>
void multiply(Block block, int depth, Sum alpha, Operand<Sum> a, Operand<Sum> b, Sum beta, Operand<Sum> c) {
  const int rows = static_cast<int>(block.rows()), columns = static_cast<int>(block.columns());
  if (columns == 1 && !(kIsComplex<Sum> && b.is_conjugated)) {
    ANYWARP_OPENBLAS(Sum, gemv)
    (CblasColMajor, a.operation(), a.is_transposed ? depth : rows, a.is_transposed ? rows : depth,
     as_factor(alpha), a.data, a.leading, b.data, b.is_transposed ? b.leading : 1, as_factor(beta), c.data,
     1);
  } else {
    ANYWARP_OPENBLAS(Sum, gemm)
    (CblasColMajor, a.operation(), b.operation(), rows, columns, depth, as_factor(alpha), a.data, a.leading,
     b.data, b.leading, as_factor(beta), c.data, c.leading);
  }
}

template <typename Sum>
Operand<Sum> panel_of(const Matrix& whole, Block block, Sum* buffer) {
  if (const auto operand = in_place<Sum>(whole, block)) return *operand;
  const Matrix matrix = bandless_part(whole, block).value_or(whole);
  if (matrix.column_step == 1 && matrix.row_step != 1)
    return panel_of(matrix.transposed(), block.transposed(), buffer).transposed();
  for (int64_t j = block.left; j < block.right; ++j)
    read_column(matrix, block.top, block.rows(), j, buffer + (j - block.left) * block.rows());
  return {buffer, static_cast<int>(block.rows())};
}

template <typename Sum, typename T>
class Task {
 public:
  static void run(const Product& product, const Tiling& tiling, uint32_t index) {
    Task(product, tiling.batch_of(index)).compute(tiling.tile(index));
  }

 private:
  Task(const Product& product, int64_t batch)
      : product_(in_batch(product, batch)),
        batch_(batch),
        alpha_(product.alpha.get<T>(0, batch)),
        beta_(product.beta.get<T>()) {}

  // The block of d, if OpenBLAS can do all that it needs.
  std::optional<Operand<Sum>> output_in_place(Block block) const {
    const Matrix &c = product_.c, &d = product_.d;
    const bool is_simple = std::is_same_v<Sum, T> && product_.activation == Activation::None &&
                           product_.bias.data == nullptr && product_.alpha.row_step == 0;
    const bool adds_to_itself = c.data == d.data && c.offset == d.offset && c.row_step == d.row_step &&
                                c.column_step == d.column_step;
    if (!is_simple || (beta_ != T(0) && !adds_to_itself)) return std::nullopt;
    const auto operand = in_place<Sum>(d, block);
    return operand && !operand->is_transposed ? operand : std::nullopt;
  }

  // How large a block may be that goes through the buffers.
  int64_t most_rows(Block block) const {
    const Matrix& a = product_.a;
    if (a.is_banded && a.below + a.above < 64) return 2 * kGrain;
    // With few columns, each number of a is used so briefly that it should still be in a near cache.
    return block.columns() <= kGrain && a.row_step != 1 ? 64 : most_side(block);
  }
  int64_t most_side(Block block) const { return bandless_part(product_.d, block) ? kMostSide : 96; }

  void compute(Block block) {
    if (!product_.d.stores_any(block)) return;
    const bool is_needed = product_.alpha.row_step != 0 || alpha_ != T(0);
    const Range depth = is_needed ? depth_for(product_, block) : Range{0, 0};
    const bool has_terms = depth.begin < depth.end;
    const auto output = has_terms ? output_in_place(block) : std::nullopt;
    const bool has_inputs_in_place =
        has_terms && in_place<Sum>(product_.a, {block.top, block.bottom, depth.begin, depth.end}) &&
        in_place<Sum>(product_.b, {depth.begin, depth.end, block.left, block.right});

    const bool is_too_tall = block.rows() > most_rows(block),
               is_too_wide = block.columns() > most_side(block);
    if (!(output && has_inputs_in_place) && (is_too_tall || is_too_wide)) {
      return split(block, is_too_tall && (!is_too_wide || block.rows() >= block.columns()));
    }
    const int64_t side = std::max(block.rows(), block.columns());
    const int64_t most_depth =
        has_inputs_in_place ? INT_MAX : std::max(kPanelDepth, kPanelDepth * kPanelDepth / side);
    if constexpr (std::is_same_v<Sum, T>) {
      if (output) return accumulate(block, depth, most_depth, alpha_, beta_, *output);
    }
    if (has_terms) {
      accumulate(block, depth, most_depth, Sum(1), Sum(0), {sums_, static_cast<int>(block.rows())});
    } else {
      std::fill_n(sums_, block.rows() * block.columns(), Sum(0));
    }
    finish_block<T>(product_, batch_, block, sums_);
  }

  void split(Block block, bool across_rows) {
    Block first = block, second = block;
    const int64_t half = divide_up((across_rows ? block.rows() : block.columns()) / 2, kGrain) * kGrain;
    if (across_rows) first.bottom = second.top = block.top + half;
    if (!across_rows) first.right = second.left = block.left + half;
    compute(first);
    compute(second);
  }

  void accumulate(Block block, Range depth, int64_t most_depth, Sum alpha, Sum beta, Operand<Sum> output) {
    const int64_t step = divide_up(depth.end - depth.begin, divide_up(depth.end - depth.begin, most_depth));
    for (int64_t start = depth.begin; start < depth.end; start += step) {
      const int64_t end = std::min(start + step, depth.end);
      multiply(block, static_cast<int>(end - start), alpha,
               panel_of(product_.a, {block.top, block.bottom, start, end}, from_a_),
               panel_of(product_.b, {start, end, block.left, block.right}, from_b_),
               start == depth.begin ? beta : Sum(1), output);
    }
  }

  const Product product_;
  const int64_t batch_;
  const T alpha_, beta_;
  // On the worker's stack, where untouched pages cost nothing.
  alignas(64) Sum from_a_[kMostSide * kPanelDepth], from_b_[kMostSide * kPanelDepth],
      sums_[kMostSide * kMostSide];
};

// Each tile reads whole rows of a and columns of b, so there are as few as keep the workers evenly busy.
Grid choose_grid(const Product& product, int64_t workers) {
  const auto [rows, columns, batches] = product.shape;
  const bool is_uneven = product.a.is_banded || product.b.is_banded || product.d.is_banded;
  const int64_t wanted = batches >= 8 * workers ? 1
                         : is_uneven            ? 4 * workers
                                                : workers / std::gcd(workers, batches);
  // About 20 microseconds of work, where a number that is moved counts as 16 multiplications.
  constexpr double kLeastWork = 400'000;
  const auto extent = [](int64_t count) { return static_cast<double>(count + 16); };
  const double work = extent(rows) * extent(columns) * extent(product.depth);
  const auto tiles = static_cast<int64_t>(std::clamp(work / kLeastWork, 1.0, static_cast<double>(wanted)));

  const auto side = [](int64_t count, int64_t parts) { return divide_up(count, parts * kGrain) * kGrain; };
  const auto cost = [&](int64_t down) {
    return extent(std::min(side(rows, down), rows)) * extent(std::min(side(columns, tiles / down), columns));
  };
  int64_t best = 1;
  for (int64_t down = 2; down <= tiles; ++down) {
    if (cost(down) < cost(best)) best = down;
  }
  return {product.shape, side(rows, best), side(columns, tiles / best)};
}

// The two factors may have been exchanged, so they go by one name. A scale in device memory may be zero.
Footprint footprint_of(const Product& product) {
  const auto [rows, columns, batches] = product.shape;
  Footprint footprint;
  if (product.alpha.address == nullptr && !product.alpha.is(0)) {
    footprint.reads("a factor", product.a, {rows, product.depth, batches});
    footprint.reads("a factor", product.b, {product.depth, columns, batches});
  }
  if (product.beta.address == nullptr && !product.beta.is(0))
    footprint.reads("the matrix to add", product.c, product.shape);
  footprint.writes("the output", product.d, product.shape);
  return footprint;
}

}  // namespace

void run(const Queue& queue, const Product& product) {
  const Footprint footprint = footprint_of(product);
  const Grid grid = choose_grid(product, queue.workers());
  if (product.arithmetic == Arithmetic::I)
    queue.submit<Task<double, unsigned>::run>(grid, product, footprint.operands());
  if (product.arithmetic == Arithmetic::Q)
    queue.submit<Task<double, float>::run>(grid, product, footprint.operands());
  with_type(product.arithmetic,
            [&]<typename T> { queue.submit<Task<T, T>::run>(grid, product, footprint.operands()); });
}

}  // namespace anywarp::blas::host
