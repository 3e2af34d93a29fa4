/* Programs include this header by name. Every CUDA source has its contents already. */
#include "cuda_runtime.h"
