// Built with -G.
#include "programs.cuh"

namespace into_the_next_array {
__global__ void smooth(int* out, int taps) {
  int before[4] = {}, window[4] = {}, after[4] = {};
  for (int tap = 0; tap < taps; ++tap) window[tap] = tap;  // finds out-of-bounds
  *out = before[0] + window[0] + after[0];
}
PROGRAM(into_the_next_array) { smooth<<<1, 1>>>(zeros(1), 5); }
}  // namespace into_the_next_array

namespace in_a_callee {
__device__ int sum(const char* digits, int count) {
  int total = 0;
  for (int index = 0; index < count; ++index) total += digits[index];  // finds out-of-bounds
  return total;
}
__global__ void add(int* out) {
  char digits[3] = {1, 2, 3}, more[3] = {4, 5, 6};
  *out = sum(digits, 4) + more[0];
}
PROGRAM(in_a_callee) { add<<<1, 1>>>(zeros(1)); }
}  // namespace in_a_callee

namespace shared_through_a_pointer {
__device__ void put(int* row, int index) {
  row[index] = 1;  // finds out-of-bounds
}
__global__ void fill() {
  __shared__ int first[8], second[8];
  put(first, threadIdx.x + 1);
  second[threadIdx.x] = 0;
}
PROGRAM(shared_through_a_pointer) { fill<<<1, 8>>>(); }
}  // namespace shared_through_a_pointer

namespace pointers_to_the_end {
template <int kCount>
__device__ int backwards(int (&items)[kCount]) {
  int total = 0;
  for (const int* item = items + kCount; item != items;) total += *--item;
  return total;
}
__global__ void add(int* out) {
  int first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8}, third[4] = {};
  const int* ends[] = {first + 4, second + 4, &third[4]};
  for (const int* end : ends) *out += end[-1];
  for (const int item : second) *out += item;
  *out += backwards(first);
}
PROGRAM(pointers_to_the_end) { add<<<1, 1>>>(zeros(1)); }
}  // namespace pointers_to_the_end
