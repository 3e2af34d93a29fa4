// All-reduce between the job's ranks, or else between the devices of this process.
#include <deque>

#include "measure.cuh"

namespace {

ncclComm_t between_ranks = nullptr;

__global__ void fill(float* values, float value) { values[thread_index()] = value; }

struct Member {
  Member(int ordinal, ncclComm_t communicator, size_t count)
      : ordinal(ordinal), communicator(communicator), input(count), output(count) {
    int rank = 0;
    CHECK(ncclCommUserRank(communicator, &rank));
    fill<<<blocks_for(count), kBlockThreads>>>(input.data(), rank + 1.0F);
  }

  int ordinal;
  ncclComm_t communicator;
  Array<float> input, output;
};

// It leaves the first member's device current.
Timing time_sums(const std::deque<Member>& members, size_t count, int ranks) {
  const Timing timing = time_repeated([&] {
    CHECK(ncclGroupStart());
    for (const Member& member : members)
      CHECK(ncclAllReduce(member.input.data(), member.output.data(), count, ncclFloat, ncclSum,
                          member.communicator, nullptr));
    CHECK(ncclGroupEnd());
    for (auto member = members.rbegin(); member != members.rend(); ++member) {
      CHECK(cudaSetDevice(member->ordinal));
      wait_for_device();
    }
  });
  expect_near("all-reduce", members[0].output.read(count - 1), ranks * (ranks + 1.0) / 2, 0);
  return timing;
}

}  // namespace

ncclComm_t job_communicator() {
  if (between_ranks != nullptr) return between_ranks;
  ncclUniqueId id = {};
  if (job::rank() == 0) CHECK(ncclGetUniqueId(&id));
  CHECK(ncclCommInitRank(&between_ranks, job::ranks(), job::gather(id)[0], job::rank()));
  return between_ranks;
}

void destroy_job_communicator() {
  if (between_ranks != nullptr) CHECK(ncclCommDestroy(between_ranks));
}

void measure_all_reduce() {
  const size_t count = settings.seconds > 0 ? 16 << 20 : 1 << 18;
  const bool is_alone = job::ranks() == 1;
  int ranks = job::ranks();
  std::deque<Member> members;
  if (is_alone) {
    CHECK(cudaGetDeviceCount(&ranks));
    if (ranks == 1) throw Unavailable("it needs several ranks or several devices");
    std::vector<ncclComm_t> communicators(ranks);
    CHECK(ncclCommInitAll(communicators.data(), ranks, nullptr));
    for (int ordinal = ranks - 1; ordinal >= 0; --ordinal) {
      CHECK(cudaSetDevice(ordinal));
      members.emplace_front(ordinal, communicators[ordinal], count);
    }
  } else {
    int ordinal = 0;
    CHECK(cudaGetDevice(&ordinal));
    members.emplace_back(ordinal, job_communicator(), count);
  }
  const std::string between =
      " between " + std::to_string(ranks) + (is_alone ? " devices of one process" : " ranks");
  const size_t bytes = count * sizeof(float);
  report("all-reduce-latency", 0, time_sums(members, 2, ranks), 8, "8 bytes" + between);
  // A ring sends this much from each rank, so the figure is that of one link.
  report("all-reduce", 2.0 * (ranks - 1) / ranks * bytes, time_sums(members, count, ranks), bytes,
         "bus bandwidth, " + std::to_string(bytes >> 20) + " MiB" + between);
  for (const Member& member : members) {
    if (is_alone) CHECK(ncclCommDestroy(member.communicator));
  }
}
