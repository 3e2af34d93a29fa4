// Solves a random dense system by LU with partial pivoting, with HPL's operation count and residual test.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "measure.cuh"

namespace {

constexpr double kResidualLimit = 16;

// Blocks of columns are dealt to the ranks in turn. After its own, each rank keeps the right side, as column
// `order` of the system.
struct Layout {
  int order, width, rank, ranks;

  int blocks() const { return (order + width - 1) / width; }
  int owner_of(int block) const { return block % ranks; }
  int width_of(int block) const { return std::min(width, order - block * width); }
  // How many of this rank's columns come before that block.
  int columns_before(int block) const {
    const int own_blocks = (block + ranks - 1 - rank) / ranks;
    const bool has_last = block == blocks() && owner_of(block - 1) == rank;
    return own_blocks * width - (has_last ? width - width_of(block - 1) : 0);
  }
  int columns() const { return columns_before(blocks()); }
  // Columns a power of two apart would compete for the same cache lines.
  int stride() const { return (order + 31) / 32 * 32 + 16; }
};

__device__ double element_at(int order, int row, int column) {
  return random_at(uint64_t{1} * column * order + row);
}

// A block of threads takes a column.
__global__ void generate(double* matrix, int stride, Layout layout) {
  const int own = blockIdx.x;
  const int column = own + 1 == gridDim.x ? layout.order
                                          : (own / layout.width * layout.ranks + layout.rank) * layout.width +
                                                own % layout.width;
  for (int row = threadIdx.x; row < layout.order; row += kBlockThreads)
    matrix[size_t{1} * own * stride + row] = element_at(layout.order, row, column);
}

struct RowNorms {
  double residual, matrix, solution, right_side;
};

// From the system as it was generated. Each rank takes every so many rows.
__global__ void find_row_norms(RowNorms* norms, int rows, const double* solution, Layout layout) {
  const int index = blockIdx.x * kBlockThreads + threadIdx.x;
  if (index >= rows) return;
  const int row = index * layout.ranks + layout.rank;
  double product = 0, magnitude = 0;
  for (int column = 0; column < layout.order; ++column) {
    const double element = element_at(layout.order, row, column);
    product += element * solution[column];
    magnitude += fabs(element);
  }
  const double right_side = element_at(layout.order, row, layout.order);
  norms[index] = {fabs(product - right_side), magnitude, fabs(solution[row]), fabs(right_side)};
}

class System {
 public:
  explicit System(Layout layout)
      : layout_(layout),
        stride_(layout.stride()),
        matrix_(size_t{1} * stride_ * (layout.columns() + 1)),
        panels_(2 * panel_size(0)),
        pivots_(layout.order),
        info_(1) {
    CHECK(cudaStreamCreate(&arithmetic_));
    CHECK(cudaStreamCreate(&traffic_));
    CHECK(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming));
    CHECK(cublasCreate(&blas_));
    CHECK(cublasSetStream(blas_, arithmetic_));
    CHECK(cusolverDnCreate(&solver_));
    CHECK(cusolverDnSetStream(solver_, arithmetic_));
    int work_size = 0;
    CHECK(cusolverDnDgetrf_bufferSize(solver_, layout.order, layout.ranks == 1 ? layout.order : layout.width,
                                      matrix_.data(), stride_, &work_size));
    CHECK(cudaMalloc(&work_, sizeof(double) * std::max(work_size, 1)));
    CHECK(cudaMemset(panels_.data(), 0, sizeof(double) * 2 * panel_size(0)));
    if (layout.ranks > 1) communicator_ = job_communicator();
    generate<<<layout.columns() + 1, kBlockThreads>>>(matrix_.data(), stride_, layout);
  }
  System(const System&) = delete;
  System& operator=(const System&) = delete;

  ~System() {
    cudaFree(work_);
    cusolverDnDestroy(solver_);
    cublasDestroy(blas_);
    cudaEventDestroy(event_);
    cudaStreamDestroy(traffic_);
    cudaStreamDestroy(arithmetic_);
  }

