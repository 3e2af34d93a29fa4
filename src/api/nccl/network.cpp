#include "api/nccl/network.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <nccl.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <sstream>

#include "api/library/exports.h"
#include "support/launcher.h"

namespace anywarp::nccl {
namespace {

using library::refuse;

// As in NCCL: beginnings of names, with commas between. "^" before them excludes, and "=" asks for whole
// names.
bool is_chosen(std::string_view interface, std::string choice) {
  const bool excludes = choice.starts_with('^');
  if (excludes) choice.erase(0, 1);
  const bool is_exact = choice.starts_with('=');
  std::istringstream names(choice.substr(is_exact ? 1 : 0));
  for (std::string name; std::getline(names, name, ',');) {
    if (is_exact ? interface == name : interface.starts_with(name)) return !excludes;
  }
  return excludes;
}

// Repeats a call that moves some of the bytes.
bool move_all(size_t bytes, const auto& move_from) {
  for (size_t done = 0; done < bytes;) {
    const ssize_t moved = move_from(done);
    if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(moved, 0);
  }
  return true;
}

}  // namespace

std::string Endpoint::address() const {
  char text[INET6_ADDRSTRLEN] = "";
  inet_ntop(any.sa_family, any.sa_family == AF_INET ? static_cast<const void*>(&v4.sin_addr) : &v6.sin6_addr,
            text, sizeof text);
  return text;
}

bool Endpoint::is_loopback() const { return address().starts_with("127.") || address() == "::1"; }

Endpoint choose_address() {
  const char* setting = std::getenv("NCCL_SOCKET_IFNAME");
  const std::string choice = setting != nullptr && *setting != '\0' ? setting
                             : find_job_place().has_other_hosts     ? "^lo,docker,virbr,br-,veth"
                                                                    : "=lo";
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  for (const int family : {AF_INET, AF_INET6}) {
    for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
      if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != family ||
          (entry->ifa_flags & IFF_UP) == 0)
        continue;
      Endpoint found = {};
      found.any.sa_family = family;
      std::memcpy(&found, entry->ifa_addr, found.size());
      const bool is_link_local = family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(&found.v6.sin6_addr);
      if (!is_link_local && is_chosen(entry->ifa_name, choice)) return found;
    }
  }
  refuse(ncclSystemError, "no network interface that is up fits '{}'; NCCL_SOCKET_IFNAME chooses one",
         choice);
}

Socket Socket::listen_at(const Endpoint& address) {
  Socket result(socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (bind(result.descriptor_, &address.any, address.size()) != 0 ||
      listen(result.descriptor_, SOMAXCONN) != 0)
    refuse(ncclSystemError, "cannot listen on {}: {}", address.address(), std::strerror(errno));
  return result;
}

Socket Socket::connect_to(const Endpoint& address, std::chrono::milliseconds timeout) {
  Socket result(socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  result.set_timeout(timeout);
  if (connect(result.descriptor_, &address.any, address.size()) == 0) return result;
  const char* cause = std::strerror(errno == EINPROGRESS ? ETIMEDOUT : errno);
  refuse(ncclRemoteError, "cannot reach the process that made the id, at {} port {}: {}. An id serves once{}",
         address.address(), ntohs(address.v4.sin_port), cause,
         address.is_loopback() ? "; if that process is on another host, set NCCL_SOCKET_IFNAME there" : "");
}

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

Endpoint Socket::own_end() const {
  Endpoint end = {};
  socklen_t size = sizeof end;
  getsockname(descriptor_, &end.any, &size);
  return end;
}

void Socket::set_timeout(std::chrono::milliseconds timeout) const {
  const timeval time = {timeout.count() / 1000, timeout.count() % 1000 * 1000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(descriptor_, SOL_SOCKET, option, &time, sizeof time);
  const int yes = 1;
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
}

void Socket::shut() const { shutdown(descriptor_, SHUT_RDWR); }

std::optional<Socket> Socket::accept() const {
  while (true) {
    if (const int client = accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC); client >= 0)
      return Socket(client);
    if (errno != EINTR && errno != ECONNABORTED) return std::nullopt;
  }
}

bool Socket::send(std::string_view text) const {
  const uint32_t size = htonl(text.size());
  const std::string bytes = std::string(reinterpret_cast<const char*>(&size), sizeof size).append(text);
  return move_all(bytes.size(), [&](size_t done) {
    return ::send(descriptor_, &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
  });
}

bool Socket::receive(std::string& text, size_t most_bytes) const {
  const auto read_all = [&](char* data, size_t bytes) {
    return move_all(bytes, [&](size_t done) { return recv(descriptor_, data + done, bytes - done, 0); });
  };
  uint32_t size = 0;
  if (!read_all(reinterpret_cast<char*>(&size), sizeof size) || ntohl(size) > most_bytes) return false;
  text.resize(ntohl(size));
  return read_all(text.data(), text.size());
}

}  // namespace anywarp::nccl
