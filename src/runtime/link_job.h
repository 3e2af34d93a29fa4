#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ptx/link_modules.h"

namespace anywarp::runtime {

// The inputs of one link, for the driver's linker and for nvJitLink. Its "cubin" is PTX text, which the
// module loaders take.
class LinkJob {
 public:
  // Checks the PTX.
  void add(const char* name, std::string ptx, bool optional = false);
  // An object, or an archive, whose members are linked as they are needed.
  void add_host_file(const char* name, std::string_view file, bool is_archive);
  // The result lasts as long as the job.
  std::string& link();

 private:
  std::list<std::string> texts_;
  std::vector<ptx::LinkInput> inputs_;
};

}  // namespace anywarp::runtime
