#include "tools/bench/measuring.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <sstream>

#include "runtime/device/backends.h"
#include "support/error.h"
#include "support/launcher.h"
#include "support/prefix.h"
#include "tools/bench/efficiency.h"
#include "tools/bench/power.h"
#include "tools/program.h"

namespace anywarp::bench {
namespace {

using Fields = std::vector<std::string>;

bool is_launched_in_job() {
  const JobPlace place = find_job_place();
  return place.local_ranks > 1 || place.has_other_hosts;
}

Fields command_for(const BenchOptions& options) {
  const char* own = is_launched_in_job() ? "libexec/anywarp-measure-mpi" : "libexec/anywarp-measure";
  Fields command = {options.program.empty() ? (install_prefix() / own).string() : options.program,
                    fmt::format("{}", options.seconds), std::to_string(options.linpack_order)};
  for (std::string& name : with_peaks(options.names)) command.push_back(std::move(name));
  return command;
}

void read_lines(const Fields& command, const std::function<void(const Fields&)>& take) {
  int ends[2] = {};
  pid_t child = 0;
  if (pipe2(ends, O_CLOEXEC) != 0) fail(ErrorKind::System, "cannot make a pipe: {}", std::strerror(errno));
  const std::unique_ptr<FILE, decltype(&fclose)> output(fdopen(ends[0], "r"), fclose);
  const int reason = start_process(command, {.output = ends[1]}, child);
  close(ends[1]);
  if (reason != 0) fail(ErrorKind::System, "cannot run {}: {}", command[0], std::strerror(reason));
  for (std::array<char, 4096> line; std::fgets(line.data(), line.size(), output.get()) != nullptr;) {
    Fields fields;
    std::istringstream text(std::string(line.data(), std::strcspn(line.data(), "\n")));
    for (std::string field; std::getline(text, field, '\t');) fields.push_back(field);
    if (!fields.empty()) take(fields);
  }
  if (const std::string ending = describe_ending(wait_for_process(child)); !ending.empty())
    fail(ErrorKind::System, "{} {}", command[0], ending);
}

std::vector<Sensor> chosen_sensors(const BenchOptions& options) {
  std::vector<Sensor> sensors;
  for (const std::string& folder : options.sensors) {
    std::optional<Sensor> sensor = open_sensor(folder);
    if (!sensor)
      fail(ErrorKind::InvalidInput,
           "cannot read energy_uj, energy1_input, power1_input or power1_average in {}", folder);
    sensors.push_back(std::move(*sensor));
  }
  return sensors;
}

// Only sensors that cover the whole job count. anywarp's devices report made-up bus addresses.
std::vector<Sensor> find_sensors(const Run& run, const std::string& reported_address) {
  if (run.hosts > 1) return {};
  if (run.device.starts_with("anywarp CPU")) return processor_sensors();
  if (run.devices > 1) return {};
  if (!run.device.starts_with("anywarp ")) return card_sensors(reported_address);
  const char* selector = std::getenv(runtime::kDeviceVariable);
  for (const runtime::Detail& detail : runtime::open_device(selector != nullptr ? selector : "")->details()) {
    const auto* address = std::get_if<std::string>(&detail.value);
    if (detail.name == std::string_view("pci_address") && *address != "none") return card_sensors(*address);
  }
  return {};
}

std::string current_date() {
  const time_t now = time(nullptr);
  tm parts = {};
  std::array<char, 32> text = {};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

class Listener {
 public:
  explicit Listener(const BenchOptions& options) : options_(options), sensors_(chosen_sensors(options)) {}

  // Lines that a library has printed are passed on.
  void take(const Fields& fields) {
    if (fields[0] == "device") return start(fields);
    if (run_ && fields[0] == "figure" && fields.size() == 8 && !unit_of(fields[1]).empty()) {
      keep_best({fields[1], unit_of(fields[1]), std::stod(fields[2]), std::stod(fields[3]),
                 std::stoll(fields[6]), fields[7]},
                {std::stod(fields[4]), std::stod(fields[5])});
      if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "anywarp: measured {}\n", fields[1]);
    } else if (run_ && fields[0] == "missing" && fields.size() == 3) {
      if (std::ranges::count(run_->missing, fields[1], &Missing::name) == 0)
        run_->missing.push_back({fields[1], fields[2]});
    } else {
      fmt::print(stderr, "{}\n", printable(fields[0]));
    }
  }

  std::optional<Run> finish() {
    if (!run_) return std::nullopt;
    meter_->stop();
    for (Figure& figure : run_->figures) {
      const auto [start, end] = spans_.at(figure.name);
      const std::optional<double> watts = options_.watts ? options_.watts : meter_->watts(start, end);
      if (watts && figure.unit == "FLOP/s")
        figure.power = {*watts, figure.sustained / *watts, options_.watts ? "--watts" : meter_->source()};
    }
    return run_;
  }

 private:
  using Span = std::pair<double, double>;

  // Only peaks are measured twice.
  void keep_best(const Figure& figure, Span span) {
    const auto earlier = std::ranges::find(run_->figures, figure.name, &Figure::name);
    if (earlier != run_->figures.end() && earlier->value >= figure.value) return;
    *(earlier != run_->figures.end() ? &*earlier : &run_->figures.emplace_back()) = figure;
    spans_[figure.name] = span;
  }

  void start(const Fields& fields) {
    if (fields.size() != 10 || fields[1] != "1")
      fail(ErrorKind::InvalidInput, "the measuring program is from another version of anywarp");
    Run& run = run_.emplace(Run{ANYWARP_VERSION,
                                current_date(),
                                options_.label,
                                fields[2],
                                std::stoi(fields[4]),
                                std::stoi(fields[5]),
                                std::stoi(fields[6]),
                                std::stoi(fields[7]),
                                std::stoi(fields[8]),
                                std::stoi(fields[9]),
                                {},
                                {},
                                {}});
    if (run.ranks == 1 && is_launched_in_job())
      fail(ErrorKind::InvalidInput,
           "the launcher has started several ranks, but MPI has not joined them; use the mpirun of the MPI "
           "that "
           "the measuring program was built with, or srun --mpi=pmix");
    if (options_.devices_per_card > 0) {
      run.devices_per_card = options_.devices_per_card;
      run.cards = (run.devices + run.devices_per_card - 1) / run.devices_per_card;
    }
    meter_.emplace(!sensors_.empty() || options_.watts ? sensors_ : find_sensors(run, fields[3]));
  }

  const BenchOptions& options_;
  const std::vector<Sensor> sensors_;
  std::optional<Run> run_;
  std::optional<Meter> meter_;
  std::map<std::string, Span> spans_;  // of the figures
};

}  // namespace

std::optional<Run> measure(const BenchOptions& options) {
  const DataSheet sheet = read_data_sheet(options.data_sheet);
  const Fields command = command_for(options);
  if (options.program.empty()) {
    if (!std::filesystem::exists(command[0]))
      fail(ErrorKind::Unsupported, "this anywarp was built without MPI, so it measures one rank only");
    choose_device(options.device);
  }
  Listener listener(options);
  read_lines(command, [&](const Fields& fields) { listener.take(fields); });
  std::optional<Run> run = listener.finish();
  if (run) relate_figures(*run, sheet);
  if (!run && !is_launched_in_job()) fail(ErrorKind::InvalidInput, "{} has measured nothing", command[0]);
  return run;
}

}  // namespace anywarp::bench
