// TEST: ALL_FLUSHED all_flushed 64 avx2
// ALL_FLUSHED-NOT: {{vcmp|vpcmp}}
// ALL_FLUSHED: vmulps
// ALL_FLUSHED-NOT: {{vcmp|vpcmp}}
// ALL_FLUSHED: vector mode
extern "C" __global__ void all_flushed(float* data) {
  float value = data[threadIdx.x];
  asm("mul.ftz.f32 %0, %0, %0;" : "+f"(value));
  data[threadIdx.x] = value;
}

// TEST: DIVIDE divide 64 avx2
// DIVIDE-NOT: idiv
// DIVIDE: vdivpd
// DIVIDE-NOT: idiv
// DIVIDE: vector mode
extern "C" __global__ void divide(int* data, const int* divisors) {
  data[threadIdx.x] /= divisors[threadIdx.x];
}

// TEST: PERMUTE permute 64 avx2
// PERMUTE: vperm{{d|ps}}
// PERMUTE: vector mode, 32 lanes
extern "C" __global__ void permute(int* data, const int* sources) {
  data[threadIdx.x] = __shfl_sync(0xffffffff, data[threadIdx.x], sources[threadIdx.x]);
}
