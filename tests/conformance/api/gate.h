#pragma once

#include <atomic>
#include <thread>

#include "harness.h"

// Holds a stream until it is opened, so that a test can look at unfinished work without timing anything.
// On a GPU, loading a kernel may wait for the device, so launch each kernel once before closing a gate.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) { CHECK_CUDA(cudaLaunchHostFunc(stream, hold, this)); }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    open();
    cudaDeviceSynchronize();
  }

  void open() { open_ = true; }

 private:
  static void CUDART_CB hold(void* gate) {
    while (!static_cast<Gate*>(gate)->open_) std::this_thread::yield();
  }

  std::atomic<bool> open_{false};
};

class Stream {
 public:
  explicit Stream(unsigned flags = cudaStreamDefault) {
    CHECK_CUDA(cudaStreamCreateWithFlags(&stream_, flags));
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};
