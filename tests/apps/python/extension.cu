#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <torch/extension.h>

#ifndef __ANYWARP__
#error "another compiler was chosen"
#endif

template <typename T>
__global__ void scale(const T* input, T* output, int count, float factor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) output[i] = static_cast<float>(input[i]) * factor;
}

static torch::Tensor scaled(const torch::Tensor& input, float factor) {
  torch::Tensor output = torch::empty_like(input);
  const int count = input.numel();
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(input.scalar_type(), "scaled", [&] {
    scale<<<(count + 127) / 128, 128, 0, at::cuda::getCurrentCUDAStream()>>>(
        input.data_ptr<scalar_t>(), output.data_ptr<scalar_t>(), count, factor);
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return output;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("scaled", scaled); }
