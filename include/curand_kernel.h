/* cuRAND's device API: random numbers in kernels. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "anywarp/random_distributions.h"
#include "curand.h"

template <class __State>
__ANYWARP_HOST_DEVICE unsigned int curand_discrete(__State* __state,
                                                   curandDiscreteDistribution_t __distribution) {
  return curand_poisson(__state, __distribution->__mean);
}

__ANYWARP_HOST_DEVICE uint4 curand_discrete4(curandStatePhilox4_32_10_t* __state,
                                             curandDiscreteDistribution_t __distribution) {
  return curand_poisson4(__state, __distribution->__mean);
}

#endif
