#pragma once

#include "api/blas/operations.h"
#include "api/cudnn/window.h"

// The arguments of cuDNN's kernels. A plain pointer is to packed numbers of the type that the kernel computes
// in, and `count` is the number of threads that have work.
namespace anywarp::cudnn {

using blas::Scalar;

constexpr int kMostRank = 8;
constexpr unsigned kWarps = 8;  // in a block

// The elements of up to seven tensors, as rows. A warp takes a segment of one row.
struct Loop {
  static constexpr int kOperands = 7;
  static constexpr unsigned kSegment = 1024;

  struct Operand {
    void* data;
    cudaDataType format;
    int64_t step, row_steps[kMostRank - 1];
  };

  Operand operands[kOperands];  // the output is first
  uint32_t length, segments_each, segments;
  int rank;
  uint32_t row_counts[kMostRank - 1];  // the first varies fastest
};

// Each family has its own kernels. A row has the name, the number of inputs, and the first input that is
// usually the same all along a row.
#define ANYWARP_POINTWISE_FAMILIES(row)                                                               \
  row(Blend, 1, 1) row(Binary, 2, 2) row(Activate, 1, 1) row(ActivateBack, 3, 4) row(Normalise, 4, 2) \
      row(NormaliseBack, 6, 3)

enum class Function : uint8_t {
  Identity,
  // Of k0 * a and k1 * b
  Add,
  Subtract,
  Multiply,
  Divide,
  Least,
  Greatest,
  Root,
  Complement,
  Keep,  // a where b is not zero
  // Activations
  Relu,  // with the lower bound k0, the upper bound k1, and the slope k2 below
  Sigmoid,
  Tanh,
  Elu,    // with the factor k0
  Swish,  // with the factor k0
};

// output = alpha * f(inputs) + beta * output. An output whose factor is zero is not read.
struct Pointwise {
  enum Family : uint8_t {
    Blend,          // a
    Binary,         // function(a, b)
    Activate,       // function(x)
    ActivateBack,   // from y, dy and x
    Normalise,      // (x - mean) * factor + bias
    NormaliseBack,  // factor * (dy - shift - (x - mean) * slope), from x, dy, mean, factor, shift and slope
  };

  Family family = Blend;
  Function function = Function::Identity;
  bool keeps_nan = true;
  Scalar k[3] = {Scalar::of(1), Scalar::of(1), {}};
  Scalar alpha = Scalar::of(1), beta = {};
};

struct Planes {
  const void* data;
  cudaDataType format;
  int64_t sample_step, channel_step, step;
};

// For each channel and each of its parts, the sums of a and of a * (x - centre). Without `a`, it is x -
// centre.
struct ChannelSums {
  Planes a, x;
  const void* centres;  // or null for zeros
  void* sums;
  uint32_t samples, channels, area, parts;
};

// Adds up those parts, and works out what a channel's elements need.
struct ChannelTerms {
  enum Step : uint8_t { Mean, Training, Inference, Backward };
  Step step;
  uint32_t count, parts;
  const void* sums;
  Scalar size, epsilon, momentum, alpha, beta;
  const void* scale;
  void *mean, *inverse, *factor, *shift, *slope;
  void *running_mean, *running_variance, *dscale, *dbias;
};

// Along `length` elements that are `inner` apart. A warp takes a line.
struct Softmax {
  uint32_t count, length, inner;
  bool is_log;
  const void *input, *dy;  // with dy, the input is y
  void* output;
};

struct Pooling {
  uint32_t count;
  Window window;
  bool is_max, counts_padding, keeps_nan;
  const void *x, *dy;
  void* output;
};

// Between an image of [channel][sample][input] and columns of [channel][tap][sample][output].
struct Unfolding {
  uint32_t count, samples;
  Window window;
  void *image, *columns;
};

struct Sampling {
  uint32_t count, channels, height, width, points;  // points of one sample's grid
  const void *x, *grid, *dy;
  void *output, *dgrid;
};

struct DropoutState {
  uint64_t seed, calls;
};

struct Mask {
  uint32_t count;
  float rate;
  DropoutState* state;
  int8_t* kept;
};

// A block takes a sample. Logarithms are [step][sample][class].
struct CtcLoss {
  int steps, samples, classes, longest_label;
  bool has_logarithms, skips_impossible;
  const void* input;
  const int *labels, *label_lengths, *input_lengths;
  void *lattice, *costs, *gradient;
  int64_t gradient_steps[3];
};

// Between a program's sequences and ours, which are [step][sample][width] with zeros after their ends.
struct SequenceCopy {
  uint32_t count, samples, width;
  const int *lengths, *starts;  // of each sample, and of each step
  int64_t sample_step;          // the last two count vectors
  bool is_export, fills;
  Scalar fill;
  void* theirs;
  cudaDataType format;
  void* ours;
};

enum class Cell : uint8_t { Relu, Tanh, Lstm, Gru };

// One step of one direction of a layer. Arrays are [sample][width], or [sample][gate][width].
struct CellStep {
  uint32_t count, width;
  int step;
  const int* lengths;
  Cell cell;
  const void *input_bias, *recurrent_bias;  // or null
  void* gates;                              // from the input, and then activated
  void* recurrent;                          // from the state
  const void *h, *c;
  void *next_c, *hidden;
  const void* dhidden;
  void *dh, *dc, *dgates, *drecurrent;
};

// Forward, a sequence that has ended keeps its state, and gives zeros. Backward, it keeps its gradient.
struct StateStep {
  uint32_t count, width, output_width;
  int step;
  const int* lengths;
  bool is_backward;
  void *value, *state, *next_state, *output;
};

}  // namespace anywarp::cudnn
