#include "api/nccl/collectives.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <vector>

#include "api/nccl/reduction.h"

namespace anywarp::nccl {
namespace {

constexpr const char* kNames[] = {"ncclAllReduce", "ncclReduce",   "ncclReduceScatter", "ncclBroadcast",
                                  "ncclAllGather", "ncclAlltoAll", "ncclGather",        "ncclScatter"};

void check(const char* failure) {
  if (failure != nullptr) throw Breakdown(ncclRemoteError, failure);
}

size_t part_bytes(const Operation& operation) {
  return operation.count * arithmetic_of(operation.type).bytes;
}

void copy(void* to, const void* from, size_t bytes) {
  if (to != from && bytes != 0) std::memcpy(to, from, bytes);
}

// A rank's messages to itself are copies, paired in order.
void exchange(const Member& member, std::vector<Message> messages, Channel channel) {
  std::deque<Message> own[2];
  std::erase_if(messages, [&](const Message& message) {
    if (message.peer == member.rank) own[message.is_sent ? 1 : 0].push_back(message);
    return message.peer == member.rank || message.bytes == 0;
  });
  if (!std::ranges::equal(own[0], own[1], {}, &Message::bytes, &Message::bytes))
    throw Breakdown(ncclInvalidUsage, "what a rank sends to itself, it must receive in the same group");
  for (size_t index = 0; index < own[0].size(); ++index)
    copy(own[0][index].data, own[1][index].data, own[0][index].bytes);
  check(member.engine.exchange(messages, channel));
}

// Ranks that disagree would hang, or overrun their buffers. Each compares its call with its neighbours'.
void check_agreement(const Member& member, const Operation& operation) {
  struct Call {
    uint64_t kind, count, type, root, reduction;

    bool operator==(const Call&) const = default;
    std::string show() const {
      return fmt::format("{} with count {}, type {}, root {} and operator {}",
                         kNames[kind % std::size(kNames)], count, type, root, reduction);
    }
  };
  Call own = {static_cast<uint64_t>(operation.kind), operation.count, operation.type,
              static_cast<uint64_t>(operation.root), operation.reduction};
  Call calls[2] = {own, own};
  const int neighbours[] = {(member.rank + 1) % member.ranks,
                            (member.rank + member.ranks - 1) % member.ranks};
  std::vector<Message> messages;
  for (int side = 0; side < std::min(member.ranks - 1, 2); ++side) {
    messages.push_back({neighbours[side], true, &own, sizeof own});
    messages.push_back({neighbours[side], false, &calls[side], sizeof own});
  }
  exchange(member, messages, Channel::Collectives);
  for (int side = 0; side < 2; ++side) {
    if (calls[side] != own)
      throw Breakdown(ncclInvalidUsage, fmt::format("rank {} calls {}, but rank {} calls {}", member.rank,
                                                    own.show(), neighbours[side], calls[side].show()));
  }
}

// The side of an exchange that has a buffer with a part for each rank, or one part for all.
void add_messages(std::vector<Message>& messages, int ranks, bool is_sent, const void* buffer, size_t bytes,
                  size_t step) {
  for (int peer = 0; peer < ranks; ++peer)
    messages.push_back({peer, is_sent, static_cast<char*>(const_cast<void*>(buffer)) + peer * step, bytes});
}

void move(const Member& member, const Operation& operation) {
  const size_t bytes = part_bytes(operation);
  const bool is_root = member.rank == operation.root;
  std::vector<Message> messages;
  switch (operation.kind) {
    case Kind::Broadcast:
      if (is_root) copy(operation.output, operation.input, bytes);
      if (member.ranks > 1) check(member.engine.broadcast(operation.output, bytes, operation.root));
      return;
    case Kind::Gather:
      messages.push_back({operation.root, true, const_cast<void*>(operation.input), bytes});
      if (is_root) add_messages(messages, member.ranks, false, operation.output, bytes, bytes);
      break;
    case Kind::Scatter:
      messages.push_back({operation.root, false, operation.output, bytes});
      if (is_root) add_messages(messages, member.ranks, true, operation.input, bytes, bytes);
      break;
    default:
      add_messages(messages, member.ranks, true, operation.input, bytes,
                   operation.kind == Kind::AllToAll ? bytes : 0);
      add_messages(messages, member.ranks, false, operation.output, bytes, bytes);
  }
  exchange(member, std::move(messages), Channel::Collectives);
}

class Reducer {
 public:
  Reducer(const Member& member, const Operation& operation)
      : member_(member),
        operation_(operation),
        arithmetic_(arithmetic_of(operation.type)),
        combine_(arithmetic_.combine[operation.reduction == ncclAvg ? ncclSum : operation.reduction]) {}

  void run() {
    const char* input = scaled_input();
    const size_t count = operation_.count;
    if (operation_.kind == Kind::ReduceScatter) {
      reduce_own_share(input, count * member_.ranks, operation_.output);
    } else if (member_.ranks == 1) {
      copy(operation_.output, input, part_bytes(operation_));
    } else if (operation_.kind == Kind::Reduce) {
      reduce_to_root(input);
    } else {
      check(member_.engine.all_reduce(input, operation_.output, count, arithmetic_.bytes, combine_));
    }
    // Floats were divided first, so that a sum of short ones cannot overflow.
    if (operation_.reduction == ncclAvg && arithmetic_.is_integer &&
        output_bytes(operation_, member_.rank, member_.ranks) != 0)
      arithmetic_.divide(operation_.output, operation_.output, member_.ranks, count);
  }

