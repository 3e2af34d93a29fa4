#include "runtime/device/kernel_output.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string>

namespace anywarp::runtime {
namespace {

constexpr size_t kHeldBytes = 1 << 20;

struct Output {
  std::mutex mutex;
  std::string text;
  std::atomic<bool> waiting = false;

  void write() {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    text.clear();
    waiting = false;
  }
};

Output& output() {
  static auto* instance = new Output;
  return *instance;
}

}  // namespace

void append_kernel_output(std::string_view text) {
  Output& held = output();
  const std::lock_guard lock(held.mutex);
  held.text.append(text);
  held.waiting = true;
  if (held.text.size() >= kHeldBytes) held.write();
}

void flush_kernel_output() {
  Output& held = output();
  if (!held.waiting) return;
  const std::lock_guard lock(held.mutex);
  held.write();
}

}  // namespace anywarp::runtime
