// Graphs: built by hand, captured, updated and replayed.
#include <vector>

#include "gate.h"

// Appends a decimal digit, so that the value records the order of the launches.
__global__ void append(int* value, int digit) { *value = *value * 10 + digit; }

__device__ int variable;

constexpr auto kGlobal = cudaStreamCaptureModeGlobal;

// A graph, and its executable form once it has been launched.
struct Graph {
  Graph() { CHECK_CUDA(cudaGraphCreate(&graph, 0)); }
  template <typename Calls>
  Graph(cudaStream_t stream, const Calls& calls) {
    CHECK_CUDA(cudaStreamBeginCapture(stream, kGlobal));
    calls();
    CHECK_CUDA(cudaStreamEndCapture(stream, &graph));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    if (executable != nullptr) cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }

  void launch(cudaStream_t stream = nullptr) {
    if (executable == nullptr) CHECK_CUDA(cudaGraphInstantiate(&executable, graph, 0));
    CHECK_CUDA(cudaGraphLaunch(executable, stream));
  }

  cudaGraphNode_t add_append(int* value, int digit, const std::vector<cudaGraphNode_t>& after = {}) {
    void* arguments[] = {&value, &digit};
    const cudaKernelNodeParams parameters = {reinterpret_cast<void*>(append), 1, 1, 0, arguments, nullptr};
    cudaGraphNode_t node = nullptr;
    CHECK_CUDA(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &parameters));
    return node;
  }

  std::vector<cudaGraphNodeType> types() const {
    size_t count = 0;
    CHECK_CUDA(cudaGraphGetNodes(graph, nullptr, &count));
    std::vector<cudaGraphNode_t> nodes(count);
    CHECK_CUDA(cudaGraphGetNodes(graph, nodes.data(), &count));
    std::vector<cudaGraphNodeType> result(count);
    for (size_t i = 0; i < count; ++i) CHECK_CUDA(cudaGraphNodeGetType(nodes[i], &result[i]));
    return result;
  }

  size_t edge_count() const {
    size_t count = 0;
    CHECK_CUDA(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
    return count;
  }

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
};

struct Digits : Buffer<int> {
  Digits() : Buffer<int>(1, 0) {}
  int take() {
    const int value = read()[0];
    CHECK_CUDA(cudaMemset(data(), 0, bytes()));
    synchronize();
    return value;
  }
};

struct Event {
  Event() { CHECK_CUDA(cudaEventCreate(&event)); }
  ~Event() { cudaEventDestroy(event); }
  operator cudaEvent_t() const { return event; }
  cudaEvent_t event = nullptr;
};

static void order(cudaStream_t first, cudaStream_t second) {
  const Event event;
  CHECK_CUDA(cudaEventRecord(event, first));
  CHECK_CUDA(cudaStreamWaitEvent(second, event));
}

static void CUDART_CB add_one(void* value) { ++*static_cast<int*>(value); }

// Clears the error too.
static bool fails_with(cudaError_t got, cudaError_t want) {
  return cudaGetLastError() == want && got == want;
}

TEST_CASE(nodes_run_in_the_order_of_their_edges) {
  Digits value;
  Graph g;
  const cudaGraphNode_t last = g.add_append(value, 3), first = g.add_append(value, 1);
  const cudaGraphNode_t middle = g.add_append(value, 2, {first});
  CHECK_CUDA(cudaGraphAddDependencies(g.graph, &middle, &last, nullptr, 1));
  cudaGraphNode_t roots[2] = {last, last};
  size_t count = 2;
  CHECK_CUDA(cudaGraphGetRootNodes(g.graph, roots, &count));
  EXPECT(count == 1 && roots[0] == first && roots[1] == nullptr);
  g.launch();
  g.launch();
  EXPECT_EQ(value.take(), 123123);

  CHECK_CUDA(cudaGraphAddDependencies(g.graph, &last, &first, nullptr, 1));
  cudaGraphExec_t cyclic = nullptr;
  EXPECT(fails_with(cudaGraphInstantiate(&cyclic, g.graph, 0), cudaErrorInvalidValue));
  CHECK_CUDA(cudaGraphDestroyNode(middle));
  EXPECT_EQ(g.edge_count(), 1);
}

