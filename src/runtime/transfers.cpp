#include "runtime/transfers.h"

#include "runtime/check/checker.h"
#include "runtime/device/limits.h"
#include "runtime/graph/capture.h"

namespace anywarp::runtime {
namespace {

// Up to this size, an asynchronous copy from pageable memory takes a snapshot instead of waiting.
constexpr size_t kStagedBytes = 1 << 20;

void check_shape(const Rows& rows, const char* role) {
  if (rows.start == 0) reject(CUDA_ERROR_INVALID_VALUE, "the {} is a null pointer", role);
  if (rows.height > 1 && (rows.pitch < rows.width || rows.pitch > limits::kPitchBytes)) {
    reject(CUDA_ERROR_INVALID_VALUE, "the {}'s pitch is {}, but must be from the width, {}, to {}", role,
           rows.pitch, rows.width, limits::kPitchBytes);
  }
  if (rows.height > UINT32_MAX || rows.width > SIZE_MAX / 4) {
    reject(CUDA_ERROR_INVALID_VALUE, "the {} cannot have {} rows of {} bytes", role, rows.height, rows.width);
  }
}

// A transfer may run on through neighbouring mappings.
void check_mappings(const Rows& rows, unsigned access, const char* role) {
  for (Address next = rows.start; next - rows.start < rows.span();) {
    const std::optional<Allocation> mapping = Platform::get().allocations.find(next);
    if (!mapping || mapping->kind != MemoryKind::Mapped || (mapping->flags & access) != access) {
      reject(CUDA_ERROR_INVALID_VALUE,
             "the {} is not mapped at {:#x}, or cuMemSetAccess has not allowed this", role, next);
    }
    next = mapping->start + mapping->bytes;
  }
}

void tell_checker(const Rows& rows, Role use) {
  if (check::Checker* checker = check::Checker::active())
    checker->note_bad_transfer(rows.start, rows.span(), use == Role::Source ? "reads" : "writes");
}

Command staged_copy(const Rows& to, const Rows& from) {
  auto snapshot = std::make_shared<std::string>();
  snapshot->reserve(from.bytes());
  for (size_t row = 0; row < from.height; ++row) {
    snapshot->append(reinterpret_cast<const char*>(from.start + row * from.pitch), from.width);
  }
  return {Copy{to, {reinterpret_cast<Address>(snapshot->data()), from.width, from.height, from.width}, true},
          snapshot};
}

// A blocking copy also follows the earlier work of the other devices whose memory it uses.
void wait_for_owner(const Context& copier, const std::optional<Allocation>& allocation) {
  if (!allocation || allocation->context == copier.handle || allocation->is_host_memory()) return;
  const auto owner = Platform::get().contexts.find(allocation->context);
  if (owner && (*owner)->ordinal != copier.ordinal) (*owner)->synchronize(*(*owner)->legacy_stream());
}

}  // namespace

std::optional<Allocation> check_side(const CopySide& side, Role use) {
  const char* role = use == Role::Source ? "source" : "destination";
  const Rows& rows = side.rows;
  check_shape(rows, role);
  std::optional<Allocation> allocation = Platform::get().allocations.find(rows.start);
  if (!allocation) {
    if (!side.must_be_on_device) return std::nullopt;
    tell_checker(rows, use);
    reject(CUDA_ERROR_INVALID_VALUE,
           "the {} {:#x} is not device memory: it is a host pointer, or has been freed", role, rows.start);
  }
  if (allocation->kind == MemoryKind::Mapped) {
    check_mappings(
        rows, use == Role::Source ? CU_MEM_ACCESS_FLAGS_PROT_READ : CU_MEM_ACCESS_FLAGS_PROT_READWRITE, role);
    return allocation;
  }
  if (allocation->holds(rows.start, rows.span())) return allocation;
  if (allocation->kind == MemoryKind::Registered && !side.must_be_on_device) return std::nullopt;
  tell_checker(rows, use);
  reject(CUDA_ERROR_INVALID_VALUE,
         "the {} is too small: {} bytes at offset {} do not fit in its allocation of {}", role, rows.span(),
         rows.start - allocation->start, allocation->bytes);
}

void copy_memory(const InContext<Stream>& stream, const CopySide& to, const CopySide& from,
                 Completion completion) {
  if (to.rows.width == 0 || to.rows.height == 0) return;
  const std::optional<Allocation> destination = check_side(to, Role::Destination);
  const std::optional<Allocation> source = check_side(from, Role::Source);
  const bool to_pageable = !destination;
  const bool from_pageable = !source;
  if (completion == Completion::Blocking) {
    forbid_capture(*stream.context, *stream, "a blocking copy");
    wait_for_owner(*stream.context, destination);
    wait_for_owner(*stream.context, source);
  }
  // A graph reads and writes pageable memory when it runs.
  if (capture_command(*stream.context, *stream, {Copy{to.rows, from.rows}})) return;
  const bool may_return_early = completion == Completion::Asynchronous && !to_pageable;
  if (may_return_early && from_pageable && from.rows.bytes() <= kStagedBytes) {
    stream.context->submit(*stream, staged_copy(to.rows, from.rows));
    return;
  }
  const SyncPoint point = stream.context->submit(*stream, {Copy{to.rows, from.rows}});
  if (!may_return_early || from_pageable) stream.context->wait(point);
}

void fill_memory(const InContext<Stream>& stream, const Fill& fill, Completion completion) {
  if (fill.to.width == 0 || fill.to.height == 0) return;
  const Allocation allocation = *check_side({fill.to, true}, Role::Destination);
  if (fill.to.start % fill.element_bytes != 0 ||
      (fill.to.height > 1 && fill.to.pitch % fill.element_bytes != 0)) {
    reject(CUDA_ERROR_INVALID_VALUE, "the destination and its pitch must be multiples of {}",
           fill.element_bytes);
  }
  const SyncPoint point = stream.context->submit(*stream, {fill});
  if (completion == Completion::Blocking && allocation.kind != MemoryKind::Device)
    stream.context->wait(point);
}

}  // namespace anywarp::runtime
