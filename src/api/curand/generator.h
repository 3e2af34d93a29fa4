#pragma once

#include "api/curand/draw.h"
#include "api/library/handles.h"
#include "api/library/queue.h"

namespace anywarp::rng {

struct Generator {
  static constexpr const char* kNoun = "generator";
  static constexpr curandStatus_t kBadHandle = CURAND_STATUS_NOT_INITIALIZED;

  bool is_quasi() const { return engine == Engine::Sobol32 || engine == Engine::Sobol64; }
  uint32_t state_count() const;

  Engine engine = Engine::Xorwow;
  bool is_scrambled = false;
  bool is_on_host = false;
  cudaStream_t stream = nullptr;
  uint64_t seed = 0, offset = 0;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned dimensions = 1;

  // A change of the seed, the offset or the ordering starts the sequence again.
  bool is_prepared = false;
  uint64_t position = 0;  // counts points, Philox's values, or another generator's groups
  // The states, or the directions and then the scrambles.
  library::DeviceMemory device_memory;
  std::vector<std::byte> host_memory;
  size_t bytes = 0;
};

using Handle = library::Handle<curandGenerator_t, Generator>;

inline void get_version(int* version) { api::required(version) = CURAND_VERSION; }
inline void get_property(libraryPropertyType property, int* value) {
  library::get_property(property, value, CURAND_VER_MAJOR, CURAND_VER_MINOR);
}

void create_generator(curandGenerator_t* handle, curandRngType_t type, bool is_on_host);
template <bool kIsOnHost>
void create(curandGenerator_t* handle, curandRngType_t type) {
  create_generator(handle, type, kIsOnHost);
}
inline void set_stream(const Handle& generator, cudaStream_t stream) { generator->stream = stream; }
void set_seed(const Handle& generator, uint64_t seed);
void set_offset(const Handle& generator, uint64_t offset);
void set_ordering(const Handle& generator, curandOrdering_t ordering);
void set_dimensions(const Handle& generator, unsigned dimensions);

void prepare(const Handle& generator);
void generate(const Handle& generator, Draw draw, const Output& output);

template <typename Word>
void generate_bits(const Handle& generator, Word* values, size_t count) {
  if ((generator->engine == Engine::Sobol64) != (sizeof(Word) == 8))
    library::refuse(CURAND_STATUS_TYPE_ERROR, "the generator does not give words of {} bits",
                    8 * sizeof(Word));
  generate(generator, Draw::Bits, {values, count});
}

template <typename T>
void generate_uniform(const Handle& generator, T* values, size_t count) {
  generate(generator, sizeof(T) == 4 ? Draw::Uniform : Draw::UniformDouble, {values, count});
}

template <typename T, bool kIsExponentiated = false>
void generate_normal(const Handle& generator, T* values, size_t count, T mean, T deviation) {
  generate(generator, sizeof(T) == 4 ? Draw::Normal : Draw::NormalDouble,
           {values, count, kIsExponentiated, static_cast<float>(mean), static_cast<float>(deviation), mean,
            deviation});
}

template <typename T>
constexpr auto generate_log_normal = generate_normal<T, true>;

void generate_poisson(const Handle& generator, unsigned* values, size_t count, double mean);
void create_poisson(double mean, curandDiscreteDistribution_t* distribution);
void destroy_distribution(curandDiscreteDistribution_t distribution);

}  // namespace anywarp::rng
