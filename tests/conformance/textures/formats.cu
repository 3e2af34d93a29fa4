// Every format, read as it is and as normalised floats, and the queries.

#include <limits>

#include "images.h"

namespace {

constexpr int kTexels = 1 << 16;
constexpr int kMargin = 64;

// The results go beyond both ends. All formats give four words, so one kernel serves.
__global__ void fetch(cudaTextureObject_t texture, uint4* results) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  results[i] = tex1Dfetch<uint4>(texture, i - kMargin);
}

__global__ void fetch_typed(cudaTextureObject_t bytes, cudaTextureObject_t halves, char4* texels,
                            unsigned* packed) {
  texels[threadIdx.x] = tex2D<char4>(bytes, static_cast<float>(threadIdx.x), 1);
  asm("tex.1d.v2.f16x2.f32 {%0, %1}, [%2, {%3}];"
      : "=r"(packed[0]), "=r"(packed[1])
      : "l"(halves), "f"(1.0F));
}

#define QUERY(name) asm("txq." name ".b32 %0, [%1];" : "=r"(*results++) : "l"(texture))

__global__ void query(cudaTextureObject_t texture, unsigned* results) {
  QUERY("width");
  QUERY("height");
  QUERY("array_size");
  QUERY("normalized_coords");
  QUERY("filter_mode");
  QUERY("addr_mode_1");
  QUERY("num_samples");
}

unsigned bits_of(float value) {
  unsigned bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// The first channel takes every 16-bit value. `convert` gives the word that a channel is read as.
template <typename Channel, typename Convert>
void check_format(cudaChannelFormatKind kind, cudaTextureReadMode mode, Convert convert) {
  for (const size_t channels : {1, 2, 4}) {
    std::vector<Channel> values = Random(channels).bits<Channel>(kTexels * channels);
    for (size_t i = 0; i < kTexels; ++i) values[i * channels] = static_cast<Channel>(i);
    const Buffer<Channel> memory(values);
    const auto bits = [&](size_t channel) {
      return channel < channels ? 8 * static_cast<int>(sizeof(Channel)) : 0;
    };
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory.data(), cudaCreateChannelDesc(bits(0), bits(1), bits(2), bits(3), kind),
                           memory.bytes()};
    cudaTextureDesc sampling = {};
    sampling.readMode = mode;
    const Texture texture(resource, sampling);
    const Buffer<unsigned> results(size_t{4} * (kTexels + 2 * kMargin));
    fetch<<<(kTexels + 2 * kMargin) / 128, 128>>>(texture, reinterpret_cast<uint4*>(results.data()));
    const std::vector<unsigned> words = results.read();
    std::vector<unsigned> present;
    for (size_t i = 0; i < words.size(); ++i) {
      const bool is_nan = kind == cudaChannelFormatKindFloat && (words[i] << 1) > 0xff000000;
      if (i % 4 < channels) present.push_back(is_nan ? ~0U : words[i]);
    }
    expect_each(Text("kind %d, mode %d, %zu x %d bits", kind, mode, channels, bits(0)), present,
                [&](size_t i) {
                  const size_t index = i - kMargin * channels;
                  return index < values.size() ? convert(values[index]) : 0;
                });
  }
}

template <typename Channel>
void check_integers() {
  const auto kind = std::is_signed_v<Channel> ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  check_format<Channel>(kind, cudaReadModeElementType,
                        [](Channel value) { return static_cast<unsigned>(value); });
  if constexpr (sizeof(Channel) < 4) {
    check_format<Channel>(kind, cudaReadModeNormalizedFloat, [](Channel value) {
      return bits_of(std::max(static_cast<float>(value) / std::numeric_limits<Channel>::max(), -1.0F));
    });
  }
}

}  // namespace

TEST_CASE(integers) {
  check_integers<int8_t>();
  check_integers<uint8_t>();
  check_integers<int16_t>();
  check_integers<uint16_t>();
  check_integers<int32_t>();
  check_integers<uint32_t>();
}

TEST_CASE(floats_and_halves) {
  check_format<uint32_t>(cudaChannelFormatKindFloat, cudaReadModeElementType,
                         [](uint32_t bits) { return (bits << 1) > 0xff000000 ? ~0U : bits; });
  check_format<uint16_t>(cudaChannelFormatKindFloat, cudaReadModeElementType, [](uint16_t bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    if (exponent == 31 && fraction != 0) return ~0U;
    const float size = exponent == 31 ? INFINITY
                                      : std::ldexp(static_cast<float>(fraction + (exponent != 0 ? 1024 : 0)),
                                                   std::max(exponent, 1) - 25);
    return bits_of(bits >> 15 != 0 ? -size : size);
  });
}

TEST_CASE(narrow_results_and_integer_borders) {
  const std::vector<char4> values = Random(1).bits<char4>(size_t{5} * 2);
  const Array<char4> bytes({5, 2, 0}, values);
  const Array<ushort4> halves({2, 0, 0}, {{}, {0x3c00, 0xc000, 0x0001, 0x7bff}}, 0,
                              cudaCreateChannelDescHalf4());
  cudaTextureDesc sampling = sampling_of(cudaAddressModeBorder);
  const std::array<int, 4> border = {1, -2, 3, -4};
  memcpy(sampling.borderColor, border.data(), sizeof border);
  const Texture byte_texture(bytes.resource(), sampling);
  const Texture half_texture(halves.resource(), {});
  const Buffer<char4> texels(7);
  const Buffer<unsigned> packed(2);
  fetch_typed<<<1, 7>>>(byte_texture, half_texture, texels, packed);
  expect_each("texels", texels.read(),
              [&](size_t i) { return i < 5 ? values[5 + i] : make_char4(1, -2, 3, -4); });
  expect_equal("halves", packed.read(), {0xc0003c00, 0x7bff0001});
}

TEST_CASE(queries) {
  const Array<float> array({5, 3, 2}, std::vector<float>(30), cudaArrayLayered);
  const Texture texture(array.resource(), sampling_of(cudaAddressModeMirror, true, true));
  const Buffer<unsigned> results(7);
  query<<<1, 1>>>(texture, results);
  expect_equal("answers", results.read(), {5, 3, 2, 1, 1, 1, 0});
}

TEST_CASE(objects_and_arrays_describe_themselves) {
  const Array<short2> array({5, 3, 2}, std::vector<short2>(30), cudaArrayLayered);
  cudaChannelFormatDesc format = {};
  cudaExtent size = {};
  unsigned flags = 0;
  CHECK_CUDA(cudaArrayGetInfo(&format, &size, &flags, array));
  EXPECT_EQ(format, cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindSigned));
  EXPECT_EQ(size, make_cudaExtent(5, 3, 2));
  EXPECT_EQ(flags, cudaArrayLayered);

  cudaTextureDesc sampling = sampling_of(cudaAddressModeMirror, true, true);
  sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.maxAnisotropy = 1;
  const Texture texture(array.resource(), sampling);
  cudaTextureDesc got_sampling = {};
  cudaResourceDesc got_resource = {};
  CHECK_CUDA(cudaGetTextureObjectTextureDesc(&got_sampling, texture));
  CHECK_CUDA(cudaGetTextureObjectResourceDesc(&got_resource, texture));
  EXPECT_EQ(got_sampling, sampling);
  EXPECT(got_resource.resType == cudaResourceTypeArray && got_resource.res.array.array == array);
}
