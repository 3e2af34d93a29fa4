#include <numeric>

#include "workload.h"

namespace anywarp::bench {
namespace {

constexpr int kMillion = 1 << 20;
constexpr Shape kLine = {256};
constexpr Shape kSquare = {16, 16};
constexpr Shape kWide = {32, 8};
// The grid of a grid-stride loop, as one would size it for a GPU.
constexpr Shape kResidentThreads = {256 * 256};

// Uniform values from `low` up to, and not including, `high`. Every process gets the same ones.
template <typename T>
std::vector<T> uniform(size_t count, double low, double high, uint64_t seed = 1) {
  std::vector<T> values(count);
  uint64_t state = seed * 0x9E3779B97F4A7C15;
  for (T& value : values) {
    state = state * 6364136223846793005 + 1442695040888963407;
    value = static_cast<T>(low + (high - low) * 0x1p-32 * static_cast<uint32_t>(state >> 32));
  }
  return values;
}

std::vector<float> floats(size_t count, uint64_t seed = 1) { return uniform<float>(count, -1, 1, seed); }
std::vector<unsigned> keys(size_t count) { return uniform<unsigned>(count, 0, 0x1p32); }

void vector_add(Workload& w) {
  const int n = 4'000'000;
  w.launch("vector_add", {n}, kLine, {w.input(floats(n)), w.input(floats(n, 2)), w.output<float>(n), n});
}

void saxpy_grid_stride(Workload& w) {
  const int n = 4'000'000;
  w.launch("saxpy_grid_stride", kResidentThreads, kLine,
           {0.5f, w.input(floats(n)), w.output(floats(n, 2)), n});
}

void move_particles(Workload& w) {
  const int n = 1'000'000;
  w.launch("move_particles", {n}, kLine, {w.output(floats(4 * n)), w.input(floats(4 * n, 2)), 0.01f, n});
}

void rgb_to_grey(Workload& w) {
  const int width = 3840, height = 2160;
  const ArrayId rgb = w.input(uniform<uint8_t>(3 * width * height, 0, 256));
  w.launch("rgb_to_grey", {width, height}, kSquare, {rgb, w.output<uint8_t>(width * height), width, height});
}

void bias_relu(Workload& w) {
  const int rows = 4000, columns = 1000, n = rows * columns;
  w.launch("bias_relu", {n}, kLine,
           {w.input(floats(n)), w.input(floats(rows, 2)), w.input(floats(columns, 3)), w.output<float>(n),
            columns, n});
}

void gemm(Workload& w, const char* kernel, int n, int patch) {
  w.launch(kernel, {n / patch, n / patch}, kSquare,
           {w.input(floats(n * n)), w.input(floats(n * n, 2)), w.output<float>(n * n), n});
}

void transpose(Workload& w, const char* kernel, Shape block, int rows_per_thread) {
  const int width = 2080, height = 1888;
  w.launch(kernel, {width, height / rows_per_thread}, block,
           {w.input(floats(width * height)), w.output<float>(width * height), width, height});
}

void jacobi_2d(Workload& w) {
  const int n = 2002;
  w.launch("jacobi_2d", {n, n}, kSquare, {w.input(floats(n * n)), w.output<float>(n * n), n, n});
}

void blur_clamped(Workload& w) {
  const int width = 1280, height = 720;
  w.launch("blur_clamped", {width, height}, kWide,
           {w.input(floats(width * height)), w.input(floats(25, 2)), w.output<float>(width * height), width,
            height});
}

void convolve_halo(Workload& w) {
  const int n = 2 * kMillion;
  w.launch("convolve_halo", {n}, kLine, {w.input(floats(n)), w.input(floats(17, 2)), w.output<float>(n), n});
}

void heat_3d_fp64(Workload& w) {
  const int n = 126;
  w.tolerance = 1e-13;
  w.launch("heat_3d_fp64", {n, n, n}, {32, 4, 2},
           {w.input(uniform<double>(n * n * n, 0, 1)), w.output<double>(n * n * n), 0.1, n});
}

void reduce_tree(Workload& w) {
  const int n = 2 * kMillion;
  w.launch("reduce_tree", {n}, kLine, {w.input(floats(n)), w.output<float>(n / kLine.x), n});
}

void scan_blocks(Workload& w) {
  const int n = kMillion;
  w.launch("scan_blocks", {n}, kLine,
           {w.input(uniform<int>(n, 0, 100)), w.output<int>(n), w.output<int>(n / kLine.x)});
}

void scan_up_down(Workload& w) {
  const int n = kMillion;
  w.launch("scan_up_down", {n / 2}, kLine, {w.input(uniform<int>(n, 0, 100)), w.output<int>(n)});
}

void softmax(Workload& w) {
  const int rows = 1024, columns = 2000;
  w.launch("softmax", {rows * kLine.x}, kLine,
           {w.input(uniform<float>(rows * columns, -4, 4)), w.output<float>(rows * columns), columns});
}

void dot_shuffle(Workload& w) {
  const int n = 4'000'000;
  w.launch("dot_shuffle", kResidentThreads, kLine,
           {w.input(floats(n)), w.input(floats(n, 2)), w.output<float>(kResidentThreads.x / kLine.x), n});
}

void layer_norm(Workload& w) {
  const int rows = 4096, columns = 768, n = rows * columns;
  w.launch("layer_norm", {rows * 32}, {32},
           {w.input(floats(n)), w.input(floats(columns, 2)), w.output<float>(n), columns});
}

void bitonic_blocks(Workload& w) {
  const int n = kMillion / 4;
  w.launch("bitonic_blocks", {n}, kLine, {w.input(keys(n)), w.output<unsigned>(n)});
}

void merge_sort(Workload& w) {
  const int n = 1 << 16;
  ArrayId from = w.input(keys(n));
  ArrayId to = w.output<unsigned>(n);
  ArrayId spare = w.output<unsigned>(n);
  for (int run = 1; run < n; run *= 2) {
    w.launch("merge_runs", {n}, kLine, {from, to, run});
    from = to;
    std::swap(to, spare);
  }
}

void nbody(Workload& w) {
  const int n = 4096;
  w.tolerance = 1e-4;
  w.launch("nbody", {n}, kLine, {w.input(uniform<float>(4 * n, 0, 1)), w.output<float>(4 * n), n});
}

void black_scholes(Workload& w) {
  const int n = 1'000'000;
  w.launch("black_scholes", {n}, {128},
           {w.input(uniform<float>(n, 5, 30)), w.input(uniform<float>(n, 1, 100, 2)),
            w.input(uniform<float>(n, 0.25, 10, 3)), w.output<float>(n), w.output<float>(n), 0.02f, 0.3f, n});
}

void transcendental(Workload& w) {
  const int n = 1'000'000;
  w.launch("transcendental", {n}, kLine, {w.input(uniform<float>(n, 0.01, 10)), w.output<float>(n), n});
}

void box_muller_fp64(Workload& w) {
  const int n = 1'000'000;
  w.tolerance = 1e-13;
  w.launch(
      "box_muller_fp64", {n}, kLine,
      {w.input(uniform<double>(n, 1e-9, 1)), w.input(uniform<double>(n, 0, 1, 2)), w.output<double>(n), n});
}

void lennard_jones_fp64(Workload& w) {
  const int n = 3000;
  const auto coordinate = [&](uint64_t seed) { return w.input(uniform<double>(n, 0, 30, seed)); };
  w.tolerance = 1e-13;
  w.launch("lennard_jones_fp64", {n}, {128},
           {coordinate(1), coordinate(2), coordinate(3), w.output<double>(n), 25.0, n});
}

void mandelbrot(Workload& w) {
  const int width = 1024, height = 768;
  w.outliers = 0.005;
  w.launch("mandelbrot", {width, height}, kSquare, {w.output<int>(width * height), width, height, 256});
}

void collatz(Workload& w) {
  const int n = 100'000;
  w.launch("collatz", {n}, kLine, {w.output<int>(n), n});
}

void spmv_csr(Workload& w) {
  const int rows = 100'000;
  std::vector<int> starts = uniform<int>(rows + 1, 4, 36);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const int entries = starts.back();
  w.launch("spmv_csr", {rows}, kLine,
           {w.input(starts), w.input(uniform<int>(entries, 0, rows, 2)), w.input(floats(entries, 3)),
            w.input(floats(rows, 4)), w.output<float>(rows), rows});
}

void gather(Workload& w) {
  const int entries = kMillion / 4, n = 3'000'000;
  w.launch("gather", {n}, kLine,
           {w.input(floats(entries)), w.input(uniform<int>(n, 0, entries, 2)), w.output<float>(n), n});
}

void histogram_shared(Workload& w) {
  const int n = 2'000'000;
  w.launch("histogram_shared", kResidentThreads, kLine,
           {w.input(uniform<uint8_t>(n, 0, 256)), w.output<unsigned>(256), n});
}

void scatter_atomic(Workload& w) {
  const int bins = 1 << 16, n = 1'000'000;
  w.launch("scatter_atomic", {n}, kLine,
           {w.input(uniform<int>(n, 0, bins)), w.input(uniform<int>(n, -10, 10, 2)), w.output<int>(bins), n});
}

void hash_rounds(Workload& w) {
  const int n = 1'000'000;
  w.launch("hash_rounds", {n}, kLine, {w.input(keys(n)), w.output<unsigned>(n), 32, n});
}

void modular_power(Workload& w) {
  const int n = 100'000;
  w.launch("modular_power", {n}, kLine, {w.input(keys(n)), w.output<unsigned>(n), 65521, n});
}

void game_of_life(Workload& w) {
  const int n = 1200;
  w.launch("game_of_life", {n, n}, kSquare,
           {w.input(uniform<uint8_t>(n * n, 0, 2)), w.output<uint8_t>(n * n), n, n});
}

// Both 16-bit formats, between 2^-8 and 4 in size. `one` is the bits of 1.0, and `octave` those of an
// exponent step.
std::vector<uint16_t> short_floats(size_t count, int one, int octave, uint64_t seed = 1) {
  std::vector<uint16_t> values = uniform<uint16_t>(count, one - 8 * octave, one + 2 * octave, seed);
  for (uint16_t& value : values) value |= value << 15;
  return values;
}

std::vector<uint16_t> halves(size_t count, uint64_t seed = 1) {
  return short_floats(count, 0x3C00, 0x400, seed);
}

void matvec_f16(Workload& w) {
  const int rows = 8192, columns = 1024;
  w.launch("matvec_f16", {rows * 128}, {128},
           {w.input(halves(rows * columns)), w.input(floats(columns)), w.output<float>(rows), columns / 2});
}

// A scale and 32 bytes take 17 halves, so any halves are valid.
void matvec_q8(Workload& w) {
  const int rows = 8192, length = 48;
  w.launch(
      "matvec_q8", {rows * 128}, {128},
      {w.input(halves(rows * length * 17)), w.input(halves(length * 17, 2)), w.output<float>(rows), length});
}

void causal_softmax(Workload& w) {
  const int side = 512, rows = 12 * side;
  w.launch("causal_softmax", {rows * 32}, {32},
           {w.input(uniform<float>(rows * side, -4, 4)), w.output<float>(rows * side), side});
}

void gelu_bf16(Workload& w) {
  const int n = 2 * kMillion;
  w.outliers = 0.02;
  w.launch("gelu_bf16", {n / 8}, kLine, {w.input(short_floats(n, 0x3F80, 0x80)), w.output<uint16_t>(n)});
}

void adamw(Workload& w) {
  const int n = 1'500'000;
  w.launch("adamw", {n}, {512},
           {w.output(floats(n)), w.input(floats(n, 2)), w.output(floats(n, 3)),
            w.output(uniform<float>(n, 0.1, 1, 4)), 0.001f, 0.7f, 0.3f, n});
}

void scan_items(Workload& w) {
  const int n = 2 * kMillion;
  w.launch("scan_items", {n / 8}, {128}, {w.input(uniform<int>(n, 0, 100)), w.output<int>(n)});
}

void radix_pass(Workload& w) {
  const int n = kMillion;
  w.launch("radix_pass", {n / 8}, {128}, {w.input(keys(n)), w.output<unsigned>(n), 20});
}

void walsh_shared(Workload& w) {
  const int n = kMillion;
  w.launch("walsh_shared", {n / 4}, kLine, {w.input(floats(n)), w.output<float>(n)});
}

void binomial_tree(Workload& w) {
  const int options = 32;
  w.tolerance = 1e-4;
  w.launch("binomial_tree", {options * 128}, {128},
           {w.input(uniform<float>(options, 1, 5)), w.output<float>(options)});
}

void gemm_8x8(Workload& w, int n) {
  w.launch("gemm_8x8", {n / 128 * kLine.x, n / 128}, kLine,
           {w.input(floats(n * n)), w.input(floats(n * n, 2)), w.output<float>(n * n), n});
}

constexpr Case kCases[] = {
    {"vector_add", "streaming", vector_add},
    {"saxpy_grid_stride", "streaming", saxpy_grid_stride},
    {"move_particles", "streaming", move_particles},
    {"rgb_to_grey", "streaming", rgb_to_grey},
    {"bias_relu", "streaming", bias_relu},
    {"gemm_naive", "matrix", [](Workload& w) { gemm(w, "gemm_naive", 400, 1); }},
    {"gemm_tiled", "matrix", [](Workload& w) { gemm(w, "gemm_tiled", 448, 1); }},
    {"gemm_registers", "matrix", [](Workload& w) { gemm(w, "gemm_registers", 512, 4); }},
    {"transpose_naive", "matrix", [](Workload& w) { transpose(w, "transpose_naive", kSquare, 1); }},
    {"transpose_tiled", "matrix", [](Workload& w) { transpose(w, "transpose_tiled", kWide, 4); }},
    {"jacobi_2d", "stencil", jacobi_2d},
    {"blur_clamped", "stencil", blur_clamped},
    {"convolve_halo", "stencil", convolve_halo},
    {"heat_3d_fp64", "stencil", heat_3d_fp64},
    {"reduce_tree", "reduce", reduce_tree},
    {"scan_blocks", "reduce", scan_blocks},
    {"scan_up_down", "reduce", scan_up_down},
    {"softmax", "reduce", softmax},
    {"dot_shuffle", "warp", dot_shuffle},
    {"layer_norm", "warp", layer_norm},
    {"bitonic_blocks", "sort", bitonic_blocks},
    {"merge_sort", "sort", merge_sort},
    {"nbody", "math", nbody},
    {"black_scholes", "math", black_scholes},
    {"transcendental", "math", transcendental},
    {"box_muller_fp64", "math", box_muller_fp64},
    {"lennard_jones_fp64", "math", lennard_jones_fp64},
    {"mandelbrot", "irregular", mandelbrot},
    {"collatz", "irregular", collatz},
    {"spmv_csr", "irregular", spmv_csr},
    {"gather", "irregular", gather},
    {"histogram_shared", "irregular", histogram_shared},
    {"scatter_atomic", "irregular", scatter_atomic},
    {"hash_rounds", "integer", hash_rounds},
    {"modular_power", "integer", modular_power},
    {"game_of_life", "integer", game_of_life},
    {"matvec_f16", "language", matvec_f16},
    {"matvec_q8", "language", matvec_q8},
    {"causal_softmax", "language", causal_softmax},
    {"gelu_bf16", "language", gelu_bf16},
    {"adamw", "language", adamw},
    {"scan_items", "blocked", scan_items},
    {"radix_pass", "blocked", radix_pass},
    {"walsh_shared", "blocked", walsh_shared},
    {"binomial_tree", "blocked", binomial_tree},
    {"gemm_8x8", "blocked", [](Workload& w) { gemm_8x8(w, 512); }},
};

constexpr int kTriadLength = 32 * kMillion;

void triad(Workload& w, const char* kernel, Shape threads) {
  const int n = kTriadLength;
  w.launch(kernel, threads, kLine, {w.input(floats(n)), w.input(floats(n, 2)), w.output<float>(n), 0.5f, n});
}

constexpr Case kLimitCases[] = {
    {"triad", "triad", [](Workload& w) { triad(w, "triad", {kTriadLength}); }},
    {"triad_grid_stride", "triad", [](Workload& w) { triad(w, "triad_grid_stride", kResidentThreads); }},
    {"triad_float4", "triad", [](Workload& w) { triad(w, "triad_float4", {kTriadLength / 4}); }},
    {"sgemm_4x4", "matrix", [](Workload& w) { gemm(w, "gemm_registers", 1024, 4); }},
    {"sgemm_8x8", "blocked", [](Workload& w) { gemm_8x8(w, 1024); }},
};

void tiny_launch(Workload& w) {
  const int n = 32;
  w.launch("vector_add", {n}, {n}, {w.input(floats(n)), w.input(floats(n, 2)), w.output<float>(n), n});
}

}  // namespace

const Case kLaunchCase = {"launch", "streaming", tiny_launch};

std::span<const Case> all_cases() { return kCases; }
std::span<const Case> limit_cases() { return kLimitCases; }

}  // namespace anywarp::bench
