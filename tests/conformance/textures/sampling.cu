// Address modes, filtering, layers, cubemaps and mipmaps, against the host model.

#include "images.h"

namespace {

constexpr int kPoints = 500;
constexpr double kTolerance = 1e-5;

enum Geometry { k1D, k2D, k3D, k1DLayered, k2DLayered, kCube, kCubeLayered, kGeometries };

struct Shape {
  cudaExtent size;
  unsigned flags;
  int axes;
  int layers;
};

constexpr Shape kShapes[kGeometries] = {
    {{13, 0, 0}, 0, 1, 1},
    {{9, 5, 0}, 0, 2, 1},
    {{5, 3, 7}, 0, 3, 1},
    {{11, 0, 3}, cudaArrayLayered, 1, 3},
    {{1, 7, 4}, cudaArrayLayered, 2, 4},
    {{5, 5, 6}, cudaArrayCubemap, 2, 1},
    {{7, 7, 18}, cudaArrayCubemap | cudaArrayLayered, 2, 3},
};

struct Point {
  float x, y, z;
  int layer;
  float level;
};

__global__ void sample(cudaTextureObject_t texture, int geometry, const Point* points, float* results) {
  const Point p = points[threadIdx.x];
  float& result = results[threadIdx.x];
  switch (geometry) {
    case k1D: result = tex1D<float>(texture, p.x); break;
    case k2D: tex2D(&result, texture, p.x, p.y); break;
    case k3D: result = tex3D<float>(texture, p.x, p.y, p.z); break;
    case k1DLayered: result = tex1DLayered<float>(texture, p.x, p.layer); break;
    case k2DLayered: result = tex2DLayered<float>(texture, p.x, p.y, p.layer); break;
    case kCube: result = texCubemap<float>(texture, p.x, p.y, p.z); break;
    default: result = texCubemapLayered<float>(texture, p.x, p.y, p.z, p.layer); break;
  }
}

__global__ void sample_level(cudaTextureObject_t texture, int geometry, const Point* points, float* results) {
  const Point p = points[threadIdx.x];
  float& result = results[threadIdx.x];
  switch (geometry) {
    case k1D: result = tex1DLod<float>(texture, p.x, p.level); break;
    case k2D: result = tex2DLod<float>(texture, p.x, p.y, p.level); break;
    case k3D: result = tex3DLod<float>(texture, p.x, p.y, p.z, p.level); break;
    case k1DLayered: result = tex1DLayeredLod<float>(texture, p.x, p.layer, p.level); break;
    case k2DLayered: result = tex2DLayeredLod<float>(texture, p.x, p.y, p.layer, p.level); break;
    case kCube: result = texCubemapLod<float>(texture, p.x, p.y, p.z, p.level); break;
    default: result = texCubemapLayeredLod<float>(texture, p.x, p.y, p.z, p.layer, p.level); break;
  }
}

// Each gradient spans 2^level texels, of 16 across and 8 down the image, or of 16 across the cube's face.
__global__ void sample_gradient(cudaTextureObject_t image, cudaTextureObject_t cube, float* results) {
  const auto texels = static_cast<float>(1 << threadIdx.x);
  float* row = results + size_t{3} * threadIdx.x;
  row[0] = tex2DGrad<float>(image, 0.3F, 0.3F, make_float2(texels / 16, 0), make_float2(0, 0));
  row[1] = tex2DGrad<float>(image, 0.3F, 0.3F, make_float2(0.01F, 0), make_float2(0, -texels / 8));
  row[2] = texCubemapGrad<float>(cube, 0, -2, 0, make_float4(0, 0, texels / 4, 0), make_float4(0, 0, 0, 0));
}

__global__ void gather(cudaTextureObject_t texture, const Point* points, int channel, float4* results) {
  const Point p = points[threadIdx.x];
  results[threadIdx.x] = tex2Dgather<float4>(texture, p.x, p.y, channel);
}

__global__ void sample_with_offsets(cudaTextureObject_t texture, const Point* points, float* results) {
  const Point p = points[threadIdx.x];
  float4 texel;
  asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {-8, 7};"
      : "=f"(texel.x), "=f"(texel.y), "=f"(texel.z), "=f"(texel.w)
      : "l"(texture), "f"(p.x), "f"(p.y));
  results[threadIdx.x] = texel.x;
}

