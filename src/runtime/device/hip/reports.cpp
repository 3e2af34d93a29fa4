#include "runtime/device/hip/reports.h"

#include <algorithm>

#include "runtime/device/hip/transfers.h"
#include "runtime/device/kernel_reports.h"

namespace anywarp::runtime::hip {

using gpu_abi::Status;

Address Reports::provide(const Launch& launch, void* stream, bool is_drained) {
  const auto set = [&](size_t offset, size_t bytes, uint32_t value) {
    issue_fill(gpu_, {{status_->address() + offset, bytes}, value, sizeof value}, stream);
  };
  const uint32_t capacity = report_capacity(launch.print_bytes);
  if (!status_ || (is_drained && capacity != capacity_)) {
    status_ = allocator_.allocate(Pool::Device, sizeof(Status) + capacity);
    capacity_ = capacity;
    delivered_ = 0;
    set(0, sizeof(Status), 0);
    set(offsetof(Status, capacity), sizeof capacity, capacity);
  }
  if (is_drained && std::exchange(delivered_, 0) != 0) set(offsetof(Status, used), sizeof(Status::used), 0);
  may_have_changed_ = true;
  return status_->address();
}

std::unique_ptr<Memory> Reports::take_snapshot(void* stream) {
  if (!std::exchange(may_have_changed_, false)) return nullptr;
  if (spare_snapshots_.empty())
    spare_snapshots_.push_back(allocator_.allocate(Pool::Staging, sizeof(Status)));
  std::unique_ptr<Memory> snapshot = std::move(spare_snapshots_.back());
  spare_snapshots_.pop_back();
  issue_copy(gpu_, {{snapshot->address(), sizeof(Status)}, {status_->address(), sizeof(Status)}}, stream);
  return snapshot;
}

void Reports::deliver(std::unique_ptr<Memory> snapshot, const std::function<std::string(uint32_t)>& name_of,
                      FaultSignal& faults) {
  const Status outcome = *static_cast<const Status*>(pointer(snapshot->address()));
  spare_snapshots_.push_back(std::move(snapshot));
  const uint32_t start = std::exchange(delivered_, outcome.used);
  if (faults.raised() || (start == outcome.used && outcome.failure == gpu_abi::Failure::None)) return;

  const uint32_t end = std::min(outcome.used, capacity_);
  std::string text(end - std::min(start, end), '\0');
  if (!text.empty()) gpu_.download(text.data(), status_->address() + sizeof(Status) + start, text.size());
  std::map<Address, std::string> strings;
  const auto read_string = [&](Address address) -> const std::string& {
    const auto known = strings.find(address);
    return known != strings.end() ? known->second : strings[address] = fetch_string(address);
  };
  deliver_reports(outcome, text, {read_string, name_of(outcome.failed_tag)}, faults);
  if (outcome.used > capacity_ && start <= capacity_) warn_of_lost_text(capacity_);
}

std::string Reports::fetch_string(Address address) const {
  const std::optional<Allocator::Place> place = allocator_.locate(address);
  if (!place) return address == 0 ? "" : "(?)";
  std::string text(std::min(kMaxStringBytes, place->bytes_after), '\0');
  gpu_.download(text.data(), address, text.size());
  return text.substr(0, text.find('\0'));
}

}  // namespace anywarp::runtime::hip
