#include <cstring>

#include "api/library/queue.h"
#include "api/nccl/groups.h"
#include "api/nccl/joining.h"
#include "api/nccl/reduction.h"
#include "api/nccl/rendezvous.h"

namespace anywarp::nccl {
namespace {

using namespace library;

void get_version(int* version) { required(version) = NCCL_VERSION_CODE; }
void make_id(ncclUniqueId* id) {
  required(id);
  *id = open_store(choose_address());
}

void init_configured_rank(ncclComm_t* result, int ranks, const ncclUniqueId& id, int rank,
                          Unused /*config*/) {
  init_rank(result, ranks, id, rank);
}

void init_rank_with_ids(ncclComm_t* result, int ranks, int rank, int id_count, ncclUniqueId* ids,
                        Unused /*config*/) {
  check_at_least(id_count, 1, "the number of ids");
  init_rank(result, ranks, required(ids, "the list of ids"), rank);
}

void finalize(const Handle& communicator) {
  communicator->wait_until_idle();
  communicator->check();
}

template <bool kAborts>
void end(ncclComm_t key) {
  if (key == nullptr) return;
  const Handle communicator(key);
  kAborts ? communicator->abort() : communicator->wait_until_idle();
  Handle::destroy(communicator);
}

void get_error(const Handle& communicator, ncclResult_t* error) { required(error) = communicator->status(); }
void get_device(const Handle& communicator, int* device) { required(device) = communicator->place.device; }
constexpr auto kGetCount = kGet<Handle, &Communicator::ranks>;
constexpr auto kGetRank = kGet<Handle, &Communicator::rank>;

void allocate(void** memory, size_t bytes) {
  required(memory) = nullptr;
  open_device();
  if (bytes != 0) check(cuMemAlloc(reinterpret_cast<CUdeviceptr*>(memory), bytes));
}

void release(void* memory) {
  if (memory != nullptr) check(cuMemFree(reinterpret_cast<CUdeviceptr>(memory)));
}

void register_memory(const Handle& /*communicator*/, void* memory, Unused /*bytes*/, void** handle) {
  required(handle) = memory;
}

void register_window(const Handle& /*communicator*/, void* memory, Unused /*bytes*/, ncclWindow_t* window,
                     Unused /*flags*/) {
  required(window) = static_cast<ncclWindow_t>(memory);
}

void deregister(const Handle& /*communicator*/, Unused /*handle*/) {}

void create_scaled_sum(ncclRedOp_t* reduction, void* factor, ncclDataType_t type,
                       ncclScalarResidence_t residence, const Handle& communicator) {
  required(reduction);
  required(static_cast<char*>(factor), "the scalar");
  check_choice(residence, ncclScalarDevice, ncclScalarHostImmediate, "residence");
  const size_t bytes = arithmetic_of(type).bytes;
  Operation settings = {Kind::AllReduce, nullptr, nullptr, 0, type};
  if (residence == ncclScalarDevice) settings.factor_in_memory = factor;
  if (residence == ncclScalarHostImmediate) std::memcpy(&settings.factor, factor, bytes);
  *reduction = communicator->add_reduction(settings);
}

void destroy_scaled_sum(ncclRedOp_t reduction, const Handle& communicator) {
  communicator->remove_reduction(reduction);
}

template <Kind kKind>
void reduce_for_all(const void* input, void* output, size_t count, ncclDataType_t type, ncclRedOp_t reduction,
                    const Handle& communicator, CUstream stream) {
  issue(communicator, stream, {kKind, input, output, count, type}, reduction);
}

void reduce(const void* input, void* output, size_t count, ncclDataType_t type, ncclRedOp_t reduction,
            int root, const Handle& communicator, CUstream stream) {
  issue(communicator, stream, {Kind::Reduce, input, output, count, type, root}, reduction);
}

template <Kind kKind>
void move(const void* input, void* output, size_t count, ncclDataType_t type, int root,
          const Handle& communicator, CUstream stream) {
  issue(communicator, stream, {kKind, input, output, count, type, root});
}

template <Kind kKind>
void move_for_all(const void* input, void* output, size_t count, ncclDataType_t type,
                  const Handle& communicator, CUstream stream) {
  move<kKind>(input, output, count, type, 0, communicator, stream);
}

void broadcast_in_place(void* buffer, size_t count, ncclDataType_t type, int root, const Handle& communicator,
                        CUstream stream) {
  move<Kind::Broadcast>(buffer, buffer, count, type, root, communicator, stream);
}

void send_to(const void* input, size_t count, ncclDataType_t type, int peer, const Handle& communicator,
             CUstream stream) {
  move<Kind::Send>(input, nullptr, count, type, peer, communicator, stream);
}

void receive_from(void* output, size_t count, ncclDataType_t type, int peer, const Handle& communicator,
                  CUstream stream) {
  move<Kind::Receive>(nullptr, output, count, type, peer, communicator, stream);
}

}  // namespace

constexpr StatusText kStatusTexts[] = {
    ANYWARP_STATUS(ncclSuccess, "success"),
    ANYWARP_STATUS(ncclUnhandledCudaError, "a CUDA call failed"),
    ANYWARP_STATUS(ncclSystemError, "a call to the system failed"),
    ANYWARP_STATUS(ncclInternalError, "internal error"),
    ANYWARP_STATUS(ncclInvalidArgument, "an argument is invalid"),
    ANYWARP_STATUS(ncclInvalidUsage, "NCCL was used wrongly"),
    ANYWARP_STATUS(ncclRemoteError, "another rank has failed, or cannot be reached"),
    ANYWARP_STATUS(ncclInProgress, "the operation has not ended"),
};
constexpr StatusTable kStatuses = {.texts = kStatusTexts,
                                   .invalid_value = ncclInvalidArgument,
                                   .unsupported = ncclInvalidUsage,
                                   .no_memory = ncclUnhandledCudaError,
                                   .no_device = ncclUnhandledCudaError,
                                   .internal_error = ncclInternalError,
                                   .other_failure = ncclUnhandledCudaError};
using Library = Statuses<ncclResult_t, kStatuses>;

#define ANYWARP_API ANYWARP_LIBRARY_EXPORT
#define ANYWARP_REFUSED ANYWARP_LIBRARY_REFUSE
#include "api/nccl/nccl_api.def"

ANYWARP_EXPORT const char* describe_status(ncclResult_t status) asm("ncclGetErrorString");
const char* describe_status(ncclResult_t status) { return Library::text_of(status).meaning; }

ANYWARP_EXPORT const char* describe_last_error(ncclComm_t communicator) asm("ncclGetLastError");
const char* describe_last_error(ncclComm_t /*communicator*/) {
  static thread_local std::string text;
  if (std::string own = api::take_last_message(); !own.empty()) return (text = std::move(own)).c_str();
  if (std::string failure = last_failure(); !failure.empty()) text = std::move(failure);
  return text.c_str();
}

}  // namespace anywarp::nccl
