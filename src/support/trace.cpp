#include "support/trace.h"

#include <unistd.h>

#include <chrono>
#include <cstring>

#include "support/error.h"
#include "support/journal.h"
#include "support/tool_settings.h"

namespace anywarp::trace {

bool is_on() {
  static const bool on = tool_settings().tool == Tool::Profile;
  return on;
}

uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void write(Fields fields, std::string_view text) {
  fields.process = getpid();
  append_to_journal(std::string(reinterpret_cast<const char*>(&fields), sizeof fields).append(text));
}

void write_for_thread(Kind kind, std::string_view text, uint64_t start, uint64_t id) {
  const uint64_t end = now();
  write({.kind = kind, .track = static_cast<uint64_t>(gettid()), .id = id, .start = start, .end = end}, text);
}

Event decode(std::string_view record) {
  Fields fields;
  if (record.size() < sizeof fields) fail(ErrorKind::Internal, "the trace is damaged");
  std::memcpy(&fields, record.data(), sizeof fields);
  return {fields, std::string(record.substr(sizeof fields))};
}

}  // namespace anywarp::trace
