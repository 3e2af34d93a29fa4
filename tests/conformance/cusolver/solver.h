#pragma once

#include <cusolverDn.h>

#include <memory>

#include "blas/factors.h"

// A handle, with the workspaces and the info of its calls.
struct Solver : Owned<cusolverDnHandle_t> {
  Solver() : Owned(cusolverDnCreate, cusolverDnDestroy) {
    CHECK_CUDA(cusolverDnSetStream(*this, own_stream()));
  }

  // These follow a query for lwork, or for both sizes in bytes.
  template <typename T>
  T* work() {
    device = std::make_unique<Buffer<char>>(lwork * sizeof(T) + device_bytes);
    return reinterpret_cast<T*>(device->data());
  }
  void* host_work() {
    host.resize(host_bytes);
    return host.data();
  }

  void expect_info(int wanted = 0) const {
    EXPECT_EQ(info.read()[0], wanted);
    CHECK_CUDA(cudaMemset(info, 0x55, sizeof(int)));
  }

  const Owned<cusolverDnParams_t> params{cusolverDnCreateParams, cusolverDnDestroyParams};
  const Buffer<int> info{2};
  int lwork = 0;
  size_t device_bytes = 0, host_bytes = 0;
  std::unique_ptr<Buffer<char>> device;
  std::vector<char> host;
};

// These call the routine for T, or its 64-bit form, on `solver`.
#define SOLVE_EITHER(real, complex, ...)                                                                \
  CHECK_CUDA(pick<T>(cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex)( \
      solver, __VA_ARGS__))
#define SOLVE(name, ...) SOLVE_EITHER(name, name, __VA_ARGS__)
#define WORK solver.work<T>(), solver.lwork, solver.info
#define WIDE_SIZES &solver.device_bytes, &solver.host_bytes
#define WIDE_WORK solver.work<T>(), solver.device_bytes, solver.host_work(), solver.host_bytes, solver.info
#define SOLVE_WIDE(name, ...)                                                  \
  CHECK_CUDA(cusolverDnX##name##_bufferSize(solver, __VA_ARGS__, WIDE_SIZES)); \
  CHECK_CUDA(cusolverDnX##name(solver, __VA_ARGS__, WIDE_WORK))

#define SOLVER_CASE(name) FOUR_TYPES_CASE(name, Solver, solver)

constexpr cublasFillMode_t kTriangles[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
