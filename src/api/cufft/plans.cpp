#include "api/cufft/plans.h"

#include <algorithm>

namespace anywarp::cufft {
namespace {

using library::refuse;

constexpr int64_t kMostBytes = int64_t{1} << 56;

int64_t checked_product(int64_t a, int64_t b) {
  if (b != 0 && a > kMostBytes / b) refuse(CUFFT_INVALID_SIZE, "the arrays are too large");
  return a * b;
}

Sizes advanced_steps(const Layout& layout, int rank, const Sizes& sizes, int64_t element, const char* side) {
  if (layout.step < 1 || (sizes[0] > 1 && layout.distance < 1))
    refuse(CUFFT_INVALID_VALUE, "the {}'s stride is {} and its distance {}; both must be positive", side,
           layout.step, layout.distance);
  Sizes steps = {sizes[0] > 1 ? checked_product(layout.distance, element) : 0, 0, 0,
                 checked_product(layout.step, element)};
  for (int d = kDimensions - 1; d > kDimensions - rank; --d) {
    const int64_t extent = layout.extents[d - kDimensions + rank];
    // Rows of an input may overlap, as a view's do.
    const int64_t least = side == std::string_view("input") ? 1 : sizes[d];
    if (extent < least)
      refuse(CUFFT_INVALID_SIZE, "an extent of the {} is {}, and must be at least {}", side, extent, least);
    steps[d - 1] = checked_product(steps[d], extent);
  }
  return steps;
}

std::unique_ptr<Engine> engine_for(const library::Queue& queue, const Transform& transform) {
  return queue.workers() > 0 && transform.real_bytes() >= 4 ? make_host_engine(transform)
                                                            : make_kernel_engine(transform);
}

// A transform to real numbers keeps its input, so its complex passes need room. It starts the work area.
size_t middle_bytes(const Transform& transform) {
  if (transform.kind != Kind::ToReal || transform.sizes[1] * transform.sizes[2] == 1) return 0;
  return library::divide_up(product_of(transform.stored_sizes()) * 2 * transform.real_bytes(), 256) * 256;
}

const Engine& engine_of(const Plan& plan) {
  if (plan.engine == nullptr) refuse(CUFFT_INVALID_PLAN, "the plan has been created, but not made");
  return *plan.engine;
}

size_t work_bytes_of(const Plan& plan) { return middle_bytes(plan.transform) + engine_of(plan).work_bytes(); }

std::vector<AxisPass> passes_of(const Transform& transform, bool is_inverse, Array input, const Array& output,
                                std::byte* work) {
  const Sizes stored = transform.stored_sizes();
  std::vector<AxisPass> passes;
  const auto add = [&](Kind kind, int axis, const Array& to) {
    const int64_t last = axis == 3 ? transform.sizes[3] : stored[3];
    passes.push_back(
        {kind, transform.is_double(), is_inverse, axis, {stored[0], stored[1], stored[2], last}, input, to});
    input = to;
  };
  const bool is_to_real = transform.kind == Kind::ToReal;
  if (!is_to_real) add(transform.kind, 3, output);
  for (const int axis : {2, 1}) {
    if (stored[axis] > 1)
      add(Kind::Complex, axis,
          is_to_real ? array_at(work, packed_steps(stored, 2 * transform.real_bytes())) : output);
  }
  if (is_to_real) add(Kind::ToReal, 3, output);
  return passes;
}

// Whether a line of the output could overwrite another line of the input.
bool lines_cross(const Transform& transform, const Sizes& input, const Sizes& output) {
  if (transform.kind == Kind::Complex) return input != output;
  if (middle_bytes(transform) != 0) return false;
  const int64_t line = transform.stored_sizes()[3] * std::max(input[3], output[3]);
  for (int d = 0; d < 3; ++d) {
    if (transform.sizes[d] > 1 && (input[d] != output[d] || input[d] < line)) return true;
  }
  return false;
}

size_t input_span(const Transform& transform, const Sizes& steps) {
  const bool is_real = transform.kind == Kind::FromReal;
  const Sizes sizes = is_real ? transform.sizes : transform.stored_sizes();
  int64_t span = transform.real_bytes() * (is_real ? 1 : 2);
  for (int d = 0; d < kDimensions; ++d) span += (sizes[d] - 1) * steps[d];
  return span;
}

template <size_t kRank>
Transform describe_basic(Types types, std::array<int, kRank> sizes, int batch) {
  const Layout basic = {static_cast<int*>(nullptr), 1, 0};
  return describe(types, kRank, sizes.data(), basic, basic, batch);
}

}  // namespace

Types::Types(cufftType type) {
  switch (type) {
    case CUFFT_C2C:
    case CUFFT_Z2Z: kind = Kind::Complex; break;
    case CUFFT_R2C:
    case CUFFT_D2Z: kind = Kind::FromReal; break;
    case CUFFT_C2R:
    case CUFFT_Z2D: kind = Kind::ToReal; break;
    default: refuse(CUFFT_INVALID_TYPE, "{:#x} is not a type of transform", static_cast<int>(type));
  }
  real_format = type >= CUFFT_Z2Z ? CUDA_R_64F : CUDA_R_32F;
}

Types::Types(cudaDataType input, cudaDataType output, cudaDataType execution) {
  constexpr std::pair<cudaDataType, cudaDataType> kFormats[] = {{CUDA_R_16F, CUDA_C_16F},
                                                                {CUDA_R_16BF, CUDA_C_16BF},
                                                                {CUDA_R_32F, CUDA_C_32F},
                                                                {CUDA_R_64F, CUDA_C_64F}};
  for (const auto& [real, complex] : kFormats) {
    const bool is_real = (input == real && output == complex) || (input == complex && output == real);
    if ((!is_real && (input != complex || output != complex)) || (execution != complex && execution != real))
      continue;
    kind = input == real ? Kind::FromReal : output == real ? Kind::ToReal : Kind::Complex;
    real_format = real;
    return;
  }
  refuse(CUFFT_INVALID_TYPE, "no transform goes from type {} to type {} in type {}", static_cast<int>(input),
         static_cast<int>(output), static_cast<int>(execution));
}

Transform describe(Types types, int rank, Extents sizes, const Layout& input, const Layout& output,
                   int64_t batch) {
  if (rank < 1 || rank > 3) refuse(CUFFT_INVALID_VALUE, "the rank is {}, and must be 1, 2 or 3", rank);
  if (sizes.data == nullptr) api::reject_null("the array of sizes");
  Transform transform = {types.kind, types.real_format, {batch, 1, 1, 1}, {}, {}, {}};
  for (int d = 0; d < rank; ++d) transform.sizes[kDimensions - rank + d] = sizes[d];
  int64_t total = 64;
  for (const int64_t size : transform.sizes) {
    if (size < 1) refuse(CUFFT_INVALID_SIZE, "a size or the batch count is {}, and must be at least 1", size);
    total = checked_product(total, size);
  }

  // If either side has no extents, both have the basic layout.
  const bool is_basic = input.extents.data == nullptr || output.extents.data == nullptr;
  const auto steps_of = [&](const Layout& layout, bool is_real, const char* side) {
    const Sizes shape = is_real ? transform.sizes : transform.stored_sizes();
    const int64_t element = transform.real_bytes() * (is_real ? 1 : 2);
    return is_basic ? packed_steps(shape, element) : advanced_steps(layout, rank, shape, element, side);
  };
  transform.input_steps = steps_of(input, types.kind == Kind::FromReal, "input");
  transform.output_steps = steps_of(output, types.kind == Kind::ToReal, "output");
  transform.real_steps_in_place =
      types.kind == Kind::FromReal ? transform.input_steps : transform.output_steps;
  if (is_basic) {
    transform.real_steps_in_place = packed_steps(transform.stored_sizes(), 2 * transform.real_bytes());
    transform.real_steps_in_place[3] = transform.real_bytes();
  }
  return transform;
}

Transform describe_1d(int nx, Types types, int batch) { return describe_basic<1>(types, {nx}, batch); }
Transform describe_2d(int nx, int ny, Types types) { return describe_basic<2>(types, {nx, ny}, 1); }
Transform describe_3d(int nx, int ny, int nz, Types types) {
  return describe_basic<3>(types, {nx, ny, nz}, 1);
}

size_t measure(Plan& /*plan*/, const Transform& transform) {
  return middle_bytes(transform) + engine_for(library::Queue(nullptr), transform)->work_bytes();
}

size_t make(Plan& plan, const Transform& transform) {
  // The plan may be used on any stream, and another may be capturing.
  const library::RelaxedCapture relaxed;
  const library::PrivateStream stream;
  std::unique_ptr<Engine> engine = engine_for(stream.queue(), transform);
  engine->prepare(stream.queue());
  stream.queue().wait();
  const size_t bytes = middle_bytes(transform) + engine->work_bytes();
  if (plan.allocates) {
    plan.own_work = library::DeviceMemory(bytes);
    plan.work = plan.own_work.data();
  }
  plan.transform = transform;
  plan.engine = std::move(engine);
  return bytes;
}

void set_work_area(const Handle& plan, void* work) {
  plan->own_work = {};
  plan->work = static_cast<std::byte*>(work);
}

void set_work_policy(const Handle& plan, cufftXtWorkAreaPolicy policy, size_t* work_bytes) {
  if (policy != CUFFT_WORKAREA_MINIMAL)
    refuse(CUFFT_NOT_SUPPORTED, "the only policy is CUFFT_WORKAREA_MINIMAL");
  get_size(plan, work_bytes);
}

void get_size(const Handle& plan, size_t* work_bytes) { api::required(work_bytes) = work_bytes_of(*plan); }

void check_type(const Plan& plan, Types types) {
  engine_of(plan);
  if (plan.transform.kind != types.kind || plan.transform.real_format != types.real_format)
    refuse(CUFFT_INVALID_PLAN, "the plan is for another type of transform");
}

void execute(const Handle& plan, void* input, void* output, int direction) {
  const Transform& transform = plan->transform;
  if (work_bytes_of(*plan) != 0 && plan->work == nullptr)
    refuse(CUFFT_NO_WORKSPACE, "the plan needs {} bytes from cufftSetWorkArea", work_bytes_of(*plan));
  if (transform.kind == Kind::Complex && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
    refuse(CUFFT_INVALID_VALUE, "the direction is {}, and must be CUFFT_FORWARD or CUFFT_INVERSE", direction);
  if (input == nullptr || output == nullptr) api::reject_null(input == nullptr ? "the input" : "the output");
  if ((reinterpret_cast<uintptr_t>(input) | reinterpret_cast<uintptr_t>(output)) % transform.real_bytes() !=
      0)
    refuse(CUFFT_INVALID_VALUE, "the input at {} or the output at {} is misaligned", input, output);

  const bool is_in_place = input == output;
  const Sizes& from =
      is_in_place && transform.kind == Kind::FromReal ? transform.real_steps_in_place : transform.input_steps;
  const Sizes& to =
      is_in_place && transform.kind == Kind::ToReal ? transform.real_steps_in_place : transform.output_steps;
  const library::Queue queue(plan->stream);
  const size_t copied = is_in_place && lines_cross(transform, from, to) ? input_span(transform, from) : 0;
  const library::Scratch copy(queue, copied);
  queue.copy(copy.data(), input, copied);

  const bool is_inverse =
      transform.kind == Kind::Complex ? direction == CUFFT_INVERSE : transform.kind == Kind::ToReal;
  plan->engine->run(queue,
                    passes_of(transform, is_inverse, array_at(copied != 0 ? copy.data() : input, from),
                              array_at(output, to), plan->work),
                    plan->work + middle_bytes(transform));
}

}  // namespace anywarp::cufft
