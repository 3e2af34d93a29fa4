#pragma once

#include <cuda.h>

#include <string>
#include <vector>

#include "harness.h"

template <typename Handle, typename GetSize, typename Get>
std::string text_of(Handle handle, GetSize get_size, Get get) {
  size_t size = 0;
  CHECK_CUDA(get_size(handle, &size));
  std::string text(size, 'x');
  CHECK_CUDA(get(handle, text.data()));
  return text;
}

// Runs `fill` in one block, with a thread for each element of its one argument.
template <typename T>
std::vector<T> run_fill(const std::string& image, unsigned threads) {
  Buffer<T> out(threads);
  CUmodule module;
  CUfunction kernel;
  CHECK_CUDA(cuModuleLoadData(&module, image.c_str()));
  CHECK_CUDA(cuModuleGetFunction(&kernel, module, "fill"));
  T* pointer = out;
  void* arguments[] = {&pointer};
  CHECK_CUDA(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr));
  return out.read();
}
