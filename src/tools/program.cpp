#include "tools/program.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <future>

#include "loader/libraries.h"
#include "runtime/device/backends.h"
#include "runtime/digest.h"
#include "support/error.h"
#include "support/prefix.h"
#include "support/trace.h"

namespace anywarp {
namespace {

namespace fs = std::filesystem;

void prepend_to_variable(const char* name, const std::string& value) {
  const char* old = std::getenv(name);
  setenv(name, (old != nullptr && *old != '\0' ? value + ":" + old : value).c_str(), 1);
}

bool is_listable(std::string_view path) { return path.find_first_of(" :;$") == std::string_view::npos; }

// A folder that nobody else can change.
fs::path private_folder() {
  const char* session = std::getenv("XDG_RUNTIME_DIR");
  const bool has_session =
      session != nullptr && *session == '/' && is_listable(session) && access(session, W_OK) == 0;
  const fs::path folder = fs::path(has_session ? session : "/tmp") / fmt::format("anywarp-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status = {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    fail(ErrorKind::System, "cannot make {} a private folder; remove it, or set XDG_RUNTIME_DIR",
         folder.string());
  }
  return folder;
}

// The dynamic linker's lists cannot quote a space or a colon, so such a path is reached through a link.
fs::path listable_path(const fs::path& path) {
  if (is_listable(path.native())) return path;
  const fs::path link = private_folder() / runtime::digest(path.native());
  std::error_code error;
  fs::create_directory_symlink(path, link, error);
  if (error && error != std::errc::file_exists)
    fail(ErrorKind::System, "cannot make the link {}: {}", link.string(), error.message());
  return link;
}

// The environment reaches the program's children too.
void substitute_libraries() {
  const fs::path folder = listable_path(install_prefix() / "lib");
  prepend_to_variable("LD_LIBRARY_PATH", folder);
  // A program's DT_RPATH comes before that path, but a library that is already loaded comes before both.
  const auto preload = [&](const char* name) {
    if (fs::exists(folder / name)) prepend_to_variable("LD_PRELOAD", folder / name);
  };
  preload("anywarp/loader.so");
  for (const char* name : loader::kLibraries) preload(name);
  // An unset PATH stands for a default list, which would be lost.
  if (std::getenv("PATH") != nullptr) prepend_to_variable("PATH", folder / "anywarp/bin");
  // NVTX 3 is inside the program, and calls a tool. One that the user has chosen stays.
  setenv("NVTX_INJECTION64_PATH", (folder / "libnvToolsExt.so.1").c_str(), 0);
}

// For programs that compile while they run, such as Triton, CuPy, Numba, XLA and PyTorch's extension builder.
// Machines with NVIDIA's toolkit often have these set already, and its tools would write machine code.
void substitute_toolkit() {
  const fs::path prefix = listable_path(install_prefix());
  setenv("CUDA_HOME", prefix.c_str(), 1);
  setenv("CUDA_PATH", prefix.c_str(), 1);
  setenv("TRITON_PTXAS_PATH", (prefix / "bin/ptxas").c_str(), 1);
  setenv("TRITON_LIBCUDA_PATH", (prefix / "lib").c_str(), 1);
  const char* flags = std::getenv("XLA_FLAGS");
  // Without its dashes, the user's value is the name of a file.
  if (flags == nullptr || *flags == '\0' || std::string_view(flags).find("--") != std::string_view::npos)
    setenv("XLA_FLAGS",
           fmt::format("--xla_gpu_cuda_data_dir={} {}", prefix.string(), flags ? flags : "").c_str(), 1);
}

std::atomic<pid_t> child = 0;

// While it lives, the signals that would end us are the child's. A terminal sends it its own interrupt.
class ForwardedSignals {
 public:
  ForwardedSignals() {
    struct sigaction action = {};
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    action.sa_sigaction = [](int signal, siginfo_t* info, void* /*context*/) {
      if (info->si_code != SI_KERNEL && child != 0) kill(child, signal);
    };
    for (auto& [signal, former] : formers_) {
      sigaction(signal, nullptr, &former);
      if (former.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
    }
  }
  ForwardedSignals(const ForwardedSignals&) = delete;
  ForwardedSignals& operator=(const ForwardedSignals&) = delete;
  ~ForwardedSignals() {
    child = 0;
    for (const auto& [signal, former] : formers_) sigaction(signal, &former, nullptr);
  }

 private:
  std::pair<int, struct sigaction> formers_[4] = {{SIGHUP, {}}, {SIGINT, {}}, {SIGQUIT, {}}, {SIGTERM, {}}};
};

int report_not_started(const std::string& program, int reason) {
  fmt::print(stderr, "anywarp: error: cannot run {}: {}\n", program, std::strerror(reason));
  return reason == ENOENT ? 127 : 126;
}

}  // namespace

void choose_device(const std::string& device) {
  if (!device.empty()) setenv(runtime::kDeviceVariable, device.c_str(), 1);
  // A bad choice is clearer here than as an error code inside the program.
  if (const char* selector = std::getenv(runtime::kDeviceVariable)) runtime::open_device(selector);
}

void prepare_environment(const std::string& device) {
  choose_device(device);
  substitute_libraries();
  substitute_toolkit();
}

void prepare_cpu_environment(const std::string& device, const char* command) {
  const char* inherited = std::getenv(runtime::kDeviceVariable);
  const std::string chosen = device.empty() && inherited != nullptr ? inherited : device;
  if (!chosen.empty() && chosen.substr(0, chosen.find(':')) != "cpu") {
    fail(ErrorKind::Unsupported, "`anywarp {}` runs kernels only on the CPU, and {} is '{}'", command,
         device.empty() ? runtime::kDeviceVariable : "--device", chosen);
  }
  prepare_environment(device);
}

int become_program(const std::vector<std::string>& program) {
  const std::vector<char*> arguments = argument_vector(program);
  execvp(arguments[0], arguments.data());
  return report_not_started(program[0], errno);
}

Ending run_with_journal(const std::vector<std::string>& program, ToolSettings settings,
                        const std::function<void(const std::string&)>& take, const ProcessStreams& streams) {
  const TemporaryDirectory folder;
  settings.journal = fs::absolute(folder.path()) / "journal";
  write_file(settings.journal, "");
  export_tool_settings(settings);
  JournalReader journal(settings.journal);
  const auto catch_up = [&] {
    while (const std::optional<std::string> record = journal.next()) take(*record);
  };

  const ForwardedSignals signals;
  pid_t started = 0;
  if (const int reason = start_process(program, streams, started))
    throw ProgramNotStarted{report_not_started(program[0], reason)};
  child = started;
  std::future<Ending> ending =
      std::async(std::launch::async, [started] { return Ending{wait_for_process(started), trace::now()}; });
  while (settings.tool == Tool::Check &&
         ending.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
    catch_up();
  ending.wait();
  child = 0;
  catch_up();
  return ending.get();
}

std::string describe_ending(const ProcessStatus& status) {
  if (status.signal != 0) return fmt::format("was killed ({})", strsignal(status.signal));
  return status.exit_code != 0 ? fmt::format("exited with status {}", status.exit_code) : "";
}

void check_writable(const std::string& path) {
  std::error_code ignored;
  const fs::path folder = fs::absolute(path, ignored).parent_path();
  const bool is_folder = fs::is_directory(path, ignored);
  if (is_folder || access(fs::exists(path, ignored) ? path.c_str() : folder.c_str(), W_OK) != 0)
    fail(ErrorKind::System, "cannot write {}: {}", path, std::strerror(is_folder ? EISDIR : errno));
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace(result, '\t', ' ');
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return result;
}

}  // namespace anywarp
