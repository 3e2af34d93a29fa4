#pragma once

#include <nccl.h>

#include "api/nccl/engine.h"
#include "api/nccl/network.h"

// How the ranks of a new communicator meet. The process that makes an id keeps a store for them, and serves
// only those who know the id's secret.
namespace anywarp::nccl {

// ANYWARP_NCCL_TIMEOUT.
std::chrono::milliseconds timeout();

std::string random_name();

// The store listens until all ranks have come, and ends when they have left, or at the timeout.
ncclUniqueId open_store(Endpoint address);

class StoreClient final : public Store {
 public:
  StoreClient(const ncclUniqueId& id, int rank, int ranks);

  // That of the interface which leads to the store.
  Endpoint own_address() const { return socket_.own_end(); }
  bool set(std::string_view key, std::string_view value) override;
  const std::string* get(std::string_view key) override;
  // Without this, the other ranks take this one to have failed.
  void leave() const;

 private:
  const Socket socket_;
  std::string value_;
};

}  // namespace anywarp::nccl
