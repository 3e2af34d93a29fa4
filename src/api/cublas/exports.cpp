#include "api/blas/library.h"
#include "api/cublas/copies.h"
#include "api/cublas/factorisations.h"
#include "api/cublas/gemm.h"
#include "api/cublas/handles.h"
#include "api/cublas/level1.h"
#include "api/cublas/level2.h"
#include "api/cublas/level3.h"

namespace anywarp::cublas {

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/cublas/cublas_api.def"

}  // namespace anywarp::cublas

using anywarp::blas::Library;

ANYWARP_EXPORT size_t cublasGetCudartVersion() { return anywarp::blas::runtime_version(); }
ANYWARP_EXPORT const char* cublasGetStatusName(cublasStatus_t status) {
  return Library::text_of(status).name;
}
ANYWARP_EXPORT const char* cublasGetStatusString(cublasStatus_t status) {
  return Library::text_of(status).meaning;
}
