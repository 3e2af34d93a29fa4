// The provider of convolutions on the host, for oneDNN 2 and 3. Each call runs on its own thread alone.

#include "api/cudnn/onednn.h"

#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <dnnl.hpp>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace anywarp::cudnn {
namespace {

using dnnl::memory;

const dnnl::engine& engine() {
  static const auto& cpu = *new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return cpu;
}

// OpenMP keeps this setting for each thread. The lookup finds the runtime that oneDNN was linked with.
void use_one_thread() {
  static const auto set_threads = [] {
    Dl_info library = {};
    dladdr(reinterpret_cast<void*>(dnnl_engine_create), &library);
    return reinterpret_cast<void (*)(int)>(
        dlsym(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD), "omp_set_num_threads"));
  }();
  if (set_threads != nullptr) set_threads(1);
}

template <typename T>
memory::dims spatial(const HostSlice& slice, memory::dims first, const T* three, int less = 0) {
  for (int64_t d = 3 - slice.spatial_rank; d < 3; ++d) first.push_back(three[d] - less);
  return first;
}

// x, w and y as the program has them.
std::array<memory::desc, 3> stored_layouts(const HostSlice& s) {
  const auto layout = [&](const memory::dims& sizes, const int* space, const memory::dims& steps,
                          const int64_t* all_steps) {
    return memory::desc(spatial(s, sizes, space), memory::data_type::f32, spatial(s, steps, all_steps + 2));
  };
  const memory::desc x =
      layout({s.samples, s.groups * s.inputs}, s.window.input, {s.x_steps[0], s.x_steps[1]}, s.x_steps);
  const memory::desc y =
      layout({s.samples, s.groups * s.outputs}, s.window.output, {s.y_steps[0], s.y_steps[1]}, s.y_steps);
  if (s.groups == 1)
    return {x, layout({s.outputs, s.inputs}, s.window.size, {s.w_steps[0], s.w_steps[1]}, s.w_steps), y};
  return {x,
          layout({s.groups, s.outputs, s.inputs}, s.window.size,
                 {s.outputs * s.w_steps[0], s.w_steps[0], s.w_steps[1]}, s.w_steps),
          y};
}

memory::desc in_any_layout(const memory::desc& layout) {
#if DNNL_VERSION_MAJOR >= 3
  return {layout.get_dims(), memory::data_type::f32, memory::format_tag::any};
#else
  return {layout.dims(), memory::data_type::f32, memory::format_tag::any};
#endif
}

dnnl::primitive_attr with_own_scratchpad() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

template <typename Primitive, typename... Arguments, typename... Hint>
typename Primitive::primitive_desc describe(const std::tuple<Arguments...>& arguments, const Hint&... hint) {
  const auto make = [&](const auto&... each) -> typename Primitive::primitive_desc {
#if DNNL_VERSION_MAJOR >= 3
    return {engine(), each..., hint..., with_own_scratchpad()};
#else
    return {typename Primitive::desc(each...), with_own_scratchpad(), engine(), hint...};
#endif
  };
  return std::apply(make, arguments);
}

// The primitive for a slice, and the reorders between the program's layouts and those that it prefers.
class Plan {
 public:
  explicit Plan(const HostSlice& slice) {
    const std::array<memory::desc, 3> stored = stored_layouts(slice);
    const Window& window = slice.window;
    const auto geometry =
        std::tuple(spatial(slice, {}, window.stride), spatial(slice, {}, window.dilation, 1),
                   spatial(slice, {}, window.pad_before), spatial(slice, {}, window.pad_after));
    const auto common =
        std::tuple_cat(std::tuple(dnnl::algorithm::convolution_direct, in_any_layout(stored[0]),
                                  in_any_layout(stored[1]), in_any_layout(stored[2])),
                       geometry);
    const auto forward = describe<dnnl::convolution_forward>(
        std::tuple_cat(std::tuple(dnnl::prop_kind::forward_training), common));
    if (slice.direction == Direction::Forward) {
      adopt(forward, stored, {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST}, 2);
    } else if (slice.direction == Direction::BackwardData) {
      adopt(describe<dnnl::convolution_backward_data>(common, forward), stored,
            {DNNL_ARG_DIFF_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_DST}, 0);
    } else {
      adopt(describe<dnnl::convolution_backward_weights>(common, forward), stored,
            {DNNL_ARG_SRC, DNNL_ARG_DIFF_WEIGHTS, DNNL_ARG_DIFF_DST}, 1);
    }
  }

