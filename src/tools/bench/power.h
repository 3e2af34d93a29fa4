#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace anywarp::bench {

struct Sensor {
  std::string source;
  // The joules since the last call, which was so many seconds ago. Nothing if it cannot be read.
  std::function<std::optional<double>(double seconds)> read;
};

// For a folder of RAPL's or of hwmon's. Nothing if it has no power that can be read.
std::optional<Sensor> open_sensor(const std::filesystem::path& folder);
// Every package of the processor, or none.
std::vector<Sensor> processor_sensors();
// From hwmon, or else from NVIDIA's NVML.
std::vector<Sensor> card_sensors(const std::string& pci_address);

// Follows the sum of the sensors while it lives.
class Meter {
 public:
  explicit Meter(std::vector<Sensor> sensors);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() { stop(); }

  void stop();
  // Once it has stopped: the mean between two times of the monotonic clock, if it has enough readings there.
  std::optional<double> watts(double start, double end) const;
  std::string source() const;

 private:
  struct Reading {
    double time;
    double joules;  // in all
  };

  void follow();

  const std::vector<Sensor> sensors_;
  std::vector<Reading> readings_;
  std::atomic<bool> is_stopping_ = false;
  std::thread thread_;
};

}  // namespace anywarp::bench
