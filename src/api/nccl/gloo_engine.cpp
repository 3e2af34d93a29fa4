// The engine between processes: Gloo, over TCP.
#include <gloo/allreduce.h>
#include <gloo/broadcast.h>
#include <gloo/rendezvous/context.h>
#include <gloo/transport/tcp/device.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "api/nccl/engine.h"

namespace anywarp::nccl {

// gloo::transport::tcp::Context::signalException, whose header includes one that Gloo does not install.
void signal_exception(gloo::transport::Context* context, const std::string& reason) asm(
    "_ZN4gloo9transport3tcp7Context15signalExceptionERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE");

namespace {

// Gloo's own algorithms use slots with other first bytes.
constexpr uint64_t kFirstSlot = uint64_t{0x40} << 56;
constexpr uint64_t kFarewellSlot = kFirstSlot + 2;

// Gloo writes to sockets that may have closed. Only anywarp's own threads call it, and its thread inherits
// this.
void block_broken_pipes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

const char* attempt(const auto& action) {
  static thread_local std::string why;
  block_broken_pipes();
  try {
    action();
    return nullptr;
  } catch (const std::exception& error) {
    why = error.what();
    // It starts with a place in Gloo's source.
    if (const size_t end = why.find("] "); why.starts_with('[') && end != std::string::npos)
      why.erase(0, end + 2);
    return why.c_str();
  }
}

class GlooStore final : public gloo::rendezvous::Store {
 public:
  explicit GlooStore(nccl::Store& store) : store_(store) {}

  void set(const std::string& key, const std::vector<char>& data) override {
    check(store_.set(key, {data.data(), data.size()}));
  }
  std::vector<char> get(const std::string& key) override {
    const std::string* value = store_.get(key);
    check(value != nullptr);
    return {value->begin(), value->end()};
  }
  using Store::wait;
  void wait(const std::vector<std::string>& /*keys*/) override {}  // `get` follows, and waits

 private:
  static void check(bool succeeded) {
    if (!succeeded) throw std::runtime_error("a rank left, or did not come in time");
  }

  nccl::Store& store_;
};

struct Mesh : gloo::rendezvous::Context {
  using Context::Context;

  // Closing the connections would wake nobody who waits for them, so this fails them as a timeout does.
  void fail(const std::string& reason) { signal_exception(transportContext_.get(), reason); }

  void exchange(std::span<const Message> messages, uint64_t slot) {
    std::vector<std::unique_ptr<gloo::transport::UnboundBuffer>> buffers;
    try {
      for (const auto& [peer, is_sent, data, bytes] : messages) {
        auto& buffer = *buffers.emplace_back(createUnboundBuffer(data, bytes));
        is_sent ? buffer.send(peer, slot) : buffer.recv(peer, slot);
      }
      for (size_t index = 0; index < messages.size(); ++index)
        messages[index].is_sent ? buffers[index]->waitSend() : buffers[index]->waitRecv();
    } catch (const std::exception& error) {
      fail(error.what());  // before the buffers go
      throw;
    }
  }
};

class GlooEngine final : public Engine {
 public:
  explicit GlooEngine(std::shared_ptr<Mesh> mesh) : mesh_(std::move(mesh)) {}
  GlooEngine(const GlooEngine&) = delete;
  GlooEngine& operator=(const GlooEngine&) = delete;

  // Gloo resets a connection to close it, which can lose what the peer has not read yet. So each stays open
  // until its peer is done too, or the process ends.
  ~GlooEngine() override {
    if (is_aborted_) return;
    attempt([&] { std::thread(part, mesh_).detach(); });
  }

  const char* exchange(std::span<const Message> messages, Channel channel) override {
    return attempt([&] { mesh_->exchange(messages, kFirstSlot + static_cast<uint64_t>(channel)); });
  }

  const char* all_reduce(const void* in, void* out, size_t count, size_t element_bytes,
                         Combine combine) override {
    return attempt([&] {
      gloo::AllreduceOptions options(mesh_);
      const auto set_buffers = [&]<typename Word>(Word) {
        if (in != out) options.setInput(static_cast<Word*>(const_cast<void*>(in)), count);
        options.setOutput(static_cast<Word*>(out), count);
      };
      if (element_bytes == 1) set_buffers(uint8_t{});
      if (element_bytes == 2) set_buffers(uint16_t{});
      if (element_bytes == 4) set_buffers(uint32_t{});
      if (element_bytes == 8) set_buffers(uint64_t{});
      options.setReduceFunction(combine);
      gloo::allreduce(options);
    });
  }

  const char* broadcast(void* data, size_t bytes, int root) override {
    return attempt([&] {
      gloo::BroadcastOptions options(mesh_);
      options.setOutput(static_cast<char*>(data), bytes);
      options.setRoot(root);
      gloo::broadcast(options);
    });
  }

  void abort(const char* reason) override {
    if (!is_aborted_.exchange(true)) mesh_->fail(reason);
  }

 private:
  static void part(const std::shared_ptr<Mesh>& mesh) {
    for (int peer = 0; peer < mesh->size; ++peer) {
      char words[2] = {};
      const Message farewell[] = {{peer, true, &words[0], 1}, {peer, false, &words[1], 1}};
      if (peer != mesh->rank) attempt([&] { mesh->exchange(farewell, kFarewellSlot); });
    }
  }

  const std::shared_ptr<Mesh> mesh_;
  std::atomic<bool> is_aborted_ = false;
};

Engine* connect(int rank, int ranks, const char* address, Store& store, std::chrono::milliseconds timeout,
                const char** why) {
  Engine* engine = nullptr;
  *why = attempt([&] {
    // Gloo's thread spins while a sender holds a lock, so it must not take that one's core. It inherits this
    // policy from a thread that is only for connecting.
    const sched_param no_priority = {};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
    gloo::transport::tcp::attr place;
    place.hostname = address;
    std::shared_ptr<gloo::transport::Device> device = gloo::transport::tcp::CreateDevice(place);
    const auto mesh = std::make_shared<Mesh>(rank, ranks);
    mesh->setTimeout(timeout);
    GlooStore gloo_store(store);
    mesh->connectFullMesh(gloo_store, device);
    engine = new GlooEngine(mesh);
  });
  return engine;
}

}  // namespace
}  // namespace anywarp::nccl

extern "C" __attribute__((visibility("default")))
const anywarp::nccl::GlooProvider anywarpProvider_v1 = {anywarp::nccl::connect};