TEST_CASE(fills_copies_and_host_functions_use_memory_as_it_is_at_each_launch) {
  Buffer<unsigned short> device(6);
  int given = 0, result = 0;
  Graph g;
  cudaGraphNode_t fill = nullptr, up = nullptr, down = nullptr, host = nullptr;
  const cudaMemsetParams rows = {device.data(), 6, 0x1234, 2, 2, 2};
  const cudaHostNodeParams call = {add_one, &result};
  CHECK_CUDA(cudaGraphAddMemsetNode(&fill, g.graph, nullptr, 0, &rows));
  CHECK_CUDA(cudaGraphAddMemcpyNodeToSymbol(&up, g.graph, nullptr, 0, variable, &given, 4, 0,
                                            cudaMemcpyHostToDevice));
  CHECK_CUDA(cudaGraphAddMemcpyNodeFromSymbol(&down, g.graph, &up, 1, &result, variable, 4, 0,
                                              cudaMemcpyDeviceToHost));
  CHECK_CUDA(cudaGraphAddHostNode(&host, g.graph, &down, 1, &call));
  for (given = 10; given < 13; ++given) {
    g.launch();
    synchronize();
    EXPECT_EQ(result, given + 1);
  }
  expect_each("rows", device.read(),
              [](size_t i) { return i % 3 < 2 ? 0x1234 : unwritten<unsigned short>(); });
  cudaMemcpy3DParms copy = {};
  CHECK_CUDA(cudaGraphMemcpyNodeGetParams(up, &copy));
  EXPECT(copy.srcPtr.ptr == &given && copy.extent.width == 4 && copy.kind == cudaMemcpyHostToDevice);
}

TEST_CASE(children_and_clones_are_copies) {
  Digits value;
  Graph inner, outer;
  const cudaGraphNode_t original = inner.add_append(value, 2);
  cudaGraphNode_t child = nullptr, twin = nullptr;
  const cudaGraphNode_t first = outer.add_append(value, 1);
  CHECK_CUDA(cudaGraphAddChildGraphNode(&child, outer.graph, &first, 1, inner.graph));
  outer.add_append(value, 3, {child});
  inner.add_append(value, 9, {original});
  outer.launch();
  EXPECT_EQ(value.take(), 123);
  CHECK_CUDA(cudaGraphDestroy(inner.graph));
  CHECK_CUDA(cudaGraphClone(&inner.graph, outer.graph));
  CHECK_CUDA(cudaGraphNodeFindInClone(&twin, first, inner.graph));
  CHECK_CUDA(cudaGraphDestroyNode(twin));
  inner.launch();
  outer.launch();
  EXPECT_EQ(value.take(), 23123);
}

TEST_CASE(changes_to_an_executable_graph_affect_only_later_launches) {
  Digits value;
  Stream stream;
  Graph g;
  const cudaGraphNode_t node = g.add_append(value, 1);
  g.add_append(value, 2, {node});
  g.launch(stream);
  EXPECT_EQ(value.take(), 12);
  Gate gate(stream);
  g.launch(stream);
  cudaKernelNodeParams parameters = {};
  CHECK_CUDA(cudaGraphKernelNodeGetParams(node, &parameters));
  EXPECT(parameters.func == reinterpret_cast<void*>(append));
  int digit = 7;
  void* arguments[] = {parameters.kernelParams[0], &digit};
  parameters.kernelParams = arguments;
  CHECK_CUDA(cudaGraphExecKernelNodeSetParams(g.executable, node, &parameters));
  // Launches of one graph are in order even across streams.
  const Stream other(cudaStreamNonBlocking);
  g.launch(other);
  CHECK_CUDA(cudaGraphNodeSetEnabled(g.executable, node, 0));
  g.launch(stream);
  gate.open();
  EXPECT_EQ(value.take(), 12722);
}

