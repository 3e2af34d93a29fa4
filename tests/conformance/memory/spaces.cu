#include "threads.cuh"

struct Mixed {
  char tag;
  double real;
  short parts[3];
};

__device__ unsigned no_initialiser[70];
__constant__ unsigned constant_without_initialiser[9];
__device__ unsigned short partly_initialised[40] = {1, 2, 3};
__device__ Mixed mixed = {'m', -2.5, {4, -5, 6}};
__device__ const unsigned short* pointer_to_element = &partly_initialised[2];
__constant__ unsigned primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

__global__ void read_variables(int* out) {
  const unsigned t = threadIdx.x;
  out[t] = no_initialiser[t] + constant_without_initialiser[t % 9] + 1;
  out[40 + t] = partly_initialised[t];
  out[80 + t] = mixed.tag + static_cast<int>(mixed.real * 2) * mixed.parts[t % 3];
  out[120 + t] = *pointer_to_element * primes[t % 8];
}

TEST_CASE(variables_start_with_their_initialisers_or_zero) {
  const Buffer<int> out(160);
  read_variables<<<1, 40>>>(out);
  expect_each("out", out.read(), [](size_t i) {
    const int t = i % 40, parts[] = {4, -5, 6}, host_primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    const int rows[] = {1, t < 3 ? t + 1 : 0, 'm' - 5 * parts[t % 3], 3 * host_primes[t % 8]};
    return rows[i / 40];
  });
}

__device__ unsigned totals[50];
__constant__ unsigned increments[50];

__global__ void add_increments() {
  static unsigned launches[50];
  totals[threadIdx.x] += increments[49 - threadIdx.x] * ++launches[threadIdx.x];
}

TEST_CASE(variables_last_between_launches) {
  const std::vector<unsigned> first = noise(50, 1), second = noise(50, 2);
  for (const auto& values : {first, second}) {
    CHECK_CUDA(cudaMemcpyToSymbol(increments, values.data(), sizeof increments));
    add_increments<<<1, 50>>>();
  }
  std::vector<unsigned> got(50);
  CHECK_CUDA(cudaMemcpyFromSymbol(got.data(), totals, sizeof totals));
  expect_each("totals", got, [&](size_t i) { return first[49 - i] + 2 * second[49 - i]; });
}

// Neighbouring lanes point into different spaces.
__global__ void use_generic_pointers(uint4* out, unsigned* global, const unsigned* choices) {
  __shared__ unsigned shared[80];
  const unsigned t = threadIdx.x;
  unsigned local[4] = {t, t + 100, t + 200, t + 300};
  shared[t] = t + 1000;
  unsigned* const pointers[] = {global + t, shared + t, local + t % 4, primes + t % 8};
  unsigned* const pointer = pointers[choices[t]];
  const unsigned before = *pointer;
  if (choices[t] != 3) *pointer = ~before;
  const unsigned space = __isGlobal(pointer) && choices[t] != 3 ? 0
                         : __isShared(pointer)                  ? 1
                         : __isLocal(pointer)                   ? 2
                         : __isConstant(pointer)                ? 3
                                                                : 4;
  out[t] = {before, shared[t], local[t % 4], space};
}

TEST_CASE(generic_pointers_into_every_space) {
  const std::vector<unsigned> values = noise(80), choices = Random(2).values<unsigned>(80, 0, 3);
  const Buffer<unsigned> global(values), device_choices(choices);
  const Buffer<uint4> out(80);
  use_generic_pointers<<<1, 80>>>(out, global, device_choices);
  expect_each("out", out.read(), [&](unsigned t) {
    const unsigned host_primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    const unsigned before[] = {values[t], t + 1000, t + t % 4 * 100, host_primes[t % 8]};
    const unsigned choice = choices[t];
    return uint4{before[choice], choice == 1 ? ~before[1] : before[1], choice == 2 ? ~before[2] : before[2],
                 choice};
  });
  expect_each("global", global.read(), [&](size_t t) { return choices[t] == 0 ? ~values[t] : values[t]; });
}

struct Node {
  Node* next;
  unsigned value;
};

// Generic pointers to shared and local memory are stored in memory, and followed from there.
__global__ void follow_stored_pointers(unsigned* out, unsigned steps) {
  __shared__ Node ring[50];
  const unsigned t = threadIdx.x;
  ring[t] = {&ring[(t + 7) % 50], t * t};
  Node own[2] = {{&own[1], 5 * t}, {&ring[t], 3 * t}};
  __syncthreads();
  unsigned hash = 0;
  const Node* node = &own[t % 2];
  for (unsigned step = 0; step < steps; ++step, node = node->next) hash = mix(hash, node->value);
  out[this_thread().in_grid()] = hash;
}

TEST_CASE(pointers_stored_in_shared_and_local_memory) {
  const Buffer<unsigned> out(150);
  follow_stored_pointers<<<3, 50>>>(out, 6);
  expect_each("out", out.read(), [](size_t i) {
    const unsigned t = i % 50;
    unsigned hash = mix(t % 2 == 0 ? mix(0, 5 * t) : 0, 3 * t);
    for (unsigned step = 2 - t % 2, at = t; step < 6; ++step, at = (at + 7) % 50) hash = mix(hash, at * at);
    return hash;
  });
}

// Threads write neighbouring parts of words, some leave theirs alone, and all read whole words.
template <typename Part>
__global__ void store_parts_of_words(unsigned* out, const Part* in) {
  __shared__ unsigned words[128 * sizeof(Part) / 4];
  Part* const parts = reinterpret_cast<Part*>(words);
  const unsigned t = threadIdx.x;
  parts[127 - t] = 0x11;
  __syncthreads();
  if (in[t] % 3 != 0) parts[t] = in[t];
  __syncthreads();
  if (in[t] % 5 == 0) parts[t * 37 % 128] += 1;
  __syncthreads();
  if (t < sizeof words / 4) out[t] = words[t];
}

