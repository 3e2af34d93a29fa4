#include "api/nccl/rendezvous.h"

#include <sys/random.h>

#include <condition_variable>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>

#include "api/library/exports.h"

namespace anywarp::nccl {
namespace {

using library::refuse;
using namespace std::chrono_literals;

constexpr char kMagic[8] = {'a', 'n', 'y', 'w', 'a', 'r', 'p', '1'};
constexpr size_t kNameBytes = 32;
constexpr size_t kMostWordBytes = 1024;
constexpr size_t kMostValueBytes = 16 << 20;
constexpr auto kGreetingTime = 5s;

struct Id {
  char magic[sizeof kMagic];
  char secret[kNameBytes];
  Endpoint store;
};

Id read_id(const ncclUniqueId& bytes) {
  Id id;
  std::memcpy(&id, &bytes, sizeof id);
  if (std::memcmp(id.magic, kMagic, sizeof kMagic) != 0)
    refuse(ncclInvalidArgument, "the id does not come from anywarp's ncclGetUniqueId");
  return id;
}

// A client sends the secret, then "RANK RANKS", and is answered with why it is refused, or with nothing. Then
// it sends "=KEY" and a value, or "?KEY" to be sent the value, and at last an empty word.
class Server : public std::enable_shared_from_this<Server> {
 public:
  Server(Socket listener, std::string secret) : listener_(std::move(listener)), secret_(std::move(secret)) {}

  void accept_clients() {
    listener_.set_timeout(timeout_);
    while (std::optional<Socket> client = listener_.accept())
      std::thread([self = shared_from_this(), client = std::move(*client)] { self->serve(client); }).detach();
    listener_.shut();
  }

 private:
  bool knows_secret(const Socket& client) const {
    std::string secret;
    client.set_timeout(kGreetingTime);
    if (!client.receive(secret, kNameBytes) || secret.size() != kNameBytes) return false;
    char difference = 0;
    for (size_t i = 0; i < kNameBytes; ++i) difference |= secret[i] ^ secret_[i];
    return difference == 0;
  }

  std::string admit(const std::string& greeting) {
    int rank = 0;
    size_t ranks = 0;
    std::istringstream(greeting) >> rank >> ranks;
    const std::lock_guard lock(mutex_);
    if (joined_.empty()) ranks_ = ranks;
    if (ranks != ranks_) return fmt::format("another rank has given {} as the number of ranks", ranks_);
    if (!joined_.insert(rank).second) return fmt::format("there is a rank {} already", rank);
    if (joined_.size() == ranks_) listener_.shut();
    return "";
  }

  // Returns whether the client left in good order.
  bool answer_requests(const Socket& client) {
    client.set_timeout(timeout_);
    for (std::string word, value; client.receive(word, kMostWordBytes);) {
      if (word.empty()) return true;
      const std::string key = word.substr(1);
      if (word[0] == '=' && !client.receive(value, kMostValueBytes)) break;
      std::unique_lock lock(mutex_);
      if (word[0] == '=') {
        values_[key] = value;
        changed_.notify_all();
        continue;
      }
      if (!changed_.wait_for(lock, timeout_, [&] { return has_failed_ || values_.contains(key); }) ||
          has_failed_)
        break;
      value = values_[key];
      lock.unlock();
      client.send(value);
    }
    return false;
  }

  void serve(const Socket& client) {
    std::string greeting;
    if (!knows_secret(client) || !client.receive(greeting, kMostWordBytes)) return;
    const std::string refusal = admit(greeting);
    if (client.send(refusal) && refusal.empty() && answer_requests(client)) return;
    const std::lock_guard lock(mutex_);
    has_failed_ = true;
    changed_.notify_all();
    listener_.shut();
  }

  const Socket listener_;
  const std::string secret_;
  const std::chrono::milliseconds timeout_ = timeout();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::string> values_;
  std::set<int> joined_;
  size_t ranks_ = 0;
  bool has_failed_ = false;
};

}  // namespace

std::chrono::milliseconds timeout() {
  const char* setting = std::getenv("ANYWARP_NCCL_TIMEOUT");
  if (setting == nullptr || *setting == '\0') return 600s;
  std::istringstream text(setting);
  double seconds = 0;
  if (!(text >> seconds) || !text.eof() || seconds < 0.001 || seconds > 1e6)
    refuse(ncclInvalidUsage, "ANYWARP_NCCL_TIMEOUT is '{}', but must be from 0.001 to 1000000 seconds",
           setting);
  return std::chrono::milliseconds(static_cast<int64_t>(seconds * 1000));
}

std::string random_name() {
  std::string name(kNameBytes, '\0');
  if (getrandom(name.data(), name.size(), 0) != kNameBytes)
    refuse(ncclSystemError, "the system gives no random bytes");
  return name;
}

ncclUniqueId open_store(Endpoint address) {
  address.v4.sin_port = 0;
  Socket listener = Socket::listen_at(address);
  const std::string secret = random_name();
  Id id = {.magic = {}, .secret = {}, .store = listener.own_end()};
  std::memcpy(id.magic, kMagic, sizeof kMagic);
  secret.copy(id.secret, kNameBytes);
  std::thread(&Server::accept_clients, std::make_shared<Server>(std::move(listener), secret)).detach();
  ncclUniqueId bytes = {};
  std::memcpy(&bytes, &id, sizeof id);
  return bytes;
}

StoreClient::StoreClient(const ncclUniqueId& id, int rank, int ranks)
    : socket_(Socket::connect_to(read_id(id).store, timeout())) {
  const Id fields = read_id(id);
  if (!socket_.send({fields.secret, kNameBytes}) || !socket_.send(fmt::format("{} {}", rank, ranks)) ||
      !socket_.receive(value_, kMostWordBytes))
    refuse(ncclRemoteError, "the process that made the id does not accept it");
  if (!value_.empty()) refuse(ncclInvalidUsage, "{}", value_);
}

bool StoreClient::set(std::string_view key, std::string_view value) {
  return socket_.send(std::string("=").append(key)) && socket_.send(value);
}

const std::string* StoreClient::get(std::string_view key) {
  return socket_.send(std::string("?").append(key)) && socket_.receive(value_, kMostValueBytes) ? &value_
                                                                                                : nullptr;
}

void StoreClient::leave() const { socket_.send(""); }

}  // namespace anywarp::nccl