__global__ void sample_own_texture(const cudaTextureObject_t* textures, float* results) {
  results[threadIdx.x] = tex1D<float>(textures[threadIdx.x % 3], 0.75F);
}

// Odd multiples of a power of two: the arithmetic is exact, and no weight is a tie for sizes that 4 does not
// divide.
float coordinate(Random& random, int low, int high) {
  return static_cast<float>(2 * random.between(low * 1024, high * 1024 - 1) + 1) / 2048;
}

std::vector<Point> points_for(int geometry, bool is_normalized) {
  Random random(geometry);
  std::vector<Point> points(kPoints);
  for (Point& p : points) {
    std::array<float, 3> at = {};
    for (float& x : at)
      x = geometry >= kCube ? coordinate(random, -1, 1) : coordinate(random, -3, is_normalized ? 3 : 16);
    if (geometry >= kCube) at[random.between(0, 2)] = random.between(0, 1) == 0 ? -1 : 1;
    const float length = geometry >= kCube ? 4 : 1;
    p = {at[0] * length, at[1] * length, at[2] * length, random.between(0, kShapes[geometry].layers),
         static_cast<float>(2 * random.between(-8, 40) + 1) / 16};
  }
  return points;
}

double expected(const Model& model, int geometry, const Point& p) {
  const int layer = std::min(p.layer, kShapes[geometry].layers - 1);
  std::vector<double> at = {p.x, p.y, p.z};
  if (geometry < kCube) {
    at.resize(kShapes[geometry].axes);
    return model.sample(at, layer);
  }
  // The programming guide's table: m, s and t for each face.
  const std::array<std::array<float, 3>, 6> faces = {{{p.x, -p.z, -p.y},
                                                      {-p.x, p.z, -p.y},
                                                      {p.y, p.x, p.z},
                                                      {-p.y, p.x, -p.z},
                                                      {p.z, p.x, -p.y},
                                                      {-p.z, -p.x, -p.y}}};
  const auto face = static_cast<int>(std::max_element(faces.begin(), faces.end()) - faces.begin());
  const auto [m, s, t] = faces[face];
  return model.sample({(s / m + 1.0) / 2, (t / m + 1.0) / 2}, 6 * layer + face);
}

Model random_model(cudaExtent size, const cudaTextureDesc& sampling) {
  return {size, Random(count_of(size)).values<float>(count_of(size), -1, 1), sampling};
}

class Mipmap {
 public:
  Mipmap(cudaExtent size, unsigned flags, unsigned count) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    resource.resType = cudaResourceTypeMipmappedArray;
    CHECK_CUDA(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, size, count, flags));
    const auto halve = [](size_t n) { return n > 1 ? n / 2 : n; };
    for (unsigned level = 0; level < count; ++level) {
      levels.push_back(random_model(size, {}));
      upload(level);
      size = {halve(size.width), halve(size.height), flags != 0 ? size.depth : halve(size.depth)};
    }
  }
  Mipmap(const Mipmap&) = delete;
  Mipmap& operator=(const Mipmap&) = delete;
  ~Mipmap() { cudaFreeMipmappedArray(resource.res.mipmap.mipmap); }

  void upload(unsigned level) const {
    cudaArray_t array = nullptr;
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    const cudaMemcpy3DParms copy =
        copy_to_array(array, levels[level].values.data(), sizeof(float), levels[level].size);
    CHECK_CUDA(cudaMemcpy3D(&copy));
  }

  void fill_each_level_with_its_number() {
    for (unsigned level = 0; level < levels.size(); ++level) {
      std::fill(levels[level].values.begin(), levels[level].values.end(), static_cast<float>(level));
      upload(level);
    }
  }

  cudaResourceDesc resource = {};
  std::vector<Model> levels;
};

template <typename Expected>
void check(const char* label, decltype(sample)* kernel, const Texture& texture, int geometry,
           const std::vector<Point>& points, Expected want) {
  const Buffer<Point> on_device(points);
  const Buffer<float> results(kPoints);
  kernel<<<1, kPoints>>>(texture, geometry, on_device, results);
  expect_near(label, results.read(), [&](size_t i) { return want(points[i]); }, kTolerance);
}

}  // namespace

