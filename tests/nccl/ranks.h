#pragma once

// Runs each case on WORLD_SIZE ranks: as threads of this process or, if RANK is set, as one of so many
// processes. These find each other through the file that ID_FILE names.

#include <nccl.h>
#include <unistd.h>

#include <cstdlib>
#include <deque>
#include <fstream>
#include <string>
#include <thread>

#include "harness.h"

#define RANK_CASE(name)                        \
  static void on_##name(const Rank& self);     \
  TEST_CASE(name) { on_each_rank(on_##name); } \
  static void on_##name(const Rank& self)

struct Rank {
  int rank, ranks, device;
  ncclComm_t comm = nullptr;
  cudaStream_t stream = nullptr;

  int next() const { return (rank + 1) % ranks; }
  int previous() const { return (rank + ranks - 1) % ranks; }
};

inline ncclUniqueId agree_on_id(int rank) {
  static int ids = 0;
  ncclUniqueId id = {};
  if (rank == 0) CHECK_CUDA(ncclGetUniqueId(&id));
  if (getenv("ID_FILE") == nullptr) return id;
  const std::string path = getenv("ID_FILE") + std::to_string(++ids);
  if (rank == 0) std::ofstream(path).write(id.internal, sizeof id);
  while (!std::ifstream(path).read(id.internal, sizeof id)) usleep(2000);
  return id;
}

inline void on_each_rank(void (*run)(const Rank&)) {
  const int ranks = std::stoi(getenv("WORLD_SIZE"));
  const bool is_alone = getenv("RANK") == nullptr;
  const int first = is_alone ? 0 : std::stoi(getenv("RANK"));
  const ncclUniqueId id = agree_on_id(first);
  int devices = 0;
  CHECK_CUDA(cudaGetDeviceCount(&devices));
  const auto take_part = [&](Rank self) {
    try {
      CHECK_CUDA(cudaSetDevice(self.device));
      CHECK_CUDA(cudaStreamCreateWithFlags(&self.stream, cudaStreamNonBlocking));
      CHECK_CUDA(ncclCommInitRank(&self.comm, ranks, id, self.rank));
      run(self);
      ncclCommDestroy(self.comm);  // A case may have aborted it.
    } catch (const CaseAborted&) {
      _exit(1);  // The others would wait.
    }
  };
  std::deque<std::thread> threads;
  for (int rank = first; rank < (is_alone ? ranks : first + 1); ++rank)
    threads.emplace_back(take_part, Rank{rank, ranks, rank % devices});
  for (std::thread& thread : threads) thread.join();
}

// Unlike a Buffer, it waits only for its own stream, since ranks may share a device.
template <typename T>
class InStream {
 public:
  InStream(const Rank& self, const std::vector<T>& values) : stream_(self.stream), size_(values.size()) {
    CHECK_CUDA(cudaMallocAsync(&data_, size_ * sizeof(T), stream_));
    CHECK_CUDA(cudaMemcpyAsync(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice, stream_));
    CHECK_CUDA(cudaStreamSynchronize(stream_));
  }
  InStream(const Rank& self, size_t size) : InStream(self, std::vector<T>(size, unwritten<T>())) {}
  InStream(const InStream&) = delete;
  InStream& operator=(const InStream&) = delete;
  ~InStream() { cudaFreeAsync(data_, stream_); }

  operator T*() const { return data_; }
  std::vector<T> read() const {
    std::vector<T> values(size_);
    CHECK_CUDA(cudaMemcpyAsync(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost, stream_));
    CHECK_CUDA(cudaStreamSynchronize(stream_));
    return values;
  }

 private:
  cudaStream_t stream_;
  size_t size_;
  T* data_ = nullptr;
};

inline int element(int rank, size_t index) { return static_cast<int>(index) * 8 + rank; }

inline std::vector<int> elements(int rank, size_t count) {
  std::vector<int> values(count);
  for (size_t index = 0; index < count; ++index) values[index] = element(rank, index);
  return values;
}

// Of every rank's element.
inline int sum_at(int ranks, size_t index) { return ranks * element(0, index) + ranks * (ranks - 1) / 2; }
