// Where the CUDA gives a row to a warp, these give it to a work-group of 32.

#define ROW_THREADS 128

kernel void matvec_f16(global const half* weights, global const float2* x, global float* y, int pairs) {
  long row = get_group_id(0);
  float sum = 0.0f;
  for (long i = get_local_id(0); i < pairs; i += ROW_THREADS) {
    float2 weight = vload_half2(row * pairs + i, weights);
    sum += weight.x * x[i].x;
    sum += weight.y * x[i].y;
  }
  sum = work_group_reduce_add(sum);
  if (get_local_id(0) == 0) y[row] = sum;
}

typedef struct {
  ushort scale;
  char bytes[32];
} Quantised;

kernel void matvec_q8(global const Quantised* weights, global const Quantised* x, global float* y,
                      int length) {
  weights += get_group_id(0) * length;
  long part = get_local_id(0) % 4;
  float sum = 0.0f;
  for (long i = get_local_id(0) / 4; i < length; i += ROW_THREADS / 4) {
    int8 products = convert_int8(vload8(part, weights[i].bytes)) * convert_int8(vload8(part, x[i].bytes));
    int4 sums = products.lo + products.hi;
    sum += vload_half(0, (global const half*)&weights[i]) * vload_half(0, (global const half*)&x[i]) *
           (sums.x + sums.y + sums.z + sums.w);
  }
  sum = work_group_reduce_add(sum);
  if (get_local_id(0) == 0) y[get_group_id(0)] = sum;
}

kernel void causal_softmax(global const float* in, global float* out, int side) {
  long lane = get_local_id(0);
  long row = get_group_id(0);
  long last = row % side;
  in += row * side;
  out += row * side;
  float largest = -1e30f;
  for (long i = lane; i <= last; i += 32) largest = fmax(largest, in[i]);
  largest = work_group_reduce_max(largest);
  float sum = 0.0f;
  for (long i = lane; i <= last; i += 32) sum += exp(in[i] - largest);
  float scale = 1.0f / work_group_reduce_add(sum);
  for (long i = lane; i <= last; i += 32) out[i] = exp(in[i] - largest) * scale;
}

kernel void gelu_bf16(global const ushort8* in, global ushort8* out) {
  long i = get_global_id(0);
  float8 x = as_float8(convert_uint8(in[i]) << 16);
  uint8 bits = as_uint8(0.5f * x * (1.0f + tanh(0.7978846f * (x + 0.044715f * x * x * x))));
  out[i] = convert_ushort8((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

kernel void adamw(global float* weights, global const float* gradients, global float* means,
                  global float* variances, float rate, float mean_correction, float variance_correction,
                  int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  float gradient = gradients[i];
  float mean = means[i] = 0.9f * means[i] + 0.1f * gradient;
  float variance = variances[i] = 0.999f * variances[i] + 0.001f * gradient * gradient;
  float step = mean / mean_correction / (sqrt(variance / variance_correction) + 1e-8f);
  weights[i] -= rate * (step + 0.01f * weights[i]);
}
