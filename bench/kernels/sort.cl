#define BLOCK 256

// Sorts each run of BLOCK keys, upwards and downwards in turn.
kernel void bitonic_blocks(global const uint* in, global uint* out) {
  local uint keys[BLOCK];
  long t = get_local_id(0);
  long i = get_global_id(0);
  keys[t] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint size = 2; size <= BLOCK; size *= 2) {
    for (uint step = size / 2; step > 0; step /= 2) {
      uint partner = t ^ step;
      if (partner > t) {
        uint a = keys[t];
        uint b = keys[partner];
        if ((a > b) == ((i & size) == 0)) {
          keys[t] = b;
          keys[partner] = a;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[i] = keys[t];
}

// Merges neighbouring sorted runs: each key finds its rank in the other run.
kernel void merge_runs(global const uint* in, global uint* out, int run) {
  long i = get_global_id(0);
  uint key = in[i];
  long start = i & ~(2 * run - 1);
  bool second = (i & run) != 0;
  long other = second ? start : start + run;
  int low = 0;
  int high = run;
  while (low < high) {
    int middle = (low + high) / 2;
    uint seen = in[other + middle];
    if (seen < key || (second && seen == key)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  out[start + (i & (run - 1)) + low] = key;
}
