// Takes large DGEMMs from OpenBLAS on Zen 5, where its kernel leaves a quarter of the peak unused. The linker
// sends its two entries here.
#include <cblas.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

extern "C" char* __real_getenv(const char* name);
extern "C" decltype(cblas_dgemm) __real_cblas_dgemm;

namespace {

// Element (i, k) of A, or (j, k) of B's transpose.
struct Factor {
  const double* data;
  ptrdiff_t step, depth_step;
};

#if defined(__x86_64__)
#define WIDE __attribute__((target("avx512f")))

using Vector [[gnu::aligned(8)]] = double __attribute__((vector_size(64)));
constexpr int kLanes = 8, kVectors = 4;
// A tile's sums fill 24 registers. A block of A stays in the second cache, and a strip of B in the first.
constexpr int kTileRows = kVectors * kLanes, kTileColumns = 6;
constexpr int kBlockRows = 160, kBlockColumns = 2016, kBlockDepth = 384;
constexpr size_t kHugePage = 2 << 20, kBufferBytes = 4 * kHugePage;
static_assert(sizeof(double) * kBlockDepth * (kBlockRows + kBlockColumns + 2 * kTileColumns) <= kBufferBytes);

// Into strips of kWidth lines, in the order in which a tile reads them. The last is filled up with zeros.
template <int kWidth>
WIDE void pack(double* __restrict out, Factor in, int lines, int depth) {
  const int whole = lines / kWidth * kWidth;
  if (in.step == 1) {
    for (int k = 0; k < depth; ++k) {
      for (int line = 0; line < whole; line += kWidth) {
        const double* from = in.data + line + k * in.depth_step;
        for (int i = 0; i < kWidth; i += kLanes) __builtin_prefetch(from + 4 * in.depth_step + i);
        std::memcpy(out + line * depth + k * kWidth, from, kWidth * sizeof(double));
      }
    }
  }
  for (int line = in.step == 1 ? whole : 0; line < lines; line += kWidth) {
    for (int k = 0; k < depth; ++k) {
#pragma unroll 6
      for (int i = 0; i < kWidth; ++i)
        out[line * depth + k * kWidth + i] =
            line + i < lines ? in.data[(line + i) * in.step + k * in.depth_step] : 0;
    }
  }
}

struct Output {
  double* data;
  ptrdiff_t leading;
  double alpha, beta;
};

using Sums = Vector[kTileColumns][kVectors];

WIDE __attribute__((always_inline)) inline void add_term(Sums& sums, const double*& a, const double*& b) {
  __builtin_prefetch(b + 16 * kTileColumns);
#pragma unroll
  for (int i = 0; i < kVectors; ++i) {
    const Vector part = *reinterpret_cast<const Vector*>(a + i * kLanes);
    __builtin_prefetch(a + i * kLanes + 12 * kTileRows);
#pragma unroll
    for (int j = 0; j < kTileColumns; ++j) sums[j][i] += part * b[j];
  }
  a += kTileRows;
  b += kTileColumns;
}

// The output, and a share of B's next strip, are fetched a line at a time between the first terms.
WIDE void multiply_tile(const double* a, const double* b, const double* next_b, int depth, Output c) {
  Sums sums = {};
  int k = 0;
  for (int line = 0; line < kTileColumns * (kVectors + 1) && k + 4 <= depth; ++line, k += 4) {
    __builtin_prefetch(
        c.data + line / (kVectors + 1) * c.leading + std::min(line % (kVectors + 1) * kLanes, kTileRows - 1),
        1, 2);
    __builtin_prefetch(next_b + 2 * line * kLanes, 0, 2);
    __builtin_prefetch(next_b + (2 * line + 1) * kLanes, 0, 2);
#pragma unroll
    for (int term = 0; term < 4; ++term) add_term(sums, a, b);
  }
#pragma unroll 4
  for (; k < depth; ++k) add_term(sums, a, b);
#pragma unroll
  for (int j = 0; j < kTileColumns; ++j) {
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      Vector& out = *reinterpret_cast<Vector*>(c.data + j * c.leading + i * kLanes);
      out = c.beta == 0 ? c.alpha * sums[j][i] : c.alpha * sums[j][i] + c.beta * out;
    }
  }
}

