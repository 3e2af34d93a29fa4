#include "runtime/check/worker_findings.h"

namespace anywarp::check {

WorkerFindings::~WorkerFindings() {
  for (auto& [key, entry] : entries_) {
    if (entry.excuse == nullptr || !*entry.excuse) write(entry);
  }
}

void WorkerFindings::write(Entry& entry) {
  operation.has_findings = true;
  checker.reporter.report(entry.finding.kind, entry.finding.key, std::exchange(entry.unwritten, 0),
                          [&] { return entry.finding; });
}

bool WorkerFindings::is_repeat(Kind kind, const probes::Site& site, uint64_t detail) {
  if (!is_wanted(kind)) return true;
  const auto known = entries_.find({kind, &site, detail});
  if (known != entries_.end()) ++known->second.unwritten;
  return known != entries_.end();
}

void WorkerFindings::add(const probes::Site& site, uint64_t detail, Finding finding, const std::string& other,
                         const std::atomic<bool>* excuse) {
  finding.kernel = kernel.symbol;
  finding.key = fmt::format("{} {}:{} {}", kernel.symbol, kernel.table.files[site.file], site.line, other);
  const Kind kind = finding.kind;
  Entry& entry = entries_[{kind, &site, detail}] = {std::move(finding), 1, excuse};
  if (excuse == nullptr) write(entry);
}

void WorkerFindings::report(Kind kind, const probes::Site& site,
                            const std::function<std::vector<Note>()>& describe) {
  if (is_repeat(kind, site)) return;
  std::vector<Note> notes = describe();
  notes[0] = kernel.note(site, std::move(notes[0].text));
  add(site, 0, {kind, "", std::move(notes)});
}

uint64_t WorkerFindings::block_index() const {
  return (uint64_t{block.block_id[2]} * block.grid_size[1] + block.block_id[1]) * block.grid_size[0] +
         block.block_id[0];
}

std::string WorkerFindings::who(uint32_t thread) const {
  return fmt::format("thread {} of block {}", show_coordinates(thread, operation.block),
                     show_coordinates(block_index(), operation.grid));
}

const char* verb_of(const probes::Site& site) {
  if (site.kind == probes::SiteKind::Load) return "reads";
  return site.kind == probes::SiteKind::Atomic ? "updates" : "writes";
}

}  // namespace anywarp::check
