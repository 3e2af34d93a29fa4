#pragma once

#include <netinet/in.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>

// The sockets by which ranks find each other.
namespace anywarp::nccl {

union Endpoint {
  sockaddr_in6 v6;
  sockaddr_in v4;
  sockaddr any;

  socklen_t size() const { return any.sa_family == AF_INET ? sizeof v4 : sizeof v6; }
  std::string address() const;
  bool is_loopback() const;
};

// An address of the interface that NCCL_SOCKET_IFNAME names. Without that, it is the loopback address, unless
// the launcher says that the job has other hosts.
Endpoint choose_address();

class Socket {
 public:
  // These two throw.
  static Socket listen_at(const Endpoint& address);
  static Socket connect_to(const Endpoint& address, std::chrono::milliseconds timeout);

  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  Endpoint own_end() const;
  void set_timeout(std::chrono::milliseconds timeout) const;
  // Wakes a thread that waits on it.
  void shut() const;

  // Each fails at the timeout, or when the other side has gone.
  std::optional<Socket> accept() const;
  bool send(std::string_view text) const;
  bool receive(std::string& text, size_t most_bytes) const;

 private:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace anywarp::nccl
