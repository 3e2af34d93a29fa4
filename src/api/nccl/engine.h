#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace anywarp::nccl {

struct Message {
  int peer;
  bool is_sent;  // or else received
  void* data;
  size_t bytes;
};

// Messages between two ranks keep their order on one channel.
enum class Channel { Collectives, Direct };

// out[i] = a[i] op b[i]. `out` may be one of the others.
using Combine = void (*)(void* out, const void* a, const void* b, size_t count);

// How one rank's bytes reach the others. Each call blocks, and returns null or why it has failed, after which
// the engine is useless. One thread at a time may call it, but any may abort it.
class Engine {
 public:
  virtual ~Engine() = default;
  // All at once. Both sides of a message agree on its size, and none is to the rank itself.
  virtual const char* exchange(std::span<const Message> messages, Channel channel) = 0;
  // `out` may be `in`.
  virtual const char* all_reduce(const void* in, void* out, size_t count, size_t element_bytes,
                                 Combine combine) = 0;
  virtual const char* broadcast(void* data, size_t bytes, int root) = 0;
  // Makes calls fail, here and on the ranks that wait for this one.
  virtual void abort(const char* reason) = 0;
};

// Values that the ranks share while they connect. Each call returns false or null if the store has gone.
class Store {
 public:
  virtual bool set(std::string_view key, std::string_view value) = 0;
  // Waits for the key. The value lasts until the next call.
  virtual const std::string* get(std::string_view key) = 0;

 protected:
  ~Store() = default;
};

// lib/anywarp/gloo.so.
struct GlooProvider {
  // Listens on `address` until every other rank has connected. Returns null and sets `why` if that fails.
  Engine* (*connect)(int rank, int ranks, const char* address, Store& store,
                     std::chrono::milliseconds timeout, const char** why);
};

}  // namespace anywarp::nccl
