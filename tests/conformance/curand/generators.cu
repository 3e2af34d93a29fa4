// flags: -lcurand
// cuRAND's host API.

#include <curand_kernel.h>

#include <algorithm>
#include <cmath>

#include "library.h"

using Wide = unsigned long long;

class Generator : public Owned<curandGenerator_t> {
 public:
  explicit Generator(curandRngType_t type, bool is_on_host = false)
      : Owned(is_on_host ? curandCreateGeneratorHost : curandCreateGenerator, curandDestroyGenerator, type),
        is_on_host_(is_on_host) {
    if (!is_on_host) CHECK_CUDA(curandSetStream(*this, own_stream()));
  }

  // Also checks that nothing is written after them.
  template <typename T, typename... Parameters, typename... Arguments>
  std::vector<T> draw(curandStatus_t (*generate)(curandGenerator_t, T*, size_t, Parameters...), size_t count,
                      Arguments... arguments) const {
    std::vector<T> values(count + 1, unwritten<T>());
    if (is_on_host_) {
      CHECK_CUDA(generate(*this, values.data(), count, arguments...));
    } else {
      const Buffer<T> output(count + 1);
      CHECK_CUDA(generate(*this, output, count, arguments...));
      values = output.read();
    }
    EXPECT_EQ(values.back(), unwritten<T>());
    values.pop_back();
    return values;
  }

 private:
  bool is_on_host_;
};

template <typename T>
Wide hash_of(const std::vector<T>& words) {
  Wide hash = 0;
  for (const T word : words) hash = hash * 1000003 + word;
  return hash;
}

template <typename T>
double weighted_mean(const std::vector<T>& values) {
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i) sum += values[i] * (i % 7 + 1.0);
  return sum / values.size();
}

// What the host generators of NVIDIA's cuRAND 10.4 gave for the calls in expect_recorded.
constexpr struct Recording {
  curandRngType_t type;
  bool is_legacy;
  Wide hash;
  double means[6];
} kRecordings[] = {
    {CURAND_RNG_PSEUDO_XORWOW,
     false,
     0xe831bd7e176865e5,
     {2.00323155, 1.99161587942588, 4.09639008, 3.91351754025134, 12.3612322, 12.3676267646411}},
    {CURAND_RNG_PSEUDO_MRG32K3A,
     false,
     0x3d12d80c6647ef4f,
     {1.99651212, 2.01873500954854, 4.04851252, 4.0017089689266, 12.2011757, 12.2414433438616}},
    {CURAND_RNG_PSEUDO_MRG32K3A,
     true,
     0x86a5cc019e778011,
     {2.02769371, 1.96213672187225, 3.99685469, 4.09225682913003, 12.3007527, 12.1773045184058}},
    {CURAND_RNG_PSEUDO_PHILOX4_32_10,
     false,
     0xf716579bf12972e8,
     {1.99138786, 1.99538505176463, 4.06558136, 4.02768148666552, 12.3337778, 12.3749533258458}},
    {CURAND_RNG_QUASI_SOBOL32,
     false,
     0xfa2c6fe599dc0000,
     {1.99674942, 1.99369630476789, 4.12422121, 4.0042605607496, 12.2988456, 12.3298709486834}},
    {CURAND_RNG_QUASI_SOBOL64,
     false,
     0x99dc000000000000,
     {1.99674942, 1.99369630383672, 4.12422121, 4.00426053153712, 12.2988456, 12.3298709381272}},
};

