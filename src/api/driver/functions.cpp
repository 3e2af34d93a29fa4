#include "api/driver/driver.h"
#include "runtime/device/limits.h"

namespace anywarp::driver {
namespace {

// GPUs hand out shared memory in steps of up to this.
constexpr size_t kSharedStep = 1024;

size_t attribute_value(CUfunction_attribute attribute, const Function& function) {
  Kernel& kernel = *function.kernel;
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return kernel.max_block_threads();
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return kernel.resources().static_shared_bytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return function->variables().constant_bytes();
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return kernel.footprint().local_bytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return kernel.footprint().registers;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return function->target_sm();
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return 10 * limits::kCapabilityMajor + limits::kCapabilityMinor;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return kernel.max_dynamic_shared_bytes();
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return kernel.preferred_carveout;
    default:
      if (static_cast<unsigned>(attribute) < CU_FUNC_ATTRIBUTE_MAX) return 0;
      reject(CUDA_ERROR_INVALID_VALUE, "there is no function attribute {}", static_cast<int>(attribute));
  }
}

// Grids that wait on all their blocks are sized from this.
int resident_blocks(Kernel& kernel, int block_threads, size_t shared_bytes) {
  if (block_threads <= 0) reject(CUDA_ERROR_INVALID_VALUE, "a block cannot have {} threads", block_threads);
  const bool fits = static_cast<uint32_t>(block_threads) <= kernel.max_block_threads() &&
                    (shared_bytes == 0 || shared_bytes <= kernel.max_dynamic_shared_bytes());
  return fits ? static_cast<int>(kernel.footprint(block_threads, shared_bytes).resident_blocks) : 0;
}

}  // namespace

Function function_at(CUfunction handle, const std::shared_ptr<Context>& context) {
  std::optional<Function> function = Platform::get().functions.find(handle);
  return function ? std::move(*function) : Platform::get().functions.at(function_handle(handle, context));
}

void cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  required(value) = static_cast<int>(attribute_value(attribute, function_at(function)));
}

void cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  const Function found = function_at(function);
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    found.kernel->set_max_dynamic_shared_bytes(value);
  } else if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT && value >= -1 && value <= 100) {
    found.kernel->preferred_carveout = value;
  } else {
    reject(CUDA_ERROR_INVALID_VALUE, "function attribute {} cannot be set to {}", static_cast<int>(attribute),
           value);
  }
}

// Only a preference, and no device divides its cache.
void cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config) {
  function_at(function);
  check_flags(config, CU_FUNC_CACHE_PREFER_EQUAL);
}

void cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig /*config*/) { function_at(function); }

// The code itself waits for a launch, which gives the block's shape.
void cuFuncLoad(CUfunction function) { function_at(function).kernel->resources(); }

void cuFuncGetModule(CUmodule* module, CUfunction function) {
  required(module) = function_at(function)->handle;
}

void cuFuncGetName(const char** name, CUfunction function) {
  required(name) = function_at(function).kernel->signature().name.c_str();
}

// Callers count parameters by asking until this fails, so it has no message.
void cuFuncGetParamInfo(CUfunction function, size_t index, size_t* offset, size_t* bytes) {
  const Function found = function_at(function);
  const std::vector<ptx::ParameterLayout>& parameters = found.kernel->signature().parameters;
  if (index >= parameters.size()) throw Failure(CUDA_ERROR_INVALID_VALUE, "");
  required(offset) = parameters[index].offset;
  if (bytes != nullptr) *bytes = parameters[index].size;
}

void cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int block_threads,
                                                 size_t shared_bytes) {
  required(blocks) = resident_blocks(*function_at(function).kernel, block_threads, shared_bytes);
}

void cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, CUfunction function, int block_threads,
                                                          size_t shared_bytes, unsigned flags) {
  check_flags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  driver::cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_threads, shared_bytes);
}

void cuOccupancyMaxPotentialBlockSize(int* min_grid, int* block_threads, CUfunction function,
                                      CUoccupancyB2DSize shared_for_block, size_t shared_bytes,
                                      int block_limit) {
  const Function found = function_at(function);
  if (block_limit < 0) reject(CUDA_ERROR_INVALID_VALUE, "a block cannot have {} threads", block_limit);
  int threads = static_cast<int>(found.kernel->max_block_threads());
  if (block_limit > 0) threads = std::min(threads, block_limit);
  constexpr int kWarp = limits::kWarpThreads;
  const auto shared_for = [&](int count) {
    return shared_for_block ? shared_for_block(count) : shared_bytes;
  };
  const auto blocks_of = [&](int count) { return resident_blocks(*found.kernel, count, shared_for(count)); };
  while (threads > 0 && blocks_of(threads) == 0) threads = (threads - 1) / kWarp * kWarp;
  required(block_threads) = threads;
  required(min_grid) =
      threads > 0 ? blocks_of(threads) * static_cast<int>(found->device().capabilities().processors) : 0;
}

void cuOccupancyMaxPotentialBlockSizeWithFlags(int* min_grid, int* block_threads, CUfunction function,
                                               CUoccupancyB2DSize shared_for_block, size_t shared_bytes,
                                               int block_limit, unsigned flags) {
  check_flags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  driver::cuOccupancyMaxPotentialBlockSize(min_grid, block_threads, function, shared_for_block, shared_bytes,
                                           block_limit);
}

void cuOccupancyAvailableDynamicSMemPerBlock(size_t* shared_bytes, CUfunction function, int blocks,
                                             int block_threads) {
  const Function found = function_at(function);
  if (blocks < 1 || blocks > resident_blocks(*found.kernel, block_threads, 0)) {
    reject(CUDA_ERROR_INVALID_VALUE, "a multiprocessor cannot hold {} blocks of {} threads", blocks,
           block_threads);
  }
  const size_t share =
      found->device().capabilities().processor_shared_bytes / blocks / kSharedStep * kSharedStep;
  const size_t taken = found.kernel->resources().dynamic_shared_offset;
  required(shared_bytes) =
      std::min<size_t>(found.kernel->max_dynamic_shared_bytes(), share - std::min(share, taken));
}

}  // namespace anywarp::driver
