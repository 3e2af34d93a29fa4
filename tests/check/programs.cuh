#pragma once

#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <vector>

// Each file here holds many small programs, each in a namespace of its own, and its argument says which to
// run. planted_test.sh holds the findings of each to its comments:
//   "finds KIND" on each line that must be reported, which for a race are both of them;
//   "noted" on a line that one of the findings must mention.
// A program with neither is correct, and must get no finding.

inline std::map<std::string, void (*)()> programs;

#define PROGRAM(name)                                             \
  void run();                                                     \
  const bool is_registered = programs.emplace(#name, run).second; \
  void run()

template <typename T = int>
T* zeros(size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}

inline __device__ unsigned global_id() { return blockIdx.x * blockDim.x + threadIdx.x; }

// NOLINTNEXTLINE(misc-definitions-in-headers)
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  programs.at(argv[1])();
  cudaDeviceSynchronize();
}
