// Prints the time and the peak memory of loading generated modules from 3 MB to 30 MB, and of a first launch.
// Each size runs in a process of its own. Usage: load-scaling [MEGABYTES...]

#include <cuda.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

struct Shape {
  const char* name;
  // Gives the text of the module's part with this number.
  std::string (*part)(size_t number);
  const char* opening = "";
  const char* closing = "";
};

std::string statements(size_t number) {
  return fmt::format("L{0}: mad.lo.u32 %r{1}, %r{2}, 3, 1;\n@%p bra L{0};\n", number, number + 1, number);
}

std::string small_kernel(size_t number) {
  std::string text =
      fmt::format(".global .u32 v{0} = {0};\n.entry k{0}() {{\n.reg .b32 %r<99>;\n.reg .pred %p;\n", number);
  for (size_t i = 0; i < 20; ++i) text += statements(i);
  return text + "}\n";
}

constexpr Shape kShapes[] = {
    {"many kernels", small_kernel},
    {"one function", statements, ".func f() {\n.reg .b32 %r<100000000>;\n.reg .pred %p;\n", "}\n"},
    {"one array", [](size_t number) { return fmt::format("{},\n", number % 1000); }, ".global .u32 v[] = {",
     "0};\n"},
};

void check(CUresult status) {
  if (status != CUDA_SUCCESS) std::_Exit(EXIT_FAILURE);
}

struct Usage {
  double seconds;
  double peak_megabytes;
};

Usage usage_of(int who) {
  rusage usage = {};
  getrusage(who, &usage);
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  return {seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss / 1e3};
}

void measure(const Shape& shape, size_t megabytes) {
  std::string text =
      std::string(".version 8.0\n.target sm_80\n.address_size 64\n.entry first() { ret; }\n") + shape.opening;
  text.reserve((megabytes + 1) * 1000000);
  for (size_t number = 0; text.size() < megabytes * 1000000; ++number) text += shape.part(number);
  text += shape.closing;

  CUcontext context = nullptr;
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  check(cuInit(0));
  check(cuDevicePrimaryCtxRetain(&context, 0));
  check(cuCtxSetCurrent(context));
  const Usage before = usage_of(RUSAGE_SELF);
  check(cuModuleLoadData(&module, text.c_str()));
  const Usage loaded = usage_of(RUSAGE_SELF);
  check(cuModuleGetFunction(&kernel, module, "first"));
  check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  check(cuCtxSynchronize());
  fmt::print("{:<14}{:>4}{:>12.2f}{:>10.0f}{:>16.2f}\n", shape.name, megabytes,
             loaded.seconds - before.seconds, loaded.peak_megabytes - before.peak_megabytes,
             usage_of(RUSAGE_CHILDREN).seconds);
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<size_t> sizes;
  for (int i = 1; i < argc; ++i) sizes.push_back(std::strtoul(argv[i], nullptr, 10));
  if (sizes.empty()) sizes = {3, 10, 30};
  setenv("ANYWARP_DEBUG", "nocache", 1);
  fmt::print("{:<14}{:>4}{:>12}{:>10}{:>16}\n", "module", "MB", "load CPU s", "load MB", "compiler CPU s");
  for (const Shape& shape : kShapes) {
    for (const size_t megabytes : sizes) {
      std::fflush(stdout);
      if (fork() == 0) {
        measure(shape, megabytes);
        return EXIT_SUCCESS;
      }
      int status = 0;
      if (wait(&status) < 0 || status != 0) return EXIT_FAILURE;
    }
  }
}
