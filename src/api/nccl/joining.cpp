#include "api/nccl/joining.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "api/library/provider.h"
#include "api/library/queue.h"
#include "api/nccl/groups.h"
#include "api/nccl/local_engine.h"
#include "api/nccl/rendezvous.h"

namespace anywarp::nccl {
namespace {

using namespace library;

Place current_place() {
  Place place = {};
  open_device();
  check(cuCtxGetCurrent(&place.context));
  check(cuCtxGetDevice(&place.device));
  return place;
}

ncclComm_t make_local(const std::string& name, int rank, int ranks, Place place) {
  return Handle::insert(std::make_shared<Communicator>(join_locally(name, rank, ranks, timeout()), rank,
                                                       ranks, place, std::nullopt));
}

const GlooProvider& gloo() {
  static std::string why;
  // The program may have a Gloo of its own, as PyTorch has.
  static const void* const provider =
      open_provider("gloo.so", why, dlsym(RTLD_DEFAULT, "_ZTIN4gloo7ContextE") != nullptr);
  if (provider == nullptr)
    refuse(ncclSystemError, "ranks in several processes need the Gloo library: {}", why);
  return *static_cast<const GlooProvider*>(provider);
}

bool are_all_here(StoreClient& store, int rank, int ranks) {
  static const std::string kOwnName = random_name();
  const std::string process = kOwnName + std::to_string(getpid());  // a fork keeps the name
  store.set(fmt::format("process {}", rank), process);
  bool are_all_here = true;
  for (int other = 0; other < ranks; ++other) {
    const std::string* name = store.get(fmt::format("process {}", other));
    if (name == nullptr)
      refuse(ncclRemoteError, "rank {} did not come within {} ms, or a rank has failed", other,
             timeout().count());
    are_all_here &= *name == process;
  }
  return are_all_here;
}

ncclComm_t join(const ncclUniqueId& id, int rank, int ranks, Place place) {
  StoreClient store(id, rank, ranks);
  if (are_all_here(store, rank, ranks)) {
    store.leave();
    return make_local({id.internal, sizeof id}, rank, ranks, place);
  }
  const char* why = nullptr;
  std::unique_ptr<Engine> engine(
      gloo().connect(rank, ranks, store.own_address().address().c_str(), store, timeout(), &why));
  if (engine == nullptr) refuse(ncclRemoteError, "cannot connect to the other ranks: {}", why);
  // The store goes with its process, so no rank may be done before all have what they need from it.
  char ready = 0;
  const auto ignore = [](void*, const void*, const void*, size_t) {};
  store.leave();
  if (const char* failure = engine->all_reduce(&ready, &ready, 1, 1, ignore))
    refuse(ncclRemoteError, "cannot connect to the other ranks: {}", failure);
  return Handle::insert(
      std::make_shared<Communicator>(std::move(engine), rank, ranks, place, store.own_address()));
}

template <typename T>
std::vector<T> gather_all(const Communicator::Turn& turn, const T& own) {
  std::vector<T> all(turn.owner().ranks);
  const Operation operation = {Kind::AllGather, &own, all.data(), sizeof own, ncclChar};
  turn.perform({&operation, 1});
  return all;
}

ncclComm_t join_part(const Communicator::Turn& first, const Communicator::Turn& second, int color, int key) {
  const Communicator& parent = first.owner();
  using Choice = std::array<int, 3>;
  const Choice own = {color, key, parent.rank};
  std::vector<Choice> members = gather_all(first, own);
  std::erase_if(members, [&](const Choice& other) { return other[0] != color; });
  std::ranges::sort(members);
  const int rank = static_cast<int>(std::ranges::find(members, own) - members.begin());
  const int ranks = static_cast<int>(members.size());

  ncclUniqueId id = {};
  if (rank == 0 && color != NCCL_SPLIT_NOCOLOR) {
    if (parent.address) id = open_store(*parent.address);
    if (!parent.address) random_name().copy(id.internal, sizeof id);
  }
  id = gather_all(second, id)[members[0][2]];
  if (color == NCCL_SPLIT_NOCOLOR) return nullptr;
  return !parent.address ? make_local({id.internal, sizeof id}, rank, ranks, parent.place)
                         : join(id, rank, ranks, parent.place);
}

}  // namespace

void init_rank(ncclComm_t* result, int ranks, const ncclUniqueId& id, int rank) {
  required(result) = nullptr;
  check_at_least(ranks, 1, "the number of ranks");
  check_choice(rank, 0, ranks - 1, "rank");
  issue_on_host([=, place = current_place()] { *result = join(id, rank, ranks, place); });
}

void init_all(ncclComm_t* results, int count, const int* devices) {
  required(results);
  check_at_least(count, 1, "the number of devices");
  int device_count = 0;
  check(cuInit(0));
  check(cuDeviceGetCount(&device_count));
  std::vector<Place> places(count);
  for (int rank = 0; rank < count; ++rank) {
    Place& place = places[rank];
    place.device = devices != nullptr ? devices[rank] : rank;
    check_choice(place.device, 0, device_count - 1, "device");
    check(api::driver_extension().runtime_primary_context(&place.context, place.device));
  }
  const std::string name = random_name();
  for (int rank = 0; rank < count; ++rank) results[rank] = make_local(name, rank, count, places[rank]);
}

void split(const Handle& parent, int color, int key, ncclComm_t* result, Unused /*config*/) {
  required(result) = nullptr;
  check_at_least(color, NCCL_SPLIT_NOCOLOR, "the color");
  const auto first = std::make_shared<Communicator::Turn>(parent.shared(), true);
  const auto second = std::make_shared<Communicator::Turn>(parent.shared(), true);
  issue_on_host([=] { *result = join_part(*first, *second, color, key); });
}

}  // namespace anywarp::nccl
