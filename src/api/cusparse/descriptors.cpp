#include "api/cusparse/descriptors.h"

namespace anywarp::cusparse {
namespace {

Indices indices_of(cusparseIndexType_t type, Size largest) {
  if (type == CUSPARSE_INDEX_16U) reject(CUDA_ERROR_NOT_SUPPORTED, "indices of 16 bits are not supported");
  library::check_choice(type, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I, "type of index");
  if (type == CUSPARSE_INDEX_32I && largest > INT32_MAX)
    reject(CUDA_ERROR_INVALID_VALUE, "indices of 32 bits cannot reach {}", largest);
  return {nullptr, type == CUSPARSE_INDEX_64I};
}

Matrix values_of(const void* data, Type type) {
  bytes_of(type);
  return {.data = const_cast<void*>(data), .format = type};
}

int& attribute_of(SparseObject& matrix, cusparseSpMatAttribute_t attribute, size_t bytes) {
  if (bytes != sizeof(int))
    reject(CUDA_ERROR_INVALID_VALUE, "the attribute has {} bytes, not {}", sizeof(int), bytes);
  return is_second_choice(attribute, "attribute") ? matrix.is_unit : matrix.is_upper;
}

}  // namespace

const Sparse& SparseObject::checked() const {
  if (count > 0 &&
      (by_row.data == nullptr || values.data == nullptr || (form != Vector && by_column.data == nullptr)))
    api::reject_null("an array of the sparse operand");
  return *this;
}

const Matrix& DenseObject::checked() const {
  if (rows > 0 && columns > 0 && values.data == nullptr) api::reject_null("the array of a dense operand");
  return values;
}

void create(cusparseHandle_t* handle) {
  open_device();
  Handle::create(handle);
}

void get_version(Unused /*handle*/, int* version) { required(version) = CUSPARSE_VERSION; }

void get_property(libraryPropertyType property, int* value) {
  library::get_property(property, value, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR);
}

void set_stream(const Handle& handle, cudaStream_t stream) { handle->stream = stream; }

void set_pointer_mode(const Handle& handle, cusparsePointerMode_t mode) {
  is_second_choice(mode, "pointer mode");
  handle->pointer_mode = mode;
}

void check_form(const Sparse& matrix, Sparse::Form form) {
  constexpr const char* kNames[] = {"CSR", "CSC", "COO"};
  if (matrix.form != form)
    reject(CUDA_ERROR_NOT_SUPPORTED, "the matrix is {}, and must be {}", kNames[matrix.form], kNames[form]);
}

void point_at(Sparse& matrix, Arrays arrays) {
  const bool is_csc = matrix.form == Sparse::Csc;
  matrix.by_row.data = const_cast<void*>(is_csc ? arrays.second : arrays.first);
  matrix.by_column.data = const_cast<void*>(is_csc ? arrays.first : arrays.second);
  matrix.values.data = const_cast<void*>(arrays.values);
}

SparseObject describe(Sparse::Form form, Size rows, Size columns, Size count, Arrays arrays,
                      cusparseIndexType_t first_type, cusparseIndexType_t second_type,
                      cusparseIndexBase_t base, Type type) {
  check_sizes(
      {{"the number of rows", rows}, {"the number of columns", columns}, {"the number of entries", count}});
  if (count > 0 && (rows == 0 || columns == 0))
    reject(CUDA_ERROR_INVALID_VALUE, "an empty matrix cannot have {} entries", count);
  const bool is_csc = form == Sparse::Csc;
  SparseObject matrix;
  static_cast<Sparse&>(matrix) = {
      form,
      is_second_choice(base, "index base"),
      rows,
      columns,
      count,
      indices_of(is_csc ? second_type : first_type, form == Sparse::Csr ? count : rows),
      indices_of(is_csc ? first_type : second_type, is_csc ? count : columns),
      values_of(nullptr, type)};
  point_at(matrix, arrays);
  return matrix;
}

Sparse describe_csr(Size rows, Size columns, Size count, const int* offsets, const int* indices, Array values,
                    cusparseIndexBase_t base) {
  return describe(Sparse::Csr, rows, columns, count, {offsets, indices, values.data}, CUSPARSE_INDEX_32I,
                  CUSPARSE_INDEX_32I, base, values.format);
}

cusparseIndexBase_t general_base(const Legacy& descriptor) {
  if (descriptor->type != CUSPARSE_MATRIX_TYPE_GENERAL)
    library::refuse(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
                    "the type of matrix must be CUSPARSE_MATRIX_TYPE_GENERAL");
  return descriptor->base;
}

Sparse apply(cusparseOperation_t op, const Sparse& matrix) {
  library::check_choice(op, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
                        "operation");
  Sparse result = op == CUSPARSE_OPERATION_NON_TRANSPOSE ? matrix : matrix.transposed();
  result.values.is_conjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  return result;
}

DenseObject apply(cusparseOperation_t op, DenseObject matrix) {
  matrix.values = blas::apply(op, matrix.checked());
  if (op != CUSPARSE_OPERATION_NON_TRANSPOSE) std::swap(matrix.rows, matrix.columns);
  return matrix;
}

void check_match(const char* what, Size one, Size other) {
  if (one != other) reject(CUDA_ERROR_INVALID_VALUE, "{} do not match: {} and {}", what, one, other);
}

Arithmetic arithmetic_of(Type compute, std::initializer_list<Type> formats) {
  const Arithmetic arithmetic = arithmetic_for(compute);
  for (const Type format : formats) {
    const Arithmetic own = arithmetic_for(format);
    if (arithmetic > Arithmetic::Z || (own != arithmetic && own != real_part(arithmetic)))
      reject(CUDA_ERROR_NOT_SUPPORTED, "{} cannot be computed as {}", name_of(format), name_of(compute));
  }
  return arithmetic;
}

void create_coordinates(Out<cusparseSpMatDescr> handle, Size rows, Size columns, Size count,
                        const void* row_indices, const void* column_indices, const void* values,
                        cusparseIndexType_t index_type, cusparseIndexBase_t base, Type type) {
  create_compressed<Sparse::Coo>(handle, rows, columns, count, row_indices, column_indices, values,
                                 index_type, index_type, base, type);
}

void get_coordinates(const SpMat& matrix, int64_t* rows, int64_t* columns, int64_t* count,
                     Out<void> row_indices, Out<void> column_indices, Out<void> values,
                     cusparseIndexType_t* index_type, cusparseIndexBase_t* base, Type* type) {
  get_compressed<Sparse::Coo>(matrix, rows, columns, count, row_indices, column_indices, values, index_type,
                              index_type, base, type);
}

void get_arrays(const Sparse& matrix, Out<void> by_row, Out<void> values, cusparseIndexType_t* index_type,
                cusparseIndexBase_t* base, Type* type) {
  by_row.set(matrix.by_row.data);
  values.set(matrix.values.data);
  required(index_type) = matrix.by_row.is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
  get_base(&matrix, base);
  required(type) = matrix.values.format;
}

void get_format(const SpMat& matrix, cusparseFormat_t* format) {
  required(format) = static_cast<cusparseFormat_t>(CUSPARSE_FORMAT_CSR + static_cast<int>(matrix->form));
}

void get_size(const SpMat& matrix, int64_t* rows, int64_t* columns, int64_t* count) {
  required(rows) = matrix->rows;
  required(columns) = matrix->columns;
  required(count) = matrix->count;
}

void set_compressed_batch(const SpMat& matrix, int batches, Size offset_stride, Size stride) {
  library::check_at_least(batches, 1, "the batch count");
  check_sizes({{"the stride of the offsets", offset_stride}, {"the stride", stride}});
  matrix->batches = batches;
  matrix->by_row.batch_step = matrix->form == Sparse::Csr ? offset_stride : stride;
  matrix->by_column.batch_step = matrix->form == Sparse::Csc ? offset_stride : stride;
  matrix->values.batch_step = stride;
}

void set_coordinate_batch(const SpMat& matrix, int batches, Size stride) {
  check_form(*matrix, Sparse::Coo);
  set_compressed_batch(matrix, batches, stride, stride);
}

void get_attribute(const SpMat& matrix, cusparseSpMatAttribute_t attribute, void* data, size_t bytes) {
  required(static_cast<int*>(data)) = attribute_of(*matrix, attribute, bytes);
}

void set_attribute(const SpMat& matrix, cusparseSpMatAttribute_t attribute, void* data, size_t bytes) {
  int& stored = attribute_of(*matrix, attribute, bytes);
  stored = is_second_choice(required(static_cast<int*>(data), "the value"), "value");
}

void create_sparse_vector(Out<cusparseSpVecDescr> handle, Size size, Size count, const void* indices,
                          const void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                          Type type) {
  handle.set(SpVec::insert(std::make_shared<SparseObject>(describe(
      Sparse::Vector, size, 1, count, {indices, nullptr, values}, index_type, index_type, base, type))));
}

void get_sparse_vector(const SpVec& vector, int64_t* size, int64_t* count, Out<void> indices,
                       Out<void> values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                       Type* type) {
  required(size) = vector->rows;
  required(count) = vector->count;
  get_arrays(*vector, indices, values, index_type, base, type);
}

void create_dense_vector(Out<cusparseDnVecDescr> handle, Size size, const void* values, Type type) {
  check_sizes({{"the size", size}});
  handle.set(DnVec::insert(
      std::make_shared<DenseObject>(DenseObject{.rows = size, .values = values_of(values, type)})));
}

void get_dense_vector(const DnVec& vector, int64_t* size, Out<void> values, Type* type) {
  required(size) = vector->rows;
  values.set(vector->values.data);
  required(type) = vector->values.format;
}

void create_dense_matrix(Out<cusparseDnMatDescr> handle, Size rows, Size columns, Size leading,
                         const void* values, Type type, cusparseOrder_t order) {
  check_sizes({{"the number of rows", rows}, {"the number of columns", columns}});
  library::check_choice(order, CUSPARSE_ORDER_COL, CUSPARSE_ORDER_ROW, "order");
  library::check_at_least(leading, order == CUSPARSE_ORDER_COL ? rows : columns, "the leading dimension");
  Matrix matrix = values_of(values, type);
  matrix.column_step = leading;
  handle.set(DnMat::insert(std::make_shared<DenseObject>(
      DenseObject{.rows = rows,
                  .columns = columns,
                  .order = order,
                  .values = order == CUSPARSE_ORDER_COL ? matrix : matrix.transposed()})));
}

void get_dense_matrix(const DnMat& matrix, int64_t* rows, int64_t* columns, int64_t* leading,
                      Out<void> values, Type* type, cusparseOrder_t* order) {
  required(rows) = matrix->rows;
  required(columns) = matrix->columns;
  required(leading) =
      matrix->order == CUSPARSE_ORDER_COL ? matrix->values.column_step : matrix->values.row_step;
  values.set(matrix->values.data);
  required(type) = matrix->values.format;
  required(order) = matrix->order;
}

void set_dense_batch(const DnMat& matrix, int batches, Size stride) {
  library::check_at_least(batches, 1, "the batch count");
  check_sizes({{"the stride", stride}});
  matrix->batches = batches;
  matrix->values.batch_step = stride;
}

void get_dense_batch(const DnMat& matrix, int* batches, int64_t* stride) {
  required(batches) = matrix->batches;
  required(stride) = matrix->values.batch_step;
}

}  // namespace anywarp::cusparse
