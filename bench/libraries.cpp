// Times convolution, FFT and LU on the CPU device beside their providers, called directly with their own
// threads, and FFT beside FFTW too.
// Usage: anywarp-bench-libraries [SECONDS [NAME_PART]]. The exit status is 1 if the results differ.

#include <cudnn.h>
#include <cufftXt.h>
#include <cusolverDn.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <dnnl.hpp>
#include <numeric>
#include <utility>

#include ANYWARP_POCKETFFT
#include "versus.h"

extern "C" void sgetrf_(const int*, const int*, float*, const int*, int*, int*);
extern "C" void dgetrf_(const int*, const int*, double*, const int*, int*, int*);

using namespace anywarp::bench;

namespace {

using Call = std::function<void()>;

std::vector<double> ratios;

template <typename T>
void compare(const std::string& name, const std::function<int()>& ours, const Call& theirs,
             const Numbers<T>& our_result, const Numbers<T>& their_result, const Call& fftw = nullptr) {
  const Call call_and_wait = [&] {
    check(ours());
    check(cudaDeviceSynchronize());
  };
  call_and_wait();
  theirs();
  double largest = 0, error = 0;
  for (size_t i = 0; i < our_result.count; ++i) {
    largest = std::max<double>(largest, std::abs(their_result[i]));
    error += std::abs(our_result[i] - their_result[i]);
  }
  const bool agree = error <= 1e-4 * largest * our_result.count;
  all_agree &= agree;
  const auto [our_time, their_time] = race(call_and_wait, theirs);
  std::string beside;
  if (fftw) beside = fmt::format("{:>8.2f}", race(fftw)[0] / our_time);
  fmt::print("{:<48}{:>10.3f}{:>10.3f}{:>8.2f}{}{}\n", name, our_time * 1e3, their_time * 1e3,
             their_time / our_time, beside, agree ? "" : "  the results differ");
  ratios.push_back(their_time / our_time);
}

void summarise(const char* what) {
  if (ratios.empty()) return;
  const double logs = std::transform_reduce(ratios.begin(), ratios.end(), 0.0, std::plus(),
                                            [](double x) { return std::log(x); });
  fmt::print("{}: geometric mean {:.2f}, least {:.2f}\n\n", what, std::exp(logs / ratios.size()),
             std::ranges::min(ratios));
  ratios.clear();
}

struct Layer {
  int samples, inputs, side, outputs, window, stride, groups = 1;
};

// oneDNN as its manual recommends: it chooses its layouts, and reorders go between them and the program's.
class DirectConvolution {
 public:
  using Memory = dnnl::memory;

  DirectConvolution(const Layer& l, int out_side, bool is_nhwc, int output,
                    const std::array<float*, 3>& data) {
    using Tag = Memory::format_tag;
    const Memory::dims w =
        l.groups == 1 ? Memory::dims{l.outputs, l.inputs, l.window, l.window}
                      : Memory::dims{l.groups, l.outputs / l.groups, l.inputs / l.groups, l.window, l.window};
    const std::array<Memory::dims, 3> sizes = {
        {{l.samples, l.inputs, l.side, l.side}, w, {l.samples, l.outputs, out_side, out_side}}};
    const Tag image = is_nhwc ? Tag::nhwc : Tag::nchw, filter = l.groups == 1 ? image
                                                                : is_nhwc     ? Tag::gohwi
                                                                              : Tag::goihw;
    const auto any = [&](int i) { return Memory::desc(sizes[i], Memory::data_type::f32, Tag::any); };
    const Memory::dims strides(2, l.stride), pads(2, l.window / 2);
    constexpr auto kDirect = dnnl::algorithm::convolution_direct;
    const dnnl::convolution_forward::primitive_desc forward(
        {dnnl::prop_kind::forward_training, kDirect, any(0), any(1), any(2), strides, pads, pads}, engine_);
    dnnl::primitive_desc description = forward;
    if (output == 0)
      description = dnnl::convolution_backward_data::primitive_desc(
          {kDirect, any(0), any(1), any(2), strides, pads, pads}, engine_, forward);
    if (output == 1)
      description = dnnl::convolution_backward_weights::primitive_desc(
          {kDirect, any(0), any(1), any(2), strides, pads, pads}, engine_, forward);

    const int names[] = {output == 0 ? DNNL_ARG_DIFF_SRC : DNNL_ARG_SRC,
                         output == 1 ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS,
                         output == 2 ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST};
    Step main = {dnnl::primitive(description), {}};
    std::vector<Step> after;
    for (int i = 0; i < 3; ++i) {
      const Memory stored({sizes[i], Memory::data_type::f32, i == 1 ? filter : image}, engine_, data[i]);
      const Memory::desc preferred = description.query_md(dnnl::query::exec_arg_md, names[i]);
      const Memory used = main.second[names[i]] =
          preferred == stored.get_desc() ? stored : Memory(preferred, engine_);
      const Memory &from = i == output ? used : stored, &to = i == output ? stored : used;
      if (used != stored)
        (i == output ? after : steps_)
            .push_back({dnnl::reorder(from, to), {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}}});
    }
    steps_.push_back(main);
    steps_.insert(steps_.end(), after.begin(), after.end());
  }

