#pragma once

#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "support/files.h"
#include "workload.h"

// Each runtime lives in a process of its own: they bring clashing libraries, and one may crash.
namespace anywarp::bench {

struct Runtime {
  std::string name;
  std::string api;                       // "cuda", "opencl", "glsl" or "host"
  std::vector<std::string> environment;  // NAME=VALUE
  bool timed = true;
  bool has_one_core = false;

  bool can_run(const Case& benchmark) const;
};

// A runtime's process. It starts on the first request, and again after a failure. Failures throw Error.
class Worker {
 public:
  explicit Worker(Runtime runtime) : runtime_(std::move(runtime)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  const Runtime& runtime() const { return runtime_; }
  std::string description() { return ask("describe", ""); }
  // Loads the case, and runs it once. Returns the milliseconds that compiling and running took.
  double prepare(const Case& benchmark) { return std::stod(ask("prepare", benchmark.name)); }
  std::string read(ArrayId array) { return ask("read", std::to_string(array.index)); }
  // Runs the prepared case for about `seconds`, and returns each run's milliseconds.
  std::vector<double> time(double seconds);
  // What the process wrote to its standard error since the last call.
  std::string take_log();

 private:
  std::string ask(std::string_view verb, std::string_view operand);
  void start();
  void stop();

  Runtime runtime_;
  MemoryFile log_{"worker-log"};
  size_t log_taken_ = 0;
  int socket_ = -1;
  std::thread process_;
};

// The worker's side: answers requests on standard input until it closes.
void serve(std::string_view api);

}  // namespace anywarp::bench
