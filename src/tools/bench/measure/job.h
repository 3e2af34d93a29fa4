#pragma once

#include <cstddef>
#include <vector>

// The processes that measure together. job_alone.cpp and job_mpi.cpp each implement it.
namespace job {

void start();
void finish();
int rank();
int ranks();
int rank_on_host();
// Every rank's bytes, in the order of the ranks.
void gather(const void* own, void* all, size_t bytes);

template <typename T>
std::vector<T> gather(const T& own) {
  std::vector<T> all(ranks());
  gather(&own, all.data(), sizeof own);
  return all;
}

// A NaN is the largest.
inline double largest(double own) {
  for (const double other : gather(own)) own = other > own || other != other ? other : own;
  return own;
}

}  // namespace job
