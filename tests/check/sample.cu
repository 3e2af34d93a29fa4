// For command_test.sh. With an argument it has two faults, and otherwise it prints the order in which warps
// ran.
#include <cstdio>

template <typename T>
__global__ void fill(T* out) {
  out[threadIdx.x] = 1;  // overrun
}

__global__ void number(int* out) {
  *out = blockIdx.x;  // race
}

__global__ void take_tickets(int* order) {
  if (threadIdx.x % 32 == 0) order[1 + atomicAdd(order, 1)] = blockIdx.x * 4 + threadIdx.x / 32;
}

int main(int argc, char** /*argv*/) {
  int order[33] = {};
  int* memory = nullptr;
  cudaMalloc(&memory, argc > 1 ? 40 : sizeof order);
  if (argc > 1) {
    for (int launch = 0; launch < 2; ++launch) fill<<<1, 16>>>(memory);
    number<<<2, 1>>>(memory);
    return cudaDeviceSynchronize();
  }
  cudaMemset(memory, 0, sizeof order);
  take_tickets<<<8, 128>>>(memory);
  cudaMemcpy(order, memory, sizeof order, cudaMemcpyDeviceToHost);
  for (int ticket = 1; ticket < 33; ++ticket) std::printf("%d ", order[ticket]);
}
