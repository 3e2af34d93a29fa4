#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// What tests see of the library that stands in for libamdhip64 and librocblas. It records every call, and
// checks handles. Copies and fills really happen, but as late as HIP would allow, so a missing wait shows. A
// kernel does only what the test says.
namespace hip_double {

struct Call {
  std::string name;
  void* stream = nullptr;
  std::vector<uint64_t> numbers = {};  // the arguments that are not handles, for some functions
};

struct Launch {
  std::array<unsigned, 3> grid, block;
  unsigned dynamic_lds_bytes;
  unsigned static_lds_bytes;
  bool is_cooperative;
  const void* function;
  std::vector<char> argument;  // as long as the code object says
};

#pragma GCC visibility push(default)

// Those since the last time.
std::vector<Call> take_calls();
// It is called at the launch's turn in its stream.
void on_launch(std::function<void(const Launch&)> kernel);
// The call after `skipped` others of that function gives the code.
void fail(const std::string& function, int code, int skipped = 0);
// While this is set, the GPU is busy: a query does not find its event reached. Waiting still ends.
void hold(bool is_held);
// hipMalloc then gives addresses with no more than the alignment that HIP promises.
void misalign(bool is_on);

void record(const Call& call);
// Returns the code that the function is to give, or 0.
int failure_of(const std::string& function);

#pragma GCC visibility pop

}  // namespace hip_double
