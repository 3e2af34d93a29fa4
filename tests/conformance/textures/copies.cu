// flags: -lcuda
// Copies and fills of arrays and 3D memory, in both APIs.

#include <cuda.h>

#include <numeric>

#include "images.h"

namespace {

std::vector<short> counting(size_t count) {
  std::vector<short> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

__global__ void sample(CUtexObject texture, float* results) {
  results[threadIdx.x] = tex1D<float>(texture, static_cast<float>(threadIdx.x));
}

}  // namespace

TEST_CASE(a_box_goes_through_memory_and_arrays) {
  const cudaExtent size = {7, 5, 4};
  const std::vector<short> values = counting(count_of(size));
  const Array<short> from(size, values);
  const Array<short> to(size, std::vector<short>(values.size()));
  cudaPitchedPtr memory = {};
  CHECK_CUDA(cudaMalloc3D(&memory, {20, 6, 3}));
  const cudaExtent box = {3, 2, 2};
  const cudaMemcpy3DParms out = {from,      {4, 1, 2}, {},  nullptr,
                                 {6, 3, 1}, memory,    box, cudaMemcpyDeviceToDevice};
  const cudaMemcpy3DPeerParms in = {nullptr, {6, 3, 1}, memory, 0, to, {1, 2, 0}, {}, 0, box};
  CHECK_CUDA(cudaMemcpy3DAsync(&out));
  CHECK_CUDA(cudaMemcpy3DPeer(&in));
  expect_each("array", to.read(), [&](size_t i) {
    const size_t x = i % 7 - 1;
    const size_t y = i / 7 % 5 - 2;
    const size_t z = i / 35;
    return x < 3 && y < 2 && z < 2 ? values[((z + 2) * 5 + y + 1) * 7 + x + 4] : 0;
  });
  CHECK_CUDA(cudaFree(memory.ptr));
}

TEST_CASE(a_fill_covers_only_its_box) {
  const cudaExtent size = {10, 4, 3};
  cudaPitchedPtr memory = {};
  CHECK_CUDA(cudaMalloc3D(&memory, size));
  CHECK_CUDA(cudaMemset3D(memory, 1, size));
  CHECK_CUDA(cudaMemset3DAsync(memory, 2, {6, 3, 2}));
  std::vector<char> bytes(count_of(size));
  const cudaMemcpy3DParms copy = {
      nullptr, {}, memory, nullptr, {}, {bytes.data(), 10, 10, 4}, size, cudaMemcpyDeviceToHost};
  CHECK_CUDA(cudaMemcpy3D(&copy));
  expect_each("bytes", bytes, [](size_t i) { return i % 10 < 6 && i / 10 % 4 < 3 && i / 40 < 2 ? 2 : 1; });
  CHECK_CUDA(cudaFree(memory.ptr));
}

TEST_CASE(rectangles) {
  const std::vector<short> values = counting(6);
  const Array<short> first({4, 3, 0}, std::vector<short>(12));
  const Array<short> second({3, 3, 0}, std::vector<short>(9));
  CHECK_CUDA(cudaMemcpy2DToArray(first, 2, 1, values.data(), 6, 4, 2, cudaMemcpyHostToDevice));
  expect_equal("first", first.read(), {0, 0, 0, 0, 0, 1, 2, 0, 0, 4, 5, 0});
  CHECK_CUDA(cudaMemcpy2DArrayToArray(second, 0, 0, first, 2, 1, 4, 2));
  std::vector<short> back(6, -1);
  CHECK_CUDA(cudaMemcpy2DFromArrayAsync(back.data(), 6, second, 2, 0, 4, 2, cudaMemcpyDeviceToHost));
  synchronize();
  expect_equal("back", back, {2, 0, -1, 5, 0, -1});
}

TEST_CASE(a_run_of_bytes_continues_on_the_next_row) {
  const std::vector<short> values = counting(8);
  const Array<short> first({3, 4, 0}, std::vector<short>(12));
  const Array<short> second({5, 2, 0}, std::vector<short>(10));
  CHECK_CUDA(cudaMemcpyToArray(first, 4, 0, values.data(), 16, cudaMemcpyHostToDevice));
  expect_equal("first", first.read(), {0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0});
  CHECK_CUDA(cudaMemcpyArrayToArray(second, 2, 0, first, 4, 0, 16));
  std::vector<short> back(7);
  CHECK_CUDA(cudaMemcpyFromArray(back.data(), second, 6, 0, 14, cudaMemcpyDeviceToHost));
  expect_equal("back", back, {3, 4, 5, 6, 7, 8, 0});
}

TEST_CASE(the_driver_normalises_integers_unless_asked_not_to) {
  const Buffer<float> results(4);
  const CUDA_ARRAY_DESCRIPTOR shape = {4, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource = {};
  CUarray& array = resource.res.array.hArray;
  CHECK_CUDA(cuArrayCreate(&array, &shape));
  const std::array<unsigned char, 2> bytes = {51, 255};
  CHECK_CUDA(cuMemcpyHtoA(array, 0, bytes.data(), 2));
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the memory types are set below
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.srcArray = copy.dstArray = array;
  copy.dstXInBytes = copy.WidthInBytes = 2;
  copy.Height = 1;
  CHECK_CUDA(cuMemcpy2D(&copy));
  const CUDA_TEXTURE_DESC sampling = {};
  CUtexObject texture = 0;
  CHECK_CUDA(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  sample<<<1, 4>>>(texture, results);
  expect_equal("samples", results.read(), {0.2F, 1, 0.2F, 1});
  CHECK_CUDA(cuTexObjectDestroy(texture));
  CHECK_CUDA(cuArrayDestroy(array));
}

TEST_CASE(the_device_reports_its_limits) {
  cudaDeviceProp properties;
  CHECK_CUDA(cudaGetDeviceProperties(&properties, 0));
  int width = 0;
  CHECK_CUDA(cudaDeviceGetAttribute(&width, cudaDevAttrMaxTexture2DWidth, 0));
  EXPECT_EQ(width, 131072);
  EXPECT_EQ(properties.maxTexture2D[0], width);
  const std::vector<short> values = counting(width);
  expect_equal("widest row", Array<short>({values.size(), 1, 0}, values).read(), values);
}
