#include "runtime/check/reporter.h"

#include <fmt/core.h>
#include <unistd.h>

#include "support/journal.h"

namespace anywarp::check {

void Reporter::report(Kind kind, const std::string& place, uint64_t count,
                      const std::function<Finding()>& describe) {
  if (!is_wanted(kind) || count == 0) return;
  const std::string key = fmt::format("{} {} {}", getpid(), info(kind).name, place);
  const std::lock_guard lock(mutex_);
  Finding finding = keys_.insert(key).second ? describe() : Finding();
  finding.kind = kind;
  finding.key = key;
  finding.count = count;
  append_to_journal(encode(finding));
}

}  // namespace anywarp::check