  void operator()() const {
    for (const auto& [primitive, arguments] : steps_) primitive.execute(stream_, arguments);
  }

 private:
  using Step = std::pair<dnnl::primitive, std::unordered_map<int, Memory>>;

  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream_{engine_};
  std::vector<Step> steps_;
};

void convolution(cudnnHandle_t dnn, const Layer& l, bool is_nhwc) {
  const int pad = l.window / 2, out_side = (l.side + 2 * pad - l.window) / l.stride + 1;
  const cudnnTensorFormat_t format = is_nhwc ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
  cudnnTensorDescriptor_t x = nullptr, y = nullptr;
  cudnnFilterDescriptor_t w = nullptr;
  cudnnConvolutionDescriptor_t window = nullptr;
  check(cudnnCreateTensorDescriptor(&x) | cudnnCreateTensorDescriptor(&y) | cudnnCreateFilterDescriptor(&w) |
        cudnnCreateConvolutionDescriptor(&window));
  check(cudnnSetTensor4dDescriptor(x, format, CUDNN_DATA_FLOAT, l.samples, l.inputs, l.side, l.side));
  check(cudnnSetTensor4dDescriptor(y, format, CUDNN_DATA_FLOAT, l.samples, l.outputs, out_side, out_side));
  check(cudnnSetFilter4dDescriptor(w, CUDNN_DATA_FLOAT, format, l.outputs, l.inputs / l.groups, l.window,
                                   l.window));
  check(cudnnSetConvolution2dDescriptor(window, pad, pad, l.stride, l.stride, 1, 1, CUDNN_CROSS_CORRELATION,
                                        CUDNN_DATA_FLOAT));
  check(cudnnSetConvolutionGroupCount(window, l.groups));
  const int counts[] = {l.samples * l.inputs * l.side * l.side,
                        l.outputs * l.inputs / l.groups * l.window * l.window,
                        l.samples * l.outputs * out_side * out_side};
  for (const int output : {2, 0, 1}) {
    const std::string name =
        fmt::format("conv {} {} {}x{}x{}^2 to {}, {}^2/{}{}", std::array{"dx", "dw", "y"}[output],
                    is_nhwc ? "nhwc" : "nchw", l.samples, l.inputs, l.side, l.outputs, l.window, l.stride,
                    l.groups > 1 ? " grouped" : "");
    if (name.find(wanted) == std::string::npos) continue;
    const Numbers<float> image(counts[0], 1), weights(counts[1], 2), result(counts[2], 3),
        mine(counts[output], 4);
    const float one = 1, zero = 0;
    const auto ours = [&] {
      if (output == 0)
        return cudnnConvolutionBackwardData(dnn, &one, w, weights, y, result, window, {}, nullptr, 0, &zero,
                                            x, mine);
      if (output == 1)
        return cudnnConvolutionBackwardFilter(dnn, &one, x, image, y, result, window, {}, nullptr, 0, &zero,
                                              w, mine);
      return cudnnConvolutionForward(dnn, &one, x, image, w, weights, window, {}, nullptr, 0, &zero, y, mine);
    };
    compare(name, ours, DirectConvolution(l, out_side, is_nhwc, output, {image, weights, result}), mine,
            output == 0   ? image
            : output == 1 ? weights
                          : result);
  }
}

// FFTW is opened at run time, so that nothing of ours links it. Its plan is measured, and has its threads.
template <typename R>
Call fftw_call(const std::vector<int>& sizes, int batch, bool is_real, R* input, R* output) {
  const std::string prefix = sizeof(R) == 4 ? "fftwf_" : "fftw_";
  void* library = dlopen(sizeof(R) == 4 ? "libfftw3f_threads.so.3" : "libfftw3_threads.so.3", RTLD_NOW);
  if (library == nullptr) return nullptr;
  const auto call = [=]<typename... Arguments>(const char* name, Arguments... arguments) {
    return reinterpret_cast<void* (*)(Arguments...)>(dlsym(library, (prefix + name).c_str()))(arguments...);
  };
  call("init_threads");
  call("plan_with_nthreads", static_cast<int>(std::thread::hardware_concurrency()));
  const int rank = sizes.size(), count = std::reduce(sizes.begin(), sizes.end(), 1, std::multiplies());
  const int* const none = nullptr;
  void* plan = is_real ? call("plan_many_dft_r2c", rank, sizes.data(), batch, input, none, 1, count, output,
                              none, 1, count / sizes.back() * (sizes.back() / 2 + 1), 0)
                       : call("plan_many_dft", rank, sizes.data(), batch, input, none, 1, count, output, none,
                              1, count, CUFFT_FORWARD, 0);
  return [=] { call("execute", plan); };
}

