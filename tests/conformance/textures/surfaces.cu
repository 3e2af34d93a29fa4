// Surface reads, writes and reductions, in each geometry, size and boundary mode.

#include "images.h"

namespace {

constexpr int kMargin = 2;

enum Geometry { k1D, k2D, k3D, k1DLayered, k2DLayered, kCube, kCubeLayered };

class Surface {
 public:
  explicit Surface(const cudaResourceDesc& resource) {
    CHECK_CUDA(cudaCreateSurfaceObject(&surface_, &resource));
  }
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  ~Surface() { cudaDestroySurfaceObject(surface_); }

  operator cudaSurfaceObject_t() const { return surface_; }

 private:
  cudaSurfaceObject_t surface_ = 0;
};

__global__ void add_index(cudaSurfaceObject_t s, int geometry) {
  const int x = static_cast<int>(threadIdx.x * sizeof(int));
  const int y = static_cast<int>(threadIdx.y);
  const int z = static_cast<int>(blockIdx.x);
  const int i = static_cast<int>((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
  switch (geometry) {
    case k1D: surf1Dwrite(surf1Dread<int>(s, x) + i, s, x); break;
    case k2D: surf2Dwrite(surf2Dread<int>(s, x, y) + i, s, x, y); break;
    case k3D: surf3Dwrite(surf3Dread<int>(s, x, y, z) + i, s, x, y, z); break;
    case k1DLayered: surf1DLayeredwrite(surf1DLayeredread<int>(s, x, z) + i, s, x, z); break;
    case k2DLayered: surf2DLayeredwrite(surf2DLayeredread<int>(s, x, y, z) + i, s, x, y, z); break;
    case kCube: surfCubemapwrite(surfCubemapread<int>(s, x, y, z) + i, s, x, y, z); break;
    default: surfCubemapLayeredwrite(surfCubemapLayeredread<int>(s, x, y, z) + i, s, x, y, z); break;
  }
}

// The block covers the surface and a margin round it.
template <typename T>
__global__ void read_and_write(cudaSurfaceObject_t from, cudaSurfaceObject_t to, T* clamped, T* zeroed) {
  const int x = (static_cast<int>(threadIdx.x) - kMargin) * static_cast<int>(sizeof(T));
  const int y = static_cast<int>(threadIdx.y) - kMargin;
  const unsigned i = threadIdx.y * blockDim.x + threadIdx.x;
  surf2Dread(&clamped[i], from, x, y, cudaBoundaryModeClamp);
  zeroed[i] = surf2Dread<T>(from, x, y, cudaBoundaryModeZero);
  surf2Dwrite(zeroed[i], to, x, y, cudaBoundaryModeZero);
}

__global__ void write_beyond_corner(cudaSurfaceObject_t surface) {
  surf2Dwrite(7.0F, surface, 400, -3, cudaBoundaryModeClamp);
}

#define REDUCE(form, x, value) \
  asm volatile("sured." form " [%0, {%1, 0}], %2;" : : "l"(surface), "r"(x), "r"(value))

__global__ void reduce(cudaSurfaceObject_t surface, unsigned* width) {
  const int value = static_cast<int>(threadIdx.x) - 50;
  REDUCE("b.add.2d.s32.trap", 0, value);
  REDUCE("b.min.2d.s32.trap", 4, value);
  REDUCE("b.max.2d.u32.trap", 8, value);
  REDUCE("p.max.2d.b32.trap", 3, value);
  REDUCE("b.add.2d.u32.zero", 20, value);
  REDUCE("b.or.2d.b32.clamp", 40, 1 << threadIdx.x % 8);
  asm("suq.width.b32 %0, [%1];" : "=r"(*width) : "l"(surface));
}

__global__ void store_formatted(cudaSurfaceObject_t surface, uint4 value) {
  asm volatile("sust.p.1d.v4.b32.trap [%0, {1}], {%1, %2, %3, %4};"
               :
               : "l"(surface), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w));
}

// Writes the middle one of three texels.
template <typename T, typename Source>
void check_formatted(cudaChannelFormatDesc format, Source source, T want) {
  const Array<T> array({3, 0, 0}, std::vector<T>(3), cudaArraySurfaceLoadStore, format);
  const Surface surface(array.resource());
  uint4 words;
  memcpy(&words, &source, sizeof words);
  store_formatted<<<1, 1>>>(surface, words);
  expect_equal("texels", array.read(), {T{}, want, T{}});
}

template <typename T>
void check_boundaries() {
  constexpr int kWidth = 13;
  constexpr int kHeight = 3;
  const dim3 block(kWidth + 2 * kMargin, kHeight + 2 * kMargin);
  const std::vector<T> values = Random(sizeof(T)).bits<T>(size_t{kWidth} * kHeight);
  const Array<T> from({kWidth, kHeight, 0}, values, cudaArraySurfaceLoadStore);
  const Array<T> to({kWidth, kHeight, 0}, std::vector<T>(values.size()), cudaArraySurfaceLoadStore);
  const Buffer<T> clamped(size_t{block.x} * block.y);
  const Buffer<T> zeroed(clamped.size());
  const Surface source(from.resource());
  const Surface target(to.resource());
  read_and_write<T><<<1, block>>>(source, target, clamped, zeroed);
  const auto expected = [&](size_t i, bool clamps) {
    const int x = static_cast<int>(i % block.x) - kMargin;
    const int y = static_cast<int>(i / block.x) - kMargin;
    const int near_x = std::clamp(x, 0, kWidth - 1);
    const int near_y = std::clamp(y, 0, kHeight - 1);
    return clamps || (x == near_x && y == near_y) ? values[near_y * kWidth + near_x] : T{};
  };
  expect_each("clamped", clamped.read(), [&](size_t i) { return expected(i, true); });
  expect_each("zeroed", zeroed.read(), [&](size_t i) { return expected(i, false); });
  expect_equal("written", to.read(), values);
}

}  // namespace

TEST_CASE(every_geometry) {
  const std::pair<cudaExtent, unsigned> shapes[] = {{{37, 0, 0}, 0},
                                                    {{35, 3, 0}, 0},
                                                    {{5, 3, 4}, 0},
                                                    {{9, 0, 3}, cudaArrayLayered},
                                                    {{7, 2, 3}, cudaArrayLayered},
                                                    {{3, 3, 6}, cudaArrayCubemap},
                                                    {{3, 3, 12}, cudaArrayCubemap | cudaArrayLayered}};
  for (int geometry = k1D; geometry <= kCubeLayered; ++geometry) {
    const auto [size, flags] = shapes[geometry];
    const std::vector<int> values = Random(geometry).values(count_of(size), -1000, 1000);
    const Array<int> array(size, values, flags | cudaArraySurfaceLoadStore);
    const Surface surface(array.resource());
    add_index<<<std::max<size_t>(size.depth, 1), dim3(size.width, std::max<size_t>(size.height, 1))>>>(
        surface, geometry);
    expect_each(Text("geometry %d", geometry), array.read(), [&](size_t i) { return values[i] + i; });
  }
}

TEST_CASE(boundaries_at_every_size) {
  check_boundaries<unsigned char>();
  check_boundaries<short>();
  check_boundaries<uchar4>();
  check_boundaries<int2>();
  check_boundaries<float4>();
}

TEST_CASE(a_clamped_write_lands_on_the_edge) {
  const Array<float> array({2, 2, 0}, {1, 2, 3, 4}, cudaArraySurfaceLoadStore);
  const Surface surface(array.resource());
  write_beyond_corner<<<1, 1>>>(surface);
  expect_equal("values", array.read(), {1, 7, 3, 4});
}

TEST_CASE(reductions) {
  const Array<int> array({5, 1, 0}, std::vector<int>(5), cudaArraySurfaceLoadStore);
  const Surface surface(array.resource());
  const Buffer<unsigned> width(1);
  reduce<<<2, 100>>>(surface, width);
  expect_equal("values", array.read(), {-100, -50, -1, 49, 255});
  EXPECT_EQ(width.read()[0], 5);
}

TEST_CASE(formatted_stores_convert) {
  check_formatted(cudaCreateChannelDesc<char4>(), make_int4(1, -2, 127, -128), make_char4(1, -2, 127, -128));
  check_formatted(cudaCreateChannelDesc<ushort2>(), make_uint4(65535, 2, 3, 4), make_ushort2(65535, 2));
  check_formatted(cudaCreateChannelDesc<float>(), make_float4(-1.5F, 2, 3, 4), -1.5F);
  check_formatted(cudaCreateChannelDescHalf2(), make_float4(1, -2, 3, 4), make_ushort2(0x3c00, 0xc000));
  check_formatted(cudaCreateChannelDesc<cudaChannelFormatKindUnsignedNormalized8X4>(),
                  make_float4(0.2F, 1, 7, -1), make_uchar4(51, 255, 255, 0));
  check_formatted(cudaCreateChannelDesc<cudaChannelFormatKindSignedNormalized16X2>(),
                  make_float4(-1, 0.25F, 0, 0), make_short2(-32767, 8192));
}
