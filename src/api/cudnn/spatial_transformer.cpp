#include "api/cudnn/spatial_transformer.h"

namespace anywarp::cudnn {
namespace {

Tensor array_of(const Tensor& output, Size rows, Size columns, const void* data, const char* name) {
  if (data == nullptr) api::reject_null(name);
  return Tensor::packed(output.format, {output.sizes[0], rows, columns}).at(data);
}

Tensor grid_at(const Tensor& output, const void* data) {
  return array_of(output, output.count(2), 2, data, "the grid");
}

// The grid of a sample is the points (x, y, 1) times the transpose of its theta.
void multiply_grid(const Handle& handle, const Tensor& output, const void* theta, const void* grid,
                   bool is_backward) {
  const auto matrices = [](const Tensor& tensor) {
    return blas::Matrix{.data = tensor.data,
                        .row_step = tensor.steps[1],
                        .column_step = 1,
                        .batch_step = tensor.sizes[0] > 1 ? tensor.steps[0] : 0,
                        .format = tensor.format};
  };
  const Tensor thetas = array_of(output, 2, 3, theta, "theta"), grids = grid_at(output, grid);
  const Size points = output.count(2), samples = output.sizes[0];
  const Queue queue = handle->queue();
  const Temporary base(queue, Tensor::packed(output.compute(), {1, narrow(3 * points) / 3, 3}));
  launch(queue, "make_base_grid", output.compute(), points,
         Sampling{narrow(points), 0, narrow(output.sizes[2]), narrow(output.sizes[3]), 0, nullptr, nullptr,
                  nullptr, base.tensor.data, nullptr});
  const Packed input(queue, is_backward ? grids : thetas),
      result(queue, is_backward ? thetas : grids, Factors{});
  const blas::Matrix places = matrices(base.tensor), given = matrices(input.tensor).transposed(),
                     d = matrices(result.tensor);
  const blas::Arithmetic arithmetic = blas::arithmetic_for(output.format);
  blas::run(queue,
            is_backward
                ? blas::Product{arithmetic, {2, 3, samples}, points, Scalar::of(1), {}, given, places, d, d}
                : blas::Product{arithmetic, {points, 2, samples}, 3, Scalar::of(1), {}, places, given, d, d});
  result.finish();
}

Sampling describe(const Transformer& transformer, const Tensor& x, const Tensor& y) {
  const Tensor& wanted = transformer->checked();
  if (x.rank != 4 || y.rank != 4 || x.sizes[0] != y.sizes[0] || x.sizes[1] != y.sizes[1] ||
      y.sizes[0] != wanted.sizes[0] || y.count(2) != wanted.count(2))
    reject(CUDA_ERROR_INVALID_VALUE, "the input {} and the output {} do not suit a transformer to {}",
           shape_of(x), shape_of(y), shape_of(wanted));
  check_types(x, y);
  check_types(x, wanted);
  narrow(std::max(x.count(), 2 * y.count()));
  return {0,
          narrow(x.sizes[1]),
          narrow(x.sizes[2]),
          narrow(x.sizes[3]),
          narrow(y.count(2)),
          nullptr,
          nullptr,
          nullptr,
          nullptr,
          nullptr};
}

}  // namespace

void set_transformer(const Transformer& transformer, cudnnSamplerType_t sampler, cudnnDataType_t type,
                     int rank, const int* sizes) {
  check_choice(sampler, CUDNN_SAMPLER_BILINEAR, CUDNN_SAMPLER_BILINEAR, "sampler");
  if (rank != 4) reject(CUDA_ERROR_NOT_SUPPORTED, "the rank is {}, and must be 4", rank);
  const std::vector<Size> shape(&required(sizes, "the array of sizes"), sizes + rank);
  transformer->tensor = strided(type, shape, std::vector<Size>(rank, 1));
}

void make_grid(const Handle& handle, const Transformer& transformer, const void* theta, void* grid) {
  multiply_grid(handle, transformer->checked(), theta, grid, false);
}

void make_grid_backward(const Handle& handle, const Transformer& transformer, const void* dgrid,
                        void* dtheta) {
  multiply_grid(handle, transformer->checked(), dtheta, dgrid, true);
}

void sample(const Handle& handle, const Transformer& transformer, const void* alpha, const Layout& x_layout,
            const void* x, const void* grid, const void* beta, const Layout& y_layout, const void* y) {
  const Tensor input = x_layout->at(x, "x"), output = y_layout->at(y, "y");
  Sampling work = describe(transformer, input, output);
  const Queue queue = handle->queue();
  const Packed image(queue, input), points(queue, grid_at(transformer->tensor, grid)),
      result(queue, output, factors_for(output, alpha, beta));
  work.count = output.count();
  work.x = image.tensor.data, work.grid = points.tensor.data, work.output = result.tensor.data;
  launch(queue, "sample", output.compute(), work.count, work);
  result.finish();
}

void sample_backward(const Handle& handle, const Transformer& transformer, const void* alpha,
                     const Layout& x_layout, const void* x, const void* beta, const Layout& dx_layout,
                     const void* dx, const void* grid_alpha, const Layout& dy_layout, const void* dy,
                     const void* grid, const void* grid_beta, void* dgrid) {
  const Tensor input = x_layout->at(x, "x"), output = dx_layout->at(dx, "dx"),
               gradient = dy_layout->at(dy, "dy");
  check_same_shape(input, output);
  Sampling work = describe(transformer, input, gradient);
  const Queue queue = handle->queue();
  const Packed image(queue, input), points(queue, grid_at(transformer->tensor, grid)), given(queue, gradient);
  const Packed result(queue, output, factors_for(output, alpha, beta)),
      moves(queue, grid_at(transformer->tensor, dgrid), factors_for(output, grid_alpha, grid_beta));
  work.count = points.tensor.count() / 2;
  work.x = image.tensor.data, work.grid = points.tensor.data, work.dy = given.tensor.data;
  work.output = result.tensor.data, work.dgrid = moves.tensor.data;
  queue.clear(work.output, result.tensor.bytes());
  launch(queue, "sample_back", output.compute(), work.count, work);
  result.finish();
  moves.finish();
}

}  // namespace anywarp::cudnn
