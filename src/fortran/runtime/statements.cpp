// Allocation and assignment, as flang's passes call them.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "fortran/contract.h"
#include "fortran/runtime/runtime.h"

// From flang's runtime, whose headers for these are not installed.
namespace Fortran::runtime {

struct Allocator_t {
  void* (*allocate)(size_t bytes, int64_t* stream);
  void (*release)(void* memory);
};
struct AllocatorRegistry {
  void Register(int index, Allocator_t allocator);
};
extern AllocatorRegistry allocatorRegistry;

}  // namespace Fortran::runtime

namespace anywarp::fortran {

using Copier = void* (*)(void*, const void*, size_t);
extern "C" int _FortranAAllocatableAllocate(Descriptor&, int64_t* stream, bool has_status,
                                            const Descriptor* message, const char* file, int line, Copier);
extern "C" int _FortranAPointerAllocate(Descriptor&, bool has_status, const Descriptor* message,
                                        const char* file, int line, Copier);
extern "C" int _FortranAAllocatableDeallocate(Descriptor&, bool has_status, const Descriptor* message,
                                              const char* file, int line);

namespace {

template <Allocator kAllocator>
void* allocate(size_t bytes, int64_t* /*stream*/) {
  void* memory = nullptr;
  bytes = std::max<size_t>(bytes, 1);
  const cudaError_t status = kAllocator == Allocator::Pinned ? cudaMallocHost(&memory, bytes)
                             : kAllocator == Allocator::Device
                                 ? cudaMalloc(&memory, bytes)
                                 : cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal);
  return status == cudaSuccess ? memory : nullptr;
}

void release(void* memory) { cudaFree(memory); }

// flang's runtime would write a type's initial values itself, so it does that on the host.
int allocate_array(Descriptor& array, bool* is_pinned, bool has_status, const Descriptor* message,
                   Place place, bool is_pointer) {
  const unsigned char extra = array.extra;
  const bool goes_by_host = static_cast<Allocator>(array.extra >> 1) == Allocator::Device &&
                            (array.type == Descriptor::kDerivedType || is_pointer);
  if (goes_by_host) array.extra &= 1;
  const int status =
      is_pointer ? _FortranAPointerAllocate(array, has_status, message, place.file, place.line, std::memcpy)
                 : _FortranAAllocatableAllocate(array, nullptr, has_status, message, place.file, place.line,
                                                std::memcpy);
  array.extra = extra;
  if (is_pinned != nullptr) *is_pinned = status == 0;
  if (status != 0 || !goes_by_host) return status;
  char* on_host =
      std::exchange(array.data, static_cast<char*>(allocate<Allocator::Device>(array.bytes(), nullptr)));
  if (array.data != nullptr)
    require(cudaMemcpy(array.data, on_host, array.bytes(), cudaMemcpyDefault), place, "an allocation");
  std::free(on_host);
  if (array.data == nullptr && !has_status) stop(place, "an allocation", "out of memory");
  return array.data == nullptr ? cudaErrorMemoryAllocation : 0;
}

// An allocatable array takes the shape of what is assigned to it.
void assign(Descriptor& to, const Descriptor& from, Place place) {
  const auto extents = &Descriptor::Dimension::extent;
  if (to.attribute == Descriptor::kAllocatable && to.rank == from.rank &&
      (to.data == nullptr || !std::ranges::equal(to.dimensions, to.dimensions + to.rank, from.dimensions,
                                                 from.dimensions + to.rank, {}, extents, extents))) {
    Descriptor old = {};
    const size_t bytes = offsetof(Descriptor, dimensions) + to.rank * sizeof(Descriptor::Dimension) +
                         (to.extra & 1) * sizeof(void*);
    std::memcpy(&old, &to, std::min(bytes, sizeof old));
    to.data = nullptr;
    std::copy_n(from.dimensions, to.rank, to.dimensions);
    allocate_array(to, nullptr, false, nullptr, place, false);
    copy_elements(to, from, place);
    if (old.data != nullptr) _FortranAAllocatableDeallocate(old, false, nullptr, place.file, place.line);
    return;
  }
  copy_elements(to, from, place);
}

[[gnu::constructor(150)]] void register_allocators() {
  Fortran::runtime::AllocatorRegistry& registry = Fortran::runtime::allocatorRegistry;
  registry.Register(static_cast<int>(Allocator::Pinned),
                    {allocate<Allocator::Pinned>, [](void* memory) { cudaFreeHost(memory); }});
  registry.Register(static_cast<int>(Allocator::Device), {allocate<Allocator::Device>, release});
  for (const Allocator allocator : {Allocator::Managed, Allocator::Unified})
    registry.Register(static_cast<int>(allocator), {allocate<Allocator::Managed>, release});
}

}  // namespace

