/* Programs include this header by name. Its contents come with cuda_runtime.h. */
#include "cuda_runtime.h"
