// Simulates a star cluster with the all-pairs method, checks it against the host and prints its speed.
//
//   anywarp cc nbody.cu -o nbody && ./nbody [BODIES] [STEPS]

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kBlock = 256;
constexpr float kSoftening = 0.01f;
constexpr float kTimeStep = 0.001f;
constexpr int kCheckedBodies = 512;
constexpr double kTolerance = 1e-3;

// A body is its position in x, y and z, and its mass in w. A block stages them through shared memory.
__global__ void accelerate(const float4* bodies, float3* acceleration, int n) {
  __shared__ float4 tile[kBlock];
  const int i = blockIdx.x * kBlock + threadIdx.x;
  const float4 self = bodies[min(i, n - 1)];
  float3 sum = make_float3(0, 0, 0);
  for (int start = 0; start < n; start += kBlock) {
    const int source = start + threadIdx.x;
    tile[threadIdx.x] = source < n ? bodies[source] : make_float4(0, 0, 0, 0);
    __syncthreads();
    for (int j = 0; j < kBlock; ++j) {
      const float4 other = tile[j];
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + kSoftening);
      const float pull = other.w * inverse * inverse * inverse;
      sum.x += dx * pull;
      sum.y += dy * pull;
      sum.z += dz * pull;
    }
    __syncthreads();
  }
  if (i < n) acceleration[i] = sum;
}

__global__ void advance(float4* bodies, float3* velocity, const float3* acceleration, int n) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i >= n) return;
  bodies[i].x += kTimeStep * (velocity[i].x += kTimeStep * acceleration[i].x);
  bodies[i].y += kTimeStep * (velocity[i].y += kTimeStep * acceleration[i].y);
  bodies[i].z += kTimeStep * (velocity[i].z += kTimeStep * acceleration[i].z);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

static std::vector<float4> make_cluster(int n) {
  const auto coordinate = [] { return 2.0f * (rand() % 65536) / 65536 - 1; };
  std::vector<float4> bodies(n);
  for (float4& body : bodies) body = {coordinate(), coordinate(), coordinate(), 1.0f / n};
  return bodies;
}

// The distance between the device's acceleration of a body and the host's, which uses double precision.
static double error_of(const std::vector<float4>& bodies, const float4& self, const float3& acceleration) {
  double x = 0, y = 0, z = 0;
  for (const float4& other : bodies) {
    const double dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const double squared = dx * dx + dy * dy + dz * dz + kSoftening;
    const double pull = other.w / (squared * std::sqrt(squared));
    x += dx * pull;
    y += dy * pull;
    z += dz * pull;
  }
  return std::hypot(x - acceleration.x, y - acceleration.y, z - acceleration.z);
}

static bool agrees_with_host(const std::vector<float4>& bodies, const std::vector<float3>& acceleration) {
  const size_t checked = std::min<size_t>(bodies.size(), kCheckedBodies);
  double worst = 0;
  for (size_t k = 0; k < checked; ++k) {
    const size_t i = k * bodies.size() / checked;
    const double error = error_of(bodies, bodies[i], acceleration[i]);
    if (!(error <= kTolerance)) {
      printf("WRONG: the acceleration of body %zu is off by %g\n", i, error);
      return false;
    }
    worst = std::max(worst, error);
  }
  printf("Right: the final accelerations of %zu bodies are within %.1e of the host's.\n", checked, worst);
  return true;
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? strtol(argv[1], nullptr, 10) : 16384;
  const int steps = argc > 2 ? strtol(argv[2], nullptr, 10) : 10;
  if (n < 1 || steps < 1) {
    fprintf(stderr, "usage: %s [BODIES] [STEPS], both above 0\n", argv[0]);
    return 2;
  }
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  printf("%d bodies, %d steps, on %s\n", n, steps, device.name);

  std::vector<float4> host_bodies = make_cluster(n);
  std::vector<float3> host_acceleration(n);
  float4* bodies;
  float3 *velocity, *acceleration;
  check(cudaMalloc(&bodies, n * sizeof(float4)));
  check(cudaMalloc(&velocity, n * sizeof(float3)));
  check(cudaMalloc(&acceleration, n * sizeof(float3)));
  check(cudaMemcpy(bodies, host_bodies.data(), n * sizeof(float4), cudaMemcpyHostToDevice));
  check(cudaMemset(velocity, 0, n * sizeof(float3)));
  check(cudaMemset(acceleration, 0, n * sizeof(float3)));

  const int blocks = (n + kBlock - 1) / kBlock;
  const auto simulate = [&](int count) {
    for (int step = 0; step < count; ++step) {
      advance<<<blocks, kBlock>>>(bodies, velocity, acceleration, n);
      accelerate<<<blocks, kBlock>>>(bodies, acceleration, n);
    }
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  };
  // A kernel is compiled at its first launch, so this step is not timed. It finds the first accelerations.
  simulate(1);
  const auto start = std::chrono::steady_clock::now();
  simulate(steps);
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const double rate = 1e-9 * n * n * steps / seconds;
  printf("%.1f ms a step: %.2f billion interactions a second, %.1f GFLOP/s at 20 operations each\n",
         1e3 * seconds / steps, rate, 20 * rate);

  check(cudaMemcpy(host_bodies.data(), bodies, n * sizeof(float4), cudaMemcpyDeviceToHost));
  check(cudaMemcpy(host_acceleration.data(), acceleration, n * sizeof(float3), cudaMemcpyDeviceToHost));
  check(cudaFree(bodies));
  check(cudaFree(velocity));
  check(cudaFree(acceleration));
  return agrees_with_host(host_bodies, host_acceleration) ? 0 : 1;
}
