#include "api/cublas/handles.h"

#include "api/blas/library.h"
#include "runtime/handle_table.h"

namespace anywarp::cublas {
namespace {

// Never destroyed, so that it serves static destructors too.
auto& handles() {
  static auto* const table = new runtime::HandleTable<cublasHandle_t, std::shared_ptr<Settings>>(
      "cuBLAS", CUDA_ERROR_NOT_INITIALIZED);
  return *table;
}

}  // namespace

Handle::Handle(cublasHandle_t handle) : settings_(handles().at(handle)) {}

Scalar Handle::scalar(Array value, const char* name) const {
  return (side() == Side::Host ? host_scalar : device_scalar)(value.data, value.format, name);
}

void create(cublasHandle_t* handle) {
  required(handle) = nullptr;
  open_device();
  *handle = handles().insert(std::make_shared<Settings>());
}

void destroy(cublasHandle_t handle) { handles().take(handle); }

void get_version(cublasHandle_t /*handle*/, int* version) { required(version) = library_version(); }

void set_stream(Blas blas, cudaStream_t stream) {
  blas->stream = stream;
  blas->workspace = {};
}

void set_workspace(Blas blas, void* workspace, size_t bytes) {
  if (reinterpret_cast<uintptr_t>(workspace) % 256 != 0)
    reject(CUDA_ERROR_INVALID_VALUE, "the workspace at {} is not aligned to 256 bytes", workspace);
  blas->workspace = {static_cast<std::byte*>(workspace), workspace != nullptr ? bytes : 0};
}

void set_pointer_mode(Blas blas, cublasPointerMode_t mode) {
  is_second_choice(mode, "pointer mode");
  blas->pointer_mode = mode;
}

void set_atomics_mode(Blas blas, cublasAtomicsMode_t mode) {
  is_second_choice(mode, "atomics mode");
  blas->atomics_mode = mode;
}

void set_math_mode(Blas blas, cublasMath_t mode) {
  api::check_flags(mode, 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION - 1);
  blas->math_mode = mode;
}

void set_processors(Blas blas, int count) {
  check_sizes({{"the count", count}});
  blas->processors = count;
}

}  // namespace anywarp::cublas
