#include "loader/static_runtime.h"

#include <algorithm>
#include <cstdint>

namespace anywarp::loader {
namespace {

constexpr std::string_view kMarker = "__cudaRegisterFatBinary";
constexpr uint64_t kFunctionAlignment = 16;

// Empty unless the array is whole and aligned.
template <typename T>
std::span<const T> array_at(std::string_view file, uint64_t offset, uint64_t count) {
  if (offset > file.size() || count > (file.size() - offset) / sizeof(T)) return {};
  const char* first = file.data() + offset;
  if (reinterpret_cast<uintptr_t>(first) % alignof(T) != 0) return {};
  return {reinterpret_cast<const T*>(first), count};
}

const Elf64_Ehdr* header_of(std::string_view file) {
  const Elf64_Ehdr* header = array_at<Elf64_Ehdr>(file, 0, 1).data();
  return header != nullptr && file.starts_with(ELFMAG) && header->e_ident[EI_CLASS] == ELFCLASS64 ? header
                                                                                                  : nullptr;
}

}  // namespace

std::span<const Elf64_Phdr> program_headers(std::string_view file) {
  const Elf64_Ehdr* header = header_of(file);
  if (header == nullptr) return {};
  return array_at<Elf64_Phdr>(file, header->e_phoff, header->e_phnum);
}

StaticRuntime::Table::Table(std::string_view file, unsigned section_type) {
  const Elf64_Ehdr* header = header_of(file);
  if (header == nullptr) return;
  const auto sections = array_at<Elf64_Shdr>(file, header->e_shoff, header->e_shnum);
  const auto table = std::ranges::find(sections, section_type, &Elf64_Shdr::sh_type);
  if (table == sections.end() || table->sh_link >= sections.size()) return;
  const Elf64_Shdr& strings = sections[table->sh_link];
  const auto text = array_at<char>(file, strings.sh_offset, strings.sh_size);
  if (text.empty() || text.back() != '\0') return;
  names = {text.data(), text.size()};
  entries = array_at<Elf64_Sym>(file, table->sh_offset, table->sh_size / sizeof(Elf64_Sym));
}

// One with no size is a trampoline, such as XLA has, which opens the shared runtime when it is called.
std::string_view StaticRuntime::Table::function_name(const Elf64_Sym& symbol) const {
  if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF || symbol.st_size == 0 ||
      symbol.st_name >= names.size())
    return {};
  const std::string_view rest(names.begin() + symbol.st_name, names.end());
  if (!rest.starts_with("cuda") && !rest.starts_with("__cuda")) return {};
  const size_t length = rest.find('\0');
  return rest.substr(0, length != std::string_view::npos ? length : 0);
}

bool StaticRuntime::Table::defines(std::string_view function) const {
  return std::ranges::any_of(entries,
                             [&](const Elf64_Sym& symbol) { return function_name(symbol) == function; });
}

// A shared runtime, such as ours, exports what a static one hides.
StaticRuntime::StaticRuntime(std::string_view file)
    : symbols_(file, SHT_SYMTAB),
      is_found_(symbols_.defines(kMarker) && !Table(file, SHT_DYNSYM).defines(kMarker)) {}

// Only CUDA 12 has the first name, and CUDA 13 dropped the second.
const char* StaticRuntime::replacement() const {
  if (symbols_.defines("cudaGetDeviceProperties_v2")) return "libcudart.so.12";
  return symbols_.defines("cudaSetDoubleForDevice") ? nullptr : "libcudart.so.13";
}

bool StaticRuntime::has_room(const Elf64_Sym& function, size_t bytes) const {
  if (function.st_size >= bytes) return true;
  const uint64_t end = function.st_value + function.st_size;
  const uint64_t wanted_end = function.st_value + bytes;
  const uint64_t padded_end = (end + kFunctionAlignment - 1) / kFunctionAlignment * kFunctionAlignment;
  return wanted_end <= padded_end && std::ranges::none_of(symbols(), [&](const Elf64_Sym& other) {
           return other.st_shndx == function.st_shndx && other.st_value >= end && other.st_value < wanted_end;
         });
}

}  // namespace anywarp::loader
