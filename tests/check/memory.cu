#include "programs.cuh"

namespace no_bounds_check {
__global__ void scale(float* out, float factor) {
  out[global_id()] = factor;  // finds out-of-bounds
}
PROGRAM(no_bounds_check) {
  float* out = nullptr;
  cudaMalloc(&out, 1000 * sizeof(float));  // noted
  scale<<<4, 256>>>(out, 2);
}
}  // namespace no_bounds_check

namespace before_the_start {
__global__ void differences(int* out, const int* in) {
  const int index = global_id();
  const int left = in[index - 1];  // finds out-of-bounds
  out[index] = in[index] - left;
}
PROGRAM(before_the_start) { differences<<<2, 64>>>(zeros(128), zeros(128)); }
}  // namespace before_the_start

namespace one_byte_over {
__global__ void terminate(char* text, int length) {
  text[length] = 0;  // finds out-of-bounds
}
PROGRAM(one_byte_over) { terminate<<<1, 1>>>(zeros<char>(13), 13); }
}  // namespace one_byte_over

namespace vector_over_the_end {
__global__ void sum(float* out, const float4* in) {
  const float4 four = in[threadIdx.x];  // finds out-of-bounds
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
PROGRAM(vector_over_the_end) { sum<<<1, 8>>>(zeros<float>(8), reinterpret_cast<float4*>(zeros<float>(31))); }
}  // namespace vector_over_the_end

namespace far_past_the_end {
__global__ void poke(int* out, int index) {
  out[index] = 1;  // finds out-of-bounds
}
PROGRAM(far_past_the_end) {
  int* first = zeros(64);
  zeros(1 << 20);
  poke<<<1, 1>>>(first, 300'000);
}
}  // namespace far_past_the_end

namespace null_pointer {
__global__ void read(int* out, const int* in) {
  const int value = in[threadIdx.x];  // finds out-of-bounds
  out[threadIdx.x] = value;
}
PROGRAM(null_pointer) { read<<<1, 32>>>(zeros(32), nullptr); }
}  // namespace null_pointer

namespace histogram_bin {
__global__ void count(int* bins) {
  atomicAdd(&bins[threadIdx.x % 11], 1);  // finds out-of-bounds
}
PROGRAM(histogram_bin) { count<<<2, 64>>>(zeros(10)); }
}  // namespace histogram_bin

namespace rows_by_pointer {
__global__ void clear(int** rows, int width) {
  int* row = rows[threadIdx.x];
  for (int column = 0; column <= width; ++column) {
    row[column] = column;  // finds out-of-bounds
  }
}
PROGRAM(rows_by_pointer) {
  const std::vector rows = {zeros(5), zeros(5), zeros(5)};
  int** table = zeros<int*>(3);
  cudaMemcpy(table, rows.data(), 3 * sizeof(int*), cudaMemcpyHostToDevice);
  clear<<<1, 3>>>(table, 5);
}
}  // namespace rows_by_pointer

namespace into_the_next_shared_array {
__global__ void shift(int* out) {
  __shared__ int first[32], second[32];
  first[threadIdx.x] = out[threadIdx.x];
  second[threadIdx.x] = out[threadIdx.x] + 1;
  __syncthreads();
  const int right = first[threadIdx.x + 1];       // finds out-of-bounds
  const int left = second[int(threadIdx.x) - 1];  // finds out-of-bounds
  out[threadIdx.x] = left + right;
}
PROGRAM(into_the_next_shared_array) { shift<<<1, 32>>>(zeros(32)); }
}  // namespace into_the_next_shared_array

namespace dynamic_shared_in_elements {
__global__ void stage(float* out) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = out[threadIdx.x];  // finds out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[0];
}
PROGRAM(dynamic_shared_in_elements) { stage<<<1, 64, 64>>>(zeros<float>(64)); }
}  // namespace dynamic_shared_in_elements

namespace module_variables {
__device__ int table[10], after_table[10];
__constant__ int weights[3] = {1, 2, 3}, after_weights[3] = {4, 5, 6};
__global__ void look_up(int index) {
  const int weight = weights[index];  // finds out-of-bounds
  table[index + 7] = weight;          // finds out-of-bounds
  after_table[index] = after_weights[index - 1];
}
PROGRAM(module_variables) { look_up<<<1, 1>>>(3); }
}  // namespace module_variables

namespace kernel_heap {
__global__ void make(int** block) { *block = static_cast<int*>(malloc(12)); }
__global__ void overrun(int** block) {
  (*block)[3] = 1;  // finds out-of-bounds
}
__global__ void drop(int** block) { free(*block); }
__global__ void reuse(int** block) {
  (*block)[0] = 1;  // finds use-after-free
}
PROGRAM(kernel_heap) {
  int** block = zeros<int*>(1);
  for (auto* kernel : {make, overrun, drop, reuse}) kernel<<<1, 1>>>(block);
}
}  // namespace kernel_heap

namespace copy_too_long {
PROGRAM(copy_too_long) {
  std::vector<int> host(101);
  int* device = zeros(100);
  cudaMemcpy(device, host.data(), 101 * sizeof(int), cudaMemcpyHostToDevice);  // finds out-of-bounds
}
}  // namespace copy_too_long

namespace odd_offset {
__global__ void put(char* bytes, int offset) {
  *reinterpret_cast<int*>(bytes + offset) = 7;  // finds misaligned
}
PROGRAM(odd_offset) { put<<<1, 1>>>(zeros<char>(16), 2); }
}  // namespace odd_offset

namespace vector_of_a_shifted_row {
__global__ void sum(float* out, const float* row) {
  const float4 four = reinterpret_cast<const float4*>(row)[threadIdx.x];  // finds misaligned
  out[threadIdx.x] = four.x + four.y + four.z + four.w;
}
PROGRAM(vector_of_a_shifted_row) { sum<<<1, 32>>>(zeros<float>(32), zeros<float>(132) + 1); }
}  // namespace vector_of_a_shifted_row

namespace doubles_after_three_floats {
__global__ void split(float* out, int floats) {
  extern __shared__ float pool[];
  auto* doubles = reinterpret_cast<double*>(pool + floats);
  doubles[threadIdx.x] = out[threadIdx.x];  // finds misaligned
  pool[0] = 1;
  __syncthreads();
  out[threadIdx.x] = pool[threadIdx.x / 4];
}
PROGRAM(doubles_after_three_floats) { split<<<1, 4, 64>>>(zeros<float>(4), 3); }
}  // namespace doubles_after_three_floats

namespace launch_after_free {
__global__ void fill(int* out) {
  out[threadIdx.x] = 1;  // finds use-after-free
}
PROGRAM(launch_after_free) {
  int* old = zeros(32);
  cudaFree(old);  // noted
  zeros(32);
  fill<<<1, 32>>>(old);
}
}  // namespace launch_after_free

namespace after_free_in_stream {
__global__ void peek(int* out, const int* in) {
  const int value = *in;  // finds use-after-free
  *out = value;
}
PROGRAM(after_free_in_stream) {
  int* scratch = nullptr;
  cudaMallocAsync(&scratch, 4, nullptr);  // noted
  cudaMemsetAsync(scratch, 0, 4);
  cudaFreeAsync(scratch, nullptr);  // noted
  peek<<<1, 1>>>(zeros(1), scratch);
}
}  // namespace after_free_in_stream

namespace host_calls_after_free {
PROGRAM(host_calls_after_free) {
  int* old = zeros(4);
  int host[4];
  cudaFree(old);                                               // noted
  cudaMemcpy(host, old, sizeof host, cudaMemcpyDeviceToHost);  // finds use-after-free
  cudaMemcpy(host, old, sizeof host, cudaMemcpyDefault);       // finds use-after-free
  cudaFree(old);                                               // finds use-after-free
}
}  // namespace host_calls_after_free

namespace vector_data_in_kernel {
__global__ void twice(int* out, const int* in) {
  const int value = in[threadIdx.x];  // finds host-pointer
  out[threadIdx.x] = 2 * value;
}
PROGRAM(vector_data_in_kernel) {
  const std::vector<int> host(32, 1);
  twice<<<1, 32>>>(zeros(32), host.data());
  cudaDeviceSynchronize();
}
}  // namespace vector_data_in_kernel

namespace shallow_copy {
struct List {
  int* items;
  int count;
};
__global__ void clear(const List* list) {
  int* items = list->items;
  items[list->count - 1] = 0;  // finds host-pointer
}
PROGRAM(shallow_copy) {
  int items[3] = {};
  const List list = {items, 3};
  List* copy = zeros<List>(1);
  cudaMemcpy(copy, &list, sizeof list, cudaMemcpyHostToDevice);
  clear<<<1, 1>>>(copy);
  cudaDeviceSynchronize();
}
}  // namespace shallow_copy

namespace host_reads_result {
__global__ void answer(int* out) { *out = 42; }
PROGRAM(host_reads_result) {
  int* result = nullptr;
  cudaMalloc(&result, sizeof(int));  // noted
  answer<<<1, 1>>>(result);
  std::printf("%d\n", *result);  // finds host-access
}
}  // namespace host_reads_result

namespace host_fills_input {
PROGRAM(host_fills_input) {
  const std::vector<char> text(5000, 'a');
  char* input = zeros<char>(text.size());
  std::memcpy(input, text.data(), text.size());  // finds host-access
}
}  // namespace host_fills_input

namespace every_kind_of_memory {
__device__ int variable[4];
__managed__ int managed_variable;
__global__ void touch(int* managed, int* pinned, int* registered) {
  variable[threadIdx.x] = managed[threadIdx.x] + pinned[threadIdx.x] + managed_variable;
  registered[threadIdx.x] = variable[threadIdx.x];
}
PROGRAM(every_kind_of_memory) {
  int *managed = nullptr, *pinned = nullptr, registered[4];
  cudaMallocManaged(&managed, sizeof registered);
  cudaMallocHost(&pinned, sizeof registered);
  cudaHostRegister(registered, sizeof registered, 0);
  for (int index = 0; index < 4; ++index) managed[index] = pinned[index] = managed_variable = 0;
  touch<<<1, 4>>>(managed, pinned, registered);
  cudaDeviceSynchronize();
  std::printf("%d\n", registered[3] + managed[3]);
  cudaHostUnregister(registered);
}
}  // namespace every_kind_of_memory
