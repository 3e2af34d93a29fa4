// OpenCL has no warps, so these use its built-in reductions. Intel's runtime is faster with them than with
// sub-groups.

kernel void dot_shuffle(global const float* a, global const float* b, global float* sums, int n) {
  float sum = 0.0f;
  for (long i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  sum = work_group_reduce_add(sum);
  if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;
}

kernel void layer_norm(global const float* in, global const float* gain, global float* out, int columns) {
  long lane = get_local_id(0);
  long row = get_group_id(0);
  global const float* x = in + row * columns;
  float sum = 0.0f;
  for (long i = lane; i < columns; i += 32) sum += x[i];
  float mean = work_group_reduce_add(sum) / columns;
  float squares = 0.0f;
  for (long i = lane; i < columns; i += 32) squares += (x[i] - mean) * (x[i] - mean);
  float scale = rsqrt(work_group_reduce_add(squares) / columns + 1e-5f);
  for (long i = lane; i < columns; i += 32) out[row * columns + i] = (x[i] - mean) * scale * gain[i];
}
