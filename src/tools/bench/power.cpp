#include "tools/bench/power.h"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <set>
#include <utility>

#include "support/trace.h"

namespace anywarp::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kInterval(40);

template <typename T>
std::optional<T> value_in(const fs::path& file) {
  T value = {};
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

// Of microjoules. It starts again from 0 at `range`.
Sensor counter(std::string source, const fs::path& file, double range) {
  return {std::move(source),
          [file, range, last = value_in<double>(file).value_or(0)](double) mutable -> std::optional<double> {
            const std::optional<double> now = value_in<double>(file);
            if (!now) return std::nullopt;
            const double step = *now - std::exchange(last, *now);
            return step >= 0 || range > 0 ? std::optional((step >= 0 ? step : step + range) * 1e-6)
                                          : std::nullopt;
          }};
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code ignored;
  return {fs::directory_iterator(folder, ignored), fs::directory_iterator()};
}

std::vector<Sensor> nvml_sensors(const std::string& pci_address) {
  void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return {};
  const auto start = reinterpret_cast<int (*)()>(dlsym(library, "nvmlInit_v2"));
  const auto find =
      reinterpret_cast<int (*)(const char*, void**)>(dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2"));
  const auto read = reinterpret_cast<int (*)(void*, unsigned*)>(dlsym(library, "nvmlDeviceGetPowerUsage"));
  void* device = nullptr;
  if (start == nullptr || find == nullptr || read == nullptr || start() != 0 ||
      find(pci_address.c_str(), &device) != 0)
    return {};
  return {{"NVML", [=](double seconds) {
             unsigned milliwatts = 0;
             return read(device, &milliwatts) == 0 ? std::optional(milliwatts * 1e-3 * seconds)
                                                   : std::nullopt;
           }}};
}

double now() { return static_cast<double>(trace::now()) * 1e-9; }

}  // namespace

std::optional<Sensor> open_sensor(const fs::path& folder) {
  if (value_in<double>(folder / "energy_uj"))
    return counter("RAPL", folder / "energy_uj",
                   value_in<double>(folder / "max_energy_range_uj").value_or(0));
  if (value_in<double>(folder / "energy1_input")) return counter("hwmon", folder / "energy1_input", 0);
  for (const fs::path& file : {folder / "power1_input", folder / "power1_average"}) {
    if (!value_in<double>(file)) continue;
    return Sensor{"hwmon", [file](double seconds) {
                    const std::optional<double> microwatts = value_in<double>(file);
                    return microwatts ? std::optional(*microwatts * 1e-6 * seconds) : std::nullopt;
                  }};
  }
  return std::nullopt;
}

std::vector<Sensor> processor_sensors() {
  std::vector<Sensor> sensors;
  for (const fs::path& zone : entries_of("/sys/class/powercap")) {
    // intel-rapl-mmio counts the same packages again.
    if (!zone.filename().string().starts_with("intel-rapl:") ||
        !value_in<std::string>(zone / "name").value_or("").starts_with("package"))
      continue;
    std::optional<Sensor> sensor = open_sensor(zone);
    if (!sensor) return {};
    sensors.push_back(std::move(*sensor));
  }
  return sensors;
}

std::vector<Sensor> card_sensors(const std::string& pci_address) {
  std::string name = pci_address;
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  for (const fs::path& folder : entries_of(fs::path("/sys/bus/pci/devices") / name / "hwmon")) {
    if (std::optional<Sensor> sensor = open_sensor(folder)) return {std::move(*sensor)};
  }
  return nvml_sensors(pci_address);
}

Meter::Meter(std::vector<Sensor> sensors) : sensors_(std::move(sensors)) {
  if (!sensors_.empty()) thread_ = std::thread(&Meter::follow, this);
}

// A sensor that fails ends the readings.
void Meter::follow() {
  for (Reading last = {now(), 0}; !is_stopping_; std::this_thread::sleep_for(kInterval)) {
    const double time = now();
    for (const Sensor& sensor : sensors_) {
      const std::optional<double> joules = sensor.read(time - last.time);
      if (!joules) return;
      last.joules += *joules;
    }
    last.time = time;
    readings_.push_back(last);
  }
}

void Meter::stop() {
  is_stopping_ = true;
  if (thread_.joinable()) thread_.join();
}

std::optional<double> Meter::watts(double start, double end) const {
  const auto first = std::ranges::lower_bound(readings_, start, {}, &Reading::time);
  const auto after = std::ranges::upper_bound(readings_, end, {}, &Reading::time);
  if (after - first < 2) return std::nullopt;
  const Reading& last = after[-1];
  if (last.joules <= first->joules || last.time - first->time < (end - start) / 2) return std::nullopt;
  return (last.joules - first->joules) / (last.time - first->time);
}

std::string Meter::source() const {
  std::set<std::string> sources;
  for (const Sensor& sensor : sensors_) sources.insert(sensor.source);
  std::string text;
  for (const std::string& source : sources) text += (text.empty() ? "" : " and ") + source;
  return text;
}

}  // namespace anywarp::bench
