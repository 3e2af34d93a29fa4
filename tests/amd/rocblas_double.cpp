// The part of the test double that stands in for rocBLAS. It computes nothing. Debian 12 has no headers to
// build it with.

#include "hip_double.h"

namespace {

struct Handle {
  void* stream = nullptr;
  int pointer_mode = 0;
  int atomics_mode = 1;
};

uint64_t number(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }
uint64_t number(int64_t value) { return value; }

// A factor on the host is recorded as its first four bytes.
uint64_t factor(const Handle& handle, const void* address) {
  return handle.pointer_mode == 0 ? *static_cast<const uint32_t*>(address) : number(address);
}

int note(const char* name, const Handle& handle, auto... arguments) {
  hip_double::record(
      {name,
       handle.stream,
       {number(handle.atomics_mode),
        number(static_cast<std::conditional_t<std::is_pointer_v<decltype(arguments)>, const void*, int64_t>>(
            arguments))...}});
  return hip_double::failure_of(name);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* rocblas_status_to_string(int /*status*/) { return "rocblas_status_of_the_test"; }
int rocblas_create_handle(Handle** handle) { return note(__func__, *(*handle = new Handle)); }
int rocblas_set_stream(Handle* handle, void* stream) { return handle->stream = stream, 0; }
int rocblas_set_pointer_mode(Handle* handle, int mode) { return handle->pointer_mode = mode, 0; }
int rocblas_set_atomics_mode(Handle* handle, int mode) { return handle->atomics_mode = mode, 0; }

int rocblas_gemm_strided_batched_ex(Handle* handle, int op_a, int op_b, int m, int n, int k,
                                    const void* alpha, const void* a, int a_type, int lda, int64_t a_stride,
                                    const void* b, int b_type, int ldb, int64_t b_stride, const void* beta,
                                    const void* c, int c_type, int ldc, int64_t c_stride, void* d, int d_type,
                                    int ldd, int64_t d_stride, int batches, int compute_type,
                                    int /*algorithm*/, int32_t /*solution*/, uint32_t /*flags*/) {
  return note(__func__, *handle, op_a, op_b, m, n, k, factor(*handle, alpha), a, a_type, lda, a_stride, b,
              b_type, ldb, b_stride, factor(*handle, beta), c, c_type, ldc, c_stride, d, d_type, ldd,
              d_stride, batches, compute_type);
}

int rocblas_gemm_batched_ex(Handle* handle, int op_a, int op_b, int m, int n, int k, const void* alpha,
                            const void* a, int a_type, int lda, const void* b, int b_type, int ldb,
                            const void* beta, const void* c, int c_type, int ldc, void* d, int d_type,
                            int ldd, int batches, int compute_type, int /*algorithm*/, int32_t /*solution*/,
                            uint32_t /*flags*/) {
  return note(__func__, *handle, op_a, op_b, m, n, k, factor(*handle, alpha), a, a_type, lda, b, b_type, ldb,
              factor(*handle, beta), c, c_type, ldc, d, d_type, ldd, batches, compute_type);
}
}
#pragma GCC visibility pop
