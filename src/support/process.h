#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace anywarp {

struct ProcessStreams {
  // Descriptors for the child's standard streams; -1 shares ours.
  int input = -1;
  int output = -1;
  int error = -1;
};

struct ProcessStatus {
  int exit_code = 0;  // 128 + signal for a killed process, as in a shell
  int signal = 0;
  bool known = true;  // false when the host program reaped the child first, or ignores SIGCHLD
};

// Runs arguments[0], found through PATH, with no shell in between, and waits for it.
// Throws Error when it cannot be started.
ProcessStatus run_process(const std::vector<std::string>& arguments, const ProcessStreams& streams = {});
// Its two halves. The first returns 0, or why it failed as an errno.
int start_process(const std::vector<std::string>& arguments, const ProcessStreams& streams, pid_t& child);
ProcessStatus wait_for_process(pid_t child);

// For exec. It points into the arguments.
std::vector<char*> argument_vector(const std::vector<std::string>& arguments);

}  // namespace anywarp
