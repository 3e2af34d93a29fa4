#pragma once

#include <bit>
#include <cstdint>

namespace anywarp::runtime::cpu {

// For a set of lanes, or of warps, in ascending order.
template <typename Visit>
void for_each_lane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<uint32_t>(std::countr_zero(lanes)));
}

}  // namespace anywarp::runtime::cpu
