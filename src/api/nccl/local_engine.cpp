#include "api/nccl/local_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace anywarp::nccl {
namespace {

// Each piece is combined from all ranks and written to all while it is in the cache.
constexpr size_t kPieceBytes = 16384;

struct Offer {
  const void* data;
  bool is_taken = false;
};

struct World {
  using Route = std::tuple<int, int, Channel>;  // from and to

  std::mutex mutex;
  std::condition_variable changed;
  std::map<Route, std::deque<Offer*>> offers;
  std::vector<bool> has_left;
  int joined = 0;
  int visitors = 0;  // ranks that are using other ranks' memory
  std::string failure;
};

class LocalEngine final : public Engine {
 public:
  LocalEngine(std::shared_ptr<World> world, int rank, int ranks, std::chrono::milliseconds timeout)
      : world_(std::move(world)), rank_(rank), ranks_(ranks), timeout_(timeout) {}
  LocalEngine(const LocalEngine&) = delete;
  LocalEngine& operator=(const LocalEngine&) = delete;

  ~LocalEngine() override {
    const std::lock_guard lock(world_->mutex);
    world_->has_left[rank_] = true;
    world_->changed.notify_all();
  }

  const char* exchange(std::span<const Message> messages, Channel channel) override {
    std::deque<std::pair<int, Offer>> sent;
    Lock lock(world_->mutex);
    for (const Message& message : messages) {
      if (message.is_sent)
        world_->offers[{rank_, message.peer, channel}].push_back(
            &sent.emplace_back(message.peer, Offer{message.data}).second);
    }
    world_->changed.notify_all();
    for (const Message& message : messages) {
      if (message.is_sent) continue;
      std::deque<Offer*>& offers = world_->offers[{message.peer, rank_, channel}];
      if (!await(lock, message.peer, [&] { return !offers.empty(); })) return give_up(lock);
      Offer& offer = *offers.front();
      offers.pop_front();
      visit(lock, [&] {
        std::copy_n(static_cast<const char*>(offer.data), message.bytes, static_cast<char*>(message.data));
      });
      offer.is_taken = true;
    }
    for (const auto& [peer, offer] : sent) {
      if (!await(lock, peer, [&] { return offer.is_taken; }) && !offer.is_taken) return give_up(lock);
    }
    return nullptr;
  }

  const char* all_reduce(const void* in, void* out, size_t count, size_t element_bytes,
                         Combine combine) override {
    std::vector<Buffers> all(ranks_, {static_cast<const char*>(in), static_cast<char*>(out)});
    if (const char* failure = share(all)) return failure;
    Lock lock(world_->mutex);
    if (!world_->failure.empty()) return give_up(lock);
    visit(lock, [&] {
      alignas(64) char piece[kPieceBytes];
      const size_t end = count * (rank_ + 1) / ranks_ * element_bytes;
      for (size_t offset = count * rank_ / ranks_ * element_bytes; offset < end; offset += kPieceBytes) {
        const size_t bytes = std::min(kPieceBytes, end - offset);
        for (int rank = 1; rank < ranks_; ++rank)
          combine(piece, rank == 1 ? all[0].in + offset : piece, all[rank].in + offset,
                  bytes / element_bytes);
        for (const Buffers& buffers : all) std::memcpy(buffers.out + offset, piece, bytes);
      }
    });
    lock.unlock();
    return share(all);  // as a barrier
  }

  const char* broadcast(void* data, size_t bytes, int root) override {
    std::vector<Message> messages;
    for (int peer = 0; peer < ranks_; ++peer) {
      if (peer != rank_ && (rank_ == root || peer == root))
        messages.push_back({peer, rank_ == root, data, bytes});
    }
    return exchange(messages, Channel::Collectives);
  }

  void abort(const char* reason) override {
    const std::lock_guard lock(world_->mutex);
    fail(fmt::format("rank {} stopped: {}", rank_, reason));
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Buffers {
    const char* in;
    char* out;
  };

  const char* share(std::vector<Buffers>& all) {
    std::vector<Message> messages;
    for (int peer = 0; peer < ranks_; ++peer) {
      if (peer == rank_) continue;
      messages.push_back({peer, true, &all[rank_], sizeof(Buffers)});
      messages.push_back({peer, false, &all[peer], sizeof(Buffers)});
    }
    return exchange(messages, Channel::Collectives);
  }

  void fail(std::string reason) {
    if (world_->failure.empty()) world_->failure = std::move(reason);
    world_->changed.notify_all();
  }

  // False once the world has failed, since what is offered may then be gone.
  bool await(Lock& lock, int peer, const auto& is_ready) {
    const bool is_in_time = world_->changed.wait_for(
        lock, timeout_, [&] { return !world_->failure.empty() || is_ready() || world_->has_left[peer]; });
    if (!is_in_time) fail(fmt::format("rank {} was silent for {} ms", peer, timeout_.count()));
    if (world_->failure.empty() && !is_ready())
      fail(fmt::format("rank {} has destroyed its communicator", peer));
    return world_->failure.empty();
  }

  void visit(Lock& lock, const auto& action) {
    ++world_->visitors;
    lock.unlock();
    action();
    lock.lock();
    --world_->visitors;
    world_->changed.notify_all();
  }

  // The caller's memory must outlast the visitors.
  const char* give_up(Lock& lock) {
    world_->changed.wait(lock, [&] { return world_->visitors == 0; });
    return world_->failure.c_str();
  }

  const std::shared_ptr<World> world_;
  const int rank_, ranks_;
  const std::chrono::milliseconds timeout_;
};

}  // namespace

std::unique_ptr<Engine> join_locally(const std::string& name, int rank, int ranks,
                                     std::chrono::milliseconds timeout) {
  static std::mutex mutex;
  static auto& forming = *new std::map<std::string, std::shared_ptr<World>>;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = forming.try_emplace(name, std::make_shared<World>());
  std::shared_ptr<World> world = entry->second;
  if (is_new) world->has_left.resize(ranks);
  if (++world->joined == ranks) forming.erase(entry);
  return std::make_unique<LocalEngine>(std::move(world), rank, ranks, timeout);
}

}  // namespace anywarp::nccl
