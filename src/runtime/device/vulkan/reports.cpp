#include "runtime/device/vulkan/reports.h"

#include <algorithm>
#include <cstring>

#include "runtime/device/kernel_reports.h"

namespace anywarp::runtime::vk {
namespace {

namespace abi = gpu_abi;

}  // namespace

const std::string& StringReader::read(Address address) {
  const auto known = known_.find(address);
  return known != known_.end() ? known->second : known_[address] = fetch(address);
}

std::string StringReader::fetch(Address address) {
  if (address == 0) return "";
  const size_t bytes = std::min(kMaxStringBytes, batch_.allocator.bytes_after(address));
  if (bytes == 0 || batch_.gpu.abandoned) return "(?)";
  Place place = batch_.allocator.locate(address, bytes);
  if (place.on_host == nullptr) {
    batch_.release_memory();
    batch_.begin();
    const Place source = std::exchange(place, batch_.borrow(Pool::Readback, bytes));
    batch_.copy(place, source, bytes);
    ++fetches_;
    if (batch_.submit(timeline_, fetches_) != VK_SUCCESS || timeline_.wait(fetches_)) return "(?)";
  }
  const auto* text = reinterpret_cast<const char*>(place.on_host);
  return {text, strnlen(text, bytes)};
}

Reports::Reports(Batch& batch, std::shared_ptr<FaultSignal> faults, size_t capacity)
    : faults_(std::move(faults)),
      capacity_(report_capacity(capacity)),
      place_(batch.borrow(Pool::Readback, sizeof(abi::Status) + capacity_)) {
  status() = {abi::Failure::None, 0, capacity_, 0};
}

void Reports::cancel() const {
  auto none = abi::Failure::None;
  std::atomic_ref(status().failure).compare_exchange_strong(none, abi::Failure::Trap);
}

void Reports::deliver(const std::vector<const std::string*>& kernels, StringReader& strings) const {
  if (faults_->raised()) return;
  const abi::Status outcome = status();
  const std::string_view text(reinterpret_cast<const char*>(&status() + 1),
                              std::min(outcome.used, capacity_));
  const ReportContext context = {[&](Address address) -> const std::string& { return strings.read(address); },
                                 outcome.failed_tag < kernels.size() ? *kernels[outcome.failed_tag] : "?"};
  deliver_reports(outcome, text, context, *faults_);
  strings.forget();
  if (outcome.used > capacity_) warn_of_lost_text(capacity_);
}

}  // namespace anywarp::runtime::vk