WIDE void multiply_block(const double* a, const double* b, int rows, int columns, int depth, Output c) {
  for (int j = 0; j < columns; j += kTileColumns) {
    const double *strip = b + j * depth, *next = strip + kTileColumns * depth;
    for (int i = 0; i < rows; i += kTileRows, next += kTileColumns * depth * kTileRows / kBlockRows) {
      double* corner = c.data + i + j * c.leading;
      const int height = std::min(kTileRows, rows - i), width = std::min(kTileColumns, columns - j);
      if (height == kTileRows && width == kTileColumns) {
        multiply_tile(a + i * depth, strip, next, depth, {corner, c.leading, c.alpha, c.beta});
        continue;
      }
      double edge[kTileColumns][kTileRows] = {};
      for (int column = 0; column < width && c.beta != 0; ++column)
        std::copy_n(corner + column * c.leading, height, edge[column]);
      multiply_tile(a + i * depth, strip, next, depth, {edge[0], kTileRows, c.alpha, c.beta});
      for (int column = 0; column < width; ++column)
        std::copy_n(edge[column], height, corner + column * c.leading);
    }
  }
}

// Only Zen 5, of AMD's, has that last feature.
bool is_wanted() {
  const char* choice = __real_getenv("ANYWARP_DGEMM");
  if (choice != nullptr && std::strcmp(choice, "openblas") == 0) return false;
  if (choice != nullptr && std::strcmp(choice, "own") == 0) return __builtin_cpu_supports("avx512f");
  return __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vp2intersect");
}

// Only workers call this, and they never end.
double* own_buffer() {
  static thread_local void* buffer = [] {
    void* memory = std::aligned_alloc(kHugePage, kBufferBytes);
    if (memory != nullptr) madvise(memory, kBufferBytes, MADV_HUGEPAGE);
    return memory;
  }();
  return static_cast<double*>(buffer);
}

bool multiply(int rows, int columns, int depth, Factor a, Factor b, Output c) {
  static const bool kIsWanted = is_wanted();
  double* const packed_a =
      kIsWanted && rows >= 128 && columns >= 48 && depth >= 48 && c.alpha != 0 ? own_buffer() : nullptr;
  if (packed_a == nullptr) return false;
  double* const packed_b = packed_a + kBlockRows * kBlockDepth;
  const int steps = (depth - 1) / kBlockDepth + 1, most_depth = (depth - 1) / steps + 1;
  for (ptrdiff_t j = 0; j < columns; j += kBlockColumns) {
    for (ptrdiff_t k = 0; k < depth; k += most_depth) {
      const int width = std::min<ptrdiff_t>(kBlockColumns, columns - j),
                terms = std::min<ptrdiff_t>(most_depth, depth - k);
      pack<kTileColumns>(packed_b, {b.data + j * b.step + k * b.depth_step, b.step, b.depth_step}, width,
                         terms);
      for (ptrdiff_t i = 0; i < rows; i += kBlockRows) {
        const int height = std::min<ptrdiff_t>(kBlockRows, rows - i);
        pack<kTileRows>(packed_a, {a.data + i * a.step + k * a.depth_step, a.step, a.depth_step}, height,
                        terms);
        multiply_block(packed_a, packed_b, height, width, terms,
                       {c.data + i + j * c.leading, c.leading, c.alpha, k == 0 ? c.beta : 1});
      }
    }
  }
  return true;
}
#endif

}  // namespace

// Every caller's matrices are by columns.
extern "C" void __wrap_cblas_dgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE a_op, CBLAS_TRANSPOSE b_op, int m,
                                   int n, int k, double alpha, const double* a, int lda, const double* b,
                                   int ldb, double beta, double* c, int ldc) {
#if defined(__x86_64__)
  if (multiply(m, n, k, a_op == CblasNoTrans ? Factor{a, 1, lda} : Factor{a, lda, 1},
               b_op == CblasNoTrans ? Factor{b, ldb, 1} : Factor{b, 1, ldb}, {c, ldc, alpha, beta}))
    return;
#endif
  __real_cblas_dgemm(order, a_op, b_op, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

extern "C" void __wrap_dgemm_(const char* a_op, const char* b_op, const int* m, const int* n, const int* k,
                              const double* alpha, const double* a, const int* lda, const double* b,
                              const int* ldb, const double* beta, double* c, const int* ldc) {
  const auto operation = [](char letter) {
    return letter == 'N' || letter == 'n' ? CblasNoTrans : CblasTrans;
  };
  __wrap_cblas_dgemm(CblasColMajor, operation(*a_op), operation(*b_op), *m, *n, *k, *alpha, a, *lda, b, *ldb,
                     *beta, c, *ldc);
}
