// Words of memory that a stream writes, or waits for.
#include <chrono>
#include <thread>

#include "api/driver/driver.h"
#include "runtime/transfers.h"

namespace anywarp::driver {
namespace {

template <typename Word>
Rows word_at(CUdeviceptr address, Role role) {
  if (address % sizeof(Word) != 0)
    reject(CUDA_ERROR_INVALID_VALUE, "{:#x} is not a multiple of {}", address, sizeof(Word));
  const Rows rows = {address, sizeof(Word)};
  check_side({rows, true}, role);
  return rows;
}

template <typename Word>
void write_value(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {
  check_flags(flags, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  const InContext<Stream> target = stream_at(stream);
  const auto source = std::make_shared<Word>(value);
  const Copy copy = {word_at<Word>(address, Role::Destination),
                     {reinterpret_cast<Address>(source.get()), sizeof value}};
  target.context->submit(*target, {copy, source});
}

template <typename Word>
bool satisfies(Word word, Word value, unsigned condition) {
  switch (condition) {
    case CU_STREAM_WAIT_VALUE_GEQ: return static_cast<std::make_signed_t<Word>>(word - value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return word == value;
    case CU_STREAM_WAIT_VALUE_AND: return (word & value) != 0;
    default: return ~(word | value) != 0;
  }
}

template <typename Word>
void wait_value(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {
  check_flags(flags, CU_STREAM_WAIT_VALUE_NOR);
  const InContext<Stream> target = stream_at(stream);
  auto* word = reinterpret_cast<Word*>(word_at<Word>(address, Role::Source).start);
  // A context outlives its work.
  target.context->submit_host_call(*target, [=, context = target.context.get()](CUresult /*status*/) {
    while (!satisfies(std::atomic_ref(*word).load(std::memory_order_acquire), value, flags) &&
           !context->is_faulted()) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  });
}

}  // namespace

void cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  write_value(stream, address, value, flags);
}

void cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  write_value(stream, address, value, flags);
}

void cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  wait_value(stream, address, value, flags);
}

void cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  wait_value(stream, address, value, flags);
}

}  // namespace anywarp::driver
