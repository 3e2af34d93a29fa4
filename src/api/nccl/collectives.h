#pragma once

#include <nccl.h>

#include <stdexcept>

#include "api/nccl/engine.h"

// NCCL's operations, on memory that the host can use.
namespace anywarp::nccl {

enum class Kind {
  AllReduce,
  Reduce,
  ReduceScatter,
  Broadcast,
  AllGather,
  AllToAll,
  Gather,
  Scatter,
  Send,
  Receive
};

struct Operation {
  Kind kind;
  const void* input;
  void* output;
  size_t count;
  ncclDataType_t type;
  int root = 0;  // or the peer
  ncclRedOp_t reduction = ncclSum;
  // What each input is multiplied by first: the one in memory, or else these bytes.
  bool is_scaled = false;
  const void* factor_in_memory = nullptr;
  uint64_t factor = 0;
};

struct Member {
  Engine& engine;
  int rank;
  int ranks;
};

// How many bytes the operation reads and writes on one rank.
size_t input_bytes(const Operation& operation, int rank, int ranks);
size_t output_bytes(const Operation& operation, int rank, int ranks);

struct Breakdown : std::runtime_error {
  Breakdown(ncclResult_t status, const std::string& why) : std::runtime_error(why), status(status) {}
  ncclResult_t status;
};

// The collectives in their order, and then all sends and receives at once. Throws Breakdown.
void perform(const Member& member, std::span<const Operation> operations);

}  // namespace anywarp::nccl
