#include "api/blas/rocblas.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>

#include "api/blas/formats.h"
#include "api/blas/storage.h"
#include "support/rocm.h"

namespace anywarp::blas::rocblas {
namespace {

namespace fs = std::filesystem;

// The values of rocBLAS's enumerations.
enum Operation : int { kAsStored = 111, kTransposed = 112, kAdjoint = 113 };
enum Type : int {
  kNone = 0,
  kF16 = 150,
  kF32 = 151,
  kF64 = 152,
  kComplexF32 = 154,
  kComplexF64 = 155,
  kBf16 = 168
};
constexpr int kAtomicsNotAllowed = 0;

struct Library {
  int (*create_handle)(void**);
  int (*set_stream)(void*, void*);
  int (*set_pointer_mode)(void*, int);
  int (*set_atomics_mode)(void*, int);
  const char* (*status_to_string)(int);
  int (*gemm_strided_batched_ex)(void*, Operation, Operation, int, int, int, const void*, const void*, Type,
                                 int, int64_t, const void*, Type, int, int64_t, const void*, const void*,
                                 Type, int, int64_t, void*, Type, int, int64_t, int, Type, int, int32_t,
                                 uint32_t);
  int (*gemm_batched_ex)(void*, Operation, Operation, int, int, int, const void*, const void*, Type, int,
                         const void*, Type, int, const void*, const void*, Type, int, void*, Type, int, int,
                         Type, int, int32_t, uint32_t);
};

// rocBLAS ends the process on a chip that it has no kernels for.
bool has_kernels(const fs::path& library, std::string_view chip) {
  std::error_code ignored;
  const char* chosen = std::getenv("ROCBLAS_TENSILE_LIBPATH");
  const fs::path folder =
      chosen != nullptr ? chosen : fs::canonical(library, ignored).parent_path() / "rocblas";
  // Some distributions have a folder for the version in between.
  for (fs::recursive_directory_iterator file(folder, ignored), end; file != end; file.increment(ignored)) {
    const std::string name = file->path().stem().stem();
    if (name.starts_with("TensileLibrary") && name.ends_with(chip)) return true;
  }
  return false;
}

std::optional<Library> load(const char* chip) {
  const RocmLibrary opened = open_rocm_library("ANYWARP_ROCBLAS_LIBRARY", "librocblas.so", {5, 4});
  if (opened.handle == nullptr || !has_kernels(opened.path, chip)) return std::nullopt;
  Library library = {};
  const auto find = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(opened.handle, name));
    return function != nullptr;
  };
#define ANYWARP_FIND(name) find(library.name, "rocblas_" #name)
  const bool is_whole = ANYWARP_FIND(create_handle) && ANYWARP_FIND(set_stream) &&
                        ANYWARP_FIND(set_pointer_mode) && ANYWARP_FIND(set_atomics_mode) &&
                        ANYWARP_FIND(status_to_string) && ANYWARP_FIND(gemm_strided_batched_ex) &&
                        ANYWARP_FIND(gemm_batched_ex);
  return is_whole ? std::optional(library) : std::nullopt;
}

Type type_of(cudaDataType format) {
  switch (format) {
    case CUDA_R_16F: return kF16;
    case CUDA_R_16BF: return kBf16;
    case CUDA_R_32F: return kF32;
    case CUDA_R_64F: return kF64;
    case CUDA_C_32F: return kComplexF32;
    case CUDA_C_64F: return kComplexF64;
    default: return kNone;
  }
}

struct Operand {
  void* data;
  Type type;
  int leading;
  int64_t stride;
  Operation operation;
};

struct Factor {
  const void* on_device;
  alignas(double) std::byte on_host[2 * sizeof(double)];

  const void* address() const { return on_device != nullptr ? on_device : on_host; }
};

struct Call {
  const Library* library;
  int rows, columns, depth, batches;
  Factor alpha, beta;
  Operand a, b, c, d;
  Type arithmetic;
  bool has_lists;
};

std::optional<Operand> operand_of(const Matrix& matrix, int64_t rows, int64_t columns, bool has_lists) {
  const std::optional<ColumnMajor> layout = as_column_major(matrix, rows, columns);
  const bool is_conjugated = matrix.is_conjugated && is_complex(matrix.format);
  if (!layout || type_of(matrix.format) == kNone || (is_conjugated && !layout->is_transposed))
    return std::nullopt;
  if (matrix.is_list != has_lists || (has_lists && (matrix.offset != 0 || matrix.batch_step != 0)))
    return std::nullopt;
  return Operand{
      static_cast<std::byte*>(matrix.data) + matrix.offset * static_cast<int64_t>(bytes_of(matrix.format)),
      type_of(matrix.format), layout->leading, matrix.batch_step,
      is_conjugated           ? kAdjoint
      : layout->is_transposed ? kTransposed
                              : kAsStored};
}