TEST_CASE(a_capture_records_forks_and_joins_without_running_them) {
  Digits left, right;
  Stream main, side;
  int seen = 0;
  Graph g(main, [&] {
    CHECK_CUDA(cudaMemsetAsync(left, 0, 4, main));
    order(main, side);
    append<<<1, 1, 0, main>>>(left, 1);
    append<<<1, 1, 0, side>>>(right, 2);
    cudaStreamCaptureStatus status = {};
    CHECK_CUDA(cudaStreamIsCapturing(side, &status));
    EXPECT_EQ(status, cudaStreamCaptureStatusActive);
    order(side, main);
    CHECK_CUDA(cudaMemcpyAsync(&seen, right, 4, cudaMemcpyDeviceToHost, main));
    CHECK_CUDA(cudaLaunchHostFunc(main, add_one, &seen));
  });
  EXPECT_EQ(right.take() + seen, 0);
  expect_equal("types", g.types(),
               {cudaGraphNodeTypeMemset, cudaGraphNodeTypeKernel, cudaGraphNodeTypeKernel,
                cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeHost});
  EXPECT_EQ(g.edge_count(), 5);
  g.launch(side);
  g.launch(side);
  EXPECT_EQ(left.take(), 1);
  EXPECT_EQ(seen, 23);
}

