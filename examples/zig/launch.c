/* Runs kernel.zig's PTX, and checks its results. docs/fortran.md has the commands. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

enum { kCount = 100000, kBlockThreads = 256 };

static void check(CUresult status) {
  const char* text = "";
  if (status == CUDA_SUCCESS) return;
  cuGetErrorString(status, &text);
  fprintf(stderr, "%s\n", text);
  exit(1);
}

int main(int argc, char** argv) {
  static unsigned steps[kCount];
  unsigned count = kCount, longest = 0;
  CUcontext context;
  CUmodule module;
  CUfunction collatz;
  CUdeviceptr on_device;
  void* arguments[] = {&on_device, &count};
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  check(cuModuleLoad(&module, argc > 1 ? argv[1] : "kernel.ptx"));
  check(cuModuleGetFunction(&collatz, module, "collatz"));
  check(cuMemAlloc(&on_device, sizeof steps));
  check(cuLaunchKernel(collatz, (count + kBlockThreads - 1) / kBlockThreads, 1, 1, kBlockThreads, 1, 1, 0,
                       NULL, arguments, NULL));
  check(cuMemcpyDtoH(steps, on_device, sizeof steps));

  for (unsigned index = 0; index < count; ++index) {
    unsigned wanted = 0;
    for (unsigned long long value = index + 1; value != 1; ++wanted)
      value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    if (steps[index] != wanted)
      return printf("%u takes %u steps, not %u\n", index + 1, wanted, steps[index]), 1;
    if (wanted > steps[longest]) longest = index;
  }
  printf("%u takes the most steps: %u\n", longest + 1, steps[longest]);
}
