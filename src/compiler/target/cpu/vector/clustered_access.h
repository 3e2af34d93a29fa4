#pragma once

#include "compiler/target/cpu/vector/lane_addresses.h"

// Accesses whose lanes fall into two sets, each of which is regular. They cost much less than a gather.
namespace anywarp::cpu {

// Whether the index has only two possible values, as when it picks one of two tables of coefficients.
bool has_two_values(const LaneAddresses& addresses);
llvm::Value* load_one_of_two(LaneBuilder& builder, LaneAddresses addresses, llvm::Type* type);

// For an access that should be one plain vector, and is not. The usual cause is a loop that nvcc unrolled:
// lanes that spent one more iteration in its remainder are a whole step ahead of the others. This loads, or
// stores `stored`, for two sets of lanes that each lie in order. It leaves any others to `for_rest`, with the
// mask set.
bool may_have_clusters(const LaneBuilder& builder, const LaneAddresses& addresses, int64_t size);
llvm::Value* access_clusters(LaneBuilder& builder, LaneAddresses addresses, llvm::Type* type,
                             llvm::Value* stored, llvm::function_ref<llvm::Value*()> for_rest);

}  // namespace anywarp::cpu