TEST_CASE(an_update_needs_a_graph_of_the_same_shape) {
  Digits value;
  Stream stream;
  const auto appends = [&](const std::vector<int>& digits) {
    return [&, digits] {
      for (const int digit : digits) append<<<1, 1, 0, stream>>>(value, digit);
    };
  };
  Graph g(stream, appends({1, 2})), same(stream, appends({3, 4})), longer(stream, appends({5, 6, 7}));
  g.launch();
  cudaGraphExecUpdateResultInfo outcome = {};
  CHECK_CUDA(cudaGraphExecUpdate(g.executable, same.graph, &outcome));
  g.launch();
  EXPECT(
      fails_with(cudaGraphExecUpdate(g.executable, longer.graph, &outcome), cudaErrorGraphExecUpdateFailure));
  EXPECT_EQ(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
  g.launch();
  EXPECT_EQ(value.take(), 123434);
}

TEST_CASE(what_cannot_be_captured_invalidates_the_capture) {
  Digits value;
  Stream stream;
  const auto expect_spoilt = [&](cudaError_t error, auto call) {
    cudaGraph_t graph = nullptr;
    CHECK_CUDA(cudaStreamBeginCapture(stream, kGlobal));
    EXPECT(fails_with(call(), error));
    EXPECT(fails_with(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated));
    CHECK_CUDA(cudaStreamSynchronize(stream));
  };
  void* memory = nullptr;
  const Event event;
  expect_spoilt(cudaErrorStreamCaptureUnsupported, [&] { return cudaStreamSynchronize(stream); });
  expect_spoilt(cudaErrorStreamCaptureUnsupported, [&] { return cudaDeviceSynchronize(); });
  expect_spoilt(cudaErrorStreamCaptureUnsupported, [&] { return cudaMalloc(&memory, 4); });
  expect_spoilt(cudaErrorStreamCaptureImplicit,
                [&] { return cudaMemsetAsync(value, 0, 4, cudaStreamLegacy); });
  expect_spoilt(cudaErrorCapturedEvent, [&] {
    CHECK_CUDA(cudaEventRecord(event, stream));
    return cudaEventQuery(event);
  });
}

TEST_CASE(a_relaxed_capture_may_allocate_but_must_join_its_streams) {
  Digits value;
  Stream main, side;
  void* memory = nullptr;
  cudaGraph_t graph = nullptr;
  CHECK_CUDA(cudaStreamBeginCapture(main, cudaStreamCaptureModeRelaxed));
  CHECK_CUDA(cudaMalloc(&memory, 4));
  order(main, side);
  append<<<1, 1, 0, side>>>(value, 1);
  EXPECT(fails_with(cudaStreamEndCapture(main, &graph), cudaErrorStreamCaptureUnjoined));
  CHECK_CUDA(cudaFree(memory));
  EXPECT_EQ(value.take(), 0);
}

TEST_CASE(event_nodes_order_a_graph_with_other_streams) {
  Digits value;
  Stream before, stream, after;
  const Event ready, done;
  Graph g(stream, [&] {
    CHECK_CUDA(cudaStreamWaitEvent(stream, ready, cudaEventWaitExternal));
    append<<<1, 1, 0, stream>>>(value, 2);
    CHECK_CUDA(cudaEventRecordWithFlags(done, stream, cudaEventRecordExternal));
  });
  Gate gate(before);
  append<<<1, 1, 0, before>>>(value, 1);
  CHECK_CUDA(cudaEventRecord(ready, before));
  g.launch(stream);
  CHECK_CUDA(cudaStreamWaitEvent(after, done));
  append<<<1, 1, 0, after>>>(value, 3);
  gate.open();
  EXPECT_EQ(value.take(), 123);
}

TEST_CASE(a_graphs_memory_must_be_freed_between_launches) {
  Stream stream;
  int* kept = nullptr;
  int* scratch = nullptr;
  {
    Graph g(stream, [&] {
      CHECK_CUDA(cudaMallocAsync(&kept, 4, stream));
      CHECK_CUDA(cudaMallocAsync(&scratch, 4, stream));
      CHECK_CUDA(cudaMemsetAsync(scratch, 0, 4, stream));
      append<<<1, 1, 0, stream>>>(scratch, 5);
      CHECK_CUDA(cudaMemcpyAsync(kept, scratch, 4, cudaMemcpyDeviceToDevice, stream));
      CHECK_CUDA(cudaFreeAsync(scratch, stream));
    });
    g.launch(stream);
    EXPECT(fails_with(cudaGraphLaunch(g.executable, stream), cudaErrorInvalidValue));
    CHECK_CUDA(cudaFreeAsync(kept, stream));
    g.launch(stream);
  }
  int value = 0;
  CHECK_CUDA(cudaMemcpy(&value, kept, 4, cudaMemcpyDeviceToHost));
  EXPECT_EQ(value, 5);
  CHECK_CUDA(cudaFree(kept));
}

TEST_CASE(a_user_object_lasts_as_long_as_its_graphs) {
  static std::atomic<bool> destroyed;
  {
    Graph g;
    cudaUserObject_t object = nullptr;
    CHECK_CUDA(cudaUserObjectCreate(
        &object, nullptr, [](void*) { destroyed = true; }, 1, cudaUserObjectNoDestructorSync));
    CHECK_CUDA(cudaGraphRetainUserObject(g.graph, object, 1, cudaGraphUserObjectMove));
    g.launch();
    synchronize();
    EXPECT(!destroyed);
  }
  while (!destroyed) std::this_thread::yield();
}

TEST_CASE(threads_capture_and_launch_at_once) {
  Buffer<int> values(4, 0);
  synchronize();
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int t = 0; t < 4; ++t) {
    threads.emplace_back([&, t] {
      cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
      CHECK_CUDA(cudaThreadExchangeStreamCaptureMode(&mode));
      const Stream stream(cudaStreamNonBlocking);
      for (int round = 0; round < 50; ++round) {
        Graph g(stream, [&] {
          CHECK_CUDA(cudaMemsetAsync(values + t, 0, 4, stream));
          append<<<1, 1, 0, stream>>>(values + t, t);
          append<<<1, 1, 0, stream>>>(values + t, round % 10);
        });
        g.launch(stream);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  expect_each("values", values.read(), [](size_t t) { return 10 * t + 9; });
}
