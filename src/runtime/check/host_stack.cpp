#include "runtime/check/host_stack.h"

#include <fmt/core.h>
#include <link.h>
#include <unwind.h>

#include <filesystem>
#include <span>

namespace anywarp::check {
namespace {

constexpr size_t kMostFrames = 32;

// dladdr would wait for a thread that launches kernels from a library's constructor.
Frame frame_at(uintptr_t address) {
  Frame frame = {"", address};
  dl_iterate_phdr(
      [](dl_phdr_info* file, size_t /*size*/, void* wanted) {
        Frame& found = *static_cast<Frame*>(wanted);
        for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD ||
              found.address - file->dlpi_addr - segment.p_vaddr >= segment.p_memsz)
            continue;
          std::error_code ignored;
          found = {std::filesystem::canonical(*file->dlpi_name != '\0' ? file->dlpi_name : "/proc/self/exe",
                                              ignored),
                   found.address - file->dlpi_addr};
          return 1;
        }
        return 0;
      },
      &frame);
  return frame;
}

}  // namespace

HostStack HostStack::capture() {
  HostStack stack;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* list) {
        auto& addresses = *static_cast<std::vector<uintptr_t>*>(list);
        int is_exact = 0;
        const uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
        // A return address is past its call.
        if (address != 0) addresses.push_back(is_exact != 0 ? address : address - 1);
        return addresses.size() < kMostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &stack.addresses_);
  return stack;
}

Note HostStack::note(std::string text) const {
  Note result = {std::move(text)};
  for (const uintptr_t address : addresses_) result.stack.push_back(frame_at(address));
  return result;
}

std::string HostStack::key() const {
  const std::string_view bytes(reinterpret_cast<const char*>(addresses_.data()),
                               addresses_.size() * sizeof(uintptr_t));
  return fmt::format("{:x}", std::hash<std::string_view>()(bytes));
}

}  // namespace anywarp::check
