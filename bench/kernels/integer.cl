uint rotate_left(uint x, int bits) { return (x << bits) | (x >> (32 - bits)); }

kernel void hash_rounds(global const uint* in, global uint* out, int rounds, int n) {
  long i = get_global_id(0);
  if (i >= n) return;
  uint hash = in[i];
  for (int round = 0; round < rounds; ++round) {
    hash = rotate_left(hash * 0xcc9e2d51u, 15) + round;
    hash ^= hash >> 13;
    hash = hash * 5 + 0xe6546b64u;
  }
  out[i] = hash;
}

kernel void modular_power(global const uint* exponents, global uint* out, uint modulus, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  uint base = i % modulus;
  uint result = 1;
  for (uint exponent = exponents[i]; exponent != 0; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  out[i] = result;
}

kernel void game_of_life(global const uchar* in, global uchar* out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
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
