#include "api/curand/generator.h"

#include <cstring>

#include "api/curand/sobol_tables.h"

namespace anywarp {
std::string_view curand_kernels_ptx();
}

namespace anywarp::rng {
namespace {

using library::divide_up;
using library::refuse;

constexpr unsigned kThreads = 128;

// An engine's kernels by name, and their twins for the host.
struct EngineCode {
  const char* name;
  size_t element_bytes;  // of a state, or of a direction
  void (*seed)(const Seeding&, uint32_t) = nullptr;
  std::array<void (*)(const PseudoDraw&, uint32_t), 6> pseudo = {};
  std::array<void (*)(const QuasiDraw&, uint32_t, uint64_t), 6> quasi = {};
};

#define PSEUDO_DRAW(draw, State) draw_pseudo<State, Draw::draw>,
#define PSEUDO(engine, State, ...) \
  {#engine, sizeof(State), seed_state<State>, {ANYWARP_DRAWS(PSEUDO_DRAW, State)}},
#define QUASI_DRAW(draw, Word) draw_quasi<Word, Draw::draw>,
#define QUASI(engine, Word, ...) {#engine, sizeof(Word), nullptr, {}, {ANYWARP_DRAWS(QUASI_DRAW, Word)}},
constexpr EngineCode kEngines[] = {ANYWARP_PSEUDO_ENGINES(PSEUDO, ) ANYWARP_QUASI_ENGINES(QUASI, )};
#define NAME(draw, ...) #draw,
constexpr const char* kDrawNames[] = {ANYWARP_DRAWS(NAME, )};

const EngineCode& code_of(const Generator& generator) { return kEngines[static_cast<int>(generator.engine)]; }

template <typename... Arguments>
void launch(const Generator& generator, const char* job, int64_t blocks, const Arguments&... arguments) {
  static auto& kernels = *new library::Kernels(curand_kernels_ptx());
  library::Queue(generator.stream)
      .launch(kernels, fmt::format("curand_{}_{}", code_of(generator).name, job), {blocks, kThreads},
              arguments...);
}

std::byte* memory_of(Generator& generator) {
  return generator.is_on_host ? generator.host_memory.data() : generator.device_memory.data();
}

std::byte* reserve(Generator& generator, size_t bytes) {
  if (generator.bytes < bytes) {
    if (generator.is_on_host) {
      generator.host_memory.resize(bytes);
    } else {
      library::open_device();
      generator.device_memory = library::DeviceMemory(bytes);
    }
    generator.bytes = bytes;
  }
  return memory_of(generator);
}

size_t direction_bytes(const Generator& generator) {
  const size_t word = code_of(generator).element_bytes;
  return generator.dimensions * 8 * word * word;
}

template <typename Word>
void load_tables(Generator& generator) {
  const size_t directions = direction_bytes(generator), scrambles = generator.dimensions * sizeof(Word);
  std::byte* memory = reserve(generator, directions + scrambles);
  const auto copy = [&](void* to, const void* from, size_t bytes) {
    if (generator.is_on_host) {
      std::memcpy(to, from, bytes);
    } else {
      library::Queue(generator.stream).copy(to, from, bytes);
    }
  };
  copy(memory, sobol_directions<Word>(generator.is_scrambled), directions);
  if (generator.is_scrambled) copy(memory + directions, sobol_scrambles<Word>(), scrambles);
}

void seed_states(Generator& generator) {
  const uint32_t count = generator.state_count();
  const Seeding seeding = {reserve(generator, count * code_of(generator).element_bytes), count,
                           generator.seed, generator.offset / (generator.engine == Engine::Philox ? 4 : 1)};
  if (!generator.is_on_host) return launch(generator, "seed", count / kThreads, seeding);
  for (uint32_t index = 0; index < count; ++index) code_of(generator).seed(seeding, index);
}

void generate_pseudo(Generator& generator, Draw draw, const Output& output) {
  const bool is_philox = generator.engine == Engine::Philox;
  const uint32_t states = generator.state_count(), size = group_size(is_philox, draw),
                 unit = is_philox ? 4 : 1;
  const PseudoDraw work = {memory_of(generator), states,
                           static_cast<uint32_t>(generator.position / unit % states),
                           static_cast<uint32_t>(generator.position % unit), output};
  const int64_t turns = std::min<int64_t>(divide_up(work.values_taken + output.count, size), states);
  if (generator.is_on_host) {
    for (uint32_t turn = 0; turn < turns; ++turn)
      code_of(generator).pseudo[static_cast<int>(draw)](work, turn);
  } else {
    launch(generator, kDrawNames[static_cast<int>(draw)], divide_up(turns, kThreads), work);
  }
  generator.position += is_philox ? output.count : output.count / size;
}

void generate_quasi(Generator& generator, Draw draw, const Output& output) {
  std::byte* memory = memory_of(generator);
  const QuasiDraw work = {memory, generator.is_scrambled ? memory + direction_bytes(generator) : nullptr,
                          generator.position, output.count / generator.dimensions, output};
  if (generator.is_on_host) {
    for (uint64_t i = 0; i < output.count; ++i)
      code_of(generator).quasi[static_cast<int>(draw)](work, i / work.points, i % work.points);
  } else {
    const int64_t blocks_each = divide_up(work.points, kThreads);
    launch(generator, kDrawNames[static_cast<int>(draw)], blocks_each * generator.dimensions, work,
           static_cast<uint32_t>(blocks_each));
  }
  generator.position += work.points;
}

void check_poisson_mean(double mean) {
  if (!(mean > 0 && mean <= 400'000))
    refuse(CURAND_STATUS_OUT_OF_RANGE, "the mean is {}, and must be above 0 and at most 400000", mean);
}

auto& distributions() {
  static auto* const table =
      new runtime::HandleTable<curandDiscreteDistribution_t, std::shared_ptr<library::DeviceMemory>>(
          "distribution", CUDA_ERROR_INVALID_VALUE);
  return *table;
}

}  // namespace

uint32_t Generator::state_count() const {
  if (engine == Engine::Philox) return 65'536;
  return engine == Engine::Mrg && ordering != CURAND_ORDERING_PSEUDO_LEGACY ? 81'920 : 4'096;
}

void create_generator(curandGenerator_t* handle, curandRngType_t type, bool is_on_host) {
  auto generator = std::make_shared<Generator>();
  switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: break;
    case CURAND_RNG_PSEUDO_MRG32K3A: generator->engine = Engine::Mrg; break;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: generator->engine = Engine::Philox; break;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32: generator->engine = Engine::Sobol32; break;
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: generator->engine = Engine::Sobol64; break;
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
      refuse(CURAND_STATUS_TYPE_ERROR,
             "the Mersenne Twisters are not implemented; use XORWOW, MRG32k3a or Philox");
    default: refuse(CURAND_STATUS_TYPE_ERROR, "{} is not a type of generator", static_cast<int>(type));
  }
  generator->is_scrambled =
      type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
  generator->is_on_host = is_on_host;
  if (!is_on_host) library::open_device();
  curandGenerator_t& result = api::required(handle);
  result = Handle::insert(std::move(generator));
}

void set_seed(const Handle& generator, uint64_t seed) {
  if (generator->is_quasi()) refuse(CURAND_STATUS_TYPE_ERROR, "a quasirandom generator has no seed");
  generator->seed = seed;
  generator->is_prepared = false;
}

void set_offset(const Handle& generator, uint64_t offset) {
  generator->offset = offset;
  generator->is_prepared = false;
}

void set_ordering(const Handle& generator, curandOrdering_t ordering) {
  const bool is_valid =
      generator->is_quasi()                       ? ordering == CURAND_ORDERING_QUASI_DEFAULT
      : ordering == CURAND_ORDERING_PSEUDO_SEEDED ? generator->engine == Engine::Xorwow
      : ordering == CURAND_ORDERING_PSEUDO_DYNAMIC
          ? !generator->is_on_host
          : ordering >= CURAND_ORDERING_PSEUDO_BEST && ordering <= CURAND_ORDERING_PSEUDO_LEGACY;
  if (!is_valid)
    refuse(CURAND_STATUS_OUT_OF_RANGE, "this generator has no ordering {}", static_cast<int>(ordering));
  generator->ordering = ordering;
  generator->is_prepared = false;
}

void set_dimensions(const Handle& generator, unsigned dimensions) {
  if (!generator->is_quasi()) refuse(CURAND_STATUS_TYPE_ERROR, "a pseudorandom generator has no dimensions");
  if (dimensions < 1 || dimensions > kMostDimensions)
    refuse(CURAND_STATUS_OUT_OF_RANGE, "there can be 1 to {} dimensions, not {}", kMostDimensions,
           dimensions);
  generator->dimensions = dimensions;
  generator->is_prepared = false;
}

void prepare(const Handle& generator) {
  if (generator->engine == Engine::Sobol32) {
    load_tables<unsigned>(*generator);
  } else if (generator->engine == Engine::Sobol64) {
    load_tables<unsigned long long>(*generator);
  } else {
    seed_states(*generator);
  }
  generator->position = generator->offset;
  generator->is_prepared = true;
}

void generate(const Handle& generator, Draw draw, const Output& output) {
  const unsigned multiple = generator->is_quasi()                 ? generator->dimensions
                            : generator->engine == Engine::Philox ? 1
                                                                  : group_size(false, draw);
  if (output.count % multiple != 0)
    refuse(CURAND_STATUS_LENGTH_NOT_MULTIPLE, "the count is {}, and must be a multiple of {}", output.count,
           multiple);
  if (output.count == 0) return;
  if (output.values == nullptr) api::reject_null("the output");
  if (!generator->is_prepared) prepare(generator);
  (generator->is_quasi() ? generate_quasi : generate_pseudo)(*generator, draw, output);
}

void generate_poisson(const Handle& generator, unsigned* values, size_t count, double mean) {
  check_poisson_mean(mean);
  generate(generator, Draw::Poisson, {.values = values, .count = count, .mean = mean});
}

void create_poisson(double mean, curandDiscreteDistribution_t* distribution) {
  check_poisson_mean(mean);
  curandDiscreteDistribution_t& result = api::required(distribution);
  const library::Queue queue(nullptr);
  auto memory = std::make_shared<library::DeviceMemory>(sizeof *result);
  queue.copy(memory->data(), &mean, sizeof mean);
  queue.wait();
  result = distributions().insert(memory, memory->data<curandDiscreteDistribution_st>());
}

void destroy_distribution(curandDiscreteDistribution_t distribution) { distributions().take(distribution); }

}  // namespace anywarp::rng
