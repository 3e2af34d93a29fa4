__device__ unsigned rotate_left(unsigned x, int bits) { return (x << bits) | (x >> (32 - bits)); }

extern "C" __global__ void hash_rounds(const unsigned* in, unsigned* out, int rounds, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned hash = in[i];
  for (int round = 0; round < rounds; ++round) {
    hash = rotate_left(hash * 0xcc9e2d51u, 15) + round;
    hash ^= hash >> 13;
    hash = hash * 5 + 0xe6546b64u;
  }
  out[i] = hash;
}

extern "C" __global__ void modular_power(const unsigned* exponents, unsigned* out, unsigned modulus, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned base = i % modulus;
  unsigned result = 1;
  for (unsigned exponent = exponents[i]; exponent != 0; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  out[i] = result;
}

extern "C" __global__ void game_of_life(const unsigned char* in, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int left = (x + width - 1) % width;
  int right = (x + 1) % width;
  int above = (y + height - 1) % height * width;
  int here = y * width;
  int below = (y + 1) % height * width;
  int alive = in[above + left] + in[above + x] + in[above + right] + in[here + left] + in[here + right] +
              in[below + left] + in[below + x] + in[below + right];
  out[here + x] = alive == 3 || (alive == 2 && in[here + x]);
}
