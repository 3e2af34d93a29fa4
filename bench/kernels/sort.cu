#define BLOCK 256

// Sorts each run of BLOCK keys, upwards and downwards in turn.
extern "C" __global__ void bitonic_blocks(const unsigned* in, unsigned* out) {
  __shared__ unsigned keys[BLOCK];
  unsigned t = threadIdx.x;
  unsigned i = blockIdx.x * BLOCK + t;
  keys[t] = in[i];
  __syncthreads();
  for (unsigned size = 2; size <= BLOCK; size *= 2) {
    for (unsigned step = size / 2; step > 0; step /= 2) {
      unsigned partner = t ^ step;
      if (partner > t) {
        unsigned a = keys[t];
        unsigned b = keys[partner];
        if ((a > b) == ((i & size) == 0)) {
          keys[t] = b;
          keys[partner] = a;
        }
      }
      __syncthreads();
    }
  }
  out[i] = keys[t];
}

// Merges neighbouring sorted runs: each key finds its rank in the other run.
extern "C" __global__ void merge_runs(const unsigned* in, unsigned* out, int run) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned key = in[i];
  int start = i & ~(2 * run - 1);
  bool second = (i & run) != 0;
  int other = second ? start : start + run;
  int low = 0;
  int high = run;
  while (low < high) {
    int middle = (low + high) / 2;
    unsigned seen = in[other + middle];
    if (seen < key || (second && seen == key)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[start + (i & (run - 1)) + low] = key;
}
