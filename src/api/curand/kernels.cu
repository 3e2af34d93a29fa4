// The kernels of cuRAND's host API. Each block has 128 threads.

#include "api/curand/draw.h"

using namespace anywarp::rng;

#define PSEUDO_DRAW(draw, engine, State)                                         \
  extern "C" __global__ void curand_##engine##_##draw(const PseudoDraw work) {   \
    draw_pseudo<State, Draw::draw>(work, blockIdx.x * blockDim.x + threadIdx.x); \
  }
#define PSEUDO(engine, State, ...)                                           \
  extern "C" __global__ void curand_##engine##_seed(const Seeding seeding) { \
    seed_state<State>(seeding, blockIdx.x * blockDim.x + threadIdx.x);       \
  }                                                                          \
  ANYWARP_DRAWS(PSEUDO_DRAW, engine, State)
ANYWARP_PSEUDO_ENGINES(PSEUDO, )

#define QUASI_DRAW(draw, engine, Word)                                                                    \
  extern "C" __global__ void curand_##engine##_##draw(const QuasiDraw work, const uint32_t blocks_each) { \
    const uint64_t point = uint64_t{blockIdx.x % blocks_each} * blockDim.x + threadIdx.x;                 \
    if (point < work.points) draw_quasi<Word, Draw::draw>(work, blockIdx.x / blocks_each, point);         \
  }
#define QUASI(engine, Word, ...) ANYWARP_DRAWS(QUASI_DRAW, engine, Word)
ANYWARP_QUASI_ENGINES(QUASI, )