std::optional<Factor> factor_of(const Scalar& scalar, Arithmetic arithmetic) {
  if (scalar.row_step != 0 || scalar.batch_step != 0 || scalar.is_conjugated) return std::nullopt;
  if (scalar.address != nullptr && scalar.format != format_of(arithmetic)) return std::nullopt;
  Factor factor = {scalar.address, {}};
  if (real_part(arithmetic) == Arithmetic::D) {
    std::memcpy(factor.on_host, scalar.wide, sizeof scalar.wide);
  } else {
    std::memcpy(factor.on_host, scalar.narrow, sizeof scalar.narrow);
  }
  return factor;
}

bool are_listed_types(const Call& call) {
  const bool widens = (call.a.type == kF16 || call.a.type == kBf16) && call.arithmetic == kF32;
  return call.a.type == call.b.type && call.c.type == call.d.type &&
         (widens || call.a.type == call.arithmetic) &&
         (call.d.type == call.a.type || call.d.type == call.arithmetic);
}

std::optional<Call> call_for(const Library& library, const Product& product) {
  const auto [rows, columns, batches] = product.shape;
  const bool has_epilogue = product.activation != Activation::None || product.bias.data != nullptr;
  if (has_epilogue || product.arithmetic > Arithmetic::Z || product.depth == 0 || product.alpha.is(0) ||
      batches > INT_MAX)
    return std::nullopt;
  const bool has_lists = product.d.is_list;
  const auto a = operand_of(product.a, rows, product.depth, has_lists);
  const auto b = operand_of(product.b, product.depth, columns, has_lists);
  const auto c = operand_of(product.beta.is(0) ? product.d : product.c, rows, columns, has_lists);
  const auto d = operand_of(product.d, rows, columns, has_lists);
  const auto alpha = factor_of(product.alpha, product.arithmetic);
  const auto beta = factor_of(product.beta, product.arithmetic);
  if (!a || !b || !c || !d || !alpha || !beta || c->operation != kAsStored || d->operation != kAsStored)
    return std::nullopt;
  if ((alpha->on_device == nullptr) != (beta->on_device == nullptr)) return std::nullopt;
  const Call call = {&library,
                     static_cast<int>(rows),
                     static_cast<int>(columns),
                     static_cast<int>(product.depth),
                     static_cast<int>(batches),
                     *alpha,
                     *beta,
                     *a,
                     *b,
                     *c,
                     *d,
                     type_of(format_of(product.arithmetic)),
                     has_lists};
  return are_listed_types(call) ? std::optional(call) : std::nullopt;
}

int multiply(const Call& call, void* handle) {
  const auto& [library, m, n, k, batches, alpha, beta, a, b, c, d, arithmetic, has_lists] = call;
  if (has_lists) {
    return library->gemm_batched_ex(handle, a.operation, b.operation, m, n, k, alpha.address(), a.data,
                                    a.type, a.leading, b.data, b.type, b.leading, beta.address(), c.data,
                                    c.type, c.leading, d.data, d.type, d.leading, batches, arithmetic, 0, 0,
                                    0);
  }
  return library->gemm_strided_batched_ex(handle, a.operation, b.operation, m, n, k, alpha.address(), a.data,
                                          a.type, a.leading, a.stride, b.data, b.type, b.leading, b.stride,
                                          beta.address(), c.data, c.type, c.leading, c.stride, d.data, d.type,
                                          d.leading, d.stride, batches, arithmetic, 0, 0, 0);
}

// A handle has a workspace, so each stream gets its own. The device never destroys a stream.
const char* enqueue(const void* arguments, void* stream) {
  static std::mutex mutex;
  static auto& handles = *new std::map<void*, void*>;
  const auto& call = *static_cast<const Call*>(arguments);
  const Library& library = *call.library;
  const std::lock_guard lock(mutex);
  void*& handle = handles[stream];
  int status = handle == nullptr ? library.create_handle(&handle) : 0;
  if (status == 0) status = library.set_stream(handle, stream);
  // As in cuBLAS, a result is then the same in every run.
  if (status == 0) status = library.set_atomics_mode(handle, kAtomicsNotAllowed);
  if (status == 0) status = library.set_pointer_mode(handle, call.alpha.on_device != nullptr ? 1 : 0);
  if (status == 0) status = multiply(call, handle);
  return status == 0 ? nullptr : library.status_to_string(status);
}

}  // namespace

bool try_to_run(const Queue& queue, const Product& product) {
  const char* chip = nullptr;
  check(api::driver_extension().amd_chip(queue.stream(), &chip));
  if (chip == nullptr) return false;
  // A process has one AMD device.
  static const std::optional<Library> library = load(chip);
  const std::optional<Call> call = library ? call_for(*library, product) : std::nullopt;
  if (!call) return false;
  const api::HipWork work = {enqueue, &*call, sizeof *call};
  check(api::driver_extension().submit_hip_work(queue.stream(), &work));
  return true;
}

}  // namespace anywarp::blas::rocblas
