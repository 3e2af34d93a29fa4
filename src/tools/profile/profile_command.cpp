#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "support/error.h"
#include "support/prefix.h"
#include "tools/commands.h"
#include "tools/profile/outputs.h"
#include "tools/program.h"

namespace anywarp {
namespace {

using namespace profile;

// The report can do without them.
std::optional<Peaks> measure_peaks() {
  export_tool_settings({});
  const MemoryFile output("peaks");
  const ProcessStatus status =
      run_process({install_prefix() / "libexec/anywarp-peaks"}, {.output = output.descriptor()});
  std::istringstream text(output.read());
  Peaks peaks;
  if (status.exit_code == 0 && std::getline(text, peaks.device) &&
      text >> peaks.float_operations >> peaks.double_operations >> peaks.bytes)
    return peaks;
  fmt::print(stderr, "anywarp profile: the device's peaks could not be measured, so there is no roofline\n");
  return std::nullopt;
}

// Its output is dropped, and its input is the first run's if that can be read again.
void run_counting(const ProfileOptions& options, off_t input_start, Recording& recording) {
  fmt::print(stderr, "anywarp profile: running the program again, on the CPU, to count\n");
  const char* chosen = std::getenv("ANYWARP_DEVICE");
  if (chosen != nullptr && !std::string_view(chosen).starts_with("cpu")) setenv("ANYWARP_DEVICE", "cpu", 1);
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  const bool has_input = input_start >= 0 && lseek(STDIN_FILENO, input_start, SEEK_SET) >= 0;
  const Ending status = run_with_journal(options.program, {.tool = Tool::Count, .kernel = options.kernel},
                                         std::bind_front(&Recording::take, &recording),
                                         {.input = has_input ? -1 : nothing, .output = nothing});
  close(nothing);
  if (status.exit_code != 0 && describe_ending(status) != recording.ending)
    fmt::print(stderr, "anywarp profile: in the counting run, the program {}\n", describe_ending(status));
}

}  // namespace

int profile_command(const ProfileOptions& options) {
  for (const std::string& path : {options.trace, options.html, options.json}) {
    if (!path.empty()) check_writable(path);
  }
  prepare_environment(options.device);
  Recording recording;
  for (const std::string& word : options.program)
    recording.command += (recording.command.empty() ? "" : " ") + word;
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);

  const Ending status =
      run_with_journal(options.program, {Tool::Profile}, std::bind_front(&Recording::take, &recording));
  recording.ending = describe_ending(status);
  recording.finish(status.ended_nanoseconds);
  write_file(options.trace, render_trace(recording));

  if (!options.html.empty()) recording.peaks = measure_peaks();
  // A program that was stopped is not wanted again.
  if (options.counts && status.signal != SIGINT && status.signal != SIGTERM)
    run_counting(options, input_start, recording);
  fmt::print(stderr, "{}", render_tables(recording));
  if (!options.json.empty()) write_file(options.json, render_json(recording));
  if (!options.html.empty()) write_file(options.html, render_html(recording));
  if (!recording.ending.empty()) fmt::print(stderr, "\nThe program {}.\n", recording.ending);
  fmt::print(stderr, "\nThe trace is {}{}\n", options.trace,
             options.html.empty() ? "" : ", and the report is " + options.html);
  return status.exit_code;
}

}  // namespace anywarp
