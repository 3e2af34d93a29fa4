#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>

#include "ranks.h"

namespace {

template <typename T>
constexpr bool kIsShortFloat = !std::is_arithmetic_v<T>;
template <typename T>
using Wide = std::conditional_t<kIsShortFloat<T>, float, T>;

// Integers use all their bits. Floats are small enough that no order of operations rounds them.
template <typename T>
Wide<T> input_of(int rank, size_t index, ncclRedOp_t op) {
  Random random(index * 16 + rank);
  if constexpr (std::is_integral_v<T>)
    return static_cast<T>(op == ncclAvg ? random.between(std::is_signed_v<T> ? -30 : 0, 30) : random.next());
  return static_cast<Wide<T>>(random.between(-2, 2));
}

template <typename T>
Wide<T> reduced(int ranks, size_t index, ncclRedOp_t op) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, Wide<T>>;
  Wide<T> result = input_of<T>(0, index, op);
  for (int rank = 1; rank < ranks; ++rank) {
    const Wide<T> other = input_of<T>(rank, index, op);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
    const auto a = static_cast<Wrapping>(result), b = static_cast<Wrapping>(other);
    result = op == ncclMax   ? std::max(result, other)
             : op == ncclMin ? std::min(result, other)
                             : static_cast<Wide<T>>(op == ncclProd ? a * b : a + b);
  }
  return op == ncclAvg ? result / static_cast<Wide<T>>(ranks) : result;
}

// A mean of floats rounds, unless the ranks are a power of two.
template <typename T>
void check_type(const Rank& self, ncclDataType_t type, double rounding = 0) {
  constexpr size_t kShare = 331;
  const size_t count = kShare * self.ranks;
  for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
    std::vector<T> own(count);
    for (size_t i = 0; i < count; ++i) own[i] = static_cast<T>(input_of<T>(self.rank, i, op));
    const InStream<T> input(self, own), all(self, count - 1), at_root(self, count - 1), share(self, kShare);
    const int root = op % self.ranks;
    CHECK_CUDA(ncclAllReduce(input, all, count - 1, type, op, self.comm, self.stream));
    CHECK_CUDA(ncclReduce(input, self.rank == root ? static_cast<T*>(at_root) : nullptr, count - 1, type, op,
                          root, self.comm, self.stream));
    CHECK_CUDA(ncclReduceScatter(input, share, kShare, type, op, self.comm, self.stream));
    const auto expect = [&](const char* name, const std::vector<T>& got, size_t first) {
      std::vector<Wide<T>> wide;
      wide.reserve(got.size());
      for (const T value : got) wide.push_back(static_cast<Wide<T>>(value));
      const double tolerance = op == ncclAvg && self.ranks == 3 ? rounding : 0;
      expect_each(
          Text("%s of type %d with operator %d", name, type, op), wide,
          [&](size_t i) { return reduced<T>(self.ranks, first + i, op); },
          [&](auto a, auto b) {
            return a == b || (tolerance > 0 && std::fabs(static_cast<double>(a - b)) <= tolerance);
          });
    };
    expect("all-reduce", all.read(), 0);
    expect("reduce-scatter", share.read(), kShare * self.rank);
    if (self.rank == root) expect("reduce", at_root.read(), 0);
  }
}

