#include "runtime/fatbin.h"

#include <lz4.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <optional>

#include "compiler/ptx/link_modules.h"
#include "runtime/device/limits.h"
#include "runtime/failure.h"

namespace anywarp::runtime {
namespace {

constexpr std::string_view kWrapperMagic = "\xb1\x43\x62\x46";
constexpr std::string_view kFatbinMagic = "\x50\xed\x55\xba";
constexpr std::string_view kElfMagic = "\177ELF";
constexpr uint16_t kPtxKind = 1;
constexpr uint64_t kLz4Flag = 0x2000;
constexpr uint64_t kZstdFlag = 0x8000;
constexpr uint64_t kMaxPtxBytes = 1 << 30;
// The most that each format can get out of a byte.
constexpr uint64_t kLz4Ratio = 255;
constexpr uint64_t kZstdRatio = 32768;
constexpr uint32_t kOurTarget = 10 * limits::kCapabilityMajor + limits::kCapabilityMinor;

struct Wrapper {
  uint32_t magic;
  uint32_t version;
  const void* fatbin;
};

// Version 2.
struct LinkedWrapper {
  Wrapper wrapper;
  const void* const* parts;  // the fatbins that were linked, ending with null
};

struct FatbinHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_bytes;
  uint64_t entry_bytes;
};

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t header_bytes;
  uint64_t payload_bytes;  // with padding
  uint32_t compressed_bytes;
  uint32_t options_offset;
  uint32_t isa_version;
  uint32_t target;
  uint32_t name_offset;
  uint32_t name_bytes;
  uint64_t flags;
  uint64_t unused;
  uint64_t decompressed_bytes;
};

struct Entry {
  EntryHeader header;
  std::string_view payload;
};

[[noreturn]] void reject_damaged(std::string_view cause) {
  reject(CUDA_ERROR_INVALID_IMAGE, "the fatbin is damaged: {}; install or build the file again", cause);
}

[[noreturn]] void reject_machine_code() {
  reject(CUDA_ERROR_NO_BINARY_FOR_GPU,
         "the image holds no PTX, and anywarp cannot run a GPU's machine code; use a build that has PTX, as "
         "nvcc's -arch=compute_80 gives, or build it with `anywarp cc`. PyTorch's wheels have no PTX, but "
         "conda-forge's CUDA build has: micromamba install -c conda-forge 'pytorch=2.10=cuda*'");
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t count) {
  if (offset > bytes.size() || count > bytes.size() - offset) reject_damaged("a part extends past its end");
  return bytes.substr(offset, count);
}

template <typename T>
T read_as(std::string_view bytes) {
  T value;
  slice(bytes, 0, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

bool is_better_target(uint32_t target, uint32_t best) {
  return best > kOurTarget ? target < best : best < target && target <= kOurTarget;
}

Entry choose_entry(std::string_view fatbin) {
  const auto header = read_as<FatbinHeader>(fatbin);
  std::optional<Entry> best;
  for (std::string_view rest = slice(fatbin, header.header_bytes, header.entry_bytes); !rest.empty();) {
    const auto entry = read_as<EntryHeader>(rest);
    if (entry.header_bytes < sizeof entry) reject_damaged("an entry's header is too short");
    const std::string_view payload = slice(rest, entry.header_bytes, entry.payload_bytes);
    if (entry.kind == kPtxKind && (!best || is_better_target(entry.target, best->header.target))) {
      best = {entry, payload};
    }
    rest.remove_prefix(entry.header_bytes + payload.size());
  }
  if (!best) reject_machine_code();
  return *best;
}

std::string decompress(const Entry& entry) {
  if ((entry.header.flags & (kLz4Flag | kZstdFlag)) == 0) return std::string(entry.payload);
  if (entry.header.decompressed_bytes > kMaxPtxBytes) reject_damaged("an entry claims over 1 GiB of PTX");
  const std::string_view packed = slice(entry.payload, 0, entry.header.compressed_bytes);
  const bool is_zstd = (entry.header.flags & kZstdFlag) != 0;
  if (entry.header.decompressed_bytes > packed.size() * (is_zstd ? kZstdRatio : kLz4Ratio))
    reject_damaged("its PTX does not decompress to the size that it claims");
  std::string text(entry.header.decompressed_bytes, '\0');
  const size_t produced =
      is_zstd ? ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size())
              : LZ4_decompress_safe(packed.data(), text.data(), static_cast<int>(packed.size()),
                                    static_cast<int>(text.size()));
  if (produced != text.size()) reject_damaged("its PTX does not decompress");
  return text;
}

// An image in memory has only its own word for its size.
std::string_view mapped_bytes(const char* start, uint64_t header_bytes, uint64_t entry_bytes) {
  constexpr uint64_t kMaxFatbinBytes = uint64_t{1} << 40;
  const uintptr_t offset = reinterpret_cast<uintptr_t>(start) % getpagesize();
  if (entry_bytes > kMaxFatbinBytes ||
      (msync(const_cast<char*>(start - offset), offset + header_bytes + entry_bytes, MS_ASYNC) != 0 &&
       errno == ENOMEM))
    reject_damaged("it extends past the end of its memory");
  return {start, header_bytes + entry_bytes};
}

bool looks_like_text(std::string_view image) {
  const auto is_control = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); };
  return !image.empty() && std::ranges::none_of(image.substr(0, 16), is_control);
}

