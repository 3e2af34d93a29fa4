kernel void vector_add(global const float* a, global const float* b, global float* c, int n) {
  long i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}

kernel void saxpy_grid_stride(float a, global const float* x, global float* y, int n) {
  for (long i = get_global_id(0); i < n; i += get_global_size(0)) {
    y[i] = a * x[i] + y[i];
  }
}

kernel void move_particles(global float4* position, global const float4* velocity, float dt, int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  float4 p = position[i];
  float4 v = velocity[i];
  p.x += v.x * dt;
  p.y += v.y * dt;
  p.z += v.z * dt;
  position[i] = p;
}

kernel void rgb_to_grey(global const uchar* rgb, global uchar* grey, int width, int height) {
  long x = get_global_id(0);
  long y = get_global_id(1);
  if (x < width && y < height) {
    long i = y * width + x;
    grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
  }
}

kernel void bias_relu(global const float* in, global const float* scale, global const float* bias,
                      global float* out, int columns, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = fmax(in[i] * scale[i / columns] + bias[i % columns], 0.0f);
}
