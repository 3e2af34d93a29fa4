// Calls through pointers: tables in initialisers, pointers that another kernel stored, and virtual functions.

#include <new>

#include "harness.h"

using Step = int (*)(int);

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int negated(int x) { return -x; }
__device__ __noinline__ int squared(int x) { return x * x; }

__device__ Step steps[3] = {twice, negated, nullptr};

__global__ void store_step() { steps[2] = squared; }
__global__ void apply_steps(int* out) { out[threadIdx.x] = steps[threadIdx.x % 3](threadIdx.x); }

TEST_CASE(table_of_functions) {
  Buffer<int> out(100);
  store_step<<<1, 1>>>();
  apply_steps<<<1, 100>>>(out);
  expect_each("out", out.read(), [](int i) { return i % 3 == 0 ? 2 * i : i % 3 == 1 ? -i : i * i; });
}

struct Shape {
  __device__ explicit Shape(double size) : size(size) {}
  __device__ virtual double area() const = 0;
  double size;
};

struct Square : Shape {
  using Shape::Shape;
  __device__ double area() const override { return size * size; }
};

struct Triangle : Shape {
  using Shape::Shape;
  __device__ double area() const override { return size * size / 2; }
};

struct alignas(Shape) Storage {
  char bytes[sizeof(Shape)];
};

__global__ void make_shapes(Storage* shapes) {
  const unsigned i = threadIdx.x;
  if (i % 2 == 0) {
    new (&shapes[i]) Square(i);
  } else {
    new (&shapes[i]) Triangle(i);
  }
}

__global__ void measure(const Storage* shapes, double* areas) {
  areas[threadIdx.x] = reinterpret_cast<const Shape&>(shapes[threadIdx.x]).area();
}

TEST_CASE(virtual_functions) {
  Buffer<Storage> shapes(50);
  Buffer<double> areas(50);
  make_shapes<<<1, 50>>>(shapes);
  measure<<<1, 50>>>(shapes, areas);
  expect_each("areas", areas.read(), [](int i) { return i * i / (i % 2 + 1.0); });
}