  void run(const std::array<float*, 3>& data) const {
    thread_local const dnnl::stream stream(engine());
    std::byte* const room = room_of(bytes_);
    std::unordered_map<int, memory> arguments = {{DNNL_ARG_SCRATCHPAD, memory(scratchpad_, engine(), room)}};
    const auto reorder = [&](size_t i) {
      const Operand& operand = operands_[i];
      const memory stored(operand.stored, engine(), data[i]), &used = arguments[operand.argument];
      operand.reorder.execute(stream, {{DNNL_ARG_FROM, i == output_ ? used : stored},
                                       {DNNL_ARG_TO, i == output_ ? stored : used}});
    };
    for (size_t i = 0; i < 3; ++i) {
      const Operand& operand = operands_[i];
      arguments[operand.argument] = memory(
          operand.used, engine(), operand.reorder ? room + operand.offset : static_cast<void*>(data[i]));
      if (operand.reorder && i != output_) reorder(i);
    }
    primitive_.execute(stream, arguments);
    if (operands_[output_].reorder) reorder(output_);
  }

 private:
  struct Operand {
    int argument;
    memory::desc stored, used;
    dnnl::primitive reorder = {};
    size_t offset = 0;
  };

  static size_t rounded(size_t bytes) { return (bytes + 4095) / 4096 * 4096; }

  static std::byte* room_of(size_t bytes) {
    thread_local std::unique_ptr<void, decltype(&std::free)> room(nullptr, std::free);
    thread_local size_t size = 0;
    if (size < bytes) {
      room.reset();
      room.reset(std::aligned_alloc(4096, bytes));
      size = room != nullptr ? bytes : 0;
      if (room == nullptr) throw std::bad_alloc();
    }
    return static_cast<std::byte*>(room.get());
  }

  void adopt(const dnnl::primitive_desc& description, const std::array<memory::desc, 3>& stored,
             std::array<int, 3> arguments, size_t output) {
    primitive_ = dnnl::primitive(description);
    scratchpad_ = description.scratchpad_desc();
    output_ = output;
    bytes_ = rounded(scratchpad_.get_size() + 1);
    for (size_t i = 0; i < 3; ++i) {
      Operand& operand = operands_[i] = {arguments[i], stored[i],
                                         description.query_md(dnnl::query::exec_arg_md, arguments[i])};
      if (operand.used == operand.stored) continue;
      operand.reorder =
          dnnl::reorder(dnnl::reorder::primitive_desc(engine(), i == output ? operand.used : operand.stored,
                                                      engine(), i == output ? operand.stored : operand.used));
      operand.offset = std::exchange(bytes_, bytes_ + rounded(operand.used.get_size()));
    }
  }

  dnnl::primitive primitive_;
  memory::desc scratchpad_;
  std::array<Operand, 3> operands_;
  size_t output_ = 0, bytes_ = 0;
};

std::shared_ptr<const Plan> plan_for(const HostSlice& slice) {
  static_assert(std::has_unique_object_representations_v<HostSlice>);
  constexpr size_t kMostPlans = 2048;
  static std::mutex mutex;
  static auto& plans = *new std::unordered_map<std::string, std::shared_ptr<const Plan>>;
  const std::lock_guard lock(mutex);
  if (plans.size() > kMostPlans) plans.clear();
  std::shared_ptr<const Plan>& plan = plans[std::string(reinterpret_cast<const char*>(&slice), sizeof slice)];
  if (plan == nullptr) plan = std::make_shared<const Plan>(slice);
  return plan;
}

const char* convolve(const HostSlice& slice, float* x, float* w, float* y) try {
  use_one_thread();
  plan_for(slice)->run({x, w, y});
  return nullptr;
} catch (const std::exception& error) {
  thread_local std::string message;
  return (message = std::string("oneDNN: ") + error.what()).c_str();
}

}  // namespace
}  // namespace anywarp::cudnn

extern "C" __attribute__((visibility("default")))
const anywarp::cudnn::Provider anywarpProvider_v1 = {anywarp::cudnn::convolve};
