#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "contract/amd_target.h"
#include "contract/probes.h"
#include "contract/vulkan_target.h"
#include "support/error.h"

// How the runtime talks to libexec/anywarp-compiler. One process compiles one kernel: it reads an encoded
// request from standard input and writes an encoded reply to standard output. Dumps go to standard error.
// A missing or cut reply means that the compiler crashed.
namespace anywarp {

enum class ModeRequest { Automatic, Threads, Vector };
enum class ExecutionMode { Threads, Vector };

struct CompileOptions {
  std::string kernel;
  // The block shape to specialise on. The code accepts any extent in a dimension given as 0.
  std::array<uint32_t, 3> block = {0, 0, 0};
  // The grid is so large that the CPU may run several narrow blocks in one vector. They have no dynamic
  // shared memory.
  bool may_join_blocks = false;
  ModeRequest mode = ModeRequest::Automatic;
  // Asks only for the sizes of static shared and local memory; the reply has no code.
  bool describe_only = false;
  Instrumentation instrumentation = Instrumentation::None;  // for the CPU
  // With neither, the code is for the host's processor.
  std::optional<vulkan::Options> vulkan = std::nullopt;
  std::optional<amd::Options> amd = std::nullopt;
};

struct CompileRequest {
  CompileOptions options;
  std::string_view ptx;
};

// The offsets of pointers among a kernel's parameters.
struct ParameterRoles {
  // Only read, with ld.global.nc, and at addresses that do not depend on blockIdx.x.
  std::vector<uint32_t> common_inputs;
  std::vector<uint32_t> outputs;
};

enum class SlowCause { Gather, Scatter, Atomic, DivergentLoop, DivergentBranch };

// A line at which the lanes of vector mode cannot work as one.
struct SlowSpot {
  SlowCause cause = SlowCause::Gather;
  std::string file;
  uint32_t line = 0;
  uint32_t loop_depth = 0;
};

struct KernelMetadata {
  ExecutionMode mode = ExecutionMode::Threads;
  std::string mode_reason;          // why thread mode was chosen
  uint32_t lanes = 1;               // threads per step in vector mode
  uint32_t joined_blocks = 1;       // neighbours along x that run side by side
  uint32_t interleaved_blocks = 1;  // the most neighbours along x whose groups take turns
  uint32_t static_shared_bytes = 0;
  uint32_t dynamic_shared_offset = 0;  // static_shared_bytes, rounded up for the dynamic array's alignment
  uint32_t local_bytes = 0;            // per thread; recursion needs more
  uint64_t scratch_bytes = 0;          // per worker, in vector mode
  bool flushes_subnormals = false;     // the code must run with subnormal inputs and results flushed to zero
  std::vector<std::string> variables;  // the .global and .const variables whose addresses the code reads
  std::vector<SlowSpot> slow_spots;
  ParameterRoles roles;
  probes::Table probes;  // its instrumentation may be another than was asked for
  gpu::Metadata gpu;
  amd::Metadata amd;
};

struct CompiledKernel {
  KernelMetadata metadata;
  std::string code;
};

// The options as text that is equal exactly when they are, for cache keys.
std::string encode_options(const CompileOptions& options);

std::string encode_request(const CompileRequest& request);
// The result's PTX points into `bytes`.
CompileRequest decode_request(std::string_view bytes);

std::string encode_reply(const CompiledKernel& kernel);
std::string encode_reply(const Error& error);
// Throws the compiler's Error if the reply carries one. Empty when the bytes are not a whole reply.
std::optional<CompiledKernel> decode_reply(std::string_view bytes);

}  // namespace anywarp