__global__ void add(int* values, int amount) { values[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

}  // namespace

RANK_CASE(reductions_of_every_type) {
  check_type<int8_t>(self, ncclInt8);
  check_type<uint8_t>(self, ncclUint8);
  check_type<int32_t>(self, ncclInt32);
  check_type<uint32_t>(self, ncclUint32);
  check_type<int64_t>(self, ncclInt64);
  check_type<uint64_t>(self, ncclUint64);
  check_type<half>(self, ncclHalf, 0x1p-8);
  check_type<float>(self, ncclFloat, 0x1p-21);
  check_type<double>(self, ncclDouble, 0x1p-50);
  check_type<nv_bfloat16>(self, ncclBfloat16, 0x1p-5);
  check_type<__nv_fp8_e4m3>(self, ncclFloat8e4m3, 0.25);
  check_type<__nv_fp8_e5m2>(self, ncclFloat8e5m2, 0.5);
}

RANK_CASE(sums_of_any_size_in_place) {
  for (const size_t count : {1, 2, 5, 4097, 1500001}) {
    const InStream<int> data(self, elements(self.rank, count));
    CHECK_CUDA(ncclAllReduce(data, data, 0, ncclInt, ncclSum, self.comm, self.stream));
    CHECK_CUDA(ncclAllReduce(data, data, count, ncclInt, ncclSum, self.comm, self.stream));
    expect_each("the sum", data.read(), [&](size_t i) { return sum_at(self.ranks, i); });

    const InStream<int> whole(self, elements(self.rank, count * self.ranks));
    int* own = whole + count * self.rank;
    CHECK_CUDA(ncclReduceScatter(whole, own, count, ncclInt, ncclSum, self.comm, self.stream));
    CHECK_CUDA(ncclAllGather(own, whole, count, ncclInt, self.comm, self.stream));
    expect_each("the gathered shares", whole.read(), [&](size_t i) { return sum_at(self.ranks, i); });
  }
}

RANK_CASE(movements) {
  constexpr size_t kPart = 70001;
  const size_t whole = kPart * self.ranks;
  const InStream<int> input(self, elements(self.rank, whole));
  for (int root = 0; root < self.ranks; ++root) {
    const InStream<int> copy(self, kPart), in_place(self, elements(self.rank, kPart)), part(self, kPart),
        parts(self, whole);
    CHECK_CUDA(ncclBroadcast(input, copy, kPart, ncclInt, root, self.comm, self.stream));
    CHECK_CUDA(ncclBcast(in_place, kPart, ncclInt, root, self.comm, self.stream));
    CHECK_CUDA(ncclScatter(input, part, kPart, ncclInt, root, self.comm, self.stream));
    CHECK_CUDA(ncclGather(input, parts, kPart, ncclInt, root, self.comm, self.stream));
    expect_equal("the broadcast", copy.read(), elements(root, kPart));
    expect_equal("the broadcast in place", in_place.read(), elements(root, kPart));
    expect_each("the scattered part", part.read(),
                [&](size_t i) { return element(root, self.rank * kPart + i); });
    expect_each("the gathered parts", parts.read(), [&](size_t i) {
      return self.rank == root ? element(i / kPart, i % kPart) : unwritten<int>();
    });
  }
  const InStream<int> swapped(self, whole);
  CHECK_CUDA(ncclAlltoAll(input, swapped, kPart, ncclInt, self.comm, self.stream));
  expect_each("all to all", swapped.read(),
              [&](size_t i) { return element(i / kPart, self.rank * kPart + i % kPart); });
}

RANK_CASE(a_group_sends_and_receives_at_once) {
  constexpr size_t kCount = 300000;
  const InStream<int> input(self, elements(self.rank, kCount)), first(self, kCount), second(self, 3),
      own(self, 5), sum(self, 9);
  CHECK_CUDA(ncclGroupStart());
  CHECK_CUDA(ncclSend(input, kCount, ncclInt, self.next(), self.comm, self.stream));
  CHECK_CUDA(ncclSend(input + 7, 3, ncclInt, self.next(), self.comm, self.stream));
  CHECK_CUDA(ncclGroupStart());
  CHECK_CUDA(ncclRecv(first, kCount, ncclInt, self.previous(), self.comm, self.stream));
  CHECK_CUDA(ncclRecv(second, 3, ncclInt, self.previous(), self.comm, self.stream));
  CHECK_CUDA(ncclGroupEnd());
  CHECK_CUDA(ncclAllReduce(input, sum, 9, ncclInt, ncclSum, self.comm, self.stream));
  CHECK_CUDA(ncclRecv(own, 5, ncclInt, self.rank, self.comm, self.stream));
  CHECK_CUDA(ncclSend(input, 5, ncclInt, self.rank, self.comm, self.stream));
  CHECK_CUDA(ncclGroupEnd());
  expect_equal("the first message", first.read(), elements(self.previous(), kCount));
  expect_each("the second", second.read(), [&](size_t i) { return element(self.previous(), 7 + i); });
  expect_equal("the one to itself", own.read(), elements(self.rank, 5));
  expect_each("the sum", sum.read(), [&](size_t i) { return sum_at(self.ranks, i); });
}

RANK_CASE(work_is_in_stream_order_and_can_be_captured) {
  const InStream<int> data(self, std::vector<int>(4096, 0));
  const auto step = [&] {
    add<<<16, 256, 0, self.stream>>>(data, self.rank + 1);
    CHECK_CUDA(ncclAllReduce(data, data, 4096, ncclInt, ncclMax, self.comm, self.stream));
  };
  for (int round = 0; round < 20; ++round) step();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK_CUDA(cudaStreamBeginCapture(self.stream, cudaStreamCaptureModeThreadLocal));
  step();
  step();
  CHECK_CUDA(cudaStreamEndCapture(self.stream, &graph));
  CHECK_CUDA(cudaGraphInstantiate(&executable, graph));
  for (int round = 0; round < 5; ++round) CHECK_CUDA(cudaGraphLaunch(executable, self.stream));
  expect_each("the largest", data.read(), [&](size_t) { return 30 * self.ranks; });
  CHECK_CUDA(cudaGraphExecDestroy(executable));
  CHECK_CUDA(cudaGraphDestroy(graph));
}

// As llm.c does, which counts bytes for elements.
RANK_CASE(an_allocations_padding_may_be_summed_too) {
  int is_cpu = 0;
  CHECK_CUDA(cudaDeviceGetAttribute(&is_cpu, cudaDevAttrHostNativeAtomicSupported, self.device));
  int* value = nullptr;
  CHECK_CUDA(cudaMallocManaged(&value, sizeof *value));
  *value = self.rank;
  CHECK_CUDA(
      ncclAllReduce(value, value, is_cpu != 0 ? sizeof *value : 1, ncclInt, ncclSum, self.comm, self.stream));
  CHECK_CUDA(cudaStreamSynchronize(self.stream));
  EXPECT_EQ(*value, sum_at(self.ranks, 0));
}

RANK_CASE(inputs_can_be_scaled) {
  float factor = 1.0F + self.rank;
  const InStream<float> input(self, std::vector<float>(10, 2)), output(self, 10),
      on_device(self, std::vector{-factor});
  for (const bool is_on_device : {false, true}) {
    ncclRedOp_t op = ncclSum;
    CHECK_CUDA(ncclRedOpCreatePreMulSum(&op, is_on_device ? on_device : &factor, ncclFloat,
                                        is_on_device ? ncclScalarDevice : ncclScalarHostImmediate,
                                        self.comm));
    CHECK_CUDA(ncclAllReduce(input, output, 10, ncclFloat, op, self.comm, self.stream));
    CHECK_CUDA(ncclRedOpDestroy(op, self.comm));
    expect_each("the sum", output.read(),
                [&](size_t) { return (is_on_device ? -1 : 1) * self.ranks * (self.ranks + 1); });
  }
}

RANK_CASE(a_split_orders_by_key) {
  ncclComm_t half = nullptr, without_first = nullptr;
  CHECK_CUDA(ncclCommSplit(self.comm, self.rank % 2, -self.rank, &half, nullptr));
  CHECK_CUDA(ncclCommSplit(self.comm, self.rank == 0 ? NCCL_SPLIT_NOCOLOR : 5, 0, &without_first, nullptr));
  EXPECT_EQ(without_first == nullptr, self.rank == 0);
  std::vector<int> members;
  for (int rank = self.ranks - 1; rank >= 0; --rank) {
    if (rank % 2 == self.rank % 2) members.push_back(rank);
  }
  int rank = -1, count = 0, device = -1;
  CHECK_CUDA(ncclCommUserRank(half, &rank));
  CHECK_CUDA(ncclCommCount(half, &count));
  CHECK_CUDA(ncclCommCuDevice(half, &device));
  EXPECT_EQ(members.at(rank), self.rank);
  EXPECT_EQ(device, self.device);
  const InStream<int> own(self, std::vector{self.rank}), all(self, count);
  CHECK_CUDA(ncclAllGather(own, all, 1, ncclInt, half, self.stream));
  expect_equal("the members", all.read(), members);
  CHECK_CUDA(ncclCommFinalize(half));
  CHECK_CUDA(ncclCommDestroy(half));
  CHECK_CUDA(ncclCommDestroy(without_first));
}

TEST_CASE(one_thread_drives_every_rank) {
  const int ranks = std::stoi(getenv("WORLD_SIZE"));
  int devices = 0;
  CHECK_CUDA(cudaGetDeviceCount(&devices));
  std::vector<int> ordinals(ranks);
  for (int rank = 0; rank < ranks; ++rank) ordinals[rank] = rank % devices;
  for (const bool has_id : {false, true}) {
    std::vector<ncclComm_t> comms(ranks);
    std::deque<Buffer<int>> buffers;
    ncclUniqueId id = {};
    CHECK_CUDA(has_id ? ncclGetUniqueId(&id) : ncclCommInitAll(comms.data(), ranks, ordinals.data()));
    CHECK_CUDA(ncclGroupStart());
    for (int rank = 0; rank < ranks; ++rank) {
      CHECK_CUDA(cudaSetDevice(ordinals[rank]));
      buffers.emplace_back(elements(rank, 1000));
      if (has_id) CHECK_CUDA(ncclCommInitRank(&comms[rank], ranks, id, rank));
    }
    CHECK_CUDA(ncclGroupEnd());
    CHECK_CUDA(ncclGroupStart());
    for (int rank = 0; rank < ranks; ++rank)
      CHECK_CUDA(ncclAllReduce(buffers[rank], buffers[rank], 1000, ncclInt, ncclSum, comms[rank], nullptr));
    CHECK_CUDA(ncclGroupEnd());
    for (int rank = 0; rank < ranks; ++rank) {
      CHECK_CUDA(cudaSetDevice(ordinals[rank]));
      expect_each("the sum", buffers[rank].read(), [&](size_t i) { return sum_at(ranks, i); });
      CHECK_CUDA(ncclCommDestroy(comms[rank]));
    }
  }
}