template <typename Part>
void check_parts_of_words() {
  const std::vector<Part> values = noise<Part>(128);
  std::vector<Part> parts(128);
  for (size_t t = 0; t < 128; ++t) parts[t] = values[t] % 3 != 0 ? values[t] : 0x11;
  for (size_t t = 0; t < 128; ++t) parts[t * 37 % 128] += values[t] % 5 == 0;
  std::vector<unsigned> words(128 * sizeof(Part) / 4);
  memcpy(words.data(), parts.data(), 128 * sizeof(Part));
  const Buffer<Part> in(values);
  const Buffer<unsigned> out(words.size());
  store_parts_of_words<Part><<<1, 128>>>(out, in);
  expect_equal("words", out.read(), words);
}

TEST_CASE(byte_stores_to_shared_memory) { check_parts_of_words<unsigned char>(); }
TEST_CASE(halfword_stores_to_shared_memory) { check_parts_of_words<unsigned short>(); }

ON_BOTH void use_local_arrays(Thread t, unsigned* out, const unsigned* in, unsigned rounds) {
  unsigned words[19] = {};
  signed char bytes[24];
  long long wide[3] = {1, -2, 3};
  for (int k = 0; k < 24; ++k) bytes[k] = k * 21;
  unsigned hash = in[t.in_grid()];
  for (unsigned round = 0; round < rounds; ++round) {
    words[round % 19] += hash;
    words[hash % 19] ^= bytes[hash / 19 % 24];
    if (hash & 64) bytes[round % 24] = hash >> 9;
    wide[hash % 3] += static_cast<long long>(hash) << 7;
    // A word that straddles what was stored as bytes.
    unsigned punned;
    memcpy(&punned, bytes + hash % 21, sizeof punned);
    hash = mix(hash, punned + words[(round + 5) % 19] + (wide[round % 3] >> 20));
  }
  out[t.in_grid()] = hash;
}

TEST_CASE(local_arrays_with_uniform_and_scattered_indices) {
  expect_as_on_host<use_local_arrays>({3, 75}, blank(225), noise(225), 40u);
}

ON_BOTH void use_large_local_array(Thread t, unsigned* out, const unsigned* in, unsigned size) {
  unsigned table[4096];
  for (unsigned k = 0; k < size; ++k) table[k] = k * in[t.in_grid()];
  out[t.in_grid()] = table[in[t.in_grid()] % size] + table[size - 1];
}

TEST_CASE(large_local_arrays) {
  expect_as_on_host<use_large_local_array>({2, 256}, blank(512), noise(512), 4096u);
}

struct Settings {
  char small;
  Mixed nested[2];
  unsigned table[300];
  bool flag;
};

// A thread may change its own copy of a parameter.
ON_BOTH void use_parameters(Thread t, long long* out, const unsigned* in, char letter, Settings settings,
                            short number, double real) {
  const unsigned i = t.in_grid();
  const Mixed& nested = settings.nested[i % 2];
  settings.table[in[i] % 300] += i;
  out[i] = mix(settings.table[i % 300], settings.table[in[i] % 300]) + nested.parts[i % 3] * nested.tag +
           static_cast<long long>(nested.real * real) + settings.small * letter + settings.flag * number;
}

TEST_CASE(structures_as_parameters) {
  Settings settings = {-3, {{'a', 1e9, {1, -2, 3}}, {'b', -4.5, {7, 8, -9}}}, {}, true};
  memcpy(settings.table, noise(300).data(), sizeof settings.table);
  expect_as_on_host<use_parameters>({2, 200}, blank<long long>(400), noise(400, 2), 'x', settings,
                                    short{-700}, 8.0);
}

// Every dynamic array starts at the same address, aligned for its type, and beside the static ones.
__global__ void use_dynamic_shared(unsigned* out, unsigned count) {
  __shared__ unsigned char odd_size[3];
  extern __shared__ __align__(16) uint4 quads[];
  extern __shared__ unsigned dynamic_words[];
  const unsigned t = threadIdx.x;
  if (t < 3) odd_size[t] = t + blockIdx.x;
  for (unsigned i = t; i < count; i += blockDim.x) quads[i] = {4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3};
  __syncthreads();
  const unsigned misalignment = reinterpret_cast<uintptr_t>(quads) % 16;
  out[this_thread().in_grid()] = dynamic_words[4 * count - 1 - t] + 100000 * odd_size[t % 3] + misalignment;
}

TEST_CASE(dynamic_shared_memory) {
  const Buffer<unsigned> out(4 * 64);
  for (const unsigned count : {16, 3000}) {
    use_dynamic_shared<<<4, 64, count * sizeof(uint4)>>>(out, count);
    expect_each(Text("%u quads", count), out.read(),
                [&](size_t i) { return 4 * count - 1 - i % 64 + 100000 * (i % 64 % 3 + i / 64); });
  }
}

__global__ void read_block_private_value(unsigned* out) {
  __shared__ unsigned value;
  if (threadIdx.x == blockIdx.x % 40) value = blockIdx.x;
  __syncthreads();
  out[this_thread().in_grid()] = value;
}

TEST_CASE(each_block_has_its_own_shared_memory) {
  const Buffer<unsigned> out(3000 * 40);
  read_block_private_value<<<3000, 40>>>(out);
  expect_each("out", out.read(), [](size_t i) { return i / 40; });
}
