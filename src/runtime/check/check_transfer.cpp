#include "runtime/check/check_transfer.h"

#include "runtime/check/stream_order.h"

namespace anywarp::check {
namespace {

using runtime::Rows;

constexpr auto kRelaxed = std::memory_order_relaxed;

class TransferCheck {
 public:
  TransferCheck(Checker& checker, Operation& operation)
      : checker_(checker),
        operation_(operation),
        order_(checker, operation),
        stamp_(Record{operation.number} << kOperationShift) {}

  // The core takes memory that has been freed for the host's.
  bool is_live(const Rows& rows, const char* verb) const {
    const bool is_ours = checker_.device_memory.holds(rows.start) || checker_.host_memory.holds(rows.start);
    if (!is_ours || checker_.regions.find(rows.start)) return true;
    report(checker_.explain_stray(fmt::format("{} {}", operation_.what, verb), rows.start, rows.span()));
    return false;
  }

  // Mappings may lie end to end.
  bool is_allocated(const Rows& rows, const Operand& operand) const {
    Address next = rows.start;
    while (const std::shared_ptr<Region> region = checker_.regions.find(next)) {
      next = region->start + region->bytes;
      if (next >= rows.start + rows.span()) return true;
    }
    report(checker_.explain_stray(subject(operand), rows.start, rows.span()));
    return false;
  }

  void require_written(const Rows& rows, const Operand& operand) {
    for_each_word(
        rows, [&](Region& region, const Shadow& /*shadow*/, Address word, Record /*ours*/, size_t /*row*/) {
          if (has_met_untouched_ || !region.is_untouched(word)) return;
          has_met_untouched_ = true;
          Finding finding = {
              Kind::Uninitialised,
              "",
              {{fmt::format("{} memory that was never written, {}", subject(operand), region.locate(word))}}};
          region.add_history(finding.notes);
          report(std::move(finding));
        });
  }

  void read(const Rows& rows) {
    for_each_word(rows, [&](Region& region, const Shadow& shadow, Address word, Record ours, size_t /*row*/) {
      const size_t cell = region.cell_of(word);
      compare(ours, false, shadow.write(cell).load(kRelaxed), true, region, word);
      shadow.read(cell, order_.is_earlier(operation_of(shadow.read(cell, 0).load(kRelaxed))) ? 0 : 1)
          .store(ours, kRelaxed);
    });
  }

  // What was never written stays so in its copy.
  void write(const Rows& rows, const Rows& from) {
    const bool is_in_step = (rows.start ^ from.start) % 4 == 0 && (rows.pitch ^ from.pitch) % 4 == 0;
    const std::shared_ptr<Region> source = is_in_step ? checker_.regions.find(from.start) : nullptr;
    for_each_word(rows, [&](Region& region, const Shadow& shadow, Address word, Record ours, size_t row) {
      const size_t cell = region.cell_of(word);
      compare(ours, true, shadow.write(cell).load(kRelaxed), true, region, word);
      for (const size_t which : {0, 1})
        compare(ours, true, shadow.read(cell, which).load(kRelaxed), false, region, word);
      const Address origin = word - (rows.start + row * rows.pitch) + from.start + row * from.pitch;
      const bool is_untouched = source && source->holds(origin) && source->is_untouched(origin);
      shadow.write(cell).store(is_untouched ? 0 : ours, kRelaxed);
    });
  }

 private:
  std::string subject(const Operand& operand) const {
    return fmt::format("{}, for {}, {}", operation_.what, operand.role,
                       operand.is_written ? "writes" : "reads");
  }

  void report(Finding finding) const {
    finding.notes[0] = operation_.submitted.note(finding.notes[0].text);
    checker_.reporter.report(finding.kind, operation_.submitted.key(), 1, [&] { return finding; });
  }

  void for_each_word(const Rows& rows, auto visit) {
    const std::shared_ptr<Region> region = checker_.regions.find(rows.start);
    if (!region) return;
    const Shadow& shadow = region->shadow();
    for (size_t row = 0; row < rows.height; ++row) {
      const Address start = rows.start + row * rows.pitch;
      const Address end = std::min(start + rows.width, region->start + region->bytes);
      for (Address word = start & ~Address{3}; word < end; word += 4)
        visit(*region, shadow, word, stamp_ | bytes_within(word, start, end), row);
    }
  }

  void compare(Record ours, bool we_write, Record theirs, bool they_write, const Region& region,
               Address word) {
    if (order_.is_earlier(operation_of(theirs)) || !order_.conflicts(ours, theirs)) return;
    if (!reported_.insert(theirs >> kPlaceShift).second) return;
    checker_.reporter.report(Kind::StreamRace, order_.key(ours, theirs), 1, [&] {
      return order_.describe_race(ours, we_write, theirs, they_write, region, word);
    });
  }

  Checker& checker_;
  Operation& operation_;
  StreamOrder order_;
  const Record stamp_;
  std::set<Record> reported_;
  bool has_met_untouched_ = false;
};

bool keeps_shadow() { return (tool_settings().checks & (kInitChecks | kRaceChecks)) != 0; }

bool check_tasks(Checker& checker, const std::shared_ptr<Operation>& operation, const runtime::Tasks& tasks) {
  operation->what = tasks.name;
  checker.enter(operation);
  TransferCheck check(checker, *operation);
  for (const Operand& operand : tasks.operands) {
    for (size_t batch = 0; batch < operand.batches; ++batch) {
      const Rows rows = {operand.start + batch * operand.batch_pitch, operand.width, operand.height,
                         operand.pitch};
      if (is_wanted(Kind::OutOfBounds) && !check.is_allocated(rows, operand)) return false;
      if (!keeps_shadow()) continue;
      if (operand.is_written) {
        check.write(rows, {});
        continue;
      }
      if (is_wanted(Kind::Uninitialised)) check.require_written(rows, operand);
      check.read(rows);
    }
  }
  return true;
}

}  // namespace

bool check_transfer(Checker& checker, const std::shared_ptr<Operation>& operation,
                    const runtime::Command& command) {
  if (const auto* tasks = std::get_if<runtime::Tasks>(&command.action))
    return check_tasks(checker, operation, *tasks);
  const auto* copy = std::get_if<runtime::Copy>(&command.action);
  const auto* fill = std::get_if<runtime::Fill>(&command.action);
  if (copy == nullptr && fill == nullptr) return true;
  operation->what = copy != nullptr ? "a copy" : "a fill";
  checker.enter(operation);
  const Rows& to = copy != nullptr ? copy->to : fill->to;
  const Rows from = copy != nullptr ? copy->from : Rows();
  TransferCheck check(checker, *operation);
  if (!check.is_live(from, "reads") || !check.is_live(to, "writes")) return false;
  if (!keeps_shadow()) return true;
  check.read(from);
  check.write(to, from);
  return true;
}

}  // namespace anywarp::check