  // The solution replaces the right side on every rank.
  void solve() {
    const int order = layout_.order;
    if (layout_.ranks == 1) {
      CHECK(cusolverDnDgetrf(solver_, order, order, matrix_.data(), stride_, work_, pivots_.data(),
                             info_.data()));
      CHECK(cusolverDnDgetrs(solver_, CUBLAS_OP_N, order, 1, matrix_.data(), stride_, pivots_.data(),
                             right_side(), stride_, info_.data()));
      return;
    }
    eliminate();
    substitute_back();
  }

  double scaled_residual() const {
    const int rows = (layout_.order + layout_.ranks - 1 - layout_.rank) / layout_.ranks;
    const Array<RowNorms> on_device(rows + 1);
    find_row_norms<<<blocks_for(rows + 1), kBlockThreads>>>(on_device.data(), rows, right_side(), layout_);
    wait_for_device();
    std::vector<RowNorms> norms(rows);
    CHECK(cudaMemcpy(norms.data(), on_device.data(), rows * sizeof(RowNorms), cudaMemcpyDeviceToHost));
    const auto largest = [&](double RowNorms::* part) {
      double own = 0;
      for (const RowNorms& row : norms) own = std::isnan(row.*part) ? row.*part : std::max(own, row.*part);
      return job::largest(own);
    };
    const double residual = largest(&RowNorms::residual), matrix = largest(&RowNorms::matrix);
    const double solution = largest(&RowNorms::solution), right = largest(&RowNorms::right_side);
    return residual / (0x1p-53 * (matrix * solution + right) * layout_.order);
  }

 private:
  double* at(int row, int own_column) const {
    return matrix_.data() + size_t{1} * own_column * stride_ + row;
  }
  double* right_side() const { return at(0, layout_.columns()); }
  bool owns(int block) const { return layout_.owner_of(block) == layout_.rank; }

  // A panel travels as its pivots and then its columns, from the diagonal down. Two are in use at once.
  int panel_rows(int block) const { return layout_.order - block * layout_.width; }
  int panel_stride(int block) const { return (panel_rows(block) + 7) / 8 * 8 | 8; }
  size_t panel_size(int block) const { return size_t{1} * (panel_stride(block) + 1) * layout_.width; }
  double* panel_start(int block) const { return panels_.data() + block % 2 * panel_size(0); }
  int* panel_pivots(int block) const { return reinterpret_cast<int*>(panel_start(block)); }
  double* panel(int block) const { return panel_start(block) + layout_.width; }

  void order_streams(cudaStream_t earlier, cudaStream_t later) {
    CHECK(cudaEventRecord(event_, earlier));
    CHECK(cudaStreamWaitEvent(later, event_, 0));
  }

  void copy(double* to, int to_stride, const double* from, int from_stride, int rows, int columns) {
    constexpr size_t kBytes = sizeof(double);
    CHECK(cudaMemcpy2DAsync(to, to_stride * kBytes, from, from_stride * kBytes, rows * kBytes, columns,
                            cudaMemcpyDeviceToDevice, arithmetic_));
  }

  void factor_and_share(int block) {
    const int rows = panel_rows(block), width = layout_.width_of(block), stride = panel_stride(block);
    if (owns(block)) {
      double* diagonal = at(block * layout_.width, layout_.columns_before(block));
      copy(panel(block), stride, diagonal, stride_, rows, width);
      CHECK(cusolverDnDgetrf(solver_, rows, width, panel(block), stride, work_, panel_pivots(block),
                             info_.data()));
      copy(diagonal, stride_, panel(block), stride, width, width);  // The rest of L is not needed again.
    }
    order_streams(arithmetic_, traffic_);
    CHECK(ncclBcast(panel_start(block), panel_size(block), ncclDouble, layout_.owner_of(block), communicator_,
                    traffic_));
  }

