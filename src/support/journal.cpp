#include "support/journal.h"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/tool_settings.h"

namespace anywarp {
namespace {

// A program that closes all its descriptors then reuses the low numbers for files of its own.
int open_journal() {
  constexpr int kHighDescriptor = 900;
  const int low = open(tool_settings().journal.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const int high = low >= 0 ? fcntl(low, F_DUPFD_CLOEXEC, kHighDescriptor) : -1;
  if (high < 0) return low;
  close(low);
  return high;
}

}  // namespace

void append_to_journal(std::string_view record) {
  const int programs_errno = errno;
  static const int descriptor = open_journal();
  static std::atomic<bool> has_failed = false;
  auto bytes = static_cast<uint32_t>(record.size());
  const iovec parts[] = {{&bytes, sizeof bytes}, {const_cast<char*>(record.data()), bytes}};
  // Nothing may follow a record that was cut short.
  if (!has_failed && writev(descriptor, parts, 2) != static_cast<ssize_t>(sizeof bytes + bytes) &&
      !has_failed.exchange(true)) {
    std::fprintf(stderr, "anywarp: cannot write to %s, so the report will be incomplete: %s\n",
                 tool_settings().journal.c_str(), std::strerror(errno));
  }
  errno = programs_errno;
}

std::optional<std::string> JournalReader::next() {
  uint32_t bytes = 0;
  std::streamsize taken = file_.read(reinterpret_cast<char*>(&bytes), sizeof bytes).gcount();
  if (file_) {
    std::string record(bytes, '\0');
    taken += file_.read(record.data(), bytes).gcount();
    if (file_) return record;
  }
  file_.clear();
  file_.seekg(-taken, std::ios::cur);
  return std::nullopt;
}

}  // namespace anywarp
