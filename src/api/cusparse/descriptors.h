#pragma once

#include <cusparse.h>

#include "api/blas/arguments.h"
#include "api/cusparse/sparse.h"
#include "api/library/handles.h"

// The handle, and the descriptors of matrices and vectors.
namespace anywarp::cusparse {

using library::kGet;
using library::Unused;

struct Settings {
  static constexpr const char* kNoun = "cuSPARSE handle";
  static constexpr cusparseStatus_t kBadHandle = CUSPARSE_STATUS_NOT_INITIALIZED;

  Queue queue() const { return Queue(stream); }
  bool is_on_host() const { return pointer_mode == CUSPARSE_POINTER_MODE_HOST; }
  Scalar scalar(const void* value, Type type, const char* name) const {
    return (is_on_host() ? host_scalar : device_scalar)(value, type, name);
  }

  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

struct Descriptor {
  static constexpr const char* kNoun = "descriptor";
  static constexpr cusparseStatus_t kBadHandle = CUSPARSE_STATUS_INVALID_VALUE;
};

struct SparseObject : Descriptor, Sparse {
  // Rejects a null array that would be used.
  const Sparse& checked() const;

  int batches = 1;
  int is_upper = 0, is_unit = 0;  // the two attributes
};

struct DenseObject : Descriptor {
  const Matrix& checked() const;

  Size rows = 0, columns = 1;
  int batches = 1;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
  Matrix values;
};

struct LegacyObject : Descriptor {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

using Handle = library::Handle<cusparseHandle_t, Settings>;
using SpMat = library::Handle<cusparseConstSpMatDescr_t, SparseObject>;
using SpVec = library::Handle<cusparseConstSpVecDescr_t, SparseObject>;
using DnMat = library::Handle<cusparseConstDnMatDescr_t, DenseObject>;
using DnVec = library::Handle<cusparseConstDnVecDescr_t, DenseObject>;
using Legacy = library::Handle<cusparseMatDescr_t, LegacyObject>;

// Where a function puts a pointer, which may be to const.
template <typename T>
struct Out {
  Out(T** place) : place(&required(place)) {}
  Out(const T** place) : Out(const_cast<T**>(place)) {}
  void set(const T* value) const { *place = const_cast<T*>(value); }

