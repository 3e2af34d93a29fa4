#pragma once

namespace anywarp {

// A minimax fit of 2^x for x from -0.5 to 0.5, from the constant term up.
inline constexpr float kExp2Coefficients[] = {1.0F,           0.693147182F,   0.240226477F,  0.0555033237F,
                                              0.00961843692F, 0.00133988739F, 0.00015353362F};

}  // namespace anywarp
