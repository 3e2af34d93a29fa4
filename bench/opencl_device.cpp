#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <map>

#include "device.h"
#include "support/error.h"
#include "support/files.h"

namespace anywarp::bench {
namespace {

void check(cl_int status, std::string_view what) {
  if (status != CL_SUCCESS) fail(ErrorKind::System, "{} gave OpenCL error {}", what, status);
}

// Calls a function whose last parameter receives the status.
template <typename Function, typename... Args>
auto create(std::string_view what, Function function, Args... args) {
  cl_int status = CL_SUCCESS;
  const auto object = function(args..., &status);
  check(status, what);
  return object;
}

// Calls one of the clGet...Info functions for a text.
template <typename Function, typename... Args>
std::string query_text(Function function, Args... args) {
  size_t size = 0;
  check(function(args..., 0, nullptr, &size), "a query");
  std::string text(size, '\0');
  check(function(args..., size, text.data(), nullptr), "a query");
  return text.substr(0, text.find('\0'));
}

class OpenClDevice : public Device {
 public:
  OpenClDevice() {
    check(clGetPlatformIDs(1, &platform_, nullptr), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform_, CL_DEVICE_TYPE_CPU, 1, &device_, nullptr), "clGetDeviceIDs");
    context_ = create("clCreateContext", clCreateContext, nullptr, 1, &device_, nullptr, nullptr);
    queue_ = create("creating a queue", clCreateCommandQueueWithProperties, context_, device_, nullptr);
  }

  std::string description() override {
    return query_text(clGetPlatformInfo, platform_, CL_PLATFORM_NAME) + " " +
           query_text(clGetDeviceInfo, device_, CL_DRIVER_VERSION);
  }

  void load(const Workload& workload) override {
    workload_ = &workload;
    for (cl_kernel kernel : kernels_) clReleaseKernel(kernel);
    for (cl_mem array : arrays_) clReleaseMemObject(array);
    kernels_.clear();
    arrays_.clear();
    for (const Array& array : workload.arrays) {
      arrays_.push_back(create("clCreateBuffer", clCreateBuffer, context_, CL_MEM_COPY_HOST_PTR,
                               array.bytes.size(), const_cast<char*>(array.bytes.data())));
    }
  }

  void bind_kernels(std::string_view source) override {
    for (const Launch& launch : workload_->launches) kernels_.push_back(bind(program(source), launch));
  }

  void run() override {
    for (size_t i = 0; i < kernels_.size(); ++i) {
      const auto& [kernel, grid, block, arguments] = workload_->launches[i];
      const size_t local[] = {block[0], block[1], block[2]};
      const size_t global[] = {grid[0] * local[0], grid[1] * local[1], grid[2] * local[2]};
      const cl_uint dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
      check(clEnqueueNDRangeKernel(queue_, kernels_[i], dimensions, nullptr, global, local, 0, nullptr,
                                   nullptr),
            kernel);
    }
    check(clFinish(queue_), "clFinish");
  }

  std::string read(ArrayId array) override {
    std::string bytes(workload_->arrays[array.index].bytes.size(), '\0');
    check(clEnqueueReadBuffer(queue_, arrays_[array.index], CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
    return bytes;
  }

 private:
  cl_program program(std::string_view source) {
    cl_program& built = programs_[source];
    if (built != nullptr) return built;
    const std::string text = read_file(fmt::format("{}/{}.cl", BENCH_KERNEL_DIR, source));
    const char* start = text.c_str();
    cl_program fresh = create("creating a program", clCreateProgramWithSource, context_, 1, &start, nullptr);
    if (clBuildProgram(fresh, 1, &device_, "-cl-std=CL3.0", nullptr, nullptr) != CL_SUCCESS) {
      fail(ErrorKind::InvalidInput, "{}.cl does not build:\n{}", source,
           query_text(clGetProgramBuildInfo, fresh, device_, CL_PROGRAM_BUILD_LOG));
    }
    return built = fresh;
  }

  cl_kernel bind(cl_program program, const Launch& launch) {
    cl_kernel kernel = create("clCreateKernel", clCreateKernel, program, launch.kernel.c_str());
    cl_uint position = 0;
    const auto set = [&]<typename T>(const T& value) {
      if constexpr (std::is_same_v<T, ArrayId>) {
        return clSetKernelArg(kernel, position++, sizeof(cl_mem), &arrays_[value.index]);
      } else {
        return clSetKernelArg(kernel, position++, sizeof value, &value);
      }
    };
    for (const Argument& argument : launch.arguments) check(std::visit(set, argument), "clSetKernelArg");
    return kernel;
  }

  cl_platform_id platform_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  const Workload* workload_ = nullptr;
  std::map<std::string_view, cl_program> programs_;
  std::vector<cl_mem> arrays_;
  std::vector<cl_kernel> kernels_;
};

}  // namespace

std::unique_ptr<Device> open_opencl_device() { return std::make_unique<OpenClDevice>(); }

}  // namespace anywarp::bench