  T** place;
};

struct Arrays {
  const void *first, *second, *values;
};

void create(cusparseHandle_t* handle);
void get_version(Unused handle, int* version);
void get_property(libraryPropertyType property, int* value);
void set_stream(const Handle& handle, cudaStream_t stream);
void set_pointer_mode(const Handle& handle, cusparsePointerMode_t mode);

void check_form(const Sparse& matrix, Sparse::Form form);
void point_at(Sparse& matrix, Arrays arrays);
SparseObject describe(Sparse::Form form, Size rows, Size columns, Size count, Arrays arrays,
                      cusparseIndexType_t first_type, cusparseIndexType_t second_type,
                      cusparseIndexBase_t base, Type type);
// The arrays of the older API.
Sparse describe_csr(Size rows, Size columns, Size count, const int* offsets, const int* indices, Array values,
                    cusparseIndexBase_t base);
cusparseIndexBase_t general_base(const Legacy& descriptor);
Sparse apply(cusparseOperation_t op, const Sparse& matrix);
DenseObject apply(cusparseOperation_t op, DenseObject matrix);
void check_match(const char* what, Size one, Size other);
// Rejects integers, and formats that the type cannot be computed from.
Arithmetic arithmetic_of(Type compute, std::initializer_list<Type> formats);

void create_coordinates(Out<cusparseSpMatDescr> handle, Size rows, Size columns, Size count,
                        const void* row_indices, const void* column_indices, const void* values,
                        cusparseIndexType_t index_type, cusparseIndexBase_t base, Type type);
void get_coordinates(const SpMat& matrix, int64_t* rows, int64_t* columns, int64_t* count,
                     Out<void> row_indices, Out<void> column_indices, Out<void> values,
                     cusparseIndexType_t* index_type, cusparseIndexBase_t* base, Type* type);
void get_arrays(const Sparse& matrix, Out<void> by_row, Out<void> values, cusparseIndexType_t* index_type,
                cusparseIndexBase_t* base, Type* type);
void get_format(const SpMat& matrix, cusparseFormat_t* format);
void get_size(const SpMat& matrix, int64_t* rows, int64_t* columns, int64_t* count);
void set_compressed_batch(const SpMat& matrix, int batches, Size offset_stride, Size stride);
void set_coordinate_batch(const SpMat& matrix, int batches, Size stride);
void get_attribute(const SpMat& matrix, cusparseSpMatAttribute_t attribute, void* data, size_t bytes);
void set_attribute(const SpMat& matrix, cusparseSpMatAttribute_t attribute, void* data, size_t bytes);

void create_sparse_vector(Out<cusparseSpVecDescr> handle, Size size, Size count, const void* indices,
                          const void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                          Type type);
void get_sparse_vector(const SpVec& vector, int64_t* size, int64_t* count, Out<void> indices,
                       Out<void> values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                       Type* type);

void create_dense_vector(Out<cusparseDnVecDescr> handle, Size size, const void* values, Type type);
void get_dense_vector(const DnVec& vector, int64_t* size, Out<void> values, Type* type);
void create_dense_matrix(Out<cusparseDnMatDescr> handle, Size rows, Size columns, Size leading,
                         const void* values, Type type, cusparseOrder_t order);
void get_dense_matrix(const DnMat& matrix, int64_t* rows, int64_t* columns, int64_t* leading,
                      Out<void> values, Type* type, cusparseOrder_t* order);
void set_dense_batch(const DnMat& matrix, int batches, Size stride);
void get_dense_batch(const DnMat& matrix, int* batches, int64_t* stride);

template <Sparse::Form kForm>
void create_compressed(Out<cusparseSpMatDescr> handle, Size rows, Size columns, Size count,
                       const void* offsets, const void* indices, const void* values,
                       cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                       cusparseIndexBase_t base, Type type) {
  handle.set(SpMat::insert(std::make_shared<SparseObject>(describe(
      kForm, rows, columns, count, {offsets, indices, values}, offset_type, index_type, base, type))));
}

template <Sparse::Form kForm>
void get_compressed(const SpMat& matrix, int64_t* rows, int64_t* columns, int64_t* count, Out<void> first,
                    Out<void> second, Out<void> values, cusparseIndexType_t* first_type,
                    cusparseIndexType_t* second_type, cusparseIndexBase_t* base, Type* type) {
  check_form(*matrix, kForm);
  const Sparse stored = kForm == Sparse::Csc ? matrix->transposed() : *matrix;
  get_size(matrix, rows, columns, count);
  get_arrays(stored, first, values, first_type, base, type);
  get_arrays(stored.transposed(), second, values, second_type, base, type);
}

template <Sparse::Form kForm>
void set_pointers(const SpMat& matrix, void* first, void* second, void* values) {
  check_form(*matrix, kForm);
  point_at(*matrix, {first, second, values});
}

template <typename Described>
void get_base(const Described& object, cusparseIndexBase_t* base) {
  required(base) = static_cast<cusparseIndexBase_t>(object->base);
}

template <typename Described>
void get_values(const Described& object, Out<void> values) {
  values.set(object->values.data);
}

template <typename Described>
void set_values(const Described& object, void* values) {
  object->values.data = values;
}

template <auto kMember, int kLast>
inline constexpr auto kSetChoice = [](const Legacy& descriptor, auto value) {
  library::check_choice(value, 0, kLast, "value");
  (*descriptor).*kMember = value;
};

// The routines allocate their own workspace. The sizes are not 0, since a null workspace can mean a query.
inline constexpr auto kWorkSize = [](const Handle& /*handle*/, auto... arguments) {
  [[maybe_unused]] const auto last = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
  const auto give = []<typename T>(T argument) {
    if constexpr (std::is_same_v<T, size_t*>) required(argument) = 16;
  };
  (give(arguments), ...);
  if constexpr (std::is_same_v<decltype(last), int* const>) required(last) = 16;
};

// For the optional preparation of a product.
inline constexpr auto kNeedsNothing = [](const Handle& /*handle*/, auto... /*arguments*/) {};

}  // namespace anywarp::cusparse