void expect_recorded(bool is_on_host) {
  for (const Recording& recorded : kRecordings) {
    const Generator generator(recorded.type, is_on_host);
    CHECK_CUDA(recorded.type < CURAND_RNG_QUASI_DEFAULT
                   ? curandSetPseudoRandomGeneratorSeed(generator, 0x123456789)
                   : curandSetQuasiRandomGeneratorDimensions(generator, 6));
    if (recorded.is_legacy) CHECK_CUDA(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
    CHECK_CUDA(curandSetGeneratorOffset(generator, 300001));
    EXPECT_EQ(recorded.type == CURAND_RNG_QUASI_SOBOL64
                  ? hash_of(generator.draw(curandGenerateLongLong, 270006))
                  : hash_of(generator.draw(curandGenerate, 270006)),
              recorded.hash);
    constexpr size_t kCount = 9006;
    const std::vector<double> means = {
        weighted_mean(generator.draw(curandGenerateUniform, kCount)),
        weighted_mean(generator.draw(curandGenerateUniformDouble, kCount)),
        weighted_mean(generator.draw(curandGenerateNormal, kCount, 1, 2)),
        weighted_mean(generator.draw(curandGenerateNormalDouble, kCount, 1, 2)),
        weighted_mean(generator.draw(curandGenerateLogNormal, kCount, 1, 0.5)),
        weighted_mean(generator.draw(curandGenerateLogNormalDouble, kCount, 1, 0.5))};
    for (int i = 0; i < 6; ++i)
      expect_near(
          Text("mean %d of type %d", i, recorded.type), std::vector{means[i]},
          [&](size_t) { return recorded.means[i]; }, i % 2 == 0 ? 1e-6 : 1e-12);
  }
}

TEST_CASE(host_generators_give_the_recorded_values) { expect_recorded(true); }
TEST_CASE(device_generators_give_the_recorded_values) { expect_recorded(false); }

TEST_CASE(calls_continue_the_sequence) {
  for (const curandRngType_t type :
       {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_DEFAULT}) {
    const Generator generator(type);
    std::vector<unsigned> parts;
    for (const size_t count : {1, 0, 2, 4095, 3, 5000}) {
      for (const unsigned word : generator.draw(curandGenerate, count)) parts.push_back(word);
    }
    CHECK_CUDA(curandSetGeneratorOffset(generator, 0));
    CHECK_CUDA(curandGenerateSeeds(generator));
    const Buffer<unsigned> whole(parts.size());
    run_as_graph(whole, [&] { CHECK_CUDA(curandGenerate(generator, whole, whole.size())); });
    expect_equal("the words", parts, whole.read());
  }
}

void expect_poisson(const std::vector<unsigned>& counts, double mean) {
  double sum = 0, squares = 0;
  for (const unsigned count : counts) sum += count - mean, squares += (count - mean) * (count - mean);
  const double size = counts.size();
  EXPECT(std::abs(sum / size) < 5 * std::sqrt(mean / size));
  EXPECT(std::abs(squares / size / mean - 1) < 5 * std::sqrt((2 + 1 / mean) / size));
}

__global__ void draw_discrete(curandDiscreteDistribution_t distribution, unsigned* counts) {
  curandStatePhilox4_32_10 state;
  curand_init(1, blockIdx.x * blockDim.x + threadIdx.x, 0, &state);
  counts[blockIdx.x * blockDim.x + threadIdx.x] = curand_discrete(&state, distribution);
}

TEST_CASE(poisson_counts_have_their_mean_and_variance) {
  const Generator generator(CURAND_RNG_PSEUDO_PHILOX4_32_10);
  for (const double mean : {0.3, 150.0, 90000.0})
    expect_poisson(generator.draw(curandGeneratePoisson, 5001, mean), mean);

  curandDiscreteDistribution_t distribution = nullptr;
  CHECK_CUDA(curandCreatePoissonDistribution(7, &distribution));
  const Buffer<unsigned> counts(2048);
  draw_discrete<<<16, 128>>>(distribution, counts);
  expect_poisson(counts.read(), 7);
  CHECK_CUDA(curandDestroyDistribution(distribution));
}

// The host API agrees with the device API on the tables, and 64 points fall in 64 equal intervals.
template <typename State, typename Word, typename Vectors>
void check_scrambled(curandRngType_t type, curandStatus_t (*generate)(curandGenerator_t, Word*, size_t),
                     Vectors* vectors, const Word* constants) {
  constexpr int kDimensions = 20000, kPoints = 64;
  const Generator generator(type);
  CHECK_CUDA(curandSetQuasiRandomGeneratorDimensions(generator, kDimensions));
  const std::vector<Word> points = generator.draw(generate, kDimensions * kPoints);
  for (const int dimension : {0, 1, 3666, 3667, kDimensions - 1}) {
    State state;
    curand_init(vectors[dimension], constants[dimension], 0, &state);
    Wide intervals = 0;
    for (int i = 0; i < kPoints; ++i) {
      EXPECT_EQ(points[dimension * kPoints + i], curand(&state));
      intervals |= Wide{1} << (points[dimension * kPoints + i] >> (8 * sizeof(Word) - 6));
    }
    EXPECT_EQ(intervals, ~Wide{0});
  }
}

TEST_CASE(sobol_tables) {
  curandDirectionVectors32_t* narrow = nullptr;
  curandDirectionVectors64_t* wide = nullptr;
  unsigned* narrow_constants = nullptr;
  Wide* wide_constants = nullptr;
  CHECK_CUDA(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  EXPECT_EQ(hash_of(std::vector<unsigned>(narrow[0], narrow[3667])), 0xb4b187b097d509cf);  // recorded too

  CHECK_CUDA(curandGetDirectionVectors32(&narrow, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  CHECK_CUDA(curandGetScrambleConstants32(&narrow_constants));
  check_scrambled<curandStateScrambledSobol32>(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, curandGenerate, narrow,
                                               narrow_constants);
  CHECK_CUDA(curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
  CHECK_CUDA(curandGetScrambleConstants64(&wide_constants));
  check_scrambled<curandStateScrambledSobol64>(CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, curandGenerateLongLong,
                                               wide, wide_constants);
}

TEST_CASE(versions) {
  int version = 0, major = 0;
  CHECK_CUDA(curandGetVersion(&version));
  CHECK_CUDA(curandGetProperty(MAJOR_VERSION, &major));
  EXPECT(major == CURAND_VER_MAJOR && version / 1000 == major);
}
