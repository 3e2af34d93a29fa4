// The calls that nvcc and clang emit to register a file's kernels, and for the <<< >>> of a launch.
#include <array>

#include "api/cudart/cudart.h"
#include "api/cudart/registry.h"

namespace {

using anywarp::cudart::Registry;

struct Configuration {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  size_t shared_bytes;
  cudaStream_t stream;
};

// A stack, because a launch's arguments may launch too. It has no destructor, which would run before the
// program's static ones.
thread_local std::array<Configuration, 32> configurations;
thread_local size_t configuration_count = 0;

Registry::Image* image_of(void** handle) { return reinterpret_cast<Registry::Image*>(handle); }

}  // namespace

ANYWARP_EXPORT void** __cudaRegisterFatBinary(void* fatbin) {
  return reinterpret_cast<void**>(Registry::get().add_image(fatbin));
}

ANYWARP_EXPORT void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

ANYWARP_EXPORT void __cudaUnregisterFatBinary(void** handle) {
  Registry::get().remove_image(image_of(handle));
}

// Each of these three is passed further arguments, which say nothing that the PTX does not.
ANYWARP_EXPORT void __cudaRegisterFunction(void** handle, const char* host_function, char* /*unused*/,
                                           const char* name) {
  Registry::get().add_kernel(image_of(handle), host_function, name);
}

ANYWARP_EXPORT void __cudaRegisterVar(void** handle, char* host_variable, char* /*unused*/,
                                      const char* name) {
  Registry::get().add_variable(image_of(handle), host_variable, name);
}

ANYWARP_EXPORT void __cudaRegisterManagedVar(void** handle, void** pointer, char* /*unused*/,
                                             const char* name) {
  Registry::get().add_managed_variable(image_of(handle), pointer, name);
}

// Called before host code first touches a managed variable.
ANYWARP_EXPORT char __cudaInitModule(void** handle) {
  try {
    Registry::get().load(image_of(handle));
    return 1;
  } catch (const std::exception&) {
    return 0;
  }
}

// The launch is skipped unless this returns 0.
ANYWARP_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                    cudaStream_t stream) {
  if (configuration_count == configurations.size()) {
    anywarp::cudart::set_last_error(cudaErrorLaunchMaxDepthExceeded);
    return 1;
  }
  configurations[configuration_count++] = {
      {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes, stream};
  return 0;
}

ANYWARP_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                                      cudaStream_t* stream) {
  // clang launches whatever the result, and an empty grid makes that an error.
  const bool configured = configuration_count > 0;
  const Configuration top = configured ? configurations[--configuration_count] : Configuration{};
  *grid = {top.grid[0], top.grid[1], top.grid[2]};
  *block = {top.block[0], top.block[1], top.block[2]};
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  if (configured) return cudaSuccess;
  anywarp::cudart::set_last_error(cudaErrorMissingConfiguration);
  return cudaErrorMissingConfiguration;
}
