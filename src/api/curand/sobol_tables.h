#pragma once

#include <curand.h>

#include "api/library/exports.h"

namespace anywarp::rng {

constexpr unsigned kMostDimensions = 20'000;

// A word for each bit of each dimension. The tables are made at their first use, and kept.
template <typename Word>
const Word* sobol_directions(bool is_scrambled);
// A word for each dimension.
template <typename Word>
const Word* sobol_scrambles();

template <typename Word>
void get_directions(Word (**vectors)[8 * sizeof(Word)], curandDirectionVectorSet_t set) {
  const int plain =
      sizeof(Word) == 4 ? CURAND_DIRECTION_VECTORS_32_JOEKUO6 : CURAND_DIRECTION_VECTORS_64_JOEKUO6;
  library::check_choice(set, plain, plain + 1, "set of direction vectors of this width");
  api::required(vectors) =
      reinterpret_cast<Word(*)[8 * sizeof(Word)]>(const_cast<Word*>(sobol_directions<Word>(set != plain)));
}

template <typename Word>
void get_scrambles(Word** constants) {
  api::required(constants) = const_cast<Word*>(sobol_scrambles<Word>());
}

}  // namespace anywarp::rng