template <typename Image>
void add_if_ptx(std::vector<std::string>& texts, std::string (*read)(Image), Image image) {
  try {
    texts.push_back(read(image));
  } catch (const Failure& failure) {
    if (failure.code() != CUDA_ERROR_NO_BINARY_FOR_GPU) throw;
  }
}

// nvcc's device linker leaves only machine code, but lists its inputs. Those without PTX are left out,
// and matter only if something is undefined without them.
std::string link_texts(const std::vector<std::string>& texts) {
  if (texts.empty()) reject_machine_code();
  std::vector<ptx::LinkInput> inputs;
  inputs.reserve(texts.size());
  for (const std::string& text : texts) inputs.push_back({fmt::format("object {}", inputs.size() + 1), text});
  return ptx::link_modules(inputs);
}

std::string link_parts(const void* const* parts) {
  std::vector<std::string> texts;
  for (; parts != nullptr && *parts != nullptr; ++parts) add_if_ptx(texts, ptx_from_pointer, *parts);
  return link_texts(texts);
}

}  // namespace

std::string ptx_from_bytes(std::string_view image) {
  if (image.starts_with(kElfMagic)) reject_machine_code();
  std::string text = image.starts_with(kFatbinMagic) ? decompress(choose_entry(image)) : std::string(image);
  text.resize(text.find_last_not_of('\0') + 1);
  if (!looks_like_text(text))
    reject(CUDA_ERROR_INVALID_IMAGE, "the image is neither PTX nor a fatbin that holds PTX");
  return text;
}

bool holds_only_machine_code(std::string_view fatbin) {
  try {
    choose_entry(fatbin);
    return false;
  } catch (const Failure& failure) {
    return failure.code() == CUDA_ERROR_NO_BINARY_FOR_GPU;
  }
}

std::string ptx_from_parts(std::span<const std::string_view> fatbins) {
  std::vector<std::string> texts;
  for (const std::string_view fatbin : fatbins) add_if_ptx(texts, ptx_from_bytes, fatbin);
  return link_texts(texts);
}

std::string ptx_from_pointer(const void* image) {
  const char* bytes = static_cast<const char*>(image);
  const auto starts_with = [&](std::string_view magic) {
    return std::strncmp(bytes, magic.data(), magic.size()) == 0;
  };
  if (starts_with(kWrapperMagic)) {
    const auto wrapper = read_as<Wrapper>({bytes, sizeof(Wrapper)});
    if (wrapper.version == 2) return link_parts(read_as<LinkedWrapper>({bytes, sizeof(LinkedWrapper)}).parts);
    bytes = static_cast<const char*>(wrapper.fatbin);
  }
  if (bytes == nullptr) reject_damaged("its wrapper is empty");
  if (!starts_with(kFatbinMagic)) return ptx_from_bytes(bytes);
  const auto header = read_as<FatbinHeader>({bytes, sizeof(FatbinHeader)});
  return ptx_from_bytes(mapped_bytes(bytes, header.header_bytes, header.entry_bytes));
}

// Both kinds of file store a fatbin as it is, so its header is all that it takes to find one.
std::vector<std::string> ptx_in_host_file(std::string_view file) {
  if (!file.starts_with(kElfMagic) && !file.starts_with("!<arch>"))
    reject(CUDA_ERROR_INVALID_IMAGE, "the input is neither an object nor an archive");
  const std::string start = std::string(kFatbinMagic) + std::string("\1\0\20\0", 4);
  std::vector<std::string> texts;
  for (size_t at = file.find(start); at != std::string_view::npos; at = file.find(start)) {
    file.remove_prefix(at);
    const std::string_view entries =
        slice(file, sizeof(FatbinHeader), read_as<FatbinHeader>(file).entry_bytes);
    const std::string_view fatbin = file.substr(0, sizeof(FatbinHeader) + entries.size());
    add_if_ptx(texts, ptx_from_bytes, fatbin);
    file.remove_prefix(fatbin.size());
  }
  return texts;
}

}  // namespace anywarp::runtime