TEST_CASE(every_geometry_address_mode_and_filter) {
  for (int geometry = 0; geometry < kGeometries; ++geometry) {
    for (int choice = 0; choice < 16; ++choice) {
      const bool is_normalized = (choice & 4) != 0;
      if (geometry >= kCube && !is_normalized) continue;
      cudaTextureDesc sampling = sampling_of(cudaAddressModeClamp, is_normalized, (choice & 8) != 0);
      for (int axis = 0; axis < 3; ++axis)
        sampling.addressMode[axis] = static_cast<cudaTextureAddressMode>((choice + axis) % 4);
      sampling.borderColor[0] = 2.5F;
      const Model model = random_model(kShapes[geometry].size, sampling);
      const Array<float> array(model.size, model.values, kShapes[geometry].flags);
      check(Text("geometry %d, choice %d", geometry, choice), sample, Texture(array.resource(), sampling),
            geometry, points_for(geometry, is_normalized),
            [&](const Point& p) { return expected(model, geometry, p); });
    }
  }
}

TEST_CASE(pitched_memory) {
  const Model model = random_model({9, 5, 0}, sampling_of(cudaAddressModeWrap, true, true));
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypePitch2D;
  auto& memory = resource.res.pitch2D;
  memory = {nullptr, cudaCreateChannelDesc<float>(), 9, 5, 0};
  CHECK_CUDA(cudaMallocPitch(&memory.devPtr, &memory.pitchInBytes, 36, 5));
  CHECK_CUDA(
      cudaMemcpy2D(memory.devPtr, memory.pitchInBytes, model.values.data(), 36, 36, 5, cudaMemcpyDefault));
  check("samples", sample, Texture(resource, model.sampling), k2D, points_for(k2D, true),
        [&](const Point& p) { return expected(model, k2D, p); });
  CHECK_CUDA(cudaFree(memory.devPtr));
}

TEST_CASE(distant_coordinates_clamp) {
  const Array<float> array({3, 0, 0}, {1, 2, 3});
  std::vector<Point> points(kPoints);
  for (int i = 0; i < kPoints; ++i) points[i].x = std::ldexp(i % 2 == 0 ? 4.0F : -4.0F, i / 2);
  for (const bool filters : {false, true}) {
    check("samples", sample, Texture(array.resource(), sampling_of(cudaAddressModeClamp, false, filters)),
          k1D, points, [](const Point& p) { return p.x < 0 ? 1 : 3; });
  }
}

TEST_CASE(levels_of_detail) {
  for (int geometry = 0; geometry < kGeometries; ++geometry) {
    Mipmap mipmap(kShapes[geometry].size, kShapes[geometry].flags, 3);
    for (const bool filters : {false, true}) {
      cudaTextureDesc sampling = sampling_of(cudaAddressModeMirror, true, filters);
      sampling.mipmapFilterMode = sampling.filterMode;
      sampling.minMipmapLevelClamp = 0.25F;
      sampling.maxMipmapLevelClamp = 9;
      sampling.disableTrilinearOptimization = 1;
      for (Model& level : mipmap.levels) level.sampling = sampling;
      check(Text("geometry %d, filter %d", geometry, filters), sample_level,
            Texture(mipmap.resource, sampling), geometry, points_for(geometry, true), [&](const Point& p) {
              const double level =
                  std::clamp<double>(filters ? p.level : std::round(p.level), filters ? 0.25 : 0, 2);
              const auto at = [&](double whole) {
                return expected(mipmap.levels[static_cast<size_t>(whole)], geometry, p);
              };
              return at(std::floor(level)) +
                     (level - std::floor(level)) * (at(std::ceil(level)) - at(std::floor(level)));
            });
    }
  }
}

