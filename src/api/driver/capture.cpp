#include "api/driver/graphs.h"

namespace anywarp::driver {

void cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  begin_capture(stream_at(stream), mode, nullptr, {});
}

void cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode* dependencies,
                                 const CUgraphEdgeData* edge_data, size_t count, CUstreamCaptureMode mode) {
  if (graph == nullptr) reject_null("the graph");
  check_edge_data(edge_data, count);
  begin_capture(stream_at(stream), mode, graph, list_of(dependencies, count));
}

// The result is optional, since the program may have supplied the graph.
void cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  if (graph != nullptr) *graph = nullptr;
  CUgraph captured = end_capture(stream_at(stream));
  if (graph != nullptr) *graph = captured;
}

void cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  required(status) = capture_info(stream_at(stream)).status;
}

void cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id, CUgraph* graph,
                            const CUgraphNode** dependencies, const CUgraphEdgeData** edge_data,
                            size_t* count) {
  const CaptureInfo info = capture_info(stream_at(stream));
  required(status) = info.status;
  if (id != nullptr) *id = info.id;
  if (graph != nullptr) *graph = info.graph;
  if (dependencies != nullptr) *dependencies = info.dependencies.data();
  if (edge_data != nullptr) *edge_data = info.edge_data;
  if (count != nullptr) *count = info.dependencies.size();
}

void cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode* dependencies,
                                       const CUgraphEdgeData* edge_data, size_t count, unsigned flags) {
  check_flags(flags, CU_STREAM_SET_CAPTURE_DEPENDENCIES);
  check_edge_data(edge_data, count);
  update_capture_dependencies(stream_at(stream), list_of(dependencies, count), flags != 0);
}

void cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  CUstreamCaptureMode& given = required(mode, "the pointer to the mode");
  given = exchange_capture_mode(given);
}

}  // namespace anywarp::driver
