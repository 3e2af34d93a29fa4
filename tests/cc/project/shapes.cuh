#pragma once

struct Shape {
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override;
  int side;
};

extern __constant__ int offset;
extern __managed__ int result;
inline __device__ int calls;

__device__ int scaled(int value);
void add_private_values();