TEST_CASE(gradients_choose_the_level) {
  Mipmap image({16, 8, 0}, 0, 5);
  Mipmap cube({16, 16, 6}, cudaArrayCubemap, 5);
  image.fill_each_level_with_its_number();
  cube.fill_each_level_with_its_number();
  cudaTextureDesc sampling = sampling_of(cudaAddressModeClamp, true);
  sampling.mipmapLevelBias = 1;
  sampling.maxMipmapLevelClamp = 3;
  const Texture image_texture(image.resource, sampling);
  const Texture cube_texture(cube.resource, sampling);
  const Buffer<float> results(15);
  sample_gradient<<<1, 5>>>(image_texture, cube_texture, results);
  expect_each("levels", results.read(), [](size_t i) { return std::min<size_t>(i / 3 + 1, 3); });
}

TEST_CASE(a_view_selects_levels_and_layers) {
  Mipmap mipmap({12, 6, 5}, cudaArrayLayered, 3);
  const cudaResourceViewDesc view = {cudaResViewFormatFloat1, 12, 6, 5, 1, 2, 2, 3, {}};
  Model& model = mipmap.levels[1];
  model.sampling = sampling_of(cudaAddressModeWrap, true);
  check("samples", sample, Texture(mipmap.resource, model.sampling, &view), k2DLayered,
        points_for(k2DLayered, true),
        [&](const Point& p) { return model.sample({p.x, p.y}, 2 + std::min(p.layer, 1)); });
}

TEST_CASE(gathers_go_round_the_footprint) {
  const cudaTextureDesc sampling = sampling_of(cudaAddressModeClamp);
  const Model model = random_model({9, 5, 0}, sampling);
  std::vector<float4> texels;
  texels.reserve(model.values.size());
  for (const float value : model.values) texels.push_back({value, 2 * value, 4 * value, 8 * value});
  const Array<float4> array(model.size, texels, cudaArrayTextureGather);
  const Texture texture(array.resource(), sampling);
  std::vector<Point> points = points_for(k2D, false);
  points[0] = {2.49805F, 2.49805F};  // the guide's example of a weight that rounds up to the next texel
  const Buffer<Point> on_device(points);
  const Buffer<float4> results(kPoints);
  for (int channel = 0; channel < 4; ++channel) {
    gather<<<1, kPoints>>>(texture, on_device, channel, results);
    expect_each("texels", results.read(), [&](size_t i) {
      const auto first = [](float x) {
        return static_cast<int>(std::floor(std::round((x - 0.5) * 256) / 256));
      };
      const auto at = [&](int dx, int dy) {
        return static_cast<float>(model.texel({first(points[i].x) + dx, first(points[i].y) + dy, 0}, 2) *
                                  (1 << channel));
      };
      return make_float4(at(0, 1), at(1, 1), at(1, 0), at(0, 0));
    });
  }
}

TEST_CASE(offsets_count_texels) {
  const std::vector<Point> points = points_for(k2D, true);
  const Buffer<Point> on_device(points);
  const Buffer<float> results(kPoints);
  for (const auto mode : {cudaAddressModeWrap, cudaAddressModeMirror, cudaAddressModeClamp}) {
    const Model model = random_model({3, 5, 0}, sampling_of(mode, true, true));
    const Array<float> array(model.size, model.values);
    const Texture texture(array.resource(), model.sampling);
    sample_with_offsets<<<1, kPoints>>>(texture, on_device, results);
    expect_near(
        "samples", results.read(),
        [&](size_t i) { return model.sample({points[i].x - 8.0 / 3, points[i].y + 7.0 / 5}); }, kTolerance);
  }
}

TEST_CASE(each_thread_may_use_another_texture) {
  const Array<float> floats({2, 0, 0}, {4, 8});
  const Array<unsigned char> bytes({2, 0, 0}, {0, 255});
  cudaTextureDesc normalized = sampling_of(cudaAddressModeWrap, true);
  normalized.readMode = cudaReadModeNormalizedFloat;
  const Texture nearest(floats.resource(), sampling_of(cudaAddressModeClamp));
  const Texture filtered(floats.resource(), sampling_of(cudaAddressModeClamp, false, true));
  const Texture converted(bytes.resource(), normalized);
  const Buffer<cudaTextureObject_t> textures(std::vector<cudaTextureObject_t>{nearest, filtered, converted});
  const Buffer<float> results(70);
  sample_own_texture<<<1, 70>>>(textures, results);
  expect_each("samples", results.read(), [](size_t i) { return std::array{4, 5, 1}[i % 3]; });
}