// Descriptors are sent at each launch, so the forms that would send them do no more than the others.
#define ALLOCATE(name, suffix, is_pointer)                                                                \
  int _FortranACUF##name##Allocate##suffix(Descriptor& array, int64_t*, bool* is_pinned, bool has_status, \
                                           const Descriptor* message, const char* file, int line) {       \
    return allocate_array(array, is_pinned, has_status, message, {file, line}, is_pointer);               \
  }                                                                                                       \
  int _FortranACUF##name##AllocateSource##suffix(Descriptor& array, const Descriptor& source, int64_t*,   \
                                                 bool* is_pinned, bool has_status,                        \
                                                 const Descriptor* message, const char* file, int line) { \
    const int status = allocate_array(array, is_pinned, has_status, message, {file, line}, is_pointer);   \
    if (status == 0) copy_elements(array, source, {file, line});                                          \
    return status;                                                                                        \
  }

extern "C" {

ALLOCATE(Allocatable, , false)
ALLOCATE(Allocatable, Sync, false)
ALLOCATE(Pointer, , true)
ALLOCATE(Pointer, Sync, true)

int _FortranACUFAllocatableDeallocate(Descriptor& array, bool has_status, const Descriptor* message,
                                      const char* file, int line) {
  return _FortranAAllocatableDeallocate(array, has_status, message, file, line);
}

void _anywarp_set_allocator(Descriptor& array, Allocator allocator) {
  array.extra = (array.extra & 1) | static_cast<int>(allocator) << 1;
}

int _anywarp_free_target(Descriptor& pointer, int has_status) {
  cudaPointerAttributes attributes = {};
  cudaPointerGetAttributes(&attributes, pointer.data);
  const cudaError_t status = pointer.data == nullptr                 ? cudaErrorInvalidValue
                             : attributes.type == cudaMemoryTypeHost ? cudaFreeHost(pointer.data)
                                                                     : cudaFree(pointer.data);
  if (has_status == 0) require(status, {}, "deallocating a pointer");
  if (status == cudaSuccess) pointer.data = nullptr;
  return status;
}

void _FortranACUFInit() {}
void _FortranACUFSyncGlobalDescriptor(void* /*descriptor*/, const char* /*file*/, int /*line*/) {}

// Type 0 is device memory; the others are within the host's reach.
void* _FortranACUFMemAlloc(size_t bytes, unsigned type, const char* file, int line) {
  void* memory =
      type == 0 ? allocate<Allocator::Device>(bytes, nullptr) : allocate<Allocator::Managed>(bytes, nullptr);
  if (memory == nullptr) stop({file, line}, "an allocation", cudaGetErrorString(cudaGetLastError()));
  return memory;
}

void _FortranACUFMemFree(void* memory, unsigned /*type*/, const char* /*file*/, int /*line*/) {
  release(memory);
}

void _FortranACUFDataTransferPtrPtr(void* to, void* from, size_t bytes, unsigned /*direction*/,
                                    const char* file, int line) {
  const Descriptor byte = {nullptr, 1, 0, 0, 0, 0, 0, {}};
  copy_elements(packed_like(byte, to, bytes), packed_like(byte, from, bytes), {file, line});
}

void _FortranACUFDataTransferPtrDesc(void* to, const Descriptor& from, size_t bytes, unsigned /*direction*/,
                                     const char* file, int line) {
  copy_elements(packed_like(from, to, bytes), from, {file, line});
}

#define TRANSFER(name, action)                                                                            \
  void _FortranACUFDataTransfer##name(Descriptor& to, const Descriptor& from, unsigned, const char* file, \
                                      int line) {                                                         \
    action(to, from, {file, line});                                                                       \
  }
TRANSFER(DescDesc, assign)
TRANSFER(GlobalDescDesc, assign)
TRANSFER(DescDescNoRealloc, copy_elements)
TRANSFER(CstDesc, copy_elements)
}

}  // namespace anywarp::fortran