 private:
  char* temporary(size_t bytes) {
    return temporaries_.emplace_back(std::make_unique_for_overwrite<char[]>(bytes)).get();
  }

  const char* scaled_input() {
    const bool is_mean = operation_.reduction == ncclAvg && !arithmetic_.is_integer;
    if (!is_mean && !operation_.is_scaled) return static_cast<const char*>(operation_.input);
    const size_t bytes = input_bytes(operation_, member_.rank, member_.ranks);
    char* scaled =
        operation_.kind == Kind::AllReduce ? static_cast<char*>(operation_.output) : temporary(bytes);
    const void* factor =
        operation_.factor_in_memory != nullptr ? operation_.factor_in_memory : &operation_.factor;
    is_mean ? arithmetic_.divide(scaled, operation_.input, member_.ranks, bytes / arithmetic_.bytes)
            : arithmetic_.scale(scaled, operation_.input, factor, bytes / arithmetic_.bytes);
    return scaled;
  }

  // In bytes, of `count` elements that are shared out between the ranks.
  size_t share_start(size_t count, int rank) const {
    return count * rank / member_.ranks * arithmetic_.bytes;
  }
  size_t share_bytes(size_t count, int rank) const {
    return share_start(count, rank + 1) - share_start(count, rank);
  }

  void reduce_own_share(const char* input, size_t count, void* result) {
    const size_t bytes = share_bytes(count, member_.rank);
    char* shares = temporary(bytes * member_.ranks);
    std::vector<Message> messages;
    add_messages(messages, member_.ranks, false, shares, bytes, bytes);
    for (int peer = 0; peer < member_.ranks; ++peer)
      messages.push_back(
          {peer, true, const_cast<char*>(input) + share_start(count, peer), share_bytes(count, peer)});
    exchange(member_, std::move(messages), Channel::Collectives);
    if (member_.ranks == 1) copy(result, shares, bytes);
    for (int peer = 1; peer < member_.ranks; ++peer)
      combine_(result, peer == 1 ? shares : result, shares + peer * bytes, bytes / arithmetic_.bytes);
  }

  void reduce_to_root(const char* input) {
    const size_t count = operation_.count;
    char* share = temporary(share_bytes(count, member_.rank));
    reduce_own_share(input, count, share);
    std::vector<Message> messages = {{operation_.root, true, share, share_bytes(count, member_.rank)}};
    for (int peer = 0; member_.rank == operation_.root && peer < member_.ranks; ++peer)
      messages.push_back({peer, false, static_cast<char*>(operation_.output) + share_start(count, peer),
                          share_bytes(count, peer)});
    exchange(member_, std::move(messages), Channel::Collectives);
  }

  const Member& member_;
  const Operation& operation_;
  const Arithmetic& arithmetic_;
  const Combine combine_;
  std::vector<std::unique_ptr<char[]>> temporaries_;
};

// The sizes go first, so that a wrong one overruns nothing.
void send_and_receive(const Member& member, const std::vector<Message>& messages) {
  std::vector<Message> headers = messages;
  std::vector<size_t> sizes(messages.size());
  for (size_t index = 0; index < messages.size(); ++index) {
    headers[index].data = &(sizes[index] = messages[index].bytes);
    headers[index].bytes = sizeof(size_t);
  }
  exchange(member, std::move(headers), Channel::Direct);
  for (size_t index = 0; index < messages.size(); ++index) {
    if (sizes[index] != messages[index].bytes)
      throw Breakdown(ncclInvalidUsage,
                      fmt::format("rank {} sends {} bytes, but rank {} receives {}", messages[index].peer,
                                  sizes[index], member.rank, messages[index].bytes));
  }
  exchange(member, messages, Channel::Direct);
}

}  // namespace

size_t input_bytes(const Operation& operation, int rank, int ranks) {
  const Kind kind = operation.kind;
  if (kind == Kind::Receive || ((kind == Kind::Broadcast || kind == Kind::Scatter) && rank != operation.root))
    return 0;
  return part_bytes(operation) *
         (kind == Kind::ReduceScatter || kind == Kind::AllToAll || kind == Kind::Scatter ? ranks : 1);
}

size_t output_bytes(const Operation& operation, int rank, int ranks) {
  const Kind kind = operation.kind;
  if (kind == Kind::Send || ((kind == Kind::Reduce || kind == Kind::Gather) && rank != operation.root))
    return 0;
  return part_bytes(operation) *
         (kind == Kind::AllGather || kind == Kind::AllToAll || kind == Kind::Gather ? ranks : 1);
}

void perform(const Member& member, std::span<const Operation> operations) {
  std::vector<Message> direct;
  for (const Operation& operation : operations) {
    if (operation.kind >= Kind::Send) {
      const bool is_sent = operation.kind == Kind::Send;
      direct.push_back({operation.root, is_sent,
                        is_sent ? const_cast<void*>(operation.input) : operation.output,
                        part_bytes(operation)});
      continue;
    }
    check_agreement(member, operation);
    if (operation.count == 0) continue;
    operation.kind <= Kind::ReduceScatter ? Reducer(member, operation).run() : move(member, operation);
  }
  if (!direct.empty()) send_and_receive(member, direct);
}

}  // namespace anywarp::nccl
