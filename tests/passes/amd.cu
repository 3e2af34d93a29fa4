// What the AMDGPU target makes of common kernels. The text is its assembly.

// TEST: REDUCES sum_warps 128 gfx942
// REDUCES: ds_bpermute_b32
// REDUCES: v_add_f32_dpp {{.*}} row_ror:8
// REDUCES: quad_perm:[2,3,0,1]
// REDUCES: global_atomic_add_f32
// REDUCES-NOT: cmpswap
// REDUCES: vector mode, 64 lanes
extern "C" __global__ void sum_warps(float* total, const float* data) {
  float sum = data[threadIdx.x];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

// TEST: WIDE_ACCESSES reverse 64 gfx1100
// WIDE_ACCESSES: global_load_b128
// WIDE_ACCESSES: ds_store_b128
// WIDE_ACCESSES: s_barrier
// WIDE_ACCESSES: ds_load_{{b128|2addr_b64}}
// WIDE_ACCESSES: global_store_b128
extern "C" __global__ void reverse(float4* data) {
  __shared__ float4 tile[64];
  const float4 own = data[threadIdx.x];
  tile[threadIdx.x] = {own.x + 1, own.y, own.z, own.w};
  __syncthreads();
  data[threadIdx.x] = tile[63 - threadIdx.x];
}

// TEST: MFMA multiply 64 gfx942
// MFMA-COUNT-2: v_mfma_f32_16x16x16_f16
// TEST: WMMA multiply 32 gfx1201
// WMMA: v_wmma_f32_16x16x16_f16
// TEST: KEEPS_SUBNORMAL_HALVES multiply 64 gfx90a
// KEEPS_SUBNORMAL_HALVES-NOT: v_mfma
// KEEPS_SUBNORMAL_HALVES: vector mode
extern "C" __global__ void multiply(float4* sums, const uint4* a, const uint2* b) {
  const uint4 x = a[threadIdx.x];
  const uint2 y = b[threadIdx.x];
  float4& d = sums[threadIdx.x];
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
      : "r"(x.x), "r"(x.y), "r"(x.z), "r"(x.w), "r"(y.x), "r"(y.y));
}

// TEST: ROUNDS_DOWN round_down 32 gfx1030
// ROUNDS_DOWN: s_round_mode 10
// ROUNDS_DOWN-NEXT: v_fma_f32
// ROUNDS_DOWN-NEXT: s_round_mode 0
// ROUNDS_DOWN: .amdhsa_float_denorm_mode_32 3
extern "C" __global__ void round_down(float* x) {
  __shared__ float factors[32];
  factors[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  factors[threadIdx.x] = __fmaf_rd(factors[0], x[32], x[33]);
  x[threadIdx.x] = factors[x[34] > 0];
}

// TEST: FLUSHES_FLOATS_ALONE flush 32 gfx1030
// FLUSHES_FLOATS_ALONE: .amdhsa_float_denorm_mode_32 0
// FLUSHES_FLOATS_ALONE: .amdhsa_float_denorm_mode_16_64 3
extern "C" __global__ void flush(float* x) {
  asm("add.ftz.f32 %0, %1, %2;" : "=f"(x[0]) : "f"(x[1]), "f"(x[2]));
}

// TEST: HALVES_SHARE_A_BARRIER two_ways 32x4 gfx942
// HALVES_SHARE_A_BARRIER: s_barrier
// HALVES_SHARE_A_BARRIER-NOT: s_barrier
// HALVES_SHARE_A_BARRIER: vector mode
// TEST: WAVES_HAVE_THEIR_OWN two_ways 32x4 gfx1100
// WAVES_HAVE_THEIR_OWN-COUNT-2: s_barrier
// WAVES_HAVE_THEIR_OWN: vector mode
// TEST: SO_DO_SUBGROUPS two_ways 32x4 vulkan32
// SO_DO_SUBGROUPS: vector mode
extern "C" __global__ void two_ways(int* data) {
  __shared__ int slots[32];
  if (threadIdx.y == 1) {
    slots[threadIdx.x] = data[threadIdx.x];
    asm volatile("bar.sync 0;" ::: "memory");
    data[32] = 1;
  } else {
    __syncthreads();
    data[64 * threadIdx.y + threadIdx.x] = slots[threadIdx.x];
  }
}

// Only at run time is it known which barrier of one side meets that of the other.
// TEST: UNEVEN_SIDES uneven 32x4 gfx942
// UNEVEN_SIDES: thread mode: threads of a wave can wait at different barriers
extern "C" __global__ void uneven(int* data, int early) {
  if (threadIdx.y == 1) {
    if (early) asm volatile("bar.sync 0; // before" ::: "memory");
    data[threadIdx.x] = 1;
    if (!data[99]) asm volatile("bar.sync 0; // after" ::: "memory");
  } else {
    __syncthreads();
    data[64 + threadIdx.x] = data[threadIdx.x];
  }
}
