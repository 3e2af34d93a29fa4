#include "api/cudart/cudart.h"

namespace anywarp::cudart {

// The fields that are left at 0 describe features that no device has yet.
void cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  check_device(device);
  cudaDeviceProp& p = required(properties);
  p = {};
  check(cuDeviceGetName(p.name, sizeof p.name, device));
  check(cuDeviceGetUuid(&p.uuid, device));
  check(cuDeviceTotalMem(&p.totalGlobalMem, device));

  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    cudart::cudaDeviceGetAttribute(&value, which, device);
    return value;
  };
  p.sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  p.regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock);
  p.warpSize = attribute(cudaDevAttrWarpSize);
  p.memPitch = attribute(cudaDevAttrMaxPitch);
  p.maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  p.maxThreadsDim[0] = attribute(cudaDevAttrMaxBlockDimX);
  p.maxThreadsDim[1] = attribute(cudaDevAttrMaxBlockDimY);
  p.maxThreadsDim[2] = attribute(cudaDevAttrMaxBlockDimZ);
  p.maxGridSize[0] = attribute(cudaDevAttrMaxGridDimX);
  p.maxGridSize[1] = attribute(cudaDevAttrMaxGridDimY);
  p.maxGridSize[2] = attribute(cudaDevAttrMaxGridDimZ);
  p.totalConstMem = attribute(cudaDevAttrTotalConstantMemory);
  p.major = attribute(cudaDevAttrComputeCapabilityMajor);
  p.minor = attribute(cudaDevAttrComputeCapabilityMinor);
  p.textureAlignment = attribute(cudaDevAttrTextureAlignment);
  p.texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment);
  p.multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  p.integrated = attribute(cudaDevAttrIntegrated);
  p.canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory);
  p.surfaceAlignment = attribute(cudaDevAttrSurfaceAlignment);
#define ANYWARP_IMAGE_LIMIT(name, field, value) p.field = value;
#include "api/common/image_limits.def"
  p.concurrentKernels = attribute(cudaDevAttrConcurrentKernels);
  p.ECCEnabled = attribute(cudaDevAttrEccEnabled);
  p.pciBusID = attribute(cudaDevAttrPciBusId);
  p.pciDeviceID = attribute(cudaDevAttrPciDeviceId);
  p.pciDomainID = attribute(cudaDevAttrPciDomainId);
  p.asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount);
  p.unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing);
  p.memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth);
  p.l2CacheSize = attribute(cudaDevAttrL2CacheSize);
  p.maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  p.streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported);
  p.globalL1CacheSupported = attribute(cudaDevAttrGlobalL1CacheSupported);
  p.localL1CacheSupported = attribute(cudaDevAttrLocalL1CacheSupported);
  p.sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  p.regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  p.managedMemory = attribute(cudaDevAttrManagedMemory);
  p.isMultiGpuBoard = attribute(cudaDevAttrIsMultiGpuBoard);
  p.hostNativeAtomicSupported = attribute(cudaDevAttrHostNativeAtomicSupported);
  p.pageableMemoryAccess = attribute(cudaDevAttrPageableMemoryAccess);
  p.concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess);
  p.canUseHostPointerForRegisteredMem = attribute(cudaDevAttrCanUseHostPointerForRegisteredMem);
  p.cooperativeLaunch = attribute(cudaDevAttrCooperativeLaunch);
  p.sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  p.pageableMemoryAccessUsesHostPageTables = attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables);
  p.directManagedMemAccessFromHost = attribute(cudaDevAttrDirectManagedMemAccessFromHost);
  p.maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  p.hostRegisterSupported = attribute(cudaDevAttrHostRegisterSupported);
  p.hostRegisterReadOnlySupported = attribute(cudaDevAttrHostRegisterReadOnlySupported);
  p.memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported);
  p.memoryPoolSupportedHandleTypes = attribute(cudaDevAttrMemoryPoolSupportedHandleTypes);
  p.ipcEventSupported = attribute(cudaDevAttrIpcEventSupport);
  p.clockRate = attribute(cudaDevAttrClockRate);
  p.memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
  p.deviceOverlap = attribute(cudaDevAttrGpuOverlap);
  p.kernelExecTimeoutEnabled = attribute(cudaDevAttrKernelExecTimeout);
  p.computeMode = attribute(cudaDevAttrComputeMode);
  p.singleToDoublePrecisionPerfRatio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
}

}  // namespace anywarp::cudart
