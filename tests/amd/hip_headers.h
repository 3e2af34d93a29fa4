#pragma once

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>

// Debian 12 has the headers of HIP 5.2. Later ones declare these themselves, and are then held to them too.
#if HIP_VERSION_MAJOR < 6
struct hipDeviceProp_tR0600 {
  char name[256];
  char before_memory[32];
  size_t totalGlobalMem;
  char before_architecture[864];
  char gcnArchName[256];
  char rest[56];
};

constexpr int hipDeviceAttributeWallClockRate = 10017;

extern "C" hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600*, int);
extern "C" hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned,
                                                       unsigned, unsigned, unsigned, hipStream_t, void**);
#endif
#pragma GCC visibility pop