  // Applies a panel to this rank's columns [first, end).
  void update(int block, int first, int end) {
    const int width = layout_.width_of(block), below = panel_rows(block) - width,
              stride = panel_stride(block);
    const double one = 1, minus_one = -1;
    double* top = at(block * layout_.width, first);
    if (first == end) return;
    CHECK(cusolverDnDlaswp(solver_, end - first, top, stride_, 1, width, panel_pivots(block), 1));
    CHECK(cublasDtrsm(blas_, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, width,
                      end - first, &one, panel(block), stride, top, stride_));
    CHECK(cublasDgemm(blas_, CUBLAS_OP_N, CUBLAS_OP_N, below, end - first, width, &minus_one,
                      panel(block) + width, stride, top, stride_, &one, top + width, stride_));
  }

  // The next panel is factored first, so that it travels while the rest is updated.
  void eliminate() {
    factor_and_share(0);
    for (int block = 0; block < layout_.blocks(); ++block) {
      order_streams(traffic_, arithmetic_);
      const int rest = layout_.columns_before(std::min(block + 2, layout_.blocks()));
      update(block, layout_.columns_before(block + 1), rest);
      if (block + 1 < layout_.blocks()) factor_and_share(block + 1);
      update(block, rest, layout_.columns() + 1);
    }
  }

  void substitute_back() {
    const double one = 1, minus_one = -1;
    for (int block = layout_.blocks() - 1; block >= 0; --block) {
      const int first = block * layout_.width, width = layout_.width_of(block),
                column = layout_.columns_before(block);
      if (owns(block)) {
        CHECK(cublasDtrsv(blas_, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, width,
                          at(first, column), stride_, right_side() + first, 1));
        CHECK(cublasDgemv(blas_, CUBLAS_OP_N, first, width, &minus_one, at(0, column), stride_,
                          right_side() + first, 1, &one, right_side(), 1));
      }
      CHECK(ncclBcast(right_side(), first + width, ncclDouble, layout_.owner_of(block), communicator_,
                      arithmetic_));
    }
  }

  const Layout layout_;
  const int stride_;
  const Array<double> matrix_, panels_;
  const Array<int> pivots_, info_;
  double* work_ = nullptr;
  cudaStream_t arithmetic_ = nullptr, traffic_ = nullptr;
  cudaEvent_t event_ = nullptr;
  cublasHandle_t blas_ = nullptr;
  cusolverDnHandle_t solver_ = nullptr;
  ncclComm_t communicator_ = nullptr;
};

struct Outcome {
  Timing timing;
  double residual;
};

Outcome solve_system(int order) {
  System system({order, order < 2048 ? 64 : order < 32768 ? 256 : 512, job::rank(), job::ranks()});
  const Timing timing = time_once([&] { system.solve(); });
  const double residual = system.scaled_residual();
  if (std::isnan(residual) || residual >= kResidualLimit)
    throw std::runtime_error("Linpack fails the residual test, with " + std::to_string(residual));
  return {timing, residual};
}

bool fits(int order, double share_of_memory) {
  size_t free_bytes = 0, total_bytes = 0;
  CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  return job::largest(8.0 * order * order / job::ranks() / free_bytes) < share_of_memory;
}

}  // namespace

void measure_linpack() {
  // Each rank holds as much, however many there are, so that default runs show weak scaling.
  int order = static_cast<int>(std::lround(32 * std::sqrt(job::ranks()))) * 8;
  solve_system(order);  // This compiles the kernels.
  if (settings.linpack_order > 0) order = settings.linpack_order;
  if (!fits(order, 0.95))
    throw std::runtime_error("a system of order " + std::to_string(order) +
                             " does not fit in the devices' free memory");
  Outcome outcome = solve_system(order);
  while (settings.linpack_order == 0 && outcome.timing.best_seconds < 2 * settings.seconds &&
         fits(2 * order, 0.5))
    outcome = solve_system(order *= 2);
  char note[100];
  std::snprintf(note, sizeof note, "order %d; the scaled residual is %.2g, and must be under %g", order,
                outcome.residual, kResidualLimit);
  report("linpack", (2.0 / 3 * order + 1.5) * order * order, outcome.timing, order, note);
}
