#pragma once

#include <functional>

#include "runtime/graph/graph.h"

// Stream capture: while a stream takes part in one, its work becomes nodes of a graph instead of running.
// All of it is thread-safe, and costs one atomic load while nothing is being captured. Each function that
// takes a stream rejects the legacy one while a blocking stream is capturing.
namespace anywarp::runtime {

// With a null graph, the capture makes its own.
void begin_capture(const InContext<Stream>& stream, CUstreamCaptureMode mode, CUgraph graph,
                   std::span<const CUgraphNode> dependencies);
CUgraph end_capture(const InContext<Stream>& stream);
// For a stream or a context that is being destroyed. A null stream means all of them.
void abandon_captures(const Context& context, const Stream* stream);

struct CaptureInfo {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  uint64_t id = 0;
  CUgraph graph = nullptr;
  // These two are valid until the stream's next call.
  std::span<const CUgraphNode> dependencies = {};
  const CUgraphEdgeData* edge_data = nullptr;
};
CaptureInfo capture_info(const InContext<Stream>& stream);
void update_capture_dependencies(const InContext<Stream>& stream, std::span<const CUgraphNode> nodes,
                                 bool replace);

bool is_capturing(const Context& context, const Stream& stream);
// Each of these returns false, and leaves its argument alone, when the stream should run it as usual.
bool capture_work(const Context& context, const Stream& stream, Work& work);
bool capture_command(const Context& context, const Stream& stream, const Command& command);
bool capture_record(const InContext<Stream>& stream, Event& event);
bool capture_wait(const InContext<Stream>& stream, const Event& event);

// The commands that `calls` submits from this thread to any stream. They are not run.
std::vector<Command> collect_commands(const std::function<void()>& calls);

// These throw, and spoil the captures in question, when what the program asks for cannot be captured.
void forbid_capture(const Context& context, const Stream& stream, const char* action);
void forbid_captures_in(const Context& context);
void forbid_captured(const Event& event);
// For calls such as cuMemAlloc, which a replay would not repeat. The capture modes say when they are allowed.
void forbid_unsafe_call();
CUstreamCaptureMode exchange_capture_mode(CUstreamCaptureMode mode);

}  // namespace anywarp::runtime
