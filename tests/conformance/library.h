#pragma once

// What the tests of the math libraries share.

#include <functional>

#include "api/gate.h"

// Every call goes to this stream, which is ordered with the copies of a Buffer.
inline cudaStream_t own_stream() {
  static const Stream& stream = *new Stream;
  return stream;
}

// Shows that the calls are in stream order: captured, they leave `output` alone, and their graph does the
// work.
template <typename T, typename Calls>
void run_as_graph(const Buffer<T>& output, Calls calls) {
  const std::vector<T> before = output.read();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK_CUDA(cudaStreamBeginCapture(own_stream(), cudaStreamCaptureModeGlobal));
  calls();
  CHECK_CUDA(cudaStreamEndCapture(own_stream(), &graph));
  expect_equal("the output before the graph's launch", output.read(), before);
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  CHECK_CUDA(cudaGraphDestroy(graph));
  CHECK_CUDA(cudaGraphLaunch(executable, own_stream()));
  synchronize();
  CHECK_CUDA(cudaGraphExecDestroy(executable));
}

// A handle or a descriptor, with the functions that make and end it.
template <typename Handle>
class Owned {
 public:
  template <typename Create, typename Destroy, typename... Arguments>
  Owned(Create create, Destroy destroy, Arguments... arguments) : destroy_(destroy) {
    CHECK_CUDA(create(&handle_, arguments...));
  }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { EXPECT_EQ(destroy_(handle_), 0); }

  operator Handle() const { return handle_; }

 private:
  Handle handle_ = {};
  std::function<int(Handle)> destroy_;
};
