// libnvToolsExt: NVTX's functions, for programs that link it and as the tool of those with NVTX 3 inside.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <tuple>

#include "api/nvtx/annotations.h"
#include "support/debug_options.h"
#include "support/trace.h"

namespace anywarp::nvtx {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

// As UTF-8, whatever the locale.
std::string text_of(const wchar_t* text) {
  std::string bytes;
  for (; text != nullptr && *text != 0; ++text) {
    const auto code = std::bit_cast<uint32_t>(*text);
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    bytes += static_cast<char>((more > 0 ? 0xff80 >> more : 0) | code >> 6 * more);
    for (int i = more - 1; i >= 0; --i) bytes += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
  }
  return bytes;
}

std::string text_of(nvtxStringHandle_t handle) { return text_at(reinterpret_cast<uint64_t>(handle)); }
std::string text_of(nvtxDomainHandle_t handle) { return text_at(reinterpret_cast<uint64_t>(handle)); }

template <typename Attributes>
  requires requires(Attributes attributes) { attributes.messageType; }
std::string text_of(Attributes* attributes) {
  if (attributes == nullptr) return "";
  switch (attributes->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII: return text_of(attributes->message.ascii);
    case NVTX_MESSAGE_TYPE_UNICODE: return text_of(attributes->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return text_of(attributes->message.registered);
    default: return "";
  }
}

template <typename T>
std::string show(T value) {
  if constexpr (requires { text_of(value); }) {
    return '"' + text_of(value) + '"';
  } else if constexpr (std::is_pointer_v<T>) {
    return fmt::format("{}", static_cast<const void*>(value));
  } else {
    return std::to_string(value);
  }
}

// For `anywarp profile`. A mark's or a range's message is its function's last argument, and any domain its
// first.
template <typename... Arguments>
void record(std::string_view name, const std::tuple<Arguments...>& arguments, auto... result) {
  using trace::Kind;
  constexpr std::pair<std::string_view, Kind> kKinds[] = {{"Mark", Kind::Mark},
                                                          {"RangeStart", Kind::Start},
                                                          {"RangeEnd", Kind::End},
                                                          {"RangePush", Kind::Push},
                                                          {"RangePop", Kind::Pop}};
  const auto* row =
      std::ranges::find_if(kKinds, [&](const auto& one) { return name.find(one.first) != name.npos; });
  if (row == std::end(kKinds)) return;
  std::string text;
  uint64_t id = 0;
  const auto take = [&]<typename T>(T value) {
    if constexpr (std::is_same_v<T, nvtxDomainHandle_t> || std::is_same_v<T, nvtxRangeId_t>) {
      id = (uint64_t)value;
    } else if constexpr (requires { text_of(value); }) {
      text = text_of(value);
    }
  };
  std::apply([&](auto... argument) { (take(argument), ...); }, arguments);
  (take(result), ...);
  trace::write_for_thread(row->second, text, 0, id);
}

template <typename... Arguments>
void note_call(const char* name, const std::tuple<Arguments...>& arguments, auto... result) {
  if (trace::is_on()) record(name, arguments, result...);
  if (!debug_options().trace_api) return;
  std::string list;
  std::apply([&](auto... argument) { ((list += (list.empty() ? "" : ", ") + show(argument)), ...); },
             arguments);
  std::fputs(
      fmt::format("anywarp: {}({}){}\n", name, list, (std::string() + ... + (" = " + show(result)))).c_str(),
      stderr);
}

// The table's implementations.
namespace implementation {

uint64_t next_id(auto... /*arguments*/) { return nvtx::next_id(); }
int push(const void* /*message*/) { return push_range(nullptr); }
int push(nvtxDomainHandle_t domain, const void* /*message*/) { return push_range(domain); }
int pop(nvtxDomainHandle_t domain = nullptr) { return pop_range(domain); }
uint64_t remember(const auto* text) { return number_of(text_of(text)); }
uint64_t remember(nvtxDomainHandle_t /*domain*/, const auto* text) { return remember(text); }

}  // namespace implementation
}  // namespace

#define ANYWARP_NVTX_EXPORT extern "C" __attribute__((visibility("default")))
#define __ANYWARP_NVTX_NOTE(group, number, name, parameters, arguments) \
  ANYWARP_NVTX_EXPORT void name parameters noexcept { note_call(#name, std::make_tuple arguments); }
#define __ANYWARP_NVTX_VALUE(group, number, name, type, otherwise, function, parameters, arguments) \
  ANYWARP_NVTX_EXPORT type name parameters noexcept {                                               \
    const auto result = (type)implementation::function arguments;                                   \
    note_call(#name, std::make_tuple arguments, result);                                            \
    return result;                                                                                  \
  }
#include <anywarp/nvtx_functions.def>

namespace {

// NVTX's interface for tools.
using Function = void (*)();
enum class Group : uint32_t { Core = 1, Driver = 2, Runtime = 4, Domains = 5 };
constexpr uint32_t kHooksId = 1;
struct Hooks {
  size_t bytes;
  int (*get_slots)(Group group, Function*** slots, unsigned* count);
};

void hook(const Hooks& hooks, Group group, unsigned number, Function function) {
  Function** slots = nullptr;
  unsigned count = 0;
  if (hooks.get_slots(group, &slots, &count) != 0 && number < count && slots[number] != nullptr)
    *slots[number] = function;
}

}  // namespace

// Each copy of NVTX 3 in a process calls this in the library that NVTX_INJECTION64_PATH names.
ANYWARP_NVTX_EXPORT int InitializeInjectionNvtx2(const void* (*get_table)(uint32_t id)) {
  const auto* hooks = static_cast<const Hooks*>(get_table(kHooksId));
  if (hooks == nullptr) return 0;
#define __ANYWARP_NVTX_NOTE(group, number, name, ...) \
  hook(*hooks, Group::group, number, reinterpret_cast<Function>(name));
#define __ANYWARP_NVTX_VALUE __ANYWARP_NVTX_NOTE
#include <anywarp/nvtx_functions.def>
  return 1;
}

}  // namespace anywarp::nvtx
