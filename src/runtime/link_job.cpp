#include "runtime/link_job.h"

#include "compiler/ptx/module_interface.h"
#include "runtime/failure.h"
#include "runtime/fatbin.h"

namespace anywarp::runtime {

void LinkJob::add(const char* name, std::string ptx, bool optional) {
  ptx::check_module(ptx);
  inputs_.push_back({name, texts_.emplace_back(std::move(ptx)), optional});
}

void LinkJob::add_host_file(const char* name, std::string_view file, bool is_archive) {
  std::vector<std::string> modules = ptx_in_host_file(file);
  if (modules.empty() && !is_archive)
    reject(CUDA_ERROR_NO_BINARY_FOR_GPU, "the object {} holds no PTX", name);
  for (std::string& ptx : modules) add(name, std::move(ptx), is_archive);
}

std::string& LinkJob::link() {
  if (inputs_.empty()) reject(CUDA_ERROR_INVALID_VALUE, "the link has no inputs");
  return texts_.emplace_back(ptx::link_modules(inputs_));
}

}  // namespace anywarp::runtime
