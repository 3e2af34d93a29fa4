#include <cudaProfiler.h>

#include "api/cudart/cudart.h"

namespace anywarp::cudart {

void cudaDriverGetVersion(int* version) { check(cuDriverGetVersion(version)); }
void cudaRuntimeGetVersion(int* version) { required(version) = CUDART_VERSION; }

void cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned version,
                                      unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  CUdriverProcAddressQueryResult found = {};
  check(cuInit(0));
  check(cuGetProcAddress(symbol, function, static_cast<int>(version), flags, &found));
  if (status != nullptr) *status = static_cast<cudaDriverEntryPointQueryResult>(found);
}

void cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                             cudaDriverEntryPointQueryResult* status) {
  cudart::cudaGetDriverEntryPointByVersion(symbol, function, CUDART_VERSION, flags, status);
}

void cudaProfilerStart() { forward(cuProfilerStart); }
void cudaProfilerStop() { forward(cuProfilerStop); }

}  // namespace anywarp::cudart
