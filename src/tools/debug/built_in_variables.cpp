// gdb refuses a breakpoint's condition unless it knows the names in it, and kernels are loaded only when they
// are launched. These stand in until then.
struct uint3 {
  unsigned x, y, z;
};

uint3 threadIdx, blockIdx, blockDim, gridDim;
