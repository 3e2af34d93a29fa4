#include "worker.h"

#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <optional>

#include "device.h"
#include "paths.h"
#include "support/error.h"
#include "support/process.h"

// A request is two messages, a verb and its operand. A reply is two as well: an error, or "", and the result.
namespace anywarp::bench {
namespace {

void send_message(int socket, std::string_view bytes) {
  const size_t size = bytes.size();
  // A dead peer shows when its answer is missing.
  send(socket, &size, sizeof size, MSG_NOSIGNAL);
  if (size > 0) send(socket, bytes.data(), size, MSG_NOSIGNAL);
}

bool receive_all(int socket, void* data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = recv(socket, static_cast<char*>(data) + done, size - done, 0);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

std::optional<std::string> receive_message(int socket) {
  size_t size = 0;
  if (!receive_all(socket, &size, sizeof size)) return std::nullopt;
  std::string bytes(size, '\0');
  if (!receive_all(socket, bytes.data(), size)) return std::nullopt;
  return bytes;
}

class Server {
 public:
  explicit Server(std::string_view api) : api_(api) {}

  std::string answer(const std::string& verb, const std::string& operand) {
    if (!device_)
      device_ = api_ == "cuda"   ? open_cuda_device()
                : api_ == "glsl" ? open_glsl_device()
                : api_ == "host" ? open_host_device()
                                 : open_opencl_device();
    if (verb == "describe") return device_->description();
    if (verb == "read") return device_->read({std::stoul(operand)});
    if (verb == "time") return time(std::stod(operand));
    for (const std::span<const Case> cases : {all_cases(), limit_cases()}) {
      if (const auto found = std::ranges::find(cases, operand, &Case::name); found != cases.end())
        return prepare(*found);
    }
    return prepare(kLaunchCase);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  }

  std::string prepare(const Case& benchmark) {
    workload_ = benchmark.workload();
    device_->load(workload_);
    const auto start = Clock::now();
    device_->bind_kernels(benchmark.source);
    device_->run();
    return std::to_string(milliseconds_since(start));
  }

  std::string time(double seconds) {
    const auto end = Clock::now() + std::chrono::duration<double>(seconds);
    // Another runtime ran last: wake this one's threads, and bring its arrays back into the caches.
    device_->run();
    std::string samples;
    do {
      const auto start = Clock::now();
      device_->run();
      const double milliseconds = milliseconds_since(start);
      samples.append(reinterpret_cast<const char*>(&milliseconds), sizeof milliseconds);
    } while (Clock::now() < end);
    return samples;
  }

  std::string_view api_;
  std::unique_ptr<Device> device_;
  Workload workload_;
};

}  // namespace

bool Runtime::can_run(const Case& benchmark) const {
  return api != "glsl" || std::filesystem::exists(twin_path(benchmark.name));
}

std::vector<double> Worker::time(double seconds) {
  const std::string bytes = ask("time", std::to_string(seconds));
  std::vector<double> samples(bytes.size() / sizeof(double));
  std::memcpy(samples.data(), bytes.data(), bytes.size());
  return samples;
}

std::string Worker::take_log() {
  std::string text = log_.read().substr(log_taken_);
  log_taken_ += text.size();
  return text;
}

std::string Worker::ask(std::string_view verb, std::string_view operand) {
  if (socket_ < 0) start();
  send_message(socket_, verb);
  send_message(socket_, operand);
  const std::optional<std::string> error = receive_message(socket_);
  std::optional<std::string> result = receive_message(socket_);
  if (error && error->empty() && result) return std::move(*result);
  stop();
  fail(ErrorKind::System, "{}: {}", runtime_.name, result ? *error : "its process died");
}

void Worker::start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    fail(ErrorKind::System, "cannot make a socket pair: {}", std::strerror(errno));
  }
  socket_ = ends[0];
  std::vector<std::string> command = runtime_.environment;
  command.insert(command.begin(), "env");
  if (runtime_.has_one_core) command.insert(command.end(), {"taskset", "-c", std::to_string(sched_getcpu())});
  command.insert(command.end(), {std::filesystem::read_symlink("/proc/self/exe"), "--worker", runtime_.api});
  process_ = std::thread([command, theirs = ends[1], log = log_.descriptor()] {
    try {
      run_process(command, {.input = theirs, .output = log, .error = log});
    } catch (const Error& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
    close(theirs);
  });
}

void Worker::stop() {
  if (socket_ < 0) return;
  close(std::exchange(socket_, -1));
  process_.join();
}

void serve(std::string_view api) {
  Server server(api);
  while (const std::optional<std::string> verb = receive_message(STDIN_FILENO)) {
    std::string error, result;
    try {
      result = server.answer(*verb, receive_message(STDIN_FILENO).value());
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    send_message(STDIN_FILENO, error);
    send_message(STDIN_FILENO, result);
  }
}

}  // namespace anywarp::bench
