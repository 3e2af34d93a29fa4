// Each kind of memory, copies and fills, and symbols.
#include "gate.h"

__global__ void add_index(int* values) { values[threadIdx.x] += threadIdx.x; }

constexpr int kCount = 64;

// The host writes, a kernel adds, and the host reads, with no copy.
static void expect_shared_with_device(int* host, int* device) {
  for (int i = 0; i < kCount; ++i) host[i] = 100;
  add_index<<<1, kCount>>>(device);
  synchronize();
  expect_each("values", std::vector<int>(host, host + kCount), [](size_t i) { return 100 + i; });
}

static cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes;
  CHECK_CUDA(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

TEST_CASE(allocations_are_aligned_and_apart) {
  Random random(1);
  std::vector<std::pair<unsigned char*, size_t>> live;
  for (int round = 0; round < 200; ++round) {
    const size_t bytes = random.between<size_t>(1, size_t{1} << random.between(1, 22));
    unsigned char* pointer = nullptr;
    CHECK_CUDA(cudaMalloc(&pointer, bytes));
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pointer) % 256, 0);
    for (const auto& [other, size] : live) EXPECT(pointer + bytes <= other || other + size <= pointer);
    CHECK_CUDA(cudaMemset(pointer, round, bytes));
    live.emplace_back(pointer, bytes);
    if (round % 3 == 0) continue;
    const auto freed = live.begin() + random.between<size_t>(0, live.size() - 1);
    CHECK_CUDA(cudaFree(freed->first));
    live.erase(freed);
  }
  for (const auto& entry : live) CHECK_CUDA(cudaFree(entry.first));
}

