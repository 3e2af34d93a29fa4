#define BLOCK 256

kernel void nbody(global const float4* bodies, global float4* acceleration, int n) {
  local float4 tile[BLOCK];
  long i = get_global_id(0);
  float4 self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (long start = 0; start < n; start += BLOCK) {
    tile[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (long j = 0; j < BLOCK; ++j) {
      float4 other = tile[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  acceleration[i] = (float4)(ax, ay, az, 0.0f);
}

// Abramowitz and Stegun, 26.2.17.
float normal_cdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  float series =
      0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f)));
  float tail = 0.39894228f * exp(-0.5f * d * d) * k * series;
  return d > 0 ? 1.0f - tail : tail;
}

kernel void black_scholes(global const float* price, global const float* strike, global const float* years,
                          global float* call, global float* put, float rate, float volatility, int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  float s = price[i], x = strike[i], t = years[i];
  float spread = volatility * sqrt(t);
  float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float n1 = normal_cdf(d1);
  float n2 = normal_cdf(d1 - spread);
  float discounted = x * exp(-rate * t);
  call[i] = s * n1 - discounted * n2;
  put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}

kernel void transcendental(global const float* in, global float* out, int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  float x = in[i];
  out[i] = sin(x) * cos(2.0f * x) + tanh(x - 5.0f) + pow(x, 0.7f) + atan2(x, 3.0f);
}

kernel void box_muller_fp64(global const double* u, global const double* v, global double* out, int n) {
  long i = get_global_id(0);
  if (i < n) out[i] = exp(0.2 * sqrt(-2.0 * log(u[i])) * cos(6.283185307179586 * v[i]));
}

kernel void lennard_jones_fp64(global const double* x, global const double* y, global const double* z,
                               global double* energy, double cutoff_squared, int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  double sum = 0.0;
  for (long j = 0; j < n; ++j) {
    double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
    double r2 = dx * dx + dy * dy + dz * dz;
    if (j != i && r2 < cutoff_squared) {
      double r6 = 1.0 / (r2 * r2 * r2);
      sum += 4.0 * r6 * (r6 - 1.0);
    }
  }
  energy[i] = sum;
}
