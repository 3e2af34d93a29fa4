#pragma once

#include <cusolverDn.h>

#include <cmath>

#include "api/lapack/factor.h"
#include "api/library/handles.h"

namespace anywarp::cusolver {

using namespace lapack;
using library::kGet;
using library::Unused;

struct Settings {
  static constexpr const char* kNoun = "cuSOLVER handle";
  static constexpr cusolverStatus_t kBadHandle = CUSOLVER_STATUS_NOT_INITIALIZED;

  Queue queue() const { return Queue(stream); }

  cudaStream_t stream = nullptr;
  cusolverDeterministicMode_t mode = CUSOLVER_DETERMINISTIC_RESULTS;
};

// What the last call with these settings has measured.
struct Outcome {
  static constexpr const char* kNoun = "structure of settings";
  static constexpr cusolverStatus_t kBadHandle = CUSOLVER_STATUS_INVALID_VALUE;

  std::shared_ptr<double> residual;
};

using Handle = library::Handle<cusolverDnHandle_t, Settings>;
using Solver = const Handle&;
using Params = library::Handle<cusolverDnParams_t, Outcome>;
using Syevj = library::Handle<syevjInfo_t, Outcome>;
using Gesvdj = library::Handle<gesvdjInfo_t, Outcome>;

inline int minor_version() { return library::kSoname == CUSOLVER_VER_MAJOR ? CUSOLVER_VER_MINOR : 7; }
inline void get_version(int* version) { required(version) = library::kSoname * 1000 + minor_version() * 100; }
inline void get_property(libraryPropertyType property, int* value) {
  library::get_property(property, value, library::kSoname, minor_version());
}

inline void create(cusolverDnHandle_t* handle) {
  open_device();
  Handle::create(handle);
}
inline void set_stream(Solver solver, cudaStream_t stream) { solver->stream = stream; }
inline void set_deterministic_mode(Solver solver, cusolverDeterministicMode_t mode) {
  library::check_choice(mode, CUSOLVER_DETERMINISTIC_RESULTS, CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS,
                        "mode");
  solver->mode = mode;
}

inline void set_options(const Params& /*params*/, cusolverDnFunction_t function,
                        cusolverAlgMode_t algorithm) {
  library::check_choice(function, CUSOLVERDN_GETRF, CUSOLVERDN_SYEVBATCHED, "function");
  library::check_choice(algorithm, CUSOLVER_ALG_0, CUSOLVER_ALG_2, "algorithm");
}

// The Jacobi routines use LAPACK's direct methods, which reach full precision, sort, and make no sweeps.
template <typename Jacobi>
void accept_hint(const Jacobi& /*settings*/, Unused /*hint*/) {}

template <typename Jacobi>
void get_sweeps(Solver /*solver*/, const Jacobi& /*settings*/, int* sweeps) {
  required(sweeps) = 0;
}

template <typename Jacobi>
void get_residual(Solver solver, const Jacobi& settings, double* residual) {
  if (settings->residual == nullptr)
    reject(CUDA_ERROR_NOT_SUPPORTED,
           "only a call that finds the vectors of one standard problem has a residual");
  solver->queue().wait();
  required(residual) = *settings->residual;
}

// Every _bufferSize function. The sizes are not 0, which some programs take for a failure.
inline constexpr auto kWorkSize = [](Solver /*solver*/, auto... arguments) {
  std::vector<size_t*> bytes;
  std::optional<int*> elements;
  const auto note = [&]<typename T>(T argument) {
    if constexpr (std::is_same_v<T, int*>) elements = argument;
    if constexpr (std::is_same_v<T, size_t*>) bytes.push_back(&required(argument));
    if constexpr (std::is_integral_v<T>) check_sizes({{"a size", argument}});
  };
  (note(arguments), ...);
  if (elements) required(*elements) = 1;
  for (size_t* size : bytes) *size = 16;
};

}  // namespace anywarp::cusolver
