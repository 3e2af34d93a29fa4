// Device code only. It has the name of the other part, and the same private names.
#include "../shapes.cuh"

__constant__ int offset = 1000;
static __device__ __noinline__ int factor() { return 3 + calls; }

__device__ int scaled(int value) { return value * factor(); }

__device__ int Square::area() const {
  ++calls;
  return side * side;
}
