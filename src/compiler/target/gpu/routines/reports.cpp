// What a kernel tells the host: contract/gpu_abi.h has the formats.

#include "contract/gpu_abi.h"
#include "routine.h"

using namespace anywarp::gpu_abi;

namespace {

constexpr u32 kMaxReportBytes = 1 << 20;
// PrintReport::strings covers this much.
constexpr u32 kMaxStringOffset = 32 * 8;

HELPER u32 round_up(u32 value, u32 unit) { return (value + unit - 1) & -unit; }

// Returns the report's address, or 0 if there is no room.
HELPER u64 start_report(u64 status, ReportKind kind, u32 bytes) {
  auto* used = global<u32>(status + offsetof(Status, used));
  const u32 capacity = *global<u32>(status + offsetof(Status, capacity));
  if (__atomic_load_n(used, __ATOMIC_RELAXED) > capacity) return 0;
  const u32 start = __atomic_fetch_add(used, bytes, __ATOMIC_RELAXED);
  if (start + sizeof(Report) > capacity) return 0;
  const u64 report = status + sizeof(Status) + start;
  const bool fits = start + bytes <= capacity;
  *global<u32>(report + offsetof(Report, bytes)) = fits ? bytes : 0;
  *global<ReportKind>(report + offsetof(Report, kind)) = kind;
  return fits ? report : 0;
}

// Characters within 64 of the lowest.
struct CharacterSet {
  consteval CharacterSet(const char* characters)
      : first(static_cast<u8>(*characters)) {  // NOLINT(*-explicit-*)
    for (; *characters != 0; ++characters) bits |= u64{1} << (*characters - first);
  }

  u64 first;
  u64 bits = 0;
};

HELPER bool is_among(u32 character, CharacterSet set) {
  return (character - set.first < 64) & ((set.bits >> (character - set.first) % 64 & 1) != 0);
}

struct Arguments {
  u32 count = 0;
  u32 bytes = 0;
  u32 strings = 0;
};

HELPER Arguments scan(u64 format) {
  Arguments found;
  bool is_inside = false;
  bool is_long = false;
  for (u32 character = 0; (character = generic<u8>(format)) != 0; ++format) {
    const bool is_modifier = is_among(character, "Ljltz");
    const bool is_integer = is_among(character, "Xdioux");
    const bool is_wide = is_among(character, "AEFGaefgps") | (is_integer & is_long);
    const bool takes = is_inside & (is_wide | is_integer | (character == 'c') | (character == '*'));
    const u32 size = is_wide ? 8 : 4;
    const u32 offset = round_up(found.bytes, size);
    found.strings |=
        select(takes & (character == 's') & (offset < kMaxStringOffset), 1U << offset / 8 % 32, 0U);
    found.bytes = select(takes, offset + size, found.bytes);
    found.count += takes;
    is_long = is_inside & (is_long | is_modifier);
    const bool goes_on = is_modifier | (character == 'h') | is_among(character, " #*+-.0123456789");
    is_inside = select(is_inside, goes_on, character == '%');
  }
  return found;
}

// Goes through the format and the string arguments, to copy them into the report from `end` on, or only to
// measure them. Returns the new end. A text that another thread lengthens meanwhile stops at the limit.
template <bool kCopies>
HELPER u32 walk_texts(u64 report, u32 end, u64 format, u64 arguments, u32 strings,
                      u32 limit = kMaxReportBytes) {
  for (u64 text = format;; strings &= strings - 1) {
    for (bool goes_on = text != 0; goes_on && end < limit; ++end) {
      const u8 character = end + 1 < limit ? generic<u8>(text++) : 0;
      if (kCopies) *global<u8>(report + end) = character;
      goes_on = character != 0;
    }
    if (strings == 0) return end;
    const u32 offset = 8 * __builtin_ctz(strings);
    text = generic<u64>(arguments + offset);
    if (kCopies) *global<u64>(report + sizeof(PrintReport) + offset) = text != 0 && end < limit ? end : 0;
  }
}

}  // namespace

ROUTINE void aw_routine_fail(u64 status, u32 tag, u32 failure) {
  u32 none = 0;
  if (__atomic_compare_exchange_n(global<u32>(status + offsetof(Status, failure)), &none, failure, false,
                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    *global<u32>(status + offsetof(Status, failed_tag)) = tag;
  }
}

ROUTINE u32 aw_routine_gives_up(u64 status, u64 spins, u32 limit) {
  return (spins > limit) |
         (__atomic_load_n(global<u32>(status + offsetof(Status, failure)), __ATOMIC_RELAXED) != 0);
}

ROUTINE void aw_routine_report_assertion(u64 status, u32 tag, u64 message, u64 file, u32 line, u64 function,
                                         u32 block_x, u32 block_y, u32 block_z, u32 thread_x, u32 thread_y,
                                         u32 thread_z) {
  auto* report = global<AssertReport>(start_report(status, ReportKind::Assert, sizeof(AssertReport)));
  if (report == nullptr) return;
  report->message = message;
  report->file = file;
  report->function = function;
  report->line = line;
  report->launch_tag = tag;
  report->block[0] = block_x;
  report->block[1] = block_y;
  report->block[2] = block_z;
  report->thread[0] = thread_x;
  report->thread[1] = thread_y;
  report->thread[2] = thread_z;
}

ROUTINE s32 aw_routine_print(u64 status, u64 format, u64 arguments) {
  if (format == 0) return -1;
  const Arguments found = arguments != 0 ? scan(format) : Arguments();
  const u32 argument_bytes = round_up(found.bytes, 8);
  const u32 texts = sizeof(PrintReport) + argument_bytes;
  const u32 bytes = walk_texts<false>(0, texts, format, arguments, found.strings);
  const u64 report = start_report(status, ReportKind::Print, round_up(bytes, 8));
  if (report != 0) {
    global<PrintReport>(report)->argument_bytes = argument_bytes;
    global<PrintReport>(report)->strings = found.strings;
    for (u32 offset = 0; offset < found.bytes; offset += 4) {
      *global<u32>(report + sizeof(PrintReport) + offset) = generic<u32>(arguments + offset);
    }
    walk_texts<true>(report, texts, format, arguments, found.strings, bytes);
  }
  return static_cast<s32>(found.count);
}
