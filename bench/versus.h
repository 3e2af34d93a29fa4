#pragma once

// Times a library beside a peer, in one process.

#include <cuda_runtime.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <random>
#include <stdexcept>
#include <thread>

namespace anywarp::bench {

using Clock = std::chrono::steady_clock;

inline double seconds_each = 1;
inline std::string wanted;
inline bool all_agree = true;

inline void check(int status) {
  if (status != 0) throw std::runtime_error(fmt::format("a CUDA call failed with status {}", status));
}

// Managed memory, so that both sides have the same kind of pages. Every type holds its small integers
// exactly.
template <typename T>
struct Numbers {
  Numbers(size_t count, unsigned seed) : count(count) {
    check(cudaMallocManaged(&data, count * sizeof(T)));
    std::minstd_rand random(seed);
    const T values[] = {T(-1.0f), T(0.0f), T(1.0f)};
    std::generate_n(data, count, [&] { return values[random() % 3]; });
  }
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;
  ~Numbers() { cudaFree(data); }
  operator T*() const { return data; }

  T* data = nullptr;
  size_t count;
};

// The shortest call. It starts once the other side's threads have stopped spinning.
inline double shortest(const std::function<void()>& call, double seconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  double best = 1e9;
  for (double total = 0; total < seconds;) {
    const Clock::time_point start = Clock::now();
    call();
    const double took = std::chrono::duration<double>(Clock::now() - start).count();
    best = std::min(best, took);
    total += took;
  }
  return best;
}

// The shortest time of each, in seconds. They take turns, so that all meet the same noise.
template <typename... Calls>
std::array<double, sizeof...(Calls)> race(const Calls&... calls) {
  constexpr int kRounds = 3;
  std::array<double, sizeof...(Calls)> best;
  best.fill(1e9);
  for (int round = 0; round < kRounds; ++round) {
    const std::array times = {shortest(calls, seconds_each / best.size() / kRounds)...};
    std::ranges::transform(best, times, best.begin(), std::ranges::min);
  }
  return best;
}

}  // namespace anywarp::bench