template <typename R>
void transform(std::vector<int> sizes, int batch, bool is_real = false) {
  const std::string name = fmt::format("fft {} {} {} of {}", sizeof(R) == 4 ? "f32" : "f64",
                                       is_real ? "real" : "complex", batch, fmt::join(sizes, "x"));
  if (name.find(wanted) == std::string::npos) return;
  pocketfft::shape_t shape = {static_cast<size_t>(batch)}, axes(sizes.size());
  shape.insert(shape.end(), sizes.begin(), sizes.end());
  std::iota(axes.begin(), axes.end(), 1);
  pocketfft::stride_t from(shape.size()), to(shape.size());
  ptrdiff_t in_bytes = sizeof(R) * (is_real ? 1 : 2), out_bytes = 2 * sizeof(R);
  for (size_t d = shape.size(); d-- > 0;) {
    from[d] = std::exchange(in_bytes, in_bytes * shape[d]);
    to[d] = std::exchange(out_bytes,
                          out_bytes * (is_real && d + 1 == shape.size() ? shape[d] / 2 + 1 : shape[d]));
  }
  const Numbers<R> input(in_bytes / sizeof(R), 1), spare(input.count, 1), mine(out_bytes / sizeof(R), 2),
      theirs(mine.count, 2);
  cufftHandle plan = 0;
  const auto type = static_cast<cufftType>((sizeof(R) == 4 ? CUFFT_C2C : CUFFT_Z2Z) + is_real);
  check(cufftPlanMany(&plan, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch));
  const auto direct = [&] {
    auto* output = reinterpret_cast<std::complex<R>*>(theirs.data);
    if (is_real) return pocketfft::r2c(shape, from, to, axes, true, input.data, output, R(1), 0);
    pocketfft::c2c(shape, from, to, axes, true, reinterpret_cast<std::complex<R>*>(input.data), output, R(1),
                   0);
  };
  compare(
      name, [&] { return cufftXtExec(plan, input, mine, CUFFT_FORWARD); }, direct, mine, theirs,
      fftw_call<R>(sizes, batch, is_real, spare, theirs));
  check(cufftDestroy(plan));
}

// Each side starts with the same copy of the matrix, by the calling thread.
template <typename T>
void lu(cusolverDnHandle_t solver, int n) {
  const std::string name = fmt::format("lu {} {}", sizeof(T) == 4 ? "f32" : "f64", n);
  if (name.find(wanted) == std::string::npos) return;
  const Numbers<T> a(n * n, 1), mine(n * n, 1), theirs(n * n, 1);
  for (int i = 0; i < n; ++i) a[i * 7 % n + i * n] = n;
  const Numbers<int> pivots(n + 1, 1);
  const auto ours = [&] {
    std::copy_n(a.data, a.count, mine.data);
    return std::get<sizeof(T) / 8>(std::pair(&cusolverDnSgetrf, &cusolverDnDgetrf))(
        solver, n, n, mine, n, nullptr, pivots, pivots + n);
  };
  const auto direct = [&] {
    std::copy_n(a.data, a.count, theirs.data);
    std::get<sizeof(T) / 8>(std::pair(&sgetrf_, &dgetrf_))(&n, &n, theirs, &n, pivots, pivots + n);
  };
  compare(name, ours, direct, mine, theirs);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1) seconds_each = std::stod(argv[1]);
  if (argc > 2) wanted = argv[2];
  cudnnHandle_t dnn = nullptr;
  cusolverDnHandle_t solver = nullptr;
  check(cudnnCreate(&dnn));
  check(cusolverDnCreate(&solver));
  fmt::print("{:<48}{:>10}{:>10}{:>8}{:>8}\n", "milliseconds, and our speed over theirs", "ours", "provider",
             "ratio", "FFTW");
  const Layer layers[] = {{16, 3, 224, 64, 7, 2}, {16, 64, 56, 64, 3, 1},  {16, 256, 14, 1024, 1, 1},
                          {1, 512, 7, 512, 3, 1}, {128, 32, 14, 64, 3, 1}, {16, 144, 28, 144, 3, 1, 144}};
  for (const Layer& layer : layers) {
    for (const bool is_nhwc : {false, true}) convolution(dnn, layer, is_nhwc);
  }
  summarise("Convolution, beside oneDNN");
  transform<float>({1024}, 1024);
  transform<float>({1000}, 1024, true);
  transform<float>({1009}, 256);
  transform<float>({1 << 20}, 1);
  transform<float>({1 << 20}, 1, true);
  transform<float>({1024, 1024}, 1);
  transform<float>({128, 128, 128}, 1, true);
  transform<double>({4096}, 128);
  transform<double>({256, 256}, 8, true);
  summarise("FFT, beside pocketfft");
  for (const int n : {256, 1024, 2048, 4096}) {
    lu<float>(solver, n);
    lu<double>(solver, n);
  }
  summarise("LU, beside OpenBLAS");
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "anywarp-bench-libraries: {}\n", error.what());
  return 1;
}
