#define BLOCK 256

kernel void reduce_tree(global const float* in, global float* sums, int n) {
  local float partial[BLOCK];
  long t = get_local_id(0);
  long i = get_global_id(0);
  partial[t] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = get_local_size(0) / 2; step > 0; step >>= 1) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}

kernel void scan_blocks(global const int* in, global int* out, global int* totals) {
  local int partial[BLOCK];
  long t = get_local_id(0);
  long i = get_global_id(0);
  partial[t] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long step = 1; step < BLOCK; step *= 2) {
    int before = t >= step ? partial[t - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[t] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = partial[t];
  if (t == BLOCK - 1) totals[get_group_id(0)] = partial[t];
}

// Blelloch's work-efficient exclusive scan, of two values a thread.
kernel void scan_up_down(global const int* in, global int* out) {
  local int tree[2 * BLOCK];
  long t = get_local_id(0);
  long i = get_group_id(0) * 2 * BLOCK + t;
  tree[t] = in[i];
  tree[t + BLOCK] = in[i + BLOCK];
  for (long step = 1; step <= BLOCK; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    long right = (t + 1) * 2 * step - 1;
    if (right < 2 * BLOCK) tree[right] += tree[right - step];
  }
  if (t == 0) tree[2 * BLOCK - 1] = 0;
  for (long step = BLOCK; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    long right = (t + 1) * 2 * step - 1;
    if (right < 2 * BLOCK) {
      int left = tree[right - step];
      tree[right - step] = tree[right];
      tree[right] += left;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tree[t];
  out[i + BLOCK] = tree[t + BLOCK];
}

// One block a row.
kernel void softmax(global const float* in, global float* out, int columns) {
  local float partial[BLOCK];
  long t = get_local_id(0);
  in += get_group_id(0) * columns;
  out += get_group_id(0) * columns;

  float largest = -1e30f;
  for (long i = t; i < columns; i += BLOCK) largest = fmax(largest, in[i]);
  partial[t] = largest;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long step = BLOCK / 2; step > 0; step /= 2) {
    if (t < step) partial[t] = fmax(partial[t], partial[t + step]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  largest = partial[0];
  barrier(CLK_LOCAL_MEM_FENCE);

  float sum = 0.0f;
  for (long i = t; i < columns; i += BLOCK) {
    float weight = exp(in[i] - largest);
    out[i] = weight;
    sum += weight;
  }
  partial[t] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long step = BLOCK / 2; step > 0; step /= 2) {
    if (t < step) partial[t] += partial[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float scale = 1.0f / partial[0];
  for (long i = t; i < columns; i += BLOCK) out[i] *= scale;
}
