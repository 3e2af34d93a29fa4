#include "api/blas/library.h"
#include "api/cublaslt/matmul.h"

namespace anywarp::cublaslt {

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/cublaslt/cublaslt_api.def"

}  // namespace anywarp::cublaslt

using anywarp::blas::Library;

ANYWARP_EXPORT size_t cublasLtGetVersion() { return anywarp::blas::library_version(); }
ANYWARP_EXPORT size_t cublasLtGetCudartVersion() { return anywarp::blas::runtime_version(); }
ANYWARP_EXPORT const char* cublasLtGetStatusName(cublasStatus_t status) {
  return Library::text_of(status).name;
}
ANYWARP_EXPORT const char* cublasLtGetStatusString(cublasStatus_t status) {
  return Library::text_of(status).meaning;
}
