#include <cstring>

#include "api/driver/driver.h"

namespace anywarp::driver {
namespace {

void gather_arguments(const ptx::KernelSignature& signature, void** arguments, std::byte* parameters) {
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    if (arguments == nullptr || arguments[index] == nullptr) {
      reject(CUDA_ERROR_INVALID_VALUE, "kernel {} takes {} arguments, and the pointer to number {} is null",
             signature.name, signature.parameters.size(), index + 1);
    }
    std::memcpy(parameters + signature.parameters[index].offset, arguments[index],
                signature.parameters[index].size);
  }
}

void copy_argument_buffer(const ptx::KernelSignature& signature, void** extra, std::byte* parameters) {
  const void* buffer = nullptr;
  size_t bytes = 0;
  for (; extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = extra[1];
    } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      bytes = required(static_cast<size_t*>(extra[1]), "the pointer to the argument buffer's size");
    } else {
      reject(CUDA_ERROR_INVALID_VALUE, "`extra` has the unknown key {}", extra[0]);
    }
  }
  if (signature.parameters.empty()) return;
  const size_t needed = signature.parameters.back().offset + signature.parameters.back().size;
  if (buffer == nullptr || bytes < needed) {
    reject(CUDA_ERROR_INVALID_VALUE, "kernel {} takes {} bytes of arguments, and the buffer has {}",
           signature.name, needed, buffer != nullptr ? bytes : 0);
  }
  std::memcpy(parameters, buffer, needed);
}

std::vector<std::byte> pack_parameters(const ptx::KernelSignature& signature, void** arguments,
                                       void** extra) {
  std::vector<std::byte> parameters(signature.parameter_bytes);
  if (extra == nullptr || extra[0] == CU_LAUNCH_PARAM_END) {
    gather_arguments(signature, arguments, parameters.data());
  } else if (arguments == nullptr) {
    copy_argument_buffer(signature, extra, parameters.data());
  } else {
    reject(CUDA_ERROR_INVALID_VALUE, "the arguments are given both as a list and in `extra`");
  }
  return parameters;
}

// The rest are hints.
void check_attribute(const CUlaunchAttribute& attribute) {
  const CUlaunchAttributeValue& value = attribute.value;
  switch (attribute.id) {
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
      if (value.cooperative != 0)
        reject(CUDA_ERROR_NOT_SUPPORTED, "cooperative launches are not supported yet");
      break;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
      if (value.clusterDim.x > 1 || value.clusterDim.y > 1 || value.clusterDim.z > 1) {
        reject(CUDA_ERROR_INVALID_CLUSTER_SIZE, "compute capability 8.0 has no clusters");
      }
      break;
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
    case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
    case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
      reject(CUDA_ERROR_NOT_SUPPORTED, "launch attribute {} is not supported",
             static_cast<int>(attribute.id));
    default: break;
  }
}

}  // namespace

void cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                    unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,
                    void** arguments, void** extra) {
  const InContext<Stream> target = stream_at(stream);
  Function found = Platform::get().functions.at(function);
  const ptx::KernelSignature& signature = found.kernel->signature();
  if (found.context != target.context) {
    reject(CUDA_ERROR_INVALID_HANDLE, "kernel {} and the stream belong to different contexts",
           signature.name);
  }
  Launch launch = {.grid = {grid_x, grid_y, grid_z},
                   .block = {block_x, block_y, block_z},
                   .dynamic_shared_bytes = shared_bytes,
                   .stack_bytes = static_cast<uint32_t>(target.context->limit(CU_LIMIT_STACK_SIZE)),
                   .parameters = pack_parameters(signature, arguments, extra)};
  found.kernel->prepare(launch);
  target.context->submit(*target, {std::move(launch), std::move(found.object)});
}

void cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** arguments, void** extra) {
  const CUlaunchConfig& given = required(config, "the configuration");
  if (given.numAttrs != 0) required(given.attrs, "the list of attributes");
  for (const CUlaunchAttribute& attribute : std::span(given.attrs, given.numAttrs))
    check_attribute(attribute);
  driver::cuLaunchKernel(function, given.gridDimX, given.gridDimY, given.gridDimZ, given.blockDimX,
                         given.blockDimY, given.blockDimZ, given.sharedMemBytes, given.hStream, arguments,
                         extra);
}

void cuLaunchHostFunc(CUstream stream, CUhostFn function, void* user_data) {
  const InContext<Stream> target = stream_at(stream);
  required(function, "the function");
  target.context->submit_host_call(*target, [=](CUresult status) {
    if (status == CUDA_SUCCESS) function(user_data);
  });
}

}  // namespace anywarp::driver
