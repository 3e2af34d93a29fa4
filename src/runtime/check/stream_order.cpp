#include "runtime/check/stream_order.h"

#include "support/demangle.h"

namespace anywarp::check {

bool StreamOrder::look_up(uint32_t number) {
  if (others_.contains(number)) return false;
  std::shared_ptr<const Operation> other = checker_.operation(number);
  is_earlier_[number] = !other || operation_.comes_after(*other);
  if (!is_earlier_[number]) others_[number] = std::move(other);
  return is_earlier_[number];
}

void StreamOrder::acquire(uint32_t number) {
  if (is_earlier(number)) return;
  const Operation& other = *others_.at(number);
  for (uint32_t earlier = 1; earlier < kOperations; ++earlier) {
    const std::shared_ptr<const Operation> candidate = checker_.operation(earlier);
    is_earlier_[earlier] |=
        candidate && earlier != operation_.number && (earlier == number || other.comes_after(*candidate));
  }
  const std::lock_guard lock(checker_.mutex);
  operation_.learnt.join(other.before);
  operation_.learnt.raise(other.queue, other.ticket);
}

// A copy is how the host signals a running kernel, or looks at its progress.
bool StreamOrder::conflicts(Record ours, Record theirs) const {
  const Operation& other = *others_.at(operation_of(theirs));
  const bool is_ours_strong = operation_.is_strong(ours);
  const bool is_theirs_strong = other.is_strong(theirs);
  return overlap(ours, theirs) && !(is_ours_strong && (is_theirs_strong || !other.kernel)) &&
         !(is_theirs_strong && !operation_.kernel);
}

std::string StreamOrder::key(Record ours, Record theirs) const {
  return operation_.key(ours) + " " + others_.at(operation_of(theirs))->key(theirs);
}

Finding StreamOrder::describe_race(Record ours, bool we_write, Record theirs, bool they_write,
                                   const Region& region, Address address) const {
  const Operation& other = *others_.at(operation_of(theirs));
  Finding finding = {.kernel = operation_.kernel ? operation_.kernel->symbol : "", .notes = {}};
  std::vector<Note>& notes = finding.notes;
  notes.push_back(
      operation_.note(ours, fmt::format("{} {} {}, without waiting for another stream", operation_.who(ours),
                                        we_write ? "writes" : "reads", region.locate(address))));
  if (operation_.kernel) notes.push_back(operation_.submitted.note("it was launched here"));
  notes.push_back(other.note(theirs, fmt::format("in the other stream, {}{} {} there", other.who(theirs),
                                                 other.kernel ? " in " + demangle(other.kernel->symbol) : "",
                                                 they_write ? "writes" : "reads")));
  if (other.kernel) notes.push_back(other.submitted.note("that was launched here"));
  region.add_history(notes);
  return finding;
}

}  // namespace anywarp::check
