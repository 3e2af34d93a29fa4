#include "expect_error.h"
#include "textures/images.h"

namespace {

__global__ void write_row(cudaSurfaceObject_t surface) {
  surf1Dwrite(1, surface, static_cast<int>(4 * threadIdx.x));
}

cudaError_t allocate(cudaExtent size, unsigned flags = 0,
                     cudaChannelFormatDesc format = cudaCreateChannelDesc<float>()) {
  cudaArray_t array = nullptr;
  return cudaMalloc3DArray(&array, &format, size, flags);
}

cudaError_t create(const cudaResourceDesc& resource, const cudaTextureDesc& sampling = {}) {
  cudaTextureObject_t texture = 0;
  return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}

}  // namespace

TEST_CASE(arrays) {
  EXPECT_ERROR(allocate({0, 0, 0}), cudaErrorInvalidValue, "the width is 0");
  EXPECT_ERROR(allocate({4, 0, 4}), cudaErrorInvalidValue, "no height");
  EXPECT_ERROR(allocate({4, 5, 6}, cudaArrayCubemap), cudaErrorInvalidValue, "square faces");
  EXPECT_ERROR(allocate({16385, 1, 1}), cudaErrorInvalidValue, "the limit is 16384");
  EXPECT_ERROR(allocate({4, 4, 0}, cudaArraySparse), cudaErrorNotSupported, "sparse");
  EXPECT_ERROR(allocate({4, 0, 0}, 0, cudaCreateChannelDesc<float3>()), cudaErrorInvalidChannelDescriptor,
               "1, 2 or 4");
  EXPECT_ERROR(allocate({4, 4, 0}, 0, {8, 8, 8, 8, cudaChannelFormatKindUnsignedBlockCompressed1}),
               cudaErrorNotSupported, "block-compressed");
  cudaArray_t freed = Array<int>({1, 0, 0}, {0});
  EXPECT_ERROR(cudaFreeArray(freed), cudaErrorInvalidResourceHandle, "array");
}

TEST_CASE(copies) {
  std::vector<int> values(12);
  const Array<int> array({4, 3, 0}, values);
  EXPECT_ERROR(cudaMemcpy2DToArray(array, 4, 0, values.data(), 16, 16, 3, cudaMemcpyDefault),
               cudaErrorInvalidValue, "do not fit");
  EXPECT_ERROR(cudaMemcpy2DToArray(array, 0, 0, values.data(), 8, 16, 3, cudaMemcpyDefault),
               cudaErrorInvalidPitchValue, "pitch");
  EXPECT_ERROR(cudaMemcpyToArray(array, 0, 0, values.data(), 48, cudaMemcpyDeviceToHost),
               cudaErrorInvalidMemcpyDirection, "direction");
  EXPECT_ERROR(cudaMemcpyToArray(array, 4, 0, values.data(), 48, cudaMemcpyDefault), cudaErrorInvalidValue,
               "do not fit");
  const cudaMemcpy3DParms nowhere = {};
  EXPECT_ERROR(cudaMemcpy3D(&nowhere), cudaErrorInvalidValue, "either an array or a pointer");
}

TEST_CASE(objects) {
  const Array<int> array({4, 0, 0}, {1, 2, 3, 4});
  EXPECT_ERROR(create(array.resource(), sampling_of(cudaAddressModeClamp, false, true)),
               cudaErrorInvalidFilterSetting, "integers");
  cudaTextureDesc normalized = {};
  normalized.readMode = cudaReadModeNormalizedFloat;
  EXPECT_ERROR(create(array.resource(), normalized), cudaErrorInvalidNormSetting, "32-bit");

  const Buffer<float> memory(1024);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory + 1, cudaCreateChannelDesc<float>(), 64};
  EXPECT_ERROR(create(resource), cudaErrorInvalidValue, "multiple of 512");
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), 4, 4, 40};
  EXPECT_ERROR(create(resource), cudaErrorInvalidValue, "pitch");
  cudaSurfaceObject_t surface = 0;
  EXPECT_ERROR(cudaCreateSurfaceObject(&surface, &resource), cudaErrorInvalidValue, "must be an array");
  EXPECT_ERROR(cudaDestroyTextureObject(64), cudaErrorInvalidValue, "texture object");
}

TEST_CASE(a_write_outside_a_surface_faults_and_a_reset_frees_it) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaResourceDesc resource = {};
  CHECK_CUDA(cudaMallocArray(&resource.res.array.array, &format, 31, 0, cudaArraySurfaceLoadStore));
  cudaSurfaceObject_t surface = 0;
  CHECK_CUDA(cudaCreateSurfaceObject(&surface, &resource));
  EXPECT_FAULT((write_row<<<1, 32>>>(surface)), cudaErrorIllegalAddress, "outside a surface");
  CHECK_CUDA(cudaDeviceReset());
  EXPECT_ERROR(cudaDestroySurfaceObject(surface), cudaErrorInvalidValue, "surface object");
}
