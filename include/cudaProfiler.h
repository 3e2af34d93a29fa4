/* The driver API's marks round the part of a program that a profiler should record. */
#ifndef cudaProfiler_H
#define cudaProfiler_H

#include "cuda.h"

#ifdef __cplusplus
extern "C" {
#endif

CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

#ifdef __cplusplus
}
#endif

#endif
