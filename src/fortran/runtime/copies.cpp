#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "fortran/runtime/runtime.h"

namespace anywarp::fortran {
namespace {

void copy_rows(char* to, size_t to_pitch, const char* from, size_t from_pitch, size_t width, size_t rows,
               Place place) {
  require(rows == 1 ? cudaMemcpyAsync(to, from, width, cudaMemcpyDefault, default_stream)
                    : cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, rows, cudaMemcpyDefault,
                                        default_stream),
          place, "a transfer");
}

// An array as equal runs of adjacent bytes, of which `rows` at a time are `pitch` apart.
struct Runs {
  explicit Runs(const Descriptor& array) : width(array.element_bytes) {
    int axis = 0;
    const auto continues = [&](size_t bytes) {
      return axis < array.rank && (array.dimensions[axis].extent == 1 ||
                                   array.dimensions[axis].stride == static_cast<ptrdiff_t>(bytes));
    };
    while (continues(width)) width *= array.dimensions[axis++].extent;
    if (axis < array.rank && array.dimensions[axis].stride > static_cast<ptrdiff_t>(width))
      pitch = array.dimensions[axis].stride;
    while (pitch != 0 && continues(pitch * rows)) rows *= array.dimensions[axis++].extent;
  }

  size_t width, pitch = 0, rows = 1;
};

// Between an array and the same elements without gaps.
void copy_packed(const Descriptor& array, char* packed, bool packs, Place place) {
  const auto [width, pitch, rows] = Runs(array);
  for (size_t offset = 0; offset < array.bytes(); offset += width * rows) {
    char* spread = array.at(offset / array.element_bytes);
    packs ? copy_rows(packed + offset, width, spread, pitch, width, rows, place)
          : copy_rows(spread, pitch, packed + offset, width, width, rows, place);
  }
}

// What is there already is doubled.
void fill(char* start, size_t bytes, const Descriptor& value, Place place) {
  copy_rows(start, 0, value.data, 0, value.element_bytes, 1, place);
  for (size_t done = value.element_bytes; done < bytes; done *= 2)
    copy_rows(start + done, 0, start, 0, std::min(done, bytes - done), 1, place);
}

bool may_overlap(const Descriptor& a, const Descriptor& b) {
  const auto reach = [](const Descriptor& array) {
    size_t bytes = array.element_bytes;
    for (int axis = 0; axis < array.rank; ++axis)
      bytes += (array.dimensions[axis].extent - 1) * std::abs(array.dimensions[axis].stride);
    return bytes;
  };
  if (a.is_contiguous() && b.is_contiguous())
    return a.data < b.data + b.bytes() && b.data < a.data + a.bytes();
  return static_cast<size_t>(std::abs(a.data - b.data)) < reach(a) + reach(b);
}

}  // namespace

void stop(Place place, const char* action, const char* cause) {
  std::fprintf(stderr, "anywarp: ");
  if (place.file != nullptr)
    std::fprintf(stderr, place.line > 0 ? "%s:%d: " : "%s: ", place.file, place.line);
  std::fprintf(stderr, "%s failed: %s\n", action, cause);
  std::exit(1);
}

void copy_elements(const Descriptor& to, const Descriptor& from, Place place) {
  if (from.rank != 0 && from.elements() != to.elements())
    stop(place, "a transfer", "its sides differ in size");
  if (to.bytes() == 0) return;
  if (to.data == nullptr || from.data == nullptr) stop(place, "a transfer", "an array is not allocated");
  if (to.element_bytes != from.element_bytes || to.type != from.type)
    stop(place, "a transfer", "its sides differ in type or kind");
  const bool is_direct = from.rank == 0
                             ? to.is_contiguous()
                             : !may_overlap(to, from) && (to.is_contiguous() || from.is_contiguous());
  char* packed = !is_direct ? nullptr : to.is_contiguous() ? to.data : from.data;
  if (!is_direct)
    require(cudaMallocAsync(reinterpret_cast<void**>(&packed), to.bytes(), default_stream), place,
            "a transfer");
  if (from.rank == 0) fill(packed, to.bytes(), from, place);
  if (from.rank != 0 && packed != from.data) copy_packed(from, packed, true, place);
  if (packed != to.data) copy_packed(to, packed, false, place);
  if (!is_direct) cudaFreeAsync(packed, default_stream);
  require(cudaStreamSynchronize(default_stream), place, "a transfer");
}

}  // namespace anywarp::fortran
