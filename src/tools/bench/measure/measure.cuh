#pragma once

// The program that `anywarp bench` runs. It is plain CUDA, so that nvcc builds it too.

#include <cuda_runtime.h>
#include <nccl.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "job.h"

#define CHECK(call) check((call), #call)

struct Settings {
  double seconds;     // for each figure
  int linpack_order;  // 0 leaves it open
};

inline Settings settings;
inline cudaDeviceProp device;

void measure_memory();
void measure_launch();
void measure_fp16();
void measure_fp32();
void measure_fp64();
void measure_gemm();
void measure_attention();
void measure_all_reduce();
void measure_linpack();

// The device cannot do this. Any other failure ends the job.
struct Unavailable : std::runtime_error {
  using runtime_error::runtime_error;
};

void check(cudaError_t status, const char* call);

// For the libraries, whose success is 0 too.
inline void check(int status, const char* call) {
  if (status != 0)
    throw std::runtime_error(std::string(call) + " failed with status " + std::to_string(status));
}

template <typename T>
class Array {
 public:
  explicit Array(size_t size) { CHECK(cudaMalloc(&data_, size * sizeof(T))); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  T* data() const { return data_; }
  T read(size_t index) const {
    T value;
    CHECK(cudaMemcpy(&value, data_ + index, sizeof value, cudaMemcpyDeviceToHost));
    return value;
  }

 private:
  T* data_ = nullptr;
};

// Of one piece of work, which all ranks do at once. The slowest rank counts.
struct Timing {
  double best_seconds;
  double mean_seconds;
  double start, end;  // on the monotonic clock, for the power that was drawn between them
};

void wait_for_device();
Timing time_once(const std::function<void()>& work);
// Repeats it for the time that the settings give.
Timing time_repeated(const std::function<void()>& work);
// Whether it takes so little time that a larger problem would say more.
bool is_brief(const std::function<void()>& work);

// `amount` is the operations or bytes of one piece of work on all ranks, or 0 if the figure is its time.
void report(const char* name, double amount, const Timing& timing, long long size, const std::string& note);
// Reports the figure as missing if `measure` finds it unavailable.
void attempt(const char* name, const std::function<void()>& measure);
void expect_near(const char* name, double got, double wanted, double tolerance);

// Between all ranks. It lasts until the program ends.
ncclComm_t job_communicator();
void destroy_job_communicator();

constexpr int kBlockThreads = 256;
inline unsigned blocks_for(size_t threads) { return (threads + kBlockThreads - 1) / kBlockThreads; }
__device__ inline size_t thread_index() { return blockIdx.x * size_t{kBlockThreads} + threadIdx.x; }

// Uniform in [-0.5, 0.5), and the same on the host and on every rank.
__host__ __device__ inline double random_at(uint64_t index) {
  uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return static_cast<int32_t>(bits >> 32) * 0x1p-32;
}
