#include "runtime/kernel_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "runtime/digest.h"
#include "support/files.h"

namespace anywarp::runtime {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kDefaultLimitMegabytes = 512;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The checksum covers the key too, so that an entry under the wrong name is a miss.
std::string checksum(const std::string& key, std::string_view body) { return digest(key + digest(body)); }

std::string encode_entry(const std::string& key, const CompiledKernel& kernel) {
  const uint64_t code_bytes = kernel.code.size();
  std::string entry = kernel.code + encode_reply(CompiledKernel{kernel.metadata, ""});
  entry.append(reinterpret_cast<const char*>(&code_bytes), sizeof code_bytes);
  return entry + checksum(key, entry);
}

std::optional<CompiledKernel> decode_entry(const std::string& key, std::string_view entry) {
  uint64_t code_bytes = 0;
  if (entry.size() < sizeof code_bytes + kDigestLength) return std::nullopt;
  std::string_view body = entry.substr(0, entry.size() - kDigestLength);
  if (!entry.ends_with(checksum(key, body))) return std::nullopt;
  std::memcpy(&code_bytes, body.data() + body.size() - sizeof code_bytes, sizeof code_bytes);
  body.remove_suffix(sizeof code_bytes);
  std::optional<CompiledKernel> kernel = decode_reply(body.substr(code_bytes));
  if (kernel) kernel->code = body.substr(0, code_bytes);
  return kernel;
}

// The user may have pointed us at a folder that holds other things. Unfinished writes count as ours.
bool is_our_file(std::string_view name) {
  return name.find_first_not_of("0123456789abcdef") == kDigestLength &&
         name.substr(kDigestLength).starts_with(".so");
}

void write_atomically(const fs::path& path, std::string_view bytes) {
  std::string temporary = path.string() + ".XXXXXX";
  const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0) fail(ErrorKind::System, "cannot create {}", temporary);
  close(descriptor);
  try {
    write_file(temporary, bytes);
    fs::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

fs::path KernelCache::default_folder() {
  fs::path folder = environment("ANYWARP_CACHE_DIR");
  if (folder.empty() && environment("XDG_CACHE_HOME").starts_with('/')) {
    folder = fs::path(environment("XDG_CACHE_HOME")) / "anywarp";
  }
  if (folder.empty() && !environment("HOME").empty())
    folder = fs::path(environment("HOME")) / ".cache/anywarp";
  std::error_code ignored;
  return folder.empty() ? folder : fs::absolute(folder, ignored);
}

uint64_t KernelCache::default_limit_bytes() {
  const std::string_view text = environment("ANYWARP_CACHE_MB");
  if (text.empty()) return kDefaultLimitMegabytes << 20;
  uint32_t megabytes = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), megabytes);
  if (parsed.ec == std::errc() && parsed.ptr == text.end()) return uint64_t{megabytes} << 20;
  fmt::print(stderr, "anywarp: ANYWARP_CACHE_MB is '{}', not a whole number; using {}\n", text,
             kDefaultLimitMegabytes);
  return kDefaultLimitMegabytes << 20;
}

std::optional<KernelImage> KernelCache::find(const std::string& key) const try {
  const fs::path path = path_of(key);
  if (folder_.empty() || !fs::is_regular_file(path)) return std::nullopt;
  std::optional<CompiledKernel> kernel = decode_entry(key, read_file(path));
  if (!kernel) return std::nullopt;
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return KernelImage{std::move(*kernel), path};
} catch (const std::exception&) {
  return std::nullopt;
}

std::string KernelCache::store(const std::string& key, const CompiledKernel& kernel) try {
  const std::string entry = encode_entry(key, kernel);
  if (folder_.empty() || entry.size() > limit_bytes_) return {};
  // Whoever can write here can run code as this user.
  if (fs::create_directories(folder_)) fs::permissions(folder_, fs::perms::owner_all);
  write_atomically(path_of(key), entry);
  bytes_until_eviction_ -= static_cast<int64_t>(entry.size());
  if (bytes_until_eviction_ < 0) {
    bytes_until_eviction_ = static_cast<int64_t>(limit_bytes_ / 8);
    evict_least_recently_used();
  }
  return path_of(key);
} catch (const std::exception&) {
  return {};
}

// Leaves room for what this process writes before it looks again.
void KernelCache::evict_least_recently_used() const {
  struct File {
    fs::path path;
    std::pair<time_t, long> used;
    uint64_t bytes;
  };
  std::vector<File> files;
  uint64_t total = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    struct stat status = {};
    if (!is_our_file(entry.path().filename().native()) || stat(entry.path().c_str(), &status) != 0) continue;
    files.push_back({entry.path(),
                     {status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                     static_cast<uint64_t>(status.st_size)});
    total += status.st_size;
  }
  std::ranges::sort(files, {}, &File::used);
  for (const File& file : files) {
    if (total <= limit_bytes_ - limit_bytes_ / 8) break;
    unlink(file.path.c_str());
    total -= file.bytes;
  }
}

}  // namespace anywarp::runtime
