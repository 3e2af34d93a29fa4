#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/journal.h"
#include "support/process.h"
#include "support/tool_settings.h"

// How the commands start a user's program.
namespace anywarp {

// Sets this process's environment, so that its children use that device. An empty one leaves the choice to
// ANYWARP_DEVICE. Throws if there is no such device.
void choose_device(const std::string& device);
// The same, and they use our libraries and tools.
void prepare_environment(const std::string& device);
// The same for a tool that has only the CPU.
void prepare_cpu_environment(const std::string& device, const char* command);

// Replaces this process, so it returns only when that cannot be done, with a shell's status for that.
int become_program(const std::vector<std::string>& program);

struct Ending : ProcessStatus {
  uint64_t ended_nanoseconds = 0;  // as trace::now() gives it
};

// Runs the program under a tool, and passes on each record of its journal: for a check soon after it is
// written, and otherwise at the end, so as to take no time from the program. A signal that would end this
// process goes to the program instead. Throws ProgramNotStarted.
Ending run_with_journal(const std::vector<std::string>& program, ToolSettings settings,
                        const std::function<void(const std::string&)>& take,
                        const ProcessStreams& streams = {});

// Its message has been printed.
struct ProgramNotStarted {
  int status;
};

// As in "was killed by Segmentation fault"; empty if it exited with 0.
std::string describe_ending(const ProcessStatus& status);

// Throws now if a report could not be written there later. It leaves the file as it is.
void check_writable(const std::string& path);

// Without the characters that would steer a terminal.
std::string printable(std::string_view text);

}  // namespace anywarp
