#include "tools/cc/fatbin.h"

#include <cstdint>

namespace anywarp::cc {
namespace {

struct Headers {
  // The container's.
  uint32_t magic = 0xBA55ED50;
  uint16_t container_version = 1;
  uint16_t container_header_bytes = 16;
  uint64_t entries_bytes = 0;

  // The entry's.
  uint16_t kind = 1;  // PTX
  uint16_t entry_version = 0x0101;
  uint32_t entry_header_bytes = 64;
  uint64_t payload_bytes = 0;
  uint32_t compressed_bytes = 0;
  uint32_t options_offset = 0;
  uint16_t ptx_minor_version = kPtxMinorVersion;
  uint16_t ptx_major_version = kPtxMajorVersion;
  uint32_t architecture = 0;
  uint32_t name_offset = 0;
  uint32_t name_bytes = 0;
  uint64_t flags = 0x11;  // 64-bit, Linux
  uint64_t reserved = 0;
  uint64_t uncompressed_bytes = 0;
};
static_assert(sizeof(Headers) == 16 + 64);

}  // namespace

std::string make_fatbin(std::string_view ptx, int target) {
  Headers headers;
  headers.payload_bytes = (ptx.size() / 8 + 1) * 8;  // padded with at least one NUL
  headers.entries_bytes = headers.entry_header_bytes + headers.payload_bytes;
  headers.architecture = target;

  std::string bytes(reinterpret_cast<const char*>(&headers), sizeof headers);
  bytes += ptx;
  bytes.resize(sizeof headers + headers.payload_bytes);
  return bytes;
}

}  // namespace anywarp::cc
