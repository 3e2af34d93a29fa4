#include <cuda.h>

#include <map>

#include "device.h"
#include "paths.h"
#include "support/error.h"
#include "support/files.h"

namespace anywarp::bench {
namespace {

void check(CUresult status, std::string_view what) {
  if (status == CUDA_SUCCESS) return;
  const char* name = "an unknown error";
  cuGetErrorName(status, &name);
  fail(ErrorKind::System, "{} gave {}", what, name);
}

class CudaDevice : public Device {
 public:
  CudaDevice() {
    CUdevice device = 0;
    CUcontext context = nullptr;
    check(cuInit(0), "cuInit");
    check(cuDeviceGet(&device, 0), "cuDeviceGet");
    check(cuDevicePrimaryCtxRetain(&context, device), "cuDevicePrimaryCtxRetain");
    check(cuCtxSetCurrent(context), "cuCtxSetCurrent");
  }

  std::string description() override {
    std::array<char, 256> name = {};
    check(cuDeviceGetName(name.data(), name.size(), 0), "cuDeviceGetName");
    if (std::string_view(name.data()).starts_with("anywarp CPU")) return "anywarp " ANYWARP_VERSION;
    return name.data();
  }

  void load(const Workload& workload) override {
    workload_ = &workload;
    for (const CUdeviceptr array : arrays_) check(cuMemFree(array), "cuMemFree");
    arrays_.clear();
    for (const Array& array : workload.arrays) {
      check(cuMemAlloc(&arrays_.emplace_back(), array.bytes.size()), "cuMemAlloc");
      check(cuMemcpyHtoD(arrays_.back(), array.bytes.data(), array.bytes.size()), "cuMemcpyHtoD");
    }
  }

  void bind_kernels(std::string_view source) override {
    bound_.clear();
    for (const Launch& launch : workload_->launches) bound_.push_back(bind(module(source), launch));
  }

  void run() override {
    for (auto& [launch, function, arguments] : bound_) {
      const auto& [kernel, grid, block, values] = *launch;
      check(cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], 0, nullptr,
                           arguments.data(), nullptr),
            kernel);
    }
    check(cuCtxSynchronize(), "cuCtxSynchronize");
  }

  std::string read(ArrayId array) override {
    std::string bytes(workload_->arrays[array.index].bytes.size(), '\0');
    check(cuMemcpyDtoH(bytes.data(), arrays_[array.index], bytes.size()), "cuMemcpyDtoH");
    return bytes;
  }

 private:
  struct BoundLaunch {
    const Launch* launch;
    CUfunction function;
    std::vector<void*> arguments;
  };

  CUmodule module(std::string_view source) {
    CUmodule& loaded = modules_[source];
    if (loaded == nullptr) {
      const std::string ptx = read_file(ptx_path(source));
      check(cuModuleLoadData(&loaded, ptx.c_str()), "cuModuleLoadData");
    }
    return loaded;
  }

  BoundLaunch bind(CUmodule module, const Launch& launch) {
    BoundLaunch bound{&launch, nullptr, {}};
    check(cuModuleGetFunction(&bound.function, module, launch.kernel.c_str()), "cuModuleGetFunction");
    for (const Argument& argument : launch.arguments) {
      const void* value = std::visit([](const auto& scalar) -> const void* { return &scalar; }, argument);
      if (const auto* array = std::get_if<ArrayId>(&argument)) value = &arrays_[array->index];
      bound.arguments.push_back(const_cast<void*>(value));
    }
    return bound;
  }

  const Workload* workload_ = nullptr;
  std::map<std::string_view, CUmodule> modules_;
  std::vector<CUdeviceptr> arrays_;
  std::vector<BoundLaunch> bound_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device() { return std::make_unique<CudaDevice>(); }

}  // namespace anywarp::bench
