// Each case spoils its process, so nccl_test.sh runs one at a time.
#include <csignal>

#include "ranks.h"

namespace {

ncclResult_t status_of(const Rank& self) {
  ncclResult_t status = ncclSuccess;
  CHECK_CUDA(ncclCommGetAsyncError(self.comm, &status));
  return status;
}

ncclResult_t sum(const Rank& self, int* data, size_t count) {
  return ncclAllReduce(data, data, count, ncclInt, ncclSum, self.comm, self.stream);
}

// As PyTorch's watchdog does. The device is still of use afterwards.
ncclResult_t watch_and_abort(const Rank& self) {
  while (status_of(self) == ncclSuccess) usleep(1000);
  const ncclResult_t status = status_of(self);
  CHECK_CUDA(ncclCommAbort(self.comm));
  CHECK_CUDA(cudaStreamSynchronize(self.stream));
  return status;
}

}  // namespace

RANK_CASE(a_killed_rank_fails_the_streams_of_the_others) {
  constexpr size_t kCount = 8 << 20;
  const InStream<int> data(self, kCount);
  CHECK_CUDA(sum(self, data, 1));
  CHECK_CUDA(cudaStreamSynchronize(self.stream));
  for (int round = 0; round < 2000 && sum(self, data, kCount) == ncclSuccess; ++round) {
    if (self.rank != 1) continue;
    if (round == 20) usleep(30'000);
    if (round == 20) raise(SIGKILL);
  }
  EXPECT(cudaStreamSynchronize(self.stream) != cudaSuccess);
  EXPECT_EQ(status_of(self), ncclRemoteError);
  EXPECT_EQ(sum(self, data, 1), ncclRemoteError);
}

RANK_CASE(a_silent_rank_times_out) {
  const InStream<int> data(self, 100);
  if (self.rank == 1) {
    sleep(2 * std::stoi(getenv("ANYWARP_NCCL_TIMEOUT")));
    return;
  }
  CHECK_CUDA(sum(self, data, 100));
  EXPECT_EQ(watch_and_abort(self), ncclRemoteError);
}

RANK_CASE(an_abort_ends_the_wait_on_every_rank) {
  const InStream<int> data(self, 100);
  CHECK_CUDA(ncclRecv(data, 100, ncclInt, self.previous(), self.comm, self.stream));
  if (self.rank != 0) return EXPECT_EQ(watch_and_abort(self), ncclRemoteError);
  usleep(200'000);
  CHECK_CUDA(ncclCommAbort(self.comm));
  expect_each("what never came", data.read(), [](size_t) { return unwritten<int>(); });
}

RANK_CASE(ranks_that_disagree_fail) {
  const InStream<int> data(self, 100);
  CHECK_CUDA(sum(self, data, self.rank == 0 ? 100 : 99));
  const ncclResult_t status = watch_and_abort(self);
  EXPECT(status == ncclInvalidUsage || status == ncclRemoteError);
}

RANK_CASE(bad_calls_do_nothing) {
  const InStream<int> data(self, elements(self.rank, 100));
  int on_stack = 0;
  EXPECT_EQ(sum(self, nullptr, 1), ncclInvalidArgument);
  EXPECT_EQ(sum(self, &on_stack, 1), ncclInvalidArgument);
  EXPECT_EQ(sum(self, data, size_t{1} << 40), ncclInvalidArgument);
  EXPECT_EQ(ncclAllReduce(data, data, 1, ncclNumTypes, ncclSum, self.comm, self.stream), ncclInvalidArgument);
  EXPECT_EQ(ncclAllReduce(data, data, 1, ncclInt, ncclNumOps, self.comm, self.stream), ncclInvalidArgument);
  EXPECT_EQ(
      ncclAllReduce(data, data, 1, ncclInt, ncclSum, reinterpret_cast<ncclComm_t>(&on_stack), self.stream),
      ncclInvalidArgument);
  EXPECT_EQ(ncclSend(data, 1, ncclInt, self.ranks, self.comm, self.stream), ncclInvalidArgument);
  EXPECT_EQ(ncclGroupEnd(), ncclInvalidUsage);
  ncclComm_t other = nullptr;
  EXPECT_EQ(ncclCommInitRank(&other, 2, {}, 0), ncclInvalidArgument);
  EXPECT(strstr(ncclGetLastError(nullptr), "ncclGetUniqueId") != nullptr);
  CHECK_CUDA(sum(self, data, 100));
  expect_each("the sum", data.read(), [&](size_t i) { return sum_at(self.ranks, i); });
}

TEST_CASE(a_rank_that_never_comes_times_out) {
  ncclComm_t comm = nullptr;
  EXPECT_EQ(ncclCommInitRank(&comm, 2, agree_on_id(0), 0), ncclRemoteError);
}

RANK_CASE(only_the_loopback_interface_listens) {
  ncclUniqueId unused = {};
  CHECK_CUDA(ncclGetUniqueId(&unused));
  int listeners = 0;
  FILE* sockets =
      popen(Text("ss -Hltnp | grep 'pid=%d,'", getpid()), "r");  // NOLINT(bugprone-command-processor)
  for (char line[500]; fgets(line, sizeof line, sockets) != nullptr; ++listeners)
    EXPECT(strstr(line, " 127.0.0.1:") != nullptr);
  pclose(sockets);
  EXPECT_EQ(listeners, 1);  // That of the communicator has closed.
  const InStream<int> data(self, 1);
  CHECK_CUDA(sum(self, data, 1));
  CHECK_CUDA(cudaStreamSynchronize(self.stream));
}
