/* Asynchronous copies in batches. cuda::pipeline is in libcu++'s <cuda/pipeline>. */
#ifndef __CUDA_PIPELINE_H__
#define __CUDA_PIPELINE_H__

#include "cuda_pipeline_primitives.h"

#ifdef __CUDA__

namespace nvcuda {
namespace experimental {

class pipeline {
 public:
  __device__ pipeline() {}
  pipeline(const pipeline&) = delete;
  pipeline& operator=(const pipeline&) = delete;

  /* Returns the batch's number. */
  __device__ size_t commit() {
    __pipeline_commit();
    return __batches++;
  }
  __device__ void wait(size_t __batch) { __pipeline_wait_prior(__batches - 1 - __batch); }
  __device__ void commit_and_wait() { wait(commit()); }
  template <unsigned __Newest>
  __device__ void wait_prior() {
    __pipeline_wait_prior(__Newest);
  }
  __device__ void arrive_on(__mbarrier_t& __barrier) { __pipeline_arrive_on(&__barrier); }

 private:
  size_t __batches = 0;
};

template <class __T>
__device__ void memcpy_async(__T& __to, const __T& __from, pipeline&) {
  __builtin_memcpy(&__to, &__from, sizeof(__T));
}

/* The elements that the source lacks become zero. */
template <class __T, size_t __ToCount, size_t __FromCount>
__device__ void memcpy_async(__T (*__to)[__ToCount], const __T (*__from)[__FromCount], pipeline&) {
  static_assert(__FromCount <= __ToCount, "the source is larger than the destination");
  __builtin_memcpy(*__to, *__from, sizeof *__from);
  __builtin_memset(*__to + __FromCount, 0, sizeof *__to - sizeof *__from);
}

}  // namespace experimental
}  // namespace nvcuda

#endif
#endif
