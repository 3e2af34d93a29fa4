// The kernels that cuDNN embeds as PTX. A name ends with S for floats or D for doubles.

#include <curand_kernel.h>

#include "api/cudnn/kernels/cells.cuh"
#include "api/cudnn/kernels/ctc.cuh"
#include "api/cudnn/kernels/pointwise.cuh"
#include "api/cudnn/kernels/reductions.cuh"
#include "api/cudnn/kernels/sampling.cuh"
#include "api/cudnn/kernels/windows.cuh"

namespace anywarp::cudnn {

#define KERNEL(name, Operation, ...) \
  extern "C" __global__ void dnn_##name(const Operation work) { __VA_ARGS__(work); }
#define KERNELS(function, Operation) \
  KERNEL(function##_S, Operation, function<float>) KERNEL(function##_D, Operation, function<double>)
KERNELS(find_channel_terms, ChannelTerms)
KERNELS(softmax, Softmax)
KERNELS(unfold, Unfolding)
KERNELS(fold, Unfolding)
KERNELS(pool, Pooling)
KERNELS(pool_back, Pooling)
KERNELS(make_base_grid, Sampling)
KERNELS(sample, Sampling)
KERNELS(sample_back, Sampling)
KERNELS(find_ctc_loss, CtcLoss)
KERNELS(copy_sequences, SequenceCopy)
KERNELS(step_cell, CellStep)
KERNELS(step_cell_back, CellStep)
KERNELS(step_state, StateStep)

#define SUMS(name, kIsAcross)                                               \
  KERNEL(name##_dense_S, ChannelSums, sum_channels<float, kIsAcross, true>) \
  KERNEL(name##_S, ChannelSums, sum_channels<float, kIsAcross, false>)      \
  KERNEL(name##_D, ChannelSums, sum_channels<double, kIsAcross, false>)
SUMS(sum_across, true)
SUMS(sum_along, false)

#define VARIANT(name, T, family, ...)                                                    \
  extern "C" __global__ void dnn_##family##name(const Loop loop, const Pointwise work) { \
    run_pointwise<T, Pointwise::family, __VA_ARGS__>(loop, work);                        \
  }
#define VARIANTS(family, inputs, fixed_from)                \
  VARIANT(_dense_S, float, family, inputs, Loop::kOperands) \
  VARIANT(_fixed_S, float, family, inputs, fixed_from)      \
  VARIANT(_S, float, family, inputs, 0) VARIANT(_D, double, family, inputs, 0)
ANYWARP_POINTWISE_FAMILIES(VARIANTS)

// Each call has its own subsequence of Philox.
extern "C" __global__ void dnn_draw_mask_S(const Mask work) {
  const uint32_t i = thread_index();
  if (i >= work.count) return;
  curandStatePhilox4_32_10 random;
  curand_init(work.state->seed, work.state->calls, i, &random);
  work.kept[i] = curand_uniform(&random) > work.rate;
}

extern "C" __global__ void dnn_count_mask_S(const Mask work) {
  if (thread_index() == 0) ++work.state->calls;
}

}  // namespace anywarp::cudnn
