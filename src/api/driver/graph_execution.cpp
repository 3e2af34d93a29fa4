// Instantiating, updating and launching graphs.
#include "api/driver/graphs.h"

namespace anywarp::driver {
namespace {

auto& executables() {
  static auto* const table =
      new HandleTable<CUgraphExec, std::shared_ptr<Executable>>("executable graph", CUDA_ERROR_INVALID_VALUE);
  return *table;
}

void change(CUgraphExec executable, CUgraphNode node, Work work) {
  const auto lock = lock_graphs();
  executables().at(executable)->change(node, std::move(work));
}

Node& switchable_node(Executable& executable, CUgraphNode node) {
  Node& found = executable.edit(node);
  if (type_of(found.work) > CU_GRAPH_NODE_TYPE_MEMSET)
    reject(CUDA_ERROR_INVALID_VALUE, "only kernel, memcpy and memset nodes can be disabled");
  return found;
}

}  // namespace

void cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph, unsigned long long flags) {
  if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0)
    reject(CUDA_ERROR_NOT_SUPPORTED, "kernels cannot launch graphs");
  check_flags(
      flags, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH | CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY);
  required(executable);
  const auto lock = lock_graphs();
  *executable = executables().insert(std::make_shared<Executable>(Graph::at(graph), flags));
}

void cuGraphInstantiateWithParams(CUgraphExec* executable, CUgraph graph,
                                  CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  required(parameters, "the pointer to the parameters").hErrNode_out = nullptr;
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  driver::cuGraphInstantiateWithFlags(executable, graph,
                                      parameters->flags & ~cuuint64_t{CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD});
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_SUCCESS;
}

void cuGraphExecDestroy(CUgraphExec executable) { executables().take(executable); }
void cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t* flags) {
  required(flags) = executables().at(executable)->flags;
}
void cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  executables().at(executable)->launch(stream_at(stream));
}

// Instantiation has left nothing to prepare.
void cuGraphUpload(CUgraphExec executable, CUstream stream) {
  executables().at(executable);
  stream_at(stream);
}

// Programs try an update and instantiate again if it fails, so that has no message.
void cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* outcome) {
  required(outcome) = {CU_GRAPH_EXEC_UPDATE_ERROR, nullptr, nullptr};
  const auto lock = lock_graphs();
  *outcome = executables().at(executable)->update(Graph::at(graph));
  if (outcome->result != CU_GRAPH_EXEC_UPDATE_SUCCESS)
    throw Failure(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, "");
}

void cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* parameters) {
  change(executable, node, work_of(parameters));
}

void cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                    const CUDA_KERNEL_NODE_PARAMS* parameters) {
  change(executable, node, work_of(parameters));
}

void cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D* parameters,
                                    CUcontext /*context*/) {
  change(executable, node, work_of(parameters));
}

void cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                    const CUDA_MEMSET_NODE_PARAMS* parameters, CUcontext /*context*/) {
  change(executable, node, work_of(parameters));
}

void cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                  const CUDA_HOST_NODE_PARAMS* parameters) {
  change(executable, node, work_of(parameters));
}

void cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraph child) {
  change(executable, node, work_of(child));
}

void cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event) {
  change(executable, node, event_work<RecordWork>(event));
}

void cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event) {
  change(executable, node, event_work<WaitWork>(event));
}

void cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode node, unsigned enabled) {
  const auto lock = lock_graphs();
  switchable_node(*executables().at(executable), node).enabled = enabled != 0;
}

void cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode node, unsigned* enabled) {
  const auto lock = lock_graphs();
  required(enabled) = switchable_node(*executables().at(executable), node).enabled ? 1 : 0;
}

}  // namespace anywarp::driver
