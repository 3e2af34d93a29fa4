#pragma once

#include "fortran/contract.h"
#include "fortran/lowering/fir.h"

// What a `!$cuf kernel do` does with the variables round it.
namespace anywarp::fortran {

struct ReducedVariable {
  Value variable;
  Reduction reduction;
  Number number;
  int bytes;
};

// Those that the directive names, and those that its statements show. Refuses a host variable that would
// carry a value between iterations, or out of the loop, in any other way.
SmallVector<ReducedVariable> find_reductions(Operation* loops);

// For an address or a descriptor.
bool is_device_data(Value value);
// As the source has it.
std::string variable_name(Value value);

}  // namespace anywarp::fortran
