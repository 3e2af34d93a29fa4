// A shared library, whose device code is linked apart from the program's.
static __managed__ int value;

__device__ int scaled(int number) { return number * 2; }
static __global__ void kernel() { value = scaled(1); }

extern "C" int from_shared_library() {
  kernel<<<1, 1>>>();
  cudaDeviceSynchronize();
  return value;
}