TEST_CASE(empty_requests_succeed) {
  void* pointer = &pointer;
  CHECK_CUDA(cudaMalloc(&pointer, 0));
  EXPECT(pointer == nullptr);
  CHECK_CUDA(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  CHECK_CUDA(cudaMemset(nullptr, 0, 0));
  CHECK_CUDA(cudaFree(nullptr));
  CHECK_CUDA(cudaFreeHost(nullptr));
}

TEST_CASE(free_memory_follows_allocations) {
  size_t before = 0, during = 0, total = 0;
  CHECK_CUDA(cudaMemGetInfo(&before, &total));
  const Buffer<char> buffer(32 << 20);
  CHECK_CUDA(cudaMemGetInfo(&during, &total));
  EXPECT(before <= total);
  EXPECT(during + buffer.bytes() <= before);
}

TEST_CASE(copies_and_fills_touch_exactly_their_bytes) {
  for (const size_t bytes : {1, 4095, 262144, 262145, 1000003, 17000001}) {
    const std::vector<unsigned char> source = Random(bytes).bits<unsigned char>(bytes);
    Buffer<unsigned char> first(bytes + 8), second(bytes + 8);
    CHECK_CUDA(cudaMemcpyAsync(first + 1, source.data(), bytes, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaMemcpy(second + 3, first + 1, bytes, cudaMemcpyDefault));
    CHECK_CUDA(cudaMemset(first + 2, 0x117, bytes));
    expect_each(Text("copy of %zu", bytes), second.read(),
                [&](size_t i) { return i - 3 < bytes ? source[i - 3] : kUnwrittenByte; });
    expect_each(Text("fill of %zu", bytes), first.read(), [&](size_t i) {
      return i - 2 < bytes ? 0x17 : i == 1 ? source[0] : kUnwrittenByte;
    });
  }
}

TEST_CASE(pitched_copies_and_fills_skip_the_gaps) {
  for (const size_t height : {1, 7, 900}) {
    constexpr size_t kWidth = 333, kHostPitch = 340;
    const std::vector<unsigned char> source = Random(2).bits<unsigned char>(kHostPitch * height);
    unsigned char* device = nullptr;
    size_t pitch = 0;
    CHECK_CUDA(cudaMallocPitch(&device, &pitch, kWidth, height));
    EXPECT(pitch >= kWidth && pitch % 32 == 0);
    CHECK_CUDA(
        cudaMemcpy2DAsync(device, pitch, source.data(), kHostPitch, kWidth, height, cudaMemcpyHostToDevice));
    CHECK_CUDA(cudaMemset2D(device + 10, pitch, 1, 300, height));
    std::vector<unsigned char> result(source.size(), 2);
    CHECK_CUDA(
        cudaMemcpy2D(result.data(), kHostPitch, device, pitch, kWidth, height, cudaMemcpyDeviceToHost));
    expect_each("rows", result, [&](size_t i) {
      const size_t column = i % kHostPitch;
      return column >= kWidth ? 2 : column - 10 < 300 ? 1 : source[i];
    });
    CHECK_CUDA(cudaFree(device));
  }
}

TEST_CASE(pinned_memory_is_mapped) {
  int *host = nullptr, *device = nullptr;
  CHECK_CUDA(cudaHostAlloc(&host, kCount * sizeof(int), cudaHostAllocMapped | cudaHostAllocPortable));
  CHECK_CUDA(cudaHostGetDevicePointer(&device, host, 0));
  expect_shared_with_device(host, device);
  unsigned flags = 0;
  CHECK_CUDA(cudaHostGetFlags(&flags, host));
  EXPECT_EQ(flags, cudaHostAllocMapped | cudaHostAllocPortable);
  EXPECT_EQ(attributes_of(host + 1).type, cudaMemoryTypeHost);
  CHECK_CUDA(cudaFreeHost(host));
}

TEST_CASE(registered_memory_is_mapped_until_it_is_unregistered) {
  std::vector<int> host(kCount);
  int* device = nullptr;
  CHECK_CUDA(cudaHostRegister(host.data(), kCount * sizeof(int), cudaHostRegisterMapped));
  CHECK_CUDA(cudaHostGetDevicePointer(&device, host.data(), 0));
  expect_shared_with_device(host.data(), device);
  EXPECT_EQ(attributes_of(host.data()).type, cudaMemoryTypeHost);
  CHECK_CUDA(cudaHostUnregister(host.data()));
  EXPECT_EQ(attributes_of(host.data()).type, cudaMemoryTypeUnregistered);
}

TEST_CASE(managed_memory_has_one_address) {
  int* values = nullptr;
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
  CHECK_CUDA(cudaMallocManaged(&values, kCount * sizeof(int)));
  CHECK_CUDA(cudaMemAdvise(values, sizeof(int), cudaMemAdviseSetPreferredLocation, device));
  CHECK_CUDA(cudaMemPrefetchAsync(values, sizeof(int), device, 0));
  expect_shared_with_device(values, values);
  EXPECT_EQ(attributes_of(values).type, cudaMemoryTypeManaged);
  CHECK_CUDA(cudaFree(values));
}

TEST_CASE(device_pointers_describe_themselves) {
  const Buffer<int> buffer(10);
  const cudaPointerAttributes attributes = attributes_of(buffer + 9);
  EXPECT_EQ(attributes.type, cudaMemoryTypeDevice);
  EXPECT_EQ(attributes.device, 0);
  EXPECT(attributes.devicePointer == buffer + 9 && attributes.hostPointer == nullptr);
}

TEST_CASE(an_asynchronous_free_waits_for_its_stream) {
  constexpr size_t kBytes = 4 << 20;
  Buffer<char> result(kBytes);
  Stream stream(cudaStreamNonBlocking);
  char* temporary = nullptr;
  CHECK_CUDA(cudaMallocAsync(&temporary, kBytes, stream));
  synchronize();
  Gate gate(stream);
  CHECK_CUDA(cudaMemsetAsync(temporary, 5, kBytes, stream));
  CHECK_CUDA(cudaMemcpyAsync(result, temporary, kBytes, cudaMemcpyDeviceToDevice, stream));
  CHECK_CUDA(cudaFreeAsync(temporary, stream));
  gate.open();
  expect_each("result", result.read(), [](size_t) { return 5; });
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int totals[4];
__device__ int* second_total = &totals[1];

__global__ void accumulate() { second_total[static_cast<int>(threadIdx.x) - 1] += weights[threadIdx.x]; }

TEST_CASE(symbols_are_initialised_and_copied_at_offsets) {
  const int replacement[2] = {30, 40};
  accumulate<<<1, 4>>>();
  CHECK_CUDA(cudaMemcpyToSymbolAsync(weights, replacement, sizeof replacement, 2 * sizeof(int)));
  accumulate<<<1, 4>>>();
  std::vector<int> got(3);
  CHECK_CUDA(cudaMemcpyFromSymbol(got.data(), totals, 3 * sizeof(int), sizeof(int)));
  expect_equal("totals", got, {4, 33, 44});

  size_t bytes = 0;
  void* address = nullptr;
  CHECK_CUDA(cudaGetSymbolSize(&bytes, totals));
  EXPECT_EQ(bytes, sizeof totals);
  CHECK_CUDA(cudaGetSymbolAddress(&address, totals));
  CHECK_CUDA(cudaMemcpy(got.data(), address, 3 * sizeof(int), cudaMemcpyDeviceToHost));
  expect_equal("totals by address", got, {2, 4, 33});
}

TEST_CASE(a_reset_restores_the_initial_values) {
  accumulate<<<1, 4>>>();
  CHECK_CUDA(cudaDeviceReset());
  accumulate<<<1, 4>>>();
  std::vector<int> got(4);
  CHECK_CUDA(cudaMemcpyFromSymbol(got.data(), totals, sizeof totals));
  expect_equal("totals", got, {1, 2, 3, 4});
  CHECK_CUDA(cudaDeviceReset());
}
