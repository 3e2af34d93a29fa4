// Words of memory that a stream writes, or waits for.
#include "api/driver/driver.h"
#include "runtime/graph/capture.h"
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

// `queue` is for memory that the host cannot reach.
template <typename Word>
Word read_word(const Rows& rows, Queue* queue) {
  if (queue == nullptr)
    return std::atomic_ref(*reinterpret_cast<Word*>(rows.start)).load(std::memory_order_acquire);
  Word word = 0;
  queue->wait(queue->submit({Copy{{reinterpret_cast<Address>(&word), sizeof word}, rows}}));
  return word;
}

template <typename Word>
void wait_value(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {
  check_flags(flags, CU_STREAM_WAIT_VALUE_NOR);
  const InContext<Stream> target = stream_at(stream);
  const Rows word = word_at<Word>(address, Role::Source);
  Device& device = target.context->device();
  const auto queue = device.capabilities().is_host ? nullptr : target.context->create_side_queue();
  // A context outlives its work.
  target.context->submit_host_call(*target, [=, context = target.context.get()](CUresult /*status*/) {
    context->poll_until([&] { return satisfies(read_word<Word>(word, queue.get()), value, flags); });
  });
}

void queue_operation(CUstream stream, const CUstreamBatchMemOpParams& parameters) {
  const auto& wait = parameters.waitValue;
  const auto& write = parameters.writeValue;
  switch (parameters.operation) {
    case CU_STREAM_MEM_OP_WAIT_VALUE_32: return wait_value(stream, wait.address, wait.value, wait.flags);
    case CU_STREAM_MEM_OP_WAIT_VALUE_64: return wait_value(stream, wait.address, wait.value64, wait.flags);
    case CU_STREAM_MEM_OP_WRITE_VALUE_32: return write_value(stream, write.address, write.value, write.flags);
    case CU_STREAM_MEM_OP_WRITE_VALUE_64:
      return write_value(stream, write.address, write.value64, write.flags);
    case CU_STREAM_MEM_OP_BARRIER: return;  // a stream's commands are in order already
    case CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES:
      reject(CUDA_ERROR_NOT_SUPPORTED, "the device has no remote writes");
  }
  reject(CUDA_ERROR_INVALID_VALUE, "there is no memory operation {}", static_cast<int>(parameters.operation));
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

void cuStreamBatchMemOp(CUstream stream, unsigned count, CUstreamBatchMemOpParams* operations,
                        unsigned flags) {
  check_flags(flags, 0);
  const InContext<Stream> target = stream_at(stream);
  // Nothing is queued unless all of them are valid.
  std::vector<Command> commands = collect_commands([&] {
    for (const auto& operation : list_of(operations, count, "the list of operations"))
      queue_operation(stream, operation);
  });
  for (Command& command : commands) target.context->submit(*target, std::move(command));
}

}  // namespace anywarp::driver
