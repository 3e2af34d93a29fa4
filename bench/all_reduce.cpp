// Times NCCL's all-reduce between two processes, beside Gloo's called directly.
// The exit status is 1 if a sum is wrong.

#include <gloo/allreduce.h>
#include <gloo/math.h>
#include <gloo/rendezvous/context.h>
#include <gloo/rendezvous/file_store.h>
#include <gloo/transport/tcp/device.h>
#include <nccl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "support/files.h"
#include "versus.h"

using namespace anywarp::bench;

namespace {

constexpr int kRanks = 2;
constexpr int kRounds = 15;

// Both ranks must make the same calls, so their number is fixed.
double seconds_of(int repeats, const std::function<void()>& call) {
  call();
  const Clock::time_point start = Clock::now();
  for (int repeat = 0; repeat < repeats; ++repeat) call();
  return std::chrono::duration<double>(Clock::now() - start).count() / repeats;
}

void compare(size_t count, ncclComm_t communicator, const std::shared_ptr<gloo::Context>& mesh) {
  const Numbers<float> input(count, 1), ours(count, 2), theirs(count, 3);
  const auto with_nccl = [&] {
    check(ncclAllReduce(input, ours, count, ncclFloat, ncclSum, communicator, nullptr));
    check(cudaDeviceSynchronize());
  };
  const auto with_gloo = [&] {
    gloo::AllreduceOptions options(mesh);
    options.setInput(input.data, count);
    options.setOutput(theirs.data, count);
    options.setReduceFunction(
        static_cast<void (*)(void*, const void*, const void*, size_t)>(gloo::sum<float>));
    gloo::allreduce(options);
  };
  std::array<std::array<double, kRounds>, 2> times = {};
  const int repeats = count < 1 << 20 ? 20 : 1;
  for (int round = 0; round < kRounds; ++round) {
    times[0][round] = seconds_of(repeats, with_nccl);
    times[1][round] = seconds_of(repeats, with_gloo);
  }
  for (auto& side : times) std::ranges::sort(side);
  for (size_t i = 0; i < count; ++i) all_agree &= ours[i] == kRanks * input[i] && theirs[i] == ours[i];
  const double our_time = times[0][kRounds / 2], their_time = times[1][kRounds / 2];
  if (mesh->rank == 0)
    fmt::print("{:>12}{:>12.3f}{:>12.3f}{:>8.2f}\n", count * sizeof(float), our_time * 1e3, their_time * 1e3,
               their_time / our_time);
}

void take_part(int rank, const std::string& folder) {
  setenv("LOCAL_RANK", std::to_string(rank).c_str(), 1);
  setenv("LOCAL_WORLD_SIZE", std::to_string(kRanks).c_str(), 1);
  gloo::rendezvous::FileStore store(folder);
  std::shared_ptr<gloo::transport::Device> device = gloo::transport::tcp::CreateDevice("127.0.0.1");
  const auto mesh = std::make_shared<gloo::rendezvous::Context>(rank, kRanks);
  mesh->connectFullMesh(store, device);

  ncclUniqueId id = {};
  ncclComm_t communicator = nullptr;
  if (rank == 0) {
    check(ncclGetUniqueId(&id));
    store.set("id", {std::begin(id.internal), std::end(id.internal)});
    fmt::print("{:>12}{:>12}{:>12}{:>8}\n", "bytes", "NCCL, ms", "Gloo, ms", "speed");
  }
  std::memcpy(id.internal, store.get("id").data(), sizeof id);
  check(ncclCommInitRank(&communicator, kRanks, id, rank));
  for (const size_t count : {2, 1 << 14, 1 << 18, 1 << 22, 1 << 24, 1 << 26})
    compare(count, communicator, mesh);
  check(ncclCommDestroy(communicator));
}

}  // namespace

int main() {
  const anywarp::TemporaryDirectory folder;
  const pid_t child = fork();
  take_part(child == 0 ? 1 : 0, folder.path());
  if (child == 0) _exit(all_agree ? 0 : 1);
  int status = 1;
  waitpid(child, &status, 0);
  return all_agree && status == 0 ? 0 : 1;
}
