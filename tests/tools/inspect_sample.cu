// Host code with one function that anywarp has and one that it never will.
#include <cuda_runtime.h>

extern "C" int cudaD3D9GetDevice(int* device, const char* adapter);

__global__ void scale(float* values, float factor) { values[threadIdx.x] *= factor; }

extern const char kEmbedded[] = ".version 8.0\n.target sm_80\n.address_size 64\n.entry embedded() { ret; }\n";
extern const char kFragment[] = ".version %d.%d\n";

int main() {
#ifdef WITH_GRAPHICS
  cudaD3D9GetDevice(nullptr, "");
#endif
  return cudaDeviceSynchronize();
}
