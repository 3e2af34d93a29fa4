#define BLOCK 128
#define ITEMS 8
#define DIGITS 16

long padded(long i) { return i + i / 32; }

kernel void scan_items(global const int* in, global int* out) {
  local int tile[BLOCK * ITEMS + BLOCK * ITEMS / 32];
  long t = get_local_id(0);
  long start = get_group_id(0) * BLOCK * ITEMS + t;
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) tile[padded(i * BLOCK + t)] = in[start + i * BLOCK];
  barrier(CLK_LOCAL_MEM_FENCE);
  int sums[ITEMS];
  int total = 0;
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) sums[i] = total += tile[padded(t * ITEMS + i)];
  int before = work_group_scan_exclusive_add(total);
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) tile[padded(t * ITEMS + i)] = before + sums[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) out[start + i * BLOCK] = tile[padded(i * BLOCK + t)];
}

// With its loops unrolled, PoCL 7.1 gives wrong results.
kernel void radix_pass(global const unsigned* in, global unsigned* out, int shift) {
  local int counters[DIGITS * BLOCK];
  long t = get_local_id(0);
  long start = get_group_id(0) * BLOCK * ITEMS;
  for (int digit = 0; digit < DIGITS; ++digit) counters[digit * BLOCK + t] = 0;
  unsigned keys[ITEMS];
  int ranks[ITEMS];
  for (int i = 0; i < ITEMS; ++i) keys[i] = in[start + t * ITEMS + i];
  for (int i = 0; i < ITEMS; ++i) ranks[i] = counters[(keys[i] >> shift) % DIGITS * BLOCK + t]++;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sums[DIGITS];
  int total = 0;
  for (int i = 0; i < DIGITS; ++i) {
    sums[i] = total;
    total += counters[t * DIGITS + i];
  }
  int before = work_group_scan_exclusive_add(total);
  for (int i = 0; i < DIGITS; ++i) counters[t * DIGITS + i] = before + sums[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < ITEMS; ++i)
    out[start + ranks[i] + counters[(keys[i] >> shift) % DIGITS * BLOCK + t]] = keys[i];
}

kernel void walsh_shared(global const float* in, global float* out) {
  local float values[1024];
  long start = get_group_id(0) * 1024;
  for (long i = get_local_id(0); i < 1024; i += get_local_size(0)) values[i] = in[start + i];
  for (long stride = get_local_size(0); stride > 0; stride /= 4) {
    long low = get_local_id(0) & (stride - 1);
    local float* x = values + (get_local_id(0) - low) * 4 + low;
    barrier(CLK_LOCAL_MEM_FENCE);
    float a = x[0] + x[2 * stride], b = x[stride] + x[3 * stride];
    float c = x[0] - x[2 * stride], d = x[stride] - x[3 * stride];
    x[0] = a + b;
    x[stride] = a - b;
    x[2 * stride] = c + d;
    x[3 * stride] = c - d;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long i = get_local_id(0); i < 1024; i += get_local_size(0)) out[start + i] = values[i];
}

kernel void binomial_tree(global const float* strikes, global float* prices) {
  local float edges[BLOCK + 1];
  long t = get_local_id(0);
  float values[ITEMS + 1];
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) values[i] = fmax(0.01f * (t * ITEMS + i) - strikes[get_group_id(0)], 0.01f);
  if (t == 0) edges[BLOCK] = 0.0f;
  for (long width = BLOCK * ITEMS - 1; width > 0; --width) {
    edges[t] = values[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[ITEMS] = edges[t + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t * ITEMS >= width) continue;
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) values[i] = 0.5f * values[i + 1] + 0.4999f * values[i];
  }
  if (t == 0) prices[get_group_id(0)] = values[0];
}

#define SIDE 128
#define DEPTH 8

kernel void gemm_8x8(global const float* a, global const float* b, global float* c, int n) {
  local float tile_a[DEPTH][SIDE];
  local float tile_b[DEPTH][SIDE];
  long t = get_local_id(0);
  long row = t / 16 * ITEMS, column = t % 16 * ITEMS;
  a += (get_group_id(1) * SIDE + t / 2) * n + t % 2 * 4;
  b += t / 32 * n + get_group_id(0) * SIDE + t % 32 * 4;
  c += (get_group_id(1) * SIDE + row) * n + get_group_id(0) * SIDE + column;
  float sums[ITEMS][ITEMS] = {{0.0f}};
  for (long start = 0; start < n; start += DEPTH) {
    for (int i = 0; i < 4; ++i) tile_a[t % 2 * 4 + i][t / 2] = a[start + i];
    for (int i = 0; i < 4; ++i) tile_b[t / 32][t % 32 * 4 + i] = b[start * n + i];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < DEPTH; ++k) {
#pragma unroll
    for (int i = 0; i < ITEMS; ++i) {
#pragma unroll
        for (int j = 0; j < ITEMS; ++j) sums[i][j] += tile_a[k][row + i] * tile_b[k][column + j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < ITEMS; ++i) {
#pragma unroll
    for (int j = 0; j < ITEMS; ++j) c[i * n + j] = sums[i][j];
  }
}
