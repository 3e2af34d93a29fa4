// The functions of the cudafor module that count in elements, or take integers of any kind.
#include <cstring>
#include <string_view>
#include <vector>

#include "fortran/runtime/runtime.h"
#include "fortran/runtime/whole_array.h"

namespace anywarp::fortran {
namespace {

int64_t integer(const Descriptor& number) {
  if (number.element_bytes == 8) return *reinterpret_cast<const int64_t*>(number.data);
  return number.element_bytes == 4 ? *reinterpret_cast<const int32_t*>(number.data)
                                   : *reinterpret_cast<const int16_t*>(number.data);
}

// A c_ptr or a c_devptr stands for what it points to, and is counted in bytes.
bool is_address(const Descriptor& argument) {
  if (argument.rank != 0 || argument.type != Descriptor::kDerivedType || (argument.extra & 1) == 0)
    return false;
  // A type's description starts with the descriptors of its bindings and its name.
  constexpr size_t kNameOffset = 64;
  const char* type = *reinterpret_cast<const char* const*>(argument.dimensions);
  if (type == nullptr) return false;
  const auto& name = *reinterpret_cast<const Descriptor*>(type + kNameOffset);
  return std::string_view(name.data, name.element_bytes).starts_with("__builtin_c_");
}

void* start_of(const Descriptor& argument) {
  return is_address(argument) ? *reinterpret_cast<void**>(argument.data) : argument.data;
}
size_t bytes_of(const Descriptor& count, const Descriptor& argument) {
  return integer(count) * (is_address(argument) ? 1 : argument.element_bytes);
}

// The direction, which the addresses imply, may come before it or be left out.
cudaStream_t stream_among(const Descriptor* direction, const Descriptor* stream) {
  const Descriptor* last = stream != nullptr ? stream : direction;
  return last != nullptr && last->element_bytes == sizeof(cudaStream_t)
             ? reinterpret_cast<cudaStream_t>(integer(*last))
             : nullptr;
}

class HostCopy {
 public:
  explicit HostCopy(const Descriptor& array)
      : bytes_(array.bytes()), copy_(packed_like(array, bytes_.data(), bytes_.size())) {
    copy_elements(copy_, array, {});
  }
  operator const Descriptor&() const { return copy_; }

 private:
  std::vector<char> bytes_;
  const Descriptor copy_;
};

}  // namespace

extern "C" {

using Argument = const Descriptor&;

ANYWARP_WHOLE_ARRAYS(double, HostCopy)

cudaError_t anywarp_copy(Argument to, Argument from, Argument count, const Descriptor* /*direction*/) {
  return cudaMemcpy(start_of(to), start_of(from), bytes_of(count, to), cudaMemcpyDefault);
}

cudaError_t anywarp_copy_async(Argument to, Argument from, Argument count, const Descriptor* direction,
                               const Descriptor* stream) {
  return cudaMemcpyAsync(start_of(to), start_of(from), bytes_of(count, to), cudaMemcpyDefault,
                         stream_among(direction, stream));
}

cudaError_t anywarp_copy_2d(Argument to, Argument to_pitch, Argument from, Argument from_pitch,
                            Argument width, Argument height, const Descriptor* /*direction*/) {
  return cudaMemcpy2D(start_of(to), bytes_of(to_pitch, to), start_of(from), bytes_of(from_pitch, to),
                      bytes_of(width, to), integer(height), cudaMemcpyDefault);
}

cudaError_t anywarp_copy_2d_async(Argument to, Argument to_pitch, Argument from, Argument from_pitch,
                                  Argument width, Argument height, const Descriptor* direction,
                                  const Descriptor* stream) {
  return cudaMemcpy2DAsync(start_of(to), bytes_of(to_pitch, to), start_of(from), bytes_of(from_pitch, to),
                           bytes_of(width, to), integer(height), cudaMemcpyDefault,
                           stream_among(direction, stream));
}

cudaError_t anywarp_copy_peer(Argument to, int to_device, Argument from, int from_device, Argument count) {
  return cudaMemcpyPeer(start_of(to), to_device, start_of(from), from_device, bytes_of(count, to));
}

cudaError_t anywarp_set(Argument to, Argument value, Argument count) {
  if (is_address(to)) return cudaMemset(start_of(to), static_cast<int>(integer(value)), integer(count));
  if (value.type != to.type || integer(count) < 0) return cudaErrorInvalidValue;
  copy_elements(packed_like(to, to.data, bytes_of(count, to)), value, {"cudaMemset"});
  return cudaSuccess;
}

cudaError_t anywarp_prefetch(Argument array, Argument count, int device, const Descriptor* stream) {
  const cudaMemLocation place = {device < 0 ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
                                 device < 0 ? 0 : device};
  return cudaMemPrefetchAsync(start_of(array), bytes_of(count, array), place, 0,
                              stream_among(nullptr, stream));
}

cudaError_t anywarp_count_active_blocks(int* blocks, const void* kernel, int threads, Argument shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, integer(shared_bytes));
}

cudaError_t anywarp_record_event(cudaEvent_t event, Argument stream) {
  return cudaEventRecord(event, stream_among(nullptr, &stream));
}
cudaError_t anywarp_wait_for_event(Argument stream, cudaEvent_t event, unsigned flags) {
  return cudaStreamWaitEvent(stream_among(nullptr, &stream), event, flags);
}
cudaError_t anywarp_wait_for_stream(const Descriptor* stream) {
  return cudaStreamSynchronize(stream != nullptr ? stream_among(nullptr, stream) : default_stream);
}
cudaError_t anywarp_query_stream(Argument stream) { return cudaStreamQuery(stream_among(nullptr, &stream)); }
cudaStream_t anywarp_default_stream() { return default_stream; }

cudaError_t anywarp_set_default_stream(Argument stream) {
  default_stream = stream_among(nullptr, &stream);
  return cudaSuccess;
}

// Fortran pads text with spaces.
cudaError_t anywarp_get_properties(cudaDeviceProp* properties, int device) {
  const cudaError_t status = cudaGetDeviceProperties(properties, device);
  const size_t length = status == cudaSuccess ? std::strlen(properties->name) : 0;
  std::memset(properties->name + length, ' ', sizeof properties->name - length);
  return status;
}
}

}  // namespace anywarp::fortran
